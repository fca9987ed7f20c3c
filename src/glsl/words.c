#include "glsl/words.h"

#include "glsl/builtin/functions.h"
#include "glsl/builtin/variables.h"

#include <assert.h>
#include <pthread.h>

typedef struct {
    const char *text;
    uint8_t feature;
    uint16_t reserved_from, reserved_from_es;
} spelling;

#define KEYWORD_AS_ROW(name, text, feature, ...) {text, GLSL_##feature, __VA_ARGS__},
static const spelling keywords[GLSL_KEYWORD_COUNT] = {{""}, GLSL_KEYWORD_LIST(KEYWORD_AS_ROW)};

/* clang-format off */
/* GLSL 4.60 §3.6: words kept for the future, by the first desktop and ES versions that keep them. */
static const struct {
    uint16_t from, from_es;
    const char *words[42];
} reserved[] = {
    {110, 100, {"asm", "class", "union", "enum", "typedef", "template", "this", "goto", "inline", "noinline", "public",
     "static", "extern", "external", "interface", "long", "short", "double", "half", "fixed", "input", "output",
     "hvec2", "hvec3", "hvec4", "dvec2", "dvec3", "dvec4", "fvec2", "fvec3", "fvec4", "sampler3DRect", "sizeof", "cast",
     "namespace", "using", "sampler1D", "sampler1DShadow", "sampler2DRect", "sampler2DRectShadow"}},
    {130, 100, {"superp"}},
    {130, 300, {"image1DShadow", "image2DShadow", "image1DArrayShadow", "image2DArrayShadow"}},
    {130, 300, {"common", "partition", "active", "filter", "samplerBuffer", "isamplerBuffer", "usamplerBuffer"}},
    {420, 300, {"resource"}},
    {0, 300, {"atomic_uint", "sampler1DArray", "sampler1DArrayShadow", "isampler1D", "isampler1DArray", "usampler1D",
     "usampler1DArray", "isampler2DRect", "usampler2DRect", "sampler2DMS", "isampler2DMS", "usampler2DMS",
     "sampler2DMSArray", "isampler2DMSArray", "usampler2DMSArray"}},
    {0, 320, {"dmat2", "dmat3", "dmat4", "dmat2x2", "dmat2x3", "dmat2x4", "dmat3x2", "dmat3x3", "dmat3x4", "dmat4x2",
     "dmat4x3", "dmat4x4"}},
    {0, 100, {"sampler3D", "sampler2DShadow"}},
};
/* clang-format on */

static const struct {
    const char *text;
    const glsl_type *type;
} aliases[] = {
    {"mat2x2", GLSL_MATRIX(IR_KIND_FLOAT, 2, 2)},   {"mat3x3", GLSL_MATRIX(IR_KIND_FLOAT, 3, 3)},
    {"mat4x4", GLSL_MATRIX(IR_KIND_FLOAT, 4, 4)},   {"dmat2x2", GLSL_MATRIX(IR_KIND_DOUBLE, 2, 2)},
    {"dmat3x3", GLSL_MATRIX(IR_KIND_DOUBLE, 3, 3)}, {"dmat4x4", GLSL_MATRIX(IR_KIND_DOUBLE, 4, 4)},
};

enum { MAX_WORDS = 1536, SLOT_BITS = 12, SLOT_COUNT = 1 << SLOT_BITS };
static glsl_word words[MAX_WORDS];
static uint32_t word_count;
static uint16_t slots[SLOT_COUNT]; /* one more than an index into `words` */

uint32_t glsl_hash_text(const char *text, size_t length) {
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = glsl_hash_byte(hash, text[i]);
    return hash;
}

static uint16_t *find_slot(const char *text, size_t length, uint32_t hash) {
    for (uint32_t slot = hash * 0x9e3779b1 >> (32 - SLOT_BITS);; slot = (slot + 1) % SLOT_COUNT) {
        const glsl_word *word = slots[slot] ? &words[slots[slot] - 1] : NULL;
        if (!word || (word->hash == hash && strncmp(word->text, text, length) == 0 && !word->text[length]))
            return &slots[slot];
    }
}

static glsl_word *add(const char *text) {
    size_t length = strlen(text);
    uint32_t hash = glsl_hash_text(text, length);
    uint16_t *slot = find_slot(text, length, hash);
    if (!*slot) {
        assert(word_count < MAX_WORDS);
        words[word_count] = (glsl_word){text, hash};
        *slot = (uint16_t)++word_count;
    }
    return &words[*slot - 1];
}

static void add_keywords(void) {
    for (uint32_t i = 1; i < GLSL_KEYWORD_COUNT; i++) {
        glsl_word *word = add(keywords[i].text);
        word->keyword = (uint8_t)i;
        word->feature = keywords[i].feature;
        word->reserved_from = keywords[i].reserved_from;
        word->reserved_from_es = keywords[i].reserved_from_es;
    }
    for (uint32_t i = 0; i < UTIL_COUNT(reserved); i++) {
        for (const char *const *text = reserved[i].words; *text; text++) {
            glsl_word *word = add(*text);
            word->reserved_from = reserved[i].from;
            word->reserved_from_es = reserved[i].from_es;
        }
    }
}

/* These two are reserved only until layouts give them a use. */
static void add_layout_words(void) {
    glsl_word *packed = add("packed"), *row_major = add("row_major");
    packed->feature = row_major->feature = GLSL_LAYOUT;
    packed->reserved_from = 110;
    packed->reserved_from_es = 100;
    row_major->reserved_from = 130;
}

static void add_type(const char *text, const glsl_type *type) {
    glsl_word *word = add(text);
    word->type = type;
    if (glsl_is_matrix(type) && strchr(text, 'x'))
        word->feature = GLSL_V120;
    if (type->kind == IR_KIND_IMAGE) {
        word->reserved_from = 130;
        word->reserved_from_es = 300;
    }
}

static void add_types(void) {
    for (uint32_t kind = 0; kind <= IR_KIND_UINT64; kind++)
        for (uint32_t columns = 1; columns <= 4; columns++)
            for (uint32_t rows = 1; rows <= 4; rows++)
                if (GLSL_MATRIX(kind, columns, rows)->name)
                    add_type(GLSL_MATRIX(kind, columns, rows)->name, GLSL_MATRIX(kind, columns, rows));
    for (uint32_t i = 0; i < UTIL_COUNT(aliases); i++)
        add_type(aliases[i].text, aliases[i].type);
    for (uint32_t i = 0; i < glsl_opaque_type_count; i++)
        add_type(glsl_opaque_types[i].name, &glsl_opaque_types[i]);
}

/* Rows of one name are next to each other in their table. */
static void add_builtins(void) {
    for (const glsl_builtin_function *const *table = glsl_builtin_function_tables; *table; table++) {
        for (const glsl_builtin_function *row = *table; row->name; row++) {
            glsl_word *word = add(row->name);
            if (word->function_count++ == 0)
                word->functions = row;
            assert(row == word->functions + word->function_count - 1);
        }
    }
    for (const glsl_builtin_variable *row = glsl_builtin_variables; row->name; row++) {
        glsl_word *word = add(row->name);
        if (word->variable_count++ == 0)
            word->variables = row;
        assert(row == word->variables + word->variable_count - 1);
    }
}

static void add_all(void) {
    add_keywords();
    add_layout_words();
    add_types();
    add_builtins();
    for (uint32_t i = 0; i < glsl_extension_count; i++)
        add(glsl_extensions[i].name)->extension = &glsl_extensions[i];
}

const glsl_word *glsl_find_word(const char *text, size_t length, uint32_t hash) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_all);
    uint16_t slot = *find_slot(text, length, hash);
    return slot ? &words[slot - 1] : NULL;
}

const char *glsl_keyword_spelling(glsl_keyword keyword) {
    return keywords[keyword].text;
}
