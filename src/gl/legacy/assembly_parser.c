/* Translates the statements of ARB_vertex_program and ARB_fragment_program to GLSL. */
#include "gl/legacy/assembly_parser.h"

#include <stdlib.h>

typedef enum { TEMPORARY, ADDRESS, INPUT, PARAMETER, PARAMETER_ARRAY, OUTPUT } symbol_kind;

typedef struct {
    const char *name;
    symbol_kind kind;
    gl_expressions vectors; /* one, but for an array */
    uint32_t number;        /* of an output; or what tells an array's GLSL variable from the others */
} symbol;

typedef struct {
    const char *name, *glsl;
    bool compares;
} texture_target;

typedef struct {
    gl_assembly_parser base;
    UTIL_VECTOR(symbol) symbols;
    UTIL_VECTOR(uint32_t) indexed_arrays; /* symbols */
    const texture_target *samplers[IR_MAX_TEXTURES];
    bool position_invariant, has_shadow, upper_left, integer_centers;
    GLenum fog_mode, precision_hint;
} translator;

#define FORMAT(...) GL_ASSEMBLY_FORMAT(&t->base, __VA_ARGS__)
#define ACCEPT(token) gl_assembly_accept(&t->base, token)
#define EXPECT(token) gl_assembly_expect(&t->base, token)
#define FAIL(...) gl_assembly_fail(&t->base, __VA_ARGS__)
#define WRITE(...) gl_write(&t->base.text, __VA_ARGS__)

enum { VERTEX = 1, FRAGMENT = 2, BOTH = VERTEX | FRAGMENT };

/* Operands: v for a vector, s for a scalar, x for an extended swizzle, t for a texture. They become a, b and c. */
typedef struct {
    const char *name;
    uint8_t languages;
    const char *operands, *formula;
} opcode;

static const opcode opcodes[] = {
    {"ABS", BOTH, "v", "abs(a)"},
    {"ADD", BOTH, "vv", "a + b"},
    {"ARL", VERTEX, "s", "floor(a.x)"},
    {"CMP", FRAGMENT, "vvv",
     "a.x < 0.0 ? b.x : c.x, a.y < 0.0 ? b.y : c.y, a.z < 0.0 ? b.z : c.z, a.w < 0.0 ? b.w : c.w"},
    {"COS", FRAGMENT, "s", "cos(a.x)"},
    {"DP3", BOTH, "vv", "dot(a.xyz, b.xyz)"},
    {"DP4", BOTH, "vv", "dot(a, b)"},
    {"DPH", BOTH, "vv", "dot(a.xyz, b.xyz) + b.w"},
    {"DST", BOTH, "vv", "1, a.y * b.y, a.z, b.w"},
    {"EX2", BOTH, "s", "exp2(a.x)"},
    {"EXP", VERTEX, "s", "exp2(floor(a.x)), fract(a.x), exp2(a.x), 1"},
    {"FLR", BOTH, "v", "floor(a)"},
    {"FRC", BOTH, "v", "fract(a)"},
    {"KIL", FRAGMENT, "v", NULL},
    {"LG2", BOTH, "s", "log2(abs(a.x))"},
    {"LIT", BOTH, "v", "1, max(a.x, 0.0), a.x > 0.0 ? power(max(a.y, 0.0), clamp(a.w, -128.0, 128.0)) : 0.0, 1"},
    {"LOG", VERTEX, "s", "floor(log2(abs(a.x))), abs(a.x) * exp2(-floor(log2(abs(a.x)))), log2(abs(a.x)), 1"},
    {"LRP", FRAGMENT, "vvv", "mix(c, b, a)"},
    {"MAD", BOTH, "vvv", "a * b + c"},
    {"MAX", BOTH, "vv", "max(a, b)"},
    {"MIN", BOTH, "vv", "min(a, b)"},
    {"MOV", BOTH, "v", "a"},
    {"MUL", BOTH, "vv", "a * b"},
    {"POW", BOTH, "ss", "power(abs(a.x), b.x)"},
    {"RCP", BOTH, "s", "1.0 / a.x"},
    {"RSQ", BOTH, "s", "inversesqrt(abs(a.x))"},
    {"SCS", FRAGMENT, "s", "cos(a.x), sin(a.x), 0, 1"},
    {"SGE", BOTH, "vv", "greaterThanEqual(a, b)"},
    {"SIN", FRAGMENT, "s", "sin(a.x)"},
    {"SLT", BOTH, "vv", "lessThan(a, b)"},
    {"SUB", BOTH, "vv", "a - b"},
    {"SWZ", BOTH, "x", "a"},
    {"TEX", FRAGMENT, "vt", "vec4(a.xyz, 1))"}, /* the end of the call to a projecting function */
    {"TXB", FRAGMENT, "vt", "vec4(a.xyz, 1), a.w)"},
    {"TXP", FRAGMENT, "vt", "a)"},
    {"XPD", BOTH, "vv", "cross(a.xyz, b.xyz), 1"},
};

static const opcode *find_opcode(const translator *t, const char *word, bool *saturates) {
    *saturates = t->base.is_fragment && strlen(word) == 7 && strcmp(word + 3, "_SAT") == 0;
    for (const opcode *op = opcodes; op < opcodes + UTIL_COUNT(opcodes); op++) {
        bool is_named = *saturates ? op->formula && strncmp(op->name, word, 3) == 0 : strcmp(op->name, word) == 0;
        if (is_named && (op->languages & (t->base.is_fragment ? FRAGMENT : VERTEX)))
            return op;
    }
    return NULL;
}

static symbol *find_symbol(const translator *t, const char *name) {
    for (uint32_t i = 0; i < t->symbols.count; i++) {
        if (strcmp(t->symbols.items[i].name, name) == 0)
            return &t->symbols.items[i];
    }
    return NULL;
}

static symbol *declared_symbol(translator *t) {
    const char *name = gl_assembly_word(&t->base);
    symbol *found = find_symbol(t, name);
    if (!found)
        FAIL("`%.40s` is not declared", name);
    return found;
}

static const char *new_name(translator *t) {
    static const char *const reserved[2] = {
        " ADDRESS ALIAS ATTRIB END OPTION OUTPUT PARAM TEMP program result state vertex ",
        " ALIAS ATTRIB END OPTION OUTPUT PARAM TEMP fragment program result state texture "};
    const char *name = gl_assembly_word(&t->base);
    bool saturates;
    if ((*name >= '0' && *name <= '9') || strstr(reserved[t->base.is_fragment], FORMAT(" %s ", name)) ||
        find_opcode(t, name, &saturates))
        FAIL("`%.40s` cannot be a name", name);
    if (find_symbol(t, name))
        FAIL("`%.40s` is already declared", name);
    if (t->symbols.count == 4 * GL_LIMIT_ASSEMBLY_BINDINGS)
        FAIL("there are too many names");
    return name;
}

static void declare(translator *t, symbol new, const char *expression) {
    if (expression)
        *UTIL_PUSH(&t->base.text.arena, &new.vectors) = expression;
    *UTIL_PUSH(&t->base.text.arena, &t->symbols) = new;
}

static void count(translator *t, uint32_t *counter, uint32_t amount, uint32_t limit, const char *what) {
    *counter += amount;
    if (*counter > limit)
        FAIL("there are more than %u %s", limit, what);
}

static void declare_registers(translator *t, symbol_kind kind) {
    gl_assembly_counts *counts = &t->base.result->counts;
    do {
        const char *name = new_name(t), *variable = FORMAT("r%u", t->symbols.count);
        if (kind == TEMPORARY)
            count(t, &counts->temporaries, 1, GL_LIMIT_ASSEMBLY_TEMPORARIES, "temporaries");
        else
            count(t, &counts->address_registers, 1, GL_LIMIT_ASSEMBLY_ADDRESS_REGISTERS, "address registers");
        declare(t, (symbol){name, kind}, variable);
        WRITE("vec4 %s = vec4(0);\n", variable);
    } while (ACCEPT(","));
}

static void declare_parameter(translator *t) {
    symbol new = {new_name(t), PARAMETER, .number = t->symbols.count};
    uint32_t size = 0;
    if (ACCEPT("[")) {
        new.kind = PARAMETER_ARRAY;
        if (!ACCEPT("]")) {
            size = gl_assembly_integer(&t->base, GL_LIMIT_ASSEMBLY_BINDINGS + 1);
            if (!size)
                FAIL("an array cannot be empty");
            EXPECT("]");
        }
    }
    bool is_array = new.kind == PARAMETER_ARRAY;
    EXPECT("=");
    if (is_array)
        EXPECT("{");
    do {
        if (!gl_assembly_parameters(&t->base, is_array, &new.vectors))
            FAIL("expected a parameter");
    } while (is_array && ACCEPT(","));
    if (is_array)
        EXPECT("}");
    if (size && size != new.vectors.count)
        FAIL("the array has %u elements, not %u", new.vectors.count, size);
    count(t, &t->base.result->counts.parameters, new.vectors.count, GL_LIMIT_ASSEMBLY_BINDINGS, "parameters");
    declare(t, new, NULL);
}

static void declare_binding(translator *t, const char *keyword) {
    const char *name = new_name(t);
    EXPECT("=");
    if (strcmp(keyword, "ALIAS") == 0) {
        symbol alias = *declared_symbol(t);
        alias.name = name;
        declare(t, alias, NULL);
    } else if (strcmp(keyword, "ATTRIB") == 0) {
        const char *input = gl_assembly_input(&t->base);
        if (!input)
            FAIL("expected an input");
        declare(t, (symbol){name, INPUT}, input);
    } else {
        int32_t output = gl_assembly_output(&t->base);
        if (output < 0)
            FAIL("expected an output");
        declare(t, (symbol){name, OUTPUT, .number = (uint32_t)output}, NULL);
    }
}

/* Spelled in xyzw. A fragment program may use rgba instead. */
static const char *components(translator *t) {
    char *word = (char *)gl_assembly_word(&t->base);
    const char *alphabet = t->base.is_fragment && strchr("rgba", *word) ? "rgba" : "xyzw";
    if (word[strspn(word, alphabet)])
        FAIL("`%.40s` does not name components", word);
    for (char *letter = word; *letter; letter++)
        *letter = "xyzw"[strchr(alphabet, *letter) - alphabet];
    return word;
}

static void check_bound_once(translator *t, const gl_expressions *vectors) {
    for (uint32_t i = 0; i < vectors->count; i++) {
        bool is_constant = !strchr(vectors->items[i], '_');
        for (uint32_t j = 0; j < i && !is_constant; j++) {
            if (strcmp(vectors->items[i], vectors->items[j]) == 0)
                FAIL("an array that is addressed by a register has the same parameter twice");
        }
    }
}

/* A stretch of program.env or program.local is indexed where it lies; anything else is first copied to an array. */
static const char *indexed_element(translator *t, const symbol *array, const char *index) {
    const char *first = array->vectors.items[0], *open = strchr(first, '[');
    bool is_stretch = open && strncmp(first, "program_", strlen("program_")) == 0;
    unsigned long start = is_stretch ? strtoul(open + 1, NULL, 10) : 0;
    for (uint32_t i = 0; is_stretch && i < array->vectors.count; i++)
        is_stretch = strcmp(array->vectors.items[i], FORMAT("%.*s[%lu]", (int)(open - first), first, start + i)) == 0;
    if (is_stretch)
        return FORMAT("%.*s[%s + %lu]", (int)(open - first), first, index, start);
    uint32_t known = 0;
    while (known < t->indexed_arrays.count && t->indexed_arrays.items[known] != array->number)
        known++;
    if (known == t->indexed_arrays.count) {
        *UTIL_PUSH(&t->base.text.arena, &t->indexed_arrays) = array->number;
        WRITE("vec4 array%u[%u];\n", array->number, array->vectors.count);
        check_bound_once(t, &array->vectors);
        for (uint32_t i = 0; i < array->vectors.count; i++)
            WRITE("array%u[%u] = %s;\n", array->number, i, array->vectors.items[i]);
    }
    return FORMAT("array%u[%s]", array->number, index);
}

static const char *array_element(translator *t, const symbol *array) {
    const char *element;
    EXPECT("[");
    gl_assembly_skip_space(&t->base);
    if (*t->base.next >= '0' && *t->base.next <= '9') {
        element = array->vectors.items[gl_assembly_integer(&t->base, array->vectors.count)];
    } else {
        const symbol *address = declared_symbol(t);
        EXPECT(".");
        if (address->kind != ADDRESS || !ACCEPT("x"))
            FAIL("expected the x of an address register");
        int32_t sign = ACCEPT("+") ? 1 : ACCEPT("-") ? -1 : 0;
        int32_t offset =
            sign ? sign * (int32_t)gl_assembly_integer(&t->base, GL_LIMIT_ASSEMBLY_BINDINGS + (sign < 0)) : 0;
        element = indexed_element(t, array, FORMAT("int(%s.x) + %d", address->vectors.items[0], offset));
    }
    EXPECT("]");
    return element;
}

static const char *source_register(translator *t) {
    gl_expressions vectors = {0};
    const char *input = gl_assembly_input(&t->base);
    if (input)
        return input;
    gl_assembly_skip_space(&t->base);
    if (*t->base.next != '-' && *t->base.next != '+' && gl_assembly_parameters(&t->base, false, &vectors))
        return vectors.items[0];
    const symbol *named = declared_symbol(t);
    if (named->kind == OUTPUT || named->kind == ADDRESS)
        FAIL("`%.40s` cannot be read", named->name);
    return named->kind == PARAMETER_ARRAY ? array_element(t, named) : named->vectors.items[0];
}

static const char *optional_sign(translator *t) {
    if (ACCEPT("-"))
        return "-";
    ACCEPT("+");
    return "";
}

static const char *source_operand(translator *t, bool is_scalar) {
    const char *sign = optional_sign(t), *value = source_register(t);
    const char *swizzle = ACCEPT(".") ? components(t) : "xyzw";
    if (strlen(swizzle) != 1 && (is_scalar || strlen(swizzle) != 4))
        FAIL(is_scalar ? "expected one component" : "a swizzle has one component or four");
    return FORMAT("%svec4(%s.%s)", sign, value, swizzle);
}

static const char *extended_swizzle(translator *t) {
    const char *value = source_register(t), *result = "vec4(";
    uint32_t alphabets = 0;
    for (int i = 0; i < 4; i++) {
        EXPECT(",");
        const char *sign = optional_sign(t), *term = ACCEPT("0") ? "0.0" : ACCEPT("1") ? "1.0" : NULL;
        if (!term) {
            alphabets |= strchr("xyzw", *t->base.next) ? 1 : 2;
            const char *letter = components(t);
            if (letter[1] || alphabets == 3)
                FAIL("expected one component, named like the others");
            term = FORMAT("%s.%s", value, letter);
        }
        result = FORMAT("%s%s%s%s", result, sign, term, i < 3 ? ", " : ")");
    }
    return result;
}

/* Returns the whole call. */
static const char *texture_operand(translator *t, const opcode *op) {
    static const texture_target targets[] = {
        {"1D", "1D"},
        {"2D", "2D"},
        {"3D", "3D"},
        {"CUBE", "Cube"},
        {"RECT", "2DRect"},
        {"SHADOW1D", "1D", true},
        {"SHADOW2D", "2D", true},
        {"SHADOWRECT", "2DRect", true},
    };
    EXPECT("texture");
    uint32_t unit = gl_assembly_optional_index(&t->base, IR_MAX_TEXTURES);
    EXPECT(",");
    const texture_target *target = targets;
    while (target < targets + UTIL_COUNT(targets) && !((t->has_shadow || !target->compares) && ACCEPT(target->name)))
        target++;
    if (target == targets + UTIL_COUNT(targets))
        FAIL("expected a texture target");
    if (t->samplers[unit] && t->samplers[unit] != target)
        FAIL("texture unit %u is used with two targets", unit);
    t->samplers[unit] = target;
    bool has_bias = strcmp(op->name, "TXB") == 0;
    if (strcmp(target->name, "CUBE") == 0)
        return FORMAT("textureCube(unit%u, a.xyz%s)", unit,
                      has_bias                  ? ", a.w"
                      : strcmp(op->name, "TXP") ? ""
                                                : " / a.w");
    const char *ending = has_bias && strstr(target->name, "RECT") ? "vec4(a.xyz, 1))" : op->formula;
    return FORMAT("%s%sProj(unit%u, %s", target->compares ? "shadow" : "texture", target->glsl, unit, ending);
}

static const char *destination(translator *t, bool is_address, const char **mask) {
    int32_t output = is_address ? -1 : gl_assembly_output(&t->base);
    const symbol *named = output < 0 ? declared_symbol(t) : NULL;
    if (named && named->kind == OUTPUT && !is_address)
        output = (int32_t)named->number;
    else if (named && named->kind != (is_address ? ADDRESS : TEMPORARY))
        FAIL("`%.40s` cannot be written by this instruction", named->name);
    *mask = ACCEPT(".") ? components(t) : "xyzw";
    for (const char *letter = *mask; letter[1]; letter++) {
        if (strchr("xyzw", letter[0]) >= strchr("xyzw", letter[1]))
            FAIL("a mask names components once each, in order");
    }
    if (is_address && strcmp(*mask, "x") != 0)
        FAIL("an address register has only an x");
    if (output < 0)
        return named->vectors.items[0];
    if (t->position_invariant && output == GL_ASSEMBLY_POSITION_OUTPUT)
        FAIL("a position-invariant program cannot write the position");
    if (!(t->base.outputs >> output & 1))
        WRITE("vec4 result%d = vec4(0, 0, 0, 1);\n", output);
    t->base.outputs |= 1u << output;
    return FORMAT("result%d", output);
}

static void instruction(translator *t, const opcode *op, bool saturates) {
    gl_assembly_counts *counts = &t->base.result->counts;
    count(t, &counts->instructions, 1, GL_LIMIT_ASSEMBLY_INSTRUCTIONS, "instructions");
    counts->texture_instructions += !op->formula || strchr(op->operands, 't');
    const char *mask = NULL, *formula = op->formula;
    const char *target = formula ? destination(t, strcmp(op->name, "ARL") == 0, &mask) : NULL;
    for (int i = 0; op->operands[i]; i++) {
        char kind = op->operands[i];
        if (i || target)
            EXPECT(",");
        if (kind == 't') {
            formula = texture_operand(t, op);
        } else {
            const char *value = kind == 'x' ? extended_swizzle(t) : source_operand(t, kind == 's');
            WRITE("%c = %s;\n", 'a' + i, value);
        }
    }
    if (!target)
        WRITE("if (any(lessThan(a, vec4(0)))) discard;\n");
    else
        WRITE(saturates ? "%s.%s = clamp(vec4(%s), 0.0, 1.0).%s;\n" : "%s.%s = vec4(%s).%s;\n", target, mask, formula,
              mask);
}

static void choose_once(translator *t, GLenum *choice, GLenum value) {
    if (*choice && *choice != value)
        FAIL("this option contradicts an earlier one");
    *choice = value;
}

static void option(translator *t) {
    bool is_fragment = t->base.is_fragment;
    if (!is_fragment && ACCEPT("ARB_position_invariant"))
        t->position_invariant = true;
    else if (!is_fragment)
        FAIL("there is no such option");
    else if (ACCEPT("ARB_fog_linear"))
        choose_once(t, &t->fog_mode, GL_LINEAR);
    else if (ACCEPT("ARB_fog_exp"))
        choose_once(t, &t->fog_mode, GL_EXP);
    else if (ACCEPT("ARB_fog_exp2"))
        choose_once(t, &t->fog_mode, GL_EXP2);
    else if (ACCEPT("ARB_precision_hint_fastest"))
        choose_once(t, &t->precision_hint, GL_FASTEST);
    else if (ACCEPT("ARB_precision_hint_nicest"))
        choose_once(t, &t->precision_hint, GL_NICEST);
    else if (ACCEPT("ARB_draw_buffers") || ACCEPT("ATI_draw_buffers"))
        t->base.has_draw_buffers = true;
    else if (ACCEPT("ARB_fragment_program_shadow"))
        t->has_shadow = true;
    else if (ACCEPT("ARB_fragment_coord_origin_upper_left"))
        t->upper_left = true;
    else if (ACCEPT("ARB_fragment_coord_pixel_center_integer"))
        t->integer_centers = true;
    else
        FAIL("there is no such option");
}

static void statement(translator *t) {
    const char *word = gl_assembly_word(&t->base);
    bool saturates;
    const opcode *op = find_opcode(t, word, &saturates);
    if (op)
        instruction(t, op, saturates);
    else if (strcmp(word, "TEMP") == 0)
        declare_registers(t, TEMPORARY);
    else if (strcmp(word, "ADDRESS") == 0 && !t->base.is_fragment)
        declare_registers(t, ADDRESS);
    else if (strcmp(word, "PARAM") == 0)
        declare_parameter(t);
    else if (strcmp(word, "ATTRIB") == 0 || strcmp(word, "OUTPUT") == 0 || strcmp(word, "ALIAS") == 0)
        declare_binding(t, word);
    else
        FAIL("`%.40s` is no instruction or declaration", word);
}

static void write_ending(translator *t) {
    if (t->fog_mode && (t->base.outputs & 1)) {
        WRITE("vec4 color = result0;\n");
        gl_write_fog(&t->base.text, t->fog_mode);
        WRITE("result0 = color;\n");
    }
    UTIL_FOR_EACH_BIT(output, t->base.outputs) {
        WRITE("%s", gl_assembly_output_store(&t->base, output));
    }
    if (t->position_invariant)
        WRITE("gl_Position = ftransform();\n");
    else if (!t->base.is_fragment && !(t->base.outputs & 1))
        WRITE("gl_Position = vec4(0);\n");
    WRITE("}\n");
}

static void write_declarations(translator *t) {
    WRITE("#extension GL_ARB_texture_rectangle : enable\n");
    if (t->upper_left || t->integer_centers)
        WRITE("#extension GL_ARB_fragment_coord_conventions : enable\nlayout(%s%s%s) in vec4 gl_FragCoord;\n",
              t->upper_left ? "origin_upper_left" : "", t->upper_left && t->integer_centers ? ", " : "",
              t->integer_centers ? "pixel_center_integer" : "");
    for (gl_assembly_array array = 0; array < GL_ASSEMBLY_ARRAYS; array++) {
        if (t->base.array_lengths[array])
            WRITE("uniform vec4 %s[%u];\n", gl_assembly_array_names[array], t->base.array_lengths[array]);
    }
    UTIL_FOR_EACH_BIT(index, t->base.generic_inputs) {
        WRITE("attribute vec4 generic%u;\n", (uint32_t)index);
    }
    for (uint32_t unit = 0; unit < IR_MAX_TEXTURES; unit++) {
        if (t->samplers[unit])
            WRITE("uniform sampler%s%s unit%u;\n", t->samplers[unit]->glsl, t->samplers[unit]->compares ? "Shadow" : "",
                  unit);
    }
    WRITE("%svoid main() {\nvec4 a, b, c;\n", gl_power_function);
}

/* The declarations are known last, and go first. */
static char *join(const gl_shader_text *text, uint32_t first) {
    size_t length = 0;
    for (uint32_t i = 0; i < text->strings.count; i++)
        length += strlen(text->strings.items[i]);
    char *joined = malloc(length + 1), *end = joined;
    for (uint32_t i = 0; joined && i < text->strings.count; i++)
        end = stpcpy(end, text->strings.items[(first + i) % text->strings.count]);
    return joined;
}

static bool translate(translator *t, const char *source, size_t length) {
    gl_assembly_parser *p = &t->base;
    if (setjmp(p->text.arena.on_exhausted))
        return false;
    if (setjmp(p->on_error))
        return true;
    const char *header = p->is_fragment ? "!!ARBfp1.0" : "!!ARBvp1.0";
    p->start = p->next = util_arena_string(&p->text.arena, source, length);
    if (strncmp(p->next, header, strlen(header)) != 0)
        FAIL("the program must begin with %s", header);
    p->next += strlen(header);
    for (; ACCEPT("OPTION"); EXPECT(";"))
        option(t);
    for (; !ACCEPT("END"); EXPECT(";"))
        statement(t);
    write_ending(t);
    uint32_t first_declaration = p->text.strings.count;
    write_declarations(t);
    p->result->counts.attributes = __builtin_popcount(p->generic_inputs | p->conventional_inputs);
    p->result->glsl = join(&p->text, first_declaration);
    return p->result->glsl != NULL;
}

bool gl_translate_assembly(bool is_fragment, const char *source, size_t length, gl_translation *result) {
    *result = (gl_translation){.error_position = -1};
    translator t = {.base = {.is_fragment = is_fragment, .result = result}};
    bool had_memory = translate(&t, source, length);
    util_arena_free(&t.base.text.arena);
    return had_memory;
}
