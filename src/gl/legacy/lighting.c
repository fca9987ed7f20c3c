/* Lights, the lighting model and materials (GL 4.6 compatibility §12.2). */
#include "gl/legacy/immediate.h"

void gl_lighting_init(gl_lighting_state *lighting) {
    const gl_vec4 black = {0, 0, 0, 1}, white = {1, 1, 1, 1};
    for (int i = 0; i < GL_LIMIT_LIGHTS; i++) {
        lighting->lights[i] = (gl_light){
            .ambient = black,
            .diffuse = i ? black : white,
            .specular = i ? black : white,
            .position = {0, 0, 1, 0},
            .spot_direction = {0, 0, -1},
            .spot_cutoff = 180,
            .attenuation = {1, 0, 0},
        };
    }
    lighting->materials[0] = lighting->materials[1] = (gl_material){
        .colors = {black, {0.2f, 0.2f, 0.2f, 1}, {0.8f, 0.8f, 0.8f, 1}, black},
        .color_indexes = {0, 1, 1},
    };
}

static bool validate_range(gl_call *call, GLenum pname, float value, float highest) {
    return (value >= 0 && value <= highest) ||
           gl_reject(call, GL_INVALID_VALUE, "%g is out of range for %s", (double)value, gl_enum_name(pname));
}

typedef struct {
    float *values;
    uint32_t count;
    gl_state_type type;
} light_field;

static bool find_light_field(gl_call *call, GLenum name, GLenum pname, light_field *field) {
    if (name - GL_LIGHT0 >= GL_LIMIT_LIGHTS)
        return gl_reject_enum(call, "light", name);
    gl_light *light = &call->ctx->legacy.lighting.lights[name - GL_LIGHT0];
    const light_field fields[] = {
        {(float *)&light->ambient, 4, GL_STATE_NORMALIZED},
        {(float *)&light->diffuse, 4, GL_STATE_NORMALIZED},
        {(float *)&light->specular, 4, GL_STATE_NORMALIZED},
        {(float *)&light->position, 4, GL_STATE_FLOAT},
        {light->spot_direction, 3, GL_STATE_FLOAT},
        {&light->spot_exponent, 1, GL_STATE_FLOAT},
        {&light->spot_cutoff, 1, GL_STATE_FLOAT},
        {&light->attenuation[0], 1, GL_STATE_FLOAT},
        {&light->attenuation[1], 1, GL_STATE_FLOAT},
        {&light->attenuation[2], 1, GL_STATE_FLOAT},
    };
    if (pname - GL_AMBIENT >= UTIL_COUNT(fields)) /* GL numbers them in this order */
        return gl_reject_enum(call, "light parameter", pname);
    *field = fields[pname - GL_AMBIENT];
    return true;
}

static bool validate_light_value(gl_call *call, GLenum pname, float value) {
    if (pname == GL_SPOT_EXPONENT)
        return validate_range(call, pname, value, GL_LIMIT_LIGHT_EXPONENT);
    if (pname == GL_SPOT_CUTOFF)
        return value == 180 || validate_range(call, pname, value, 90);
    return pname < GL_CONSTANT_ATTENUATION || validate_range(call, pname, value, __builtin_inff());
}

void gl_api_Lightfv(gl_call *call, GLenum light, GLenum pname, const GLfloat *values) {
    gl_context *ctx = call->ctx;
    light_field field = {0};
    if (!find_light_field(call, light, pname, &field) || !validate_light_value(call, pname, values[0]))
        return;
    gl_vec4 value = {0};
    memcpy(&value, values, field.count * sizeof *values);
    if (pname == GL_POSITION || pname == GL_SPOT_DIRECTION)
        value = gl_transform(&ctx->legacy.modelview.top, value);
    memcpy(field.values, &value, field.count * sizeof *values);
    ctx->dirty |= GL_DIRTY_LIGHT | GL_DIRTY_LEGACY_SHADERS;
}

void gl_api_Lightiv(gl_call *call, GLenum light, GLenum pname, const GLint *values) {
    gl_api_Lightfv(call, light, pname, gl_parameters_from_ints(pname, values).values);
}

void gl_api_Lightf(gl_call *call, GLenum light, GLenum pname, GLfloat value) {
    if (gl_validate_scalar_parameter(call, pname))
        gl_api_Lightfv(call, light, pname, (gl_parameters){{value}}.values);
}

void gl_api_Lighti(gl_call *call, GLenum light, GLenum pname, GLint value) {
    gl_api_Lightf(call, light, pname, (float)value);
}

static void get_light(gl_call *call, GLenum light, GLenum pname, gl_state_type to, void *out) {
    light_field field = {0};
    gl_state_value answer;
    if (find_light_field(call, light, pname, &field) && gl_answer(&answer, field.type, field.count, field.values))
        gl_state_convert(&answer, to, out);
}

void gl_api_GetLightfv(gl_call *call, GLenum light, GLenum pname, GLfloat *values) {
    get_light(call, light, pname, GL_STATE_FLOAT, values);
}

void gl_api_GetLightiv(gl_call *call, GLenum light, GLenum pname, GLint *values) {
    get_light(call, light, pname, GL_STATE_INT, values);
}

void gl_api_LightModelfv(gl_call *call, GLenum pname, const GLfloat *values) {
    gl_lighting_state *lighting = &call->ctx->legacy.lighting;
    GLenum choice = gl_parameter_as_enum(values[0]);
    if (pname == GL_LIGHT_MODEL_AMBIENT)
        lighting->ambient = gl_load_vec4(values);
    else if (pname == GL_LIGHT_MODEL_LOCAL_VIEWER)
        lighting->local_viewer = values[0] != 0;
    else if (pname == GL_LIGHT_MODEL_TWO_SIDE)
        lighting->two_side = values[0] != 0;
    else if (pname != GL_LIGHT_MODEL_COLOR_CONTROL)
        gl_reject_enum(call, "light model parameter", pname);
    else if (choice == GL_SINGLE_COLOR || choice == GL_SEPARATE_SPECULAR_COLOR)
        lighting->color_control = choice;
    else
        gl_reject_enum(call, "colour control", choice);
    call->ctx->dirty |= GL_DIRTY_LIGHT | GL_DIRTY_LEGACY_SHADERS;
}

void gl_api_LightModeliv(gl_call *call, GLenum pname, const GLint *values) {
    gl_api_LightModelfv(call, pname, gl_parameters_from_ints(pname, values).values);
}

void gl_api_LightModelf(gl_call *call, GLenum pname, GLfloat value) {
    if (gl_validate_scalar_parameter(call, pname))
        gl_api_LightModelfv(call, pname, (gl_parameters){{value}}.values);
}

void gl_api_LightModeli(gl_call *call, GLenum pname, GLint value) {
    gl_api_LightModelf(call, pname, (float)value);
}

void gl_api_ShadeModel(gl_call *call, GLenum mode) {
    if (mode != GL_FLAT && mode != GL_SMOOTH) {
        gl_reject_enum(call, "shade model", mode);
    } else if (mode != call->ctx->legacy.lighting.shade_model) {
        call->ctx->legacy.lighting.shade_model = mode;
        call->ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
    }
}

/* The front is bit 0. These two give 0 for an enum that is not theirs. */
static uint32_t sides_of(GLenum face) {
    return face == GL_FRONT ? 1 : face == GL_BACK ? 2 : face == GL_FRONT_AND_BACK ? 3 : 0;
}

static uint32_t colors_of(GLenum pname) {
    switch (pname) {
    case GL_EMISSION:
        return 1 << GL_MATERIAL_EMISSION;
    case GL_AMBIENT:
        return 1 << GL_MATERIAL_AMBIENT;
    case GL_DIFFUSE:
        return 1 << GL_MATERIAL_DIFFUSE;
    case GL_SPECULAR:
        return 1 << GL_MATERIAL_SPECULAR;
    case GL_AMBIENT_AND_DIFFUSE:
        return 1 << GL_MATERIAL_AMBIENT | 1 << GL_MATERIAL_DIFFUSE;
    default:
        return 0;
    }
}

static uint32_t on_sides(uint32_t sides, uint32_t parts) {
    return (sides & 1 ? parts : 0) | (sides & 2 ? parts << GL_MATERIAL_PARTS : 0);
}

uint32_t gl_tracked_materials(const gl_lighting_state *lighting) {
    if (!lighting->color_material)
        return 0;
    return on_sides(sides_of(lighting->color_material_face), colors_of(lighting->color_material_mode));
}

void gl_track_color(gl_context *ctx) {
    gl_lighting_state *lighting = &ctx->legacy.lighting;
    UTIL_FOR_EACH_BIT(part, gl_tracked_materials(lighting)) {
        *gl_material_part(lighting, part) = ctx->vertex.current[GL_ATTRIBUTE_COLOR];
        ctx->dirty |= GL_DIRTY_TRACKED_MATERIAL;
    }
}

void gl_api_ColorMaterial(gl_call *call, GLenum face, GLenum mode) {
    gl_context *ctx = call->ctx;
    if (!sides_of(face)) {
        gl_reject_enum(call, "face", face);
    } else if (!colors_of(mode)) {
        gl_reject_enum(call, "material colour", mode);
    } else {
        gl_track_color(ctx);
        ctx->legacy.lighting.color_material_face = face;
        ctx->legacy.lighting.color_material_mode = mode;
        gl_track_color(ctx);
        ctx->dirty |= GL_DIRTY_LEGACY_SHADERS | GL_DIRTY_MATERIAL;
    }
}

static bool validate_material(gl_call *call, GLenum face, GLenum pname, const GLfloat *values) {
    if (!sides_of(face))
        return gl_reject_enum(call, "face", face);
    if (pname == GL_SHININESS)
        return validate_range(call, pname, values[0], GL_LIMIT_LIGHT_EXPONENT);
    return colors_of(pname) || pname == GL_COLOR_INDEXES || gl_reject_enum(call, "material parameter", pname);
}

void gl_api_Materialfv(gl_call *call, GLenum face, GLenum pname, const GLfloat *values) {
    gl_context *ctx = call->ctx;
    gl_lighting_state *lighting = &ctx->legacy.lighting;
    if (!validate_material(call, face, pname, values))
        return;
    uint32_t parts = colors_of(pname) ? colors_of(pname) : 1 << GL_MATERIAL_SHININESS;
    UTIL_FOR_EACH_BIT(part, on_sides(sides_of(face), parts) & ~gl_tracked_materials(lighting)) {
        gl_vec4 *stored = gl_material_part(lighting, part), value = *stored;
        if (pname == GL_SHININESS)
            value[0] = values[0];
        else if (pname == GL_COLOR_INDEXES)
            value = (gl_vec4){value[0], values[0], values[1], values[2]};
        else
            value = gl_load_vec4(values);
        if (gl_same_bits(value, *stored))
            continue;
        gl_immediate_material_changes(call, part);
        bool starts_or_stops_shining = pname == GL_SPECULAR && gl_is_black(value) != gl_is_black(*stored);
        ctx->dirty |= GL_DIRTY_MATERIAL | (starts_or_stops_shining ? GL_DIRTY_LEGACY_SHADERS : 0);
        *stored = value;
    }
}

void gl_api_Materialiv(gl_call *call, GLenum face, GLenum pname, const GLint *values) {
    gl_api_Materialfv(call, face, pname, gl_parameters_from_ints(pname, values).values);
}

void gl_api_Materialf(gl_call *call, GLenum face, GLenum pname, GLfloat value) {
    gl_api_Materialfv(call, face, pname, (gl_parameters){{value}}.values);
}

void gl_api_Materiali(gl_call *call, GLenum face, GLenum pname, GLint value) {
    gl_api_Materialf(call, face, pname, (float)value);
}

static bool find_material(gl_call *call, GLenum face, GLenum pname, gl_state_value *answer) {
    if (face != GL_FRONT && face != GL_BACK)
        return gl_reject_enum(call, "face", face);
    gl_track_color(call->ctx);
    const gl_material *material = &call->ctx->legacy.lighting.materials[face == GL_BACK];
    if (util_is_pow2(colors_of(pname)))
        return gl_answer(answer, GL_STATE_NORMALIZED, 4, &material->colors[util_log2(colors_of(pname))]);
    if (pname == GL_SHININESS)
        return gl_answer(answer, GL_STATE_FLOAT, 1, &material->shininess);
    if (pname == GL_COLOR_INDEXES)
        return gl_answer(answer, GL_STATE_FLOAT, 3, material->color_indexes);
    return gl_reject_enum(call, "material parameter", pname);
}

void gl_api_GetMaterialfv(gl_call *call, GLenum face, GLenum pname, GLfloat *values) {
    gl_state_value answer;
    if (find_material(call, face, pname, &answer))
        gl_state_convert(&answer, GL_STATE_FLOAT, values);
}

void gl_api_GetMaterialiv(gl_call *call, GLenum face, GLenum pname, GLint *values) {
    gl_state_value answer;
    if (find_material(call, face, pname, &answer))
        gl_state_convert(&answer, GL_STATE_INT, values);
}
