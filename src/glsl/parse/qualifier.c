/* GLSL 4.60 §4.3 to §4.11: reads qualifiers, and resolves precision. Where each may appear is in storage.c. */
#include "glsl/parse/parser.h"

const ir_qualifiers glsl_no_qualifiers = {
    .location = IR_UNSET,
    .component = IR_UNSET,
    .index = IR_UNSET,
    .binding = IR_UNSET,
    .offset = IR_UNSET,
    .align = IR_UNSET,
    .stream = IR_UNSET,
    .xfb_buffer = IR_UNSET,
    .xfb_offset = IR_UNSET,
    .xfb_stride = IR_UNSET,
};

#define QUALIFIER_WORDS \
    (GLSL_STORAGE_WORDS | GLSL_INTERPOLATION_WORDS | GLSL_AUXILIARY_WORDS | GLSL_PRECISION_WORDS | GLSL_MEMORY_WORDS | \
     GLSL_UNINTERPOLATED_WORDS | GLSL_QUALIFIER(PER_VIEW) | GLSL_QUALIFIER(TASK) | GLSL_QUALIFIER(BINDABLE) | \
     GLSL_QUALIFIER(INVARIANT) | GLSL_QUALIFIER(PRECISE) | GLSL_QUALIFIER(SUBROUTINE) | GLSL_QUALIFIER(LAYOUT))

#define REPEATABLE_SLOTS (GLSL_SLOT(PACKING) | GLSL_SLOT(ROW_MAJOR) | GLSL_SLOT(BINDING) | GLSL_SLOT(OFFSET))

bool glsl_at_qualifier(const glsl_parser *p) {
    return QUALIFIER_WORDS >> glsl_current_keyword(p) & 1;
}

static const char *first_word(uint64_t words) {
    return glsl_keyword_spelling((glsl_keyword)__builtin_ctzll(words));
}

static int32_t parse_layout_value(glsl_parser *p, const glsl_layout_word *word) {
    glsl_expect(p, GLSL_TOKEN_ASSIGN);
    const glsl_expression *e = glsl_parse_conditional(p);
    if (e->kind != GLSL_EXPRESSION_LITERAL && e->kind != GLSL_EXPRESSION_UNARY)
        glsl_require(p->c, e->position, GLSL_ENHANCED_LAYOUTS, "expressions in layout qualifiers");
    int64_t value = glsl_constant_integer(p, e, word->name);
    if (value < 0 || value > INT32_MAX)
        glsl_error(p->c, e->position, "%s cannot be %lld", word->name, (long long)value);
    return (int32_t)value;
}

static void parse_layout_item(glsl_parser *p, glsl_layout *layout) {
    glsl_token name = p->token;
    if (!glsl_accept_keyword(p, GLSL_KEYWORD_SHARED))
        glsl_expect_name(p);
    const glsl_layout_word *word = glsl_find_layout_word(name.name->text, !p->c->language.es);
    if (!word)
        glsl_error(p->c, name.position, "`%s` is not a layout qualifier", name.name->text);
    if (!glsl_has(p->c, word->feature) && !(word->slot == GLSL_SLOT_INDEX && glsl_has(p->c, GLSL_SUBROUTINES)))
        glsl_refuse_feature(p->c, name.position, word->feature, glsl_describe_token(p->c, &name));
    bool may_repeat = REPEATABLE_SLOTS >> word->slot & 1 || glsl_layout_accumulates(word->slot) ||
                      glsl_has(p->c, GLSL_ANY_QUALIFIER_ORDER) || glsl_has(p->c, GLSL_ENHANCED_LAYOUTS);
    if (glsl_layout_has(layout, word->slot) && !may_repeat)
        glsl_error(p->c, name.position, "the layout already has %s", glsl_layout_slot_name(word->slot));
    glsl_layout_put(layout, word->slot, word->value == GLSL_TAKES_VALUE ? parse_layout_value(p, word) : word->value);
}

static void parse_layout(glsl_parser *p, glsl_layout *layout) {
    glsl_expect(p, GLSL_TOKEN_LEFT_PAREN);
    do
        parse_layout_item(p, layout);
    while (glsl_accept(p, GLSL_TOKEN_COMMA));
    glsl_expect(p, GLSL_TOKEN_RIGHT_PAREN);
}

/* Before GLSL 4.20, no word may follow one of a later group. */
static void check_order(glsl_parser *p, uint64_t earlier, uint64_t word) {
    static const uint64_t groups[] = {
        GLSL_QUALIFIER(PRECISE), GLSL_QUALIFIER(INVARIANT), GLSL_INTERPOLATION_WORDS,
        GLSL_AUXILIARY_WORDS,    GLSL_QUALIFIER(CONST),     GLSL_STORAGE_WORDS & ~GLSL_QUALIFIER(CONST),
        GLSL_PRECISION_WORDS,
    };
    uint64_t group = word == GLSL_QUALIFIER(LAYOUT) ? GLSL_INTERPOLATION_WORDS : word, later = 0;
    for (uint32_t i = UTIL_COUNT(groups); i-- > 0 && !(groups[i] & group);)
        later |= groups[i];
    if (earlier & later && !(later & GLSL_QUALIFIER(PRECISE)))
        glsl_error(p->c, p->token.position, "`%s` must come before `%s`", first_word(word),
                   first_word(earlier & later));
}

static void check_exclusion(glsl_parser *p, uint64_t earlier, uint64_t word) {
    static const uint64_t exclusive[] = {GLSL_INTERPOLATION_WORDS | GLSL_PER_VERTEX_WORDS,
                                         GLSL_AUXILIARY_WORDS | GLSL_PER_VERTEX_WORDS, GLSL_PRECISION_WORDS};
    bool may_repeat = word == GLSL_QUALIFIER(LAYOUT) && glsl_has(p->c, GLSL_ANY_QUALIFIER_ORDER);
    if (earlier & word && !may_repeat)
        glsl_error(p->c, p->token.position, "`%s` is repeated", first_word(word));
    for (uint32_t i = 0; i < UTIL_COUNT(exclusive); i++)
        if (word & exclusive[i] && earlier & exclusive[i])
            glsl_error(p->c, p->token.position, "`%s` contradicts `%s`", first_word(word),
                       first_word(earlier & exclusive[i]));
}

void glsl_parse_qualifier(glsl_parser *p, glsl_qualifier *q) {
    q->words = 0;
    q->layout.set = 0;
    q->subroutine_type_count = 0;
    q->position = p->token.position;
    while (glsl_at_qualifier(p)) {
        uint64_t word = UINT64_C(1) << glsl_current_keyword(p);
        check_exclusion(p, q->words, word);
        if (!glsl_has(p->c, GLSL_ANY_QUALIFIER_ORDER) && !glsl_has(p->c, GLSL_GPU_SHADER4))
            check_order(p, q->words, word);
        q->words |= word;
        glsl_advance(p);
        if (word == GLSL_QUALIFIER(LAYOUT))
            parse_layout(p, &q->layout);
        if (word == GLSL_QUALIFIER(SUBROUTINE) && glsl_accept(p, GLSL_TOKEN_LEFT_PAREN))
            glsl_parse_subroutine_types(p, q);
    }
    if (q->words & GLSL_QUALIFIER(PRECISE))
        p->unit->has_precise = true;
}

void glsl_allow_only(glsl_parser *p, const glsl_qualifier *q, uint64_t words, uint64_t slots, const char *subject) {
    uint64_t other_words = q->words & ~words & ~GLSL_QUALIFIER(LAYOUT);
    uint64_t other_slots = q->layout.set & ~slots;
    if (!other_words && !other_slots)
        return;
    const char *other = other_words ? util_arena_format(p->c->scratch, "`%s`", first_word(other_words))
                                    : glsl_layout_slot_name(__builtin_ctzll(other_slots));
    glsl_error(p->c, q->position, "%s does not apply to %s in this %s shader", other, subject,
               ir_stage_name(p->c->stage));
}

static uint8_t flag_if(const glsl_qualifier *q, uint64_t word, uint8_t flag) {
    return q->words & word ? flag : 0;
}

enum { NONE, LOW, MEDIUM, HIGH };

static uint8_t written_precision(const glsl_qualifier *q) {
    return flag_if(q, GLSL_QUALIFIER(LOWP), LOW) | flag_if(q, GLSL_QUALIFIER(MEDIUMP), MEDIUM) |
           flag_if(q, GLSL_QUALIFIER(HIGHP), HIGH);
}

ir_qualifiers glsl_resolve_qualifier(const glsl_qualifier *q) {
    const glsl_layout *layout = &q->layout;
    return (ir_qualifiers){
        .location = glsl_layout_get(layout, GLSL_SLOT_LOCATION, IR_UNSET),
        .component = glsl_layout_get(layout, GLSL_SLOT_COMPONENT, IR_UNSET),
        .index = glsl_layout_get(layout, GLSL_SLOT_INDEX, IR_UNSET),
        .binding = glsl_layout_get(layout, GLSL_SLOT_BINDING, IR_UNSET),
        .offset = glsl_layout_get(layout, GLSL_SLOT_OFFSET, IR_UNSET),
        .align = glsl_layout_get(layout, GLSL_SLOT_ALIGN, IR_UNSET),
        .stream = glsl_layout_get(layout, GLSL_SLOT_STREAM, IR_UNSET),
        .xfb_buffer = glsl_layout_get(layout, GLSL_SLOT_XFB_BUFFER, IR_UNSET),
        .xfb_offset = glsl_layout_get(layout, GLSL_SLOT_XFB_OFFSET, IR_UNSET),
        .xfb_stride = glsl_layout_get(layout, GLSL_SLOT_XFB_STRIDE, IR_UNSET),
        .interpolation = flag_if(q, GLSL_UNINTERPOLATED_WORDS, IR_INTERPOLATE_FLAT) |
                         flag_if(q, GLSL_QUALIFIER(NOPERSPECTIVE), IR_INTERPOLATE_LINEAR) |
                         flag_if(q, GLSL_QUALIFIER(CENTROID), IR_INTERPOLATE_CENTROID) |
                         flag_if(q, GLSL_QUALIFIER(SAMPLE), IR_INTERPOLATE_SAMPLE),
        .has_interpolation = q->words & GLSL_INTERPOLATION_WORDS,
        .memory =
            flag_if(q, GLSL_QUALIFIER(COHERENT), IR_COHERENT) | flag_if(q, GLSL_QUALIFIER(VOLATILE), IR_VOLATILE) |
            flag_if(q, GLSL_QUALIFIER(RESTRICT), IR_RESTRICT) | flag_if(q, GLSL_QUALIFIER(READONLY), IR_READ_ONLY) |
            flag_if(q, GLSL_QUALIFIER(WRITEONLY), IR_WRITE_ONLY),
        .format = glsl_layout_get(layout, GLSL_SLOT_FORMAT, 0),
        .invariant = q->words & GLSL_QUALIFIER(INVARIANT),
        .patch = q->words & GLSL_QUALIFIER(PATCH),
        .row_major = glsl_layout_get(layout, GLSL_SLOT_ROW_MAJOR, false),
        .per_primitive = q->words & GLSL_PER_PRIMITIVE_WORDS,
        .per_vertex = q->words & GLSL_PER_VERTEX_WORDS,
        .per_task = q->words & (GLSL_QUALIFIER(TASK) | GLSL_QUALIFIER(TASK_PAYLOAD)),
    };
}

/* The type whose default precision covers `type`, or NULL if it takes none. */
static const glsl_type *precision_class(const glsl_type *type) {
    type = ir_data_type_innermost(type);
    if (glsl_is(type, GLSL_OPAQUE_KINDS))
        return type;
    if (glsl_is(type, GLSL_KIND(INT) | GLSL_KIND(UINT)))
        return GLSL_INT;
    return type->kind == IR_KIND_FLOAT ? GLSL_FLOAT : NULL;
}

/* GLSL ES 3.20 §4.7.4. */
static uint8_t initial_precision(const glsl_parser *p, const glsl_type *type) {
    bool fragment = p->c->stage == IR_STAGE_FRAGMENT;
    if (type == GLSL_FLOAT)
        return fragment ? NONE : HIGH;
    if (type == GLSL_INT)
        return fragment ? MEDIUM : HIGH;
    if (type->kind == IR_KIND_ATOMIC_COUNTER)
        return HIGH;
    return strcmp(type->name, "sampler2D") == 0 || strcmp(type->name, "samplerCube") == 0 ? LOW : NONE;
}

uint8_t glsl_resolve_precision(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type) {
    uint8_t precision = written_precision(q);
    if (!precision && !p->c->language.es)
        return 0;
    const glsl_type *class = precision_class(type);
    if (!class && precision)
        glsl_error(p->c, q->position, "%s takes no precision", glsl_spell(p, type));
    if (!class || !p->c->language.es)
        return 0;
    if (class->kind == IR_KIND_ATOMIC_COUNTER && precision && precision != HIGH)
        glsl_error(p->c, q->position, "an atomic counter is always `highp`");
    const glsl_symbol *symbol = glsl_intern(p->c, class->name)->symbol;
    if (!precision)
        precision = symbol ? symbol->precision : initial_precision(p, class);
    if (!precision)
        glsl_error(p->c, q->position, "%s has no default precision here; declare one, as in `precision mediump %s;`",
                   class->name, class->name);
    return precision;
}

void glsl_parse_default_precision(glsl_parser *p) {
    glsl_qualifier q;
    glsl_parse_qualifier(p, &q);
    glsl_allow_only(p, &q, GLSL_PRECISION_WORDS, 0, "a default precision");
    if (!q.words)
        glsl_expected(p, "`lowp`, `mediump` or `highp`");
    glsl_position position = p->token.position;
    const glsl_type *type = glsl_parse_type(p);
    if (precision_class(type) != type)
        glsl_error(p->c, position, "only float, int and opaque types have a default precision");
    uint8_t precision = glsl_resolve_precision(p, &q, type);
    glsl_push_symbol(p, glsl_intern(p->c, type->name), GLSL_SYMBOL_PRECISION)->precision = precision;
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
}
