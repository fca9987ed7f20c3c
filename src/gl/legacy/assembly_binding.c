/* The words of the assembly languages, and the names by which programs reach inputs, outputs and state. */
#include "gl/legacy/assembly_parser.h"

#include <stdio.h>

typedef gl_assembly_parser parser;
#define FORMAT(...) GL_ASSEMBLY_FORMAT(p, __VA_ARGS__)

static const char digits[] = "0123456789";
static const char word_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";

void gl_assembly_fail(parser *p, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->result->error, sizeof p->result->error, format, arguments);
    va_end(arguments);
    p->result->error_position = (int32_t)(p->next - p->start);
    longjmp(p->on_error, 1);
}

void gl_assembly_skip_space(parser *p) {
    for (p->next += strspn(p->next, " \t\r\n"); *p->next == '#'; p->next += strspn(p->next, " \t\r\n"))
        p->next += strcspn(p->next, "\r\n");
}

bool gl_assembly_accept(parser *p, const char *token) {
    gl_assembly_skip_space(p);
    size_t length = strlen(token);
    if (strncmp(p->next, token, length) != 0 ||
        (strchr(word_characters, *token) && strspn(p->next, word_characters) != length))
        return false;
    p->next += length;
    return true;
}

void gl_assembly_expect(parser *p, const char *token) {
    if (!gl_assembly_accept(p, token))
        gl_assembly_fail(p, "expected `%s`", token);
}

const char *gl_assembly_word(parser *p) {
    gl_assembly_skip_space(p);
    size_t length = strspn(p->next, word_characters);
    if (!length)
        gl_assembly_fail(p, "expected a word");
    p->next += length;
    return util_arena_string(&p->text.arena, p->next - length, length);
}

uint32_t gl_assembly_integer(parser *p, uint32_t limit) {
    gl_assembly_skip_space(p);
    size_t length = strspn(p->next, digits);
    uint64_t value = 0;
    for (size_t i = 0; i < length && value < limit; i++)
        value = value * 10 + (uint64_t)(p->next[i] - '0');
    if (!length || value >= limit)
        gl_assembly_fail(p, "expected a whole number below %u", limit);
    p->next += length;
    return (uint32_t)value;
}

static uint32_t required_index(parser *p, uint32_t limit) {
    gl_assembly_expect(p, "[");
    uint32_t index = gl_assembly_integer(p, limit);
    gl_assembly_expect(p, "]");
    return index;
}

uint32_t gl_assembly_optional_index(parser *p, uint32_t limit) {
    gl_assembly_skip_space(p);
    return *p->next == '[' ? required_index(p, limit) : 0;
}

static bool accept_member(parser *p, const char *name) {
    const char *before = p->next;
    if (gl_assembly_accept(p, ".") && gl_assembly_accept(p, name))
        return true;
    p->next = before;
    return false;
}

/* Which of `names`, a list that ends with NULL, comes next as a member; or -1. */
static int accept_one_of(parser *p, const char *const *names) {
    for (int i = 0; names[i]; i++) {
        if (accept_member(p, names[i]))
            return i;
    }
    return -1;
}

static uint32_t expect_one_of(parser *p, const char *const *names) {
    int found = accept_one_of(p, names);
    if (found < 0)
        gl_assembly_fail(p, "expected a member such as `.%s`", names[0]);
    return (uint32_t)found;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool accept_back(parser *p) {
    return accept_one_of(p, NAMES("front", "back")) == 1;
}

static bool accept_secondary(parser *p) {
    return accept_one_of(p, NAMES("primary", "secondary")) == 1;
}

/* `alias` is the generic attribute that may not be used with it, or for a fragment program just its own number. */
static const char *conventional(parser *p, uint32_t alias, const char *expression) {
    p->conventional_inputs |= 1u << alias;
    return expression;
}

static const char *named_input(parser *p) {
    bool is_fragment = p->is_fragment;
    if (accept_member(p, "position"))
        return conventional(p, 0, is_fragment ? "gl_FragCoord" : "gl_Vertex");
    if (accept_member(p, "color"))
        return accept_secondary(p) ? conventional(p, 4, "gl_SecondaryColor") : conventional(p, 3, "gl_Color");
    if (accept_member(p, "fogcoord"))
        return conventional(p, 5, is_fragment ? "vec4(gl_FogFragCoord, 0, 0, 1)" : "vec4(gl_FogCoord, 0, 0, 1)");
    if (accept_member(p, "texcoord")) {
        uint32_t unit = gl_assembly_optional_index(p, GL_LIMIT_TEXTURE_COORDS);
        return conventional(p, 8 + unit, FORMAT(is_fragment ? "gl_TexCoord[%u]" : "gl_MultiTexCoord%u", unit));
    }
    if (!is_fragment && accept_member(p, "normal"))
        return conventional(p, 2, "vec4(gl_Normal, 1)");
    if (is_fragment || !accept_member(p, "attrib"))
        gl_assembly_fail(p, "there is no such input");
    uint32_t index = required_index(p, GL_LIMIT_VERTEX_ATTRIBS);
    p->generic_inputs |= 1u << index;
    return FORMAT("generic%u", index);
}

const char *gl_assembly_input(parser *p) {
    if (!gl_assembly_accept(p, p->is_fragment ? "fragment" : "vertex"))
        return NULL;
    const char *expression = named_input(p);
    if (p->generic_inputs & p->conventional_inputs)
        gl_assembly_fail(p, "a generic attribute is used with the conventional one that it may alias");
    return expression;
}

enum { OUTPUT_COLOR = 1, OUTPUT_FOG = OUTPUT_COLOR + 4, OUTPUT_POINT_SIZE, OUTPUT_TEX_COORD };
enum { OUTPUT_DEPTH = GL_LIMIT_DRAW_BUFFERS + 1 };

int32_t gl_assembly_output(parser *p) {
    if (!gl_assembly_accept(p, "result"))
        return -1;
    if (p->is_fragment) {
        if (expect_one_of(p, NAMES("color", "depth")) == 1)
            return OUTPUT_DEPTH;
        gl_assembly_skip_space(p);
        return *p->next == '[' && p->has_draw_buffers ? 1 + (int32_t)required_index(p, GL_LIMIT_DRAW_BUFFERS) : 0;
    }
    uint32_t which = expect_one_of(p, NAMES("position", "color", "fogcoord", "pointsize", "texcoord"));
    if (which == 1) {
        bool is_back = accept_back(p);
        return OUTPUT_COLOR + 2 * is_back + accept_secondary(p);
    }
    if (which == 4)
        return OUTPUT_TEX_COORD + (int32_t)gl_assembly_optional_index(p, GL_LIMIT_TEXTURE_COORDS);
    return which == 0 ? GL_ASSEMBLY_POSITION_OUTPUT : which == 2 ? OUTPUT_FOG : OUTPUT_POINT_SIZE;
}

const char *gl_assembly_output_store(parser *p, uint32_t output) {
    static const char *const names[OUTPUT_TEX_COORD] = {
        "gl_Position",     "gl_FrontColor", "gl_FrontSecondaryColor", "gl_BackColor", "gl_BackSecondaryColor",
        "gl_FogFragCoord", "gl_PointSize"};
    if (p->is_fragment && output == OUTPUT_DEPTH)
        return FORMAT("gl_FragDepth = result%u.z;\n", output);
    if (p->is_fragment && !p->has_draw_buffers)
        return "gl_FragColor = result0;\n";
    if (p->is_fragment)
        return FORMAT("gl_FragData[%u] = result%u;\n", output ? output - 1 : 0, output);
    if (output >= OUTPUT_TEX_COORD)
        return FORMAT("gl_TexCoord[%u] = result%u;\n", output - OUTPUT_TEX_COORD, output);
    return FORMAT("%s = result%u%s;\n", names[output], output, output >= OUTPUT_FOG ? ".x" : "");
}

static const char *const color_names[] = {"ambient", "diffuse", "specular", "emission", "shininess", NULL};

static const char *accept_side(parser *p) {
    return accept_back(p) ? "Back" : "Front";
}

static const char *material_state(parser *p) {
    const char *side = accept_side(p), *name = color_names[expect_one_of(p, color_names)];
    return FORMAT(strcmp(name, "shininess") == 0 ? "vec4(gl_%sMaterial.%s, 0, 0, 1)" : "gl_%sMaterial.%s", side, name);
}

static const char *light_state(parser *p) {
    const char *light = FORMAT("gl_LightSource[%u]", required_index(p, GL_LIMIT_LIGHTS));
    if (accept_member(p, "attenuation"))
        return FORMAT("vec4(%s.constantAttenuation, %s.linearAttenuation, %s.quadraticAttenuation, %s.spotExponent)",
                      light, light, light, light);
    if (accept_member(p, "half"))
        return FORMAT("%s.halfVector", light);
    if (accept_member(p, "spot")) {
        expect_one_of(p, NAMES("direction"));
        return FORMAT("vec4(%s.spotDirection, %s.spotCosCutoff)", light, light);
    }
    const char *const *names = NAMES("ambient", "diffuse", "specular", "position");
    return FORMAT("%s.%s", light, names[expect_one_of(p, names)]);
}

static const char *light_model_state(parser *p) {
    if (accept_member(p, "ambient"))
        return "gl_LightModel.ambient";
    const char *side = accept_side(p);
    expect_one_of(p, NAMES("scenecolor"));
    return FORMAT("gl_%sLightModelProduct.sceneColor", side);
}

static const char *light_product_state(parser *p) {
    uint32_t light = required_index(p, GL_LIMIT_LIGHTS);
    const char *side = accept_side(p), *name = color_names[expect_one_of(p, NAMES("ambient", "diffuse", "specular"))];
    return FORMAT("gl_%sLightProduct[%u].%s", side, light, name);
}

static const char *vertex_state(parser *p) {
    uint32_t which = expect_one_of(p, NAMES("texgen", "clip", "point"));
    if (which == 0) {
        uint32_t unit = gl_assembly_optional_index(p, GL_LIMIT_TEXTURE_COORDS);
        const char *space = expect_one_of(p, NAMES("eye", "object")) ? "Object" : "Eye";
        return FORMAT("gl_%sPlane%c[%u]", space, "STRQ"[expect_one_of(p, NAMES("s", "t", "r", "q"))], unit);
    }
    if (which == 1) {
        uint32_t plane = required_index(p, GL_LIMIT_CLIP_DISTANCES);
        expect_one_of(p, NAMES("plane"));
        return FORMAT("gl_ClipPlane[%u]", plane);
    }
    if (expect_one_of(p, NAMES("size", "attenuation")) == 0)
        return "vec4(gl_Point.size, gl_Point.sizeMin, gl_Point.sizeMax, gl_Point.fadeThresholdSize)";
    return "vec4(gl_Point.distanceConstantAttenuation, gl_Point.distanceLinearAttenuation, "
           "gl_Point.distanceQuadraticAttenuation, 1)";
}

static const char *fragment_state(parser *p) {
    if (expect_one_of(p, NAMES("texenv", "depth")) == 1) {
        expect_one_of(p, NAMES("range"));
        return "vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, 1)";
    }
    uint32_t unit = gl_assembly_optional_index(p, GL_LIMIT_TEXTURE_COORDS);
    expect_one_of(p, NAMES("color"));
    return FORMAT("gl_TextureEnvColor[%u]", unit);
}

static const char *state_vector(parser *p) {
    if (accept_member(p, "material"))
        return material_state(p);
    if (accept_member(p, "light"))
        return light_state(p);
    if (accept_member(p, "lightmodel"))
        return light_model_state(p);
    if (accept_member(p, "lightprod"))
        return light_product_state(p);
    if (accept_member(p, "fog"))
        return expect_one_of(p, NAMES("color", "params"))
                   ? "vec4(gl_Fog.density, gl_Fog.start, gl_Fog.end, gl_Fog.scale)"
                   : "gl_Fog.color";
    return p->is_fragment ? fragment_state(p) : vertex_state(p);
}

static void add_vector(parser *p, gl_expressions *vectors, const char *expression) {
    if (vectors->count == GL_LIMIT_ASSEMBLY_BINDINGS)
        gl_assembly_fail(p, "an array has more than %d parameters", GL_LIMIT_ASSEMBLY_BINDINGS);
    *UTIL_PUSH(&p->text.arena, vectors) = expression;
}

/* "[a]", or in an array "[a..b]". */
static void index_range(parser *p, bool in_array, uint32_t limit, uint32_t range[2]) {
    gl_assembly_expect(p, "[");
    range[0] = range[1] = gl_assembly_integer(p, limit);
    if (in_array && gl_assembly_accept(p, ".."))
        range[1] = gl_assembly_integer(p, limit);
    if (range[1] < range[0])
        gl_assembly_fail(p, "the range runs backward");
    gl_assembly_expect(p, "]");
}

static const char *array_element(parser *p, gl_assembly_array array, uint32_t index) {
    p->array_lengths[array] = UTIL_MAX(p->array_lengths[array], index + 1);
    return FORMAT("%s[%u]", gl_assembly_array_names[array], index);
}

/* A row of a matrix is a column of its transpose. */
static void matrix_rows(parser *p, bool in_array, gl_expressions *vectors) {
    enum { MODELVIEW, TEXTURE = 3, PROGRAM };
    static const char *const names[] = {"ModelView", "Projection", "ModelViewProjection", "Texture"};
    static const char *const transposes[] = {"Transpose", "InverseTranspose", "", "Inverse"};
    uint32_t which = expect_one_of(p, NAMES("modelview", "projection", "mvp", "texture", "program")), index = 0;
    if (which == MODELVIEW || which == TEXTURE)
        index = gl_assembly_optional_index(p, which == TEXTURE ? GL_LIMIT_TEXTURE_COORDS : 1);
    if (which == PROGRAM)
        index = required_index(p, GL_LIMIT_PROGRAM_MATRICES);
    uint32_t form = (uint32_t)(1 + accept_one_of(p, NAMES("inverse", "transpose", "invtrans"))), rows[2] = {0, 3};
    if (accept_member(p, "row"))
        index_range(p, in_array, 4, rows);
    else if (!in_array)
        gl_assembly_fail(p, "expected `.row`");
    for (uint32_t row = rows[0]; row <= rows[1]; row++) {
        const char *subscript = which == TEXTURE ? FORMAT("[%u]", index) : "";
        add_vector(p, vectors,
                   which == PROGRAM ? array_element(p, GL_ASSEMBLY_MATRICES, 16 * index + 4 * form + row)
                                    : FORMAT("gl_%sMatrix%s%s[%u]", names[which], transposes[form], subscript, row));
    }
}

static bool at_number(parser *p) {
    gl_assembly_skip_space(p);
    return strspn(p->next + (*p->next == '.'), digits) > 0;
}

/* GLSL spells numbers the same way, but for needing a point in each. */
static const char *signed_number(parser *p) {
    const char *sign = gl_assembly_accept(p, "-") ? "-" : "";
    if (!*sign)
        gl_assembly_accept(p, "+");
    if (!at_number(p))
        gl_assembly_fail(p, "expected a number");
    const char *start = p->next, *end = start + strspn(start, digits), *whole_end = end;
    bool starts_swizzle = end[0] == '.' && end[1] && strchr("xyzwrgba", end[1]);
    if (*end == '.' && !starts_swizzle)
        end += 1 + strspn(end + 1, digits);
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        if (strspn(exponent, digits))
            end = exponent + strspn(exponent, digits);
    }
    p->next = end;
    return FORMAT("%s%.*s%s", sign, (int)(end - start), start, end == whole_end ? ".0" : "");
}

static const char *constant_vector(parser *p) {
    const char *components[4] = {signed_number(p), "0", "0", "1"};
    for (int i = 1; i < 4 && gl_assembly_accept(p, ","); i++)
        components[i] = signed_number(p);
    gl_assembly_expect(p, "}");
    return FORMAT("vec4(%s, %s, %s, %s)", components[0], components[1], components[2], components[3]);
}

bool gl_assembly_parameters(parser *p, bool in_array, gl_expressions *vectors) {
    if (gl_assembly_accept(p, "state")) {
        if (accept_member(p, "matrix"))
            matrix_rows(p, in_array, vectors);
        else
            add_vector(p, vectors, state_vector(p));
    } else if (gl_assembly_accept(p, "program")) {
        gl_assembly_array array = expect_one_of(p, NAMES("env", "local"));
        uint32_t range[2];
        index_range(p, in_array, GL_LIMIT_ASSEMBLY_PARAMETERS, range);
        for (uint32_t i = range[0]; i <= range[1]; i++)
            add_vector(p, vectors, array_element(p, array, i));
    } else if (gl_assembly_accept(p, "{")) {
        add_vector(p, vectors, constant_vector(p));
    } else if (at_number(p) || *p->next == '-' || *p->next == '+') {
        add_vector(p, vectors, FORMAT("vec4(%s)", signed_number(p)));
    } else {
        return false;
    }
    return true;
}
