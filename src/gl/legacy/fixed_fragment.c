/* The fixed-function fragment stage: texture environments, colour sum and fog (GL 4.6 compatibility chapter 16). */
#include "gl/legacy/fixed_function.h"

/* The older environment modes are turned into combiners, so only those are written. */
typedef struct {
    uint16_t function, scale;
    uint16_t sources[4], operands[4]; /* GL_TEXTURE becomes the unit's own GL_TEXTUREi */
} combiner_key;

typedef struct {
    bool samples, combines, compares, projects;
    uint8_t target;
    combiner_key combiners[2];
} unit_key;

typedef struct {
    uint16_t fog_mode;
    bool sums_colors, clamps, fades_points;
    unit_key units[GL_LIMIT_TEXTURE_COORDS];
} fragment_key;

/* What GL_ADD and GL_ADD_SIGNED mean under NV_texture_env_combine4. */
enum { SUM_OF_PRODUCTS = 1, SIGNED_SUM_OF_PRODUCTS };

static uint32_t count_arguments(GLenum function) {
    switch (function) {
    case SUM_OF_PRODUCTS:
    case SIGNED_SUM_OF_PRODUCTS:
        return 4;
    case GL_REPLACE:
        return 1;
    case GL_INTERPOLATE:
    case GL_MODULATE_ADD_ATI:
    case GL_MODULATE_SIGNED_ADD_ATI:
    case GL_MODULATE_SUBTRACT_ATI:
        return 3;
    default:
        return 2;
    }
}

static const char *formula_of(GLenum function) {
    switch (function) {
    case GL_REPLACE:
        return "a0";
    case GL_MODULATE:
        return "a0 * a1";
    case GL_ADD:
        return "a0 + a1";
    case GL_ADD_SIGNED:
        return "a0 + a1 - 0.5";
    case GL_SUBTRACT:
        return "a0 - a1";
    case SUM_OF_PRODUCTS:
        return "a0 * a1 + a2 * a3";
    case SIGNED_SUM_OF_PRODUCTS:
        return "a0 * a1 + a2 * a3 - 0.5";
    case GL_INTERPOLATE:
        return "mix(a1, a0, a2)";
    case GL_MODULATE_ADD_ATI:
        return "a0 * a2 + a1";
    case GL_MODULATE_SIGNED_ADD_ATI:
        return "a0 * a2 + a1 - 0.5";
    case GL_MODULATE_SUBTRACT_ATI:
        return "a0 * a2 - a1";
    default:
        return "vec4(4.0 * dot(a0.rgb - 0.5, a1.rgb - 0.5))";
    }
}

static void write_argument(gl_shader_text *text, uint32_t unit, GLenum source, GLenum operand) {
    if (operand == GL_ONE_MINUS_SRC_COLOR || operand == GL_ONE_MINUS_SRC_ALPHA)
        gl_write(text, "1.0 - ");
    if (source == GL_CONSTANT)
        gl_write(text, "gl_TextureEnvColor[%u]", unit);
    else if (source == GL_PRIMARY_COLOR || source == GL_PREVIOUS)
        gl_write(text, "%s", source == GL_PREVIOUS ? "previous" : "gl_Color");
    else if (source == GL_ZERO || source == GL_ONE)
        gl_write(text, "vec4(%u)", source);
    else
        gl_write(text, "texel%u", source - GL_TEXTURE0);
    gl_write(text, "%s;\n", operand == GL_SRC_ALPHA || operand == GL_ONE_MINUS_SRC_ALPHA ? ".aaaa" : "");
}

static void write_combiner(gl_shader_text *text, const fragment_key *key, uint32_t unit, uint32_t alpha) {
    const combiner_key *combiner = &key->units[unit].combiners[alpha];
    GLenum function = combiner->function;
    const char *channels = alpha ? "a" : "rgb";
    for (uint32_t i = 0; i < count_arguments(function); i++) {
        gl_write(text, "a%u = ", i);
        write_argument(text, unit, combiner->sources[i], combiner->operands[i]);
    }
    gl_write(text, "color.%s = (%s).%s;\n", channels, formula_of(function), channels);
    if (combiner->scale > 1)
        gl_write(text, "color.%s *= %u.0;\n", channels, combiner->scale);
    bool stays_in_range = function == GL_REPLACE || function == GL_MODULATE || function == GL_INTERPOLATE;
    if (key->clamps && (combiner->scale > 1 || !stays_in_range))
        gl_write(text, "color.%s = clamp(color.%s, 0.0, 1.0);\n", channels, channels);
}

static const char *const target_names[] = {
    [IR_TARGET_1D] = "1D",
    [IR_TARGET_2D] = "2D",
    [IR_TARGET_3D] = "3D",
    [IR_TARGET_CUBE] = "Cube",
    [IR_TARGET_RECTANGLE] = "2DRect",
};

static void write_sample(gl_shader_text *text, const unit_key *key, uint32_t unit) {
    if (key->target == IR_TARGET_CUBE)
        gl_write(text, "vec4 texel%u = textureCube(unit%u, gl_TexCoord[%u].stp);\n", unit, unit, unit);
    else
        gl_write(text, "vec4 texel%u = %s%sProj(unit%u, vec4(gl_TexCoord[%u]%s));\n", unit,
                 key->compares ? "shadow" : "texture", target_names[key->target], unit, unit,
                 key->projects ? "" : ".stp, 1");
}

void gl_write_fog(gl_shader_text *text, GLenum mode) {
    if (mode == GL_LINEAR)
        gl_write(text, "float clearness = (gl_Fog.end - gl_FogFragCoord) * gl_Fog.scale;\n");
    else
        gl_write(text, "float thickness = gl_Fog.density * gl_FogFragCoord, clearness = exp(-thickness%s);\n",
                 mode == GL_EXP2 ? " * thickness" : "");
    gl_write(text, "color.rgb = mix(gl_Fog.color.rgb, color.rgb, clamp(clearness, 0.0, 1.0));\n");
}

static void write_fragment_stage(gl_shader_text *text, const void *data) {
    const fragment_key *key = data;
    gl_write(text, "#extension GL_ARB_texture_rectangle : enable\n");
    for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++) {
        if (key->units[unit].samples)
            gl_write(text, "uniform sampler%s%s unit%u;\n", target_names[key->units[unit].target],
                     key->units[unit].compares ? "Shadow" : "", unit);
    }
    gl_write(text, "void main() {\nvec4 color = gl_Color, previous, a0, a1, a2, a3;\n");
    for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++) {
        if (key->units[unit].samples)
            write_sample(text, &key->units[unit], unit);
    }
    for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++) {
        if (!key->units[unit].combines)
            continue;
        gl_write(text, "previous = color;\n");
        write_combiner(text, key, unit, 0);
        write_combiner(text, key, unit, 1);
    }
    if (key->sums_colors)
        gl_write(text, "color.rgb += gl_SecondaryColor.rgb;\n%s",
                 key->clamps ? "color = clamp(color, 0.0, 1.0);\n" : "");
    if (key->fog_mode)
        gl_write_fog(text, key->fog_mode);
    if (key->fades_points)
        gl_write(text, "color.a *= gl_SecondaryColor.a;\n");
    gl_write(text, "gl_FragColor = color;\n}\n");
}

/* GL 4.6 compatibility tables 16.2 and 16.3. */
static gl_combiner combiner_for_mode(GLenum mode, GLenum base_format, bool alpha) {
    bool has_alpha = base_format == GL_ALPHA || base_format == GL_LUMINANCE_ALPHA || base_format == GL_INTENSITY ||
                     base_format == GL_RGBA;
    bool has_channel = alpha ? has_alpha : base_format != GL_ALPHA;
    gl_combiner combiner = {mode, {GL_TEXTURE, GL_PREVIOUS}, {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_COLOR}, 1};
    if (!has_channel || (mode == GL_DECAL && alpha))
        return (gl_combiner){GL_REPLACE, {GL_PREVIOUS}, {GL_SRC_COLOR}, 1};
    if (mode == GL_DECAL)
        return (gl_combiner){
            GL_INTERPOLATE, {GL_TEXTURE, GL_PREVIOUS, GL_TEXTURE}, {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA}, 1};
    if (alpha && base_format != GL_INTENSITY && mode != GL_REPLACE)
        combiner.function = GL_MODULATE;
    if (combiner.function == GL_BLEND)
        return (gl_combiner){
            GL_INTERPOLATE, {GL_CONSTANT, GL_PREVIOUS, GL_TEXTURE}, {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_COLOR}, 1};
    return combiner;
}

/* Returns false if it reads a unit that has no texture. */
static bool describe_combiner(const gl_combiner *combiner, uint32_t unit, uint32_t sampled_units, combiner_key *key) {
    bool is_unscaled = combiner->function == GL_DOT3_RGB_EXT || combiner->function == GL_DOT3_RGBA_EXT;
    bool is_complete = true;
    key->function = (uint16_t)combiner->function;
    key->scale = is_unscaled ? 1 : (uint16_t)combiner->scale;
    for (uint32_t i = 0; i < count_arguments(combiner->function); i++) {
        GLenum source = combiner->sources[i] == GL_TEXTURE ? GL_TEXTURE0 + unit : combiner->sources[i];
        key->sources[i] = (uint16_t)source;
        key->operands[i] = (uint16_t)combiner->operands[i];
        is_complete &= source - GL_TEXTURE0 >= GL_LIMIT_TEXTURE_COORDS || (sampled_units >> (source - GL_TEXTURE0) & 1);
    }
    return is_complete;
}

static void describe_environment(const gl_texture_stage *stage, GLenum base_format, uint32_t unit,
                                 uint32_t sampled_units, unit_key *key) {
    GLenum color_function = stage->combiners[0].function;
    bool dot_gives_alpha = color_function == GL_DOT3_RGBA || color_function == GL_DOT3_RGBA_EXT;
    key->combines = true;
    for (uint32_t alpha = 0; alpha < 2; alpha++) {
        gl_combiner combiner = stage->combiners[dot_gives_alpha ? 0 : alpha];
        if (stage->mode != GL_COMBINE && stage->mode != GL_COMBINE4_NV)
            combiner = combiner_for_mode(stage->mode, base_format, alpha);
        else if (stage->mode == GL_COMBINE4_NV && (combiner.function == GL_ADD || combiner.function == GL_ADD_SIGNED))
            combiner.function = combiner.function == GL_ADD ? SUM_OF_PRODUCTS : SIGNED_SUM_OF_PRODUCTS;
        key->combines &= describe_combiner(&combiner, unit, sampled_units, &key->combiners[alpha]);
    }
}

/* The enabled target that comes first decides, and if its texture is incomplete the unit is off. Returns the base
 * format, or 0. */
static GLenum describe_texture(gl_context *ctx, uint32_t unit, unit_key *key) {
    static const ir_texture_target by_priority[] = {IR_TARGET_CUBE, IR_TARGET_3D, IR_TARGET_RECTANGLE, IR_TARGET_2D,
                                                    IR_TARGET_1D};
    static const bool none[UTIL_COUNT(by_priority)];
    if (memcmp(ctx->legacy.texturing[unit], none, sizeof none) == 0)
        return 0;
    for (size_t i = 0; i < UTIL_COUNT(by_priority); i++) {
        ir_texture_target target = by_priority[i];
        if (!ctx->legacy.texturing[unit][target])
            continue;
        gl_texture_summary texture = gl_summarize_texture_unit(ctx, unit, target);
        if (!texture.base_format)
            return 0;
        key->samples = true;
        key->target = (uint8_t)target;
        key->compares = texture.compares && target != IR_TARGET_CUBE && target != IR_TARGET_3D;
        return texture.base_format;
    }
    return 0;
}

static bool may_project(const gl_legacy_state *legacy, uint32_t unit) {
    const gl_vec4 *columns = legacy->texture_matrices[unit].top.columns;
    bool is_affine = columns[0][3] == 0 && columns[1][3] == 0 && columns[2][3] == 0 && columns[3][3] == 1;
    return legacy->has_seen_q || legacy->textures[unit].generators[3].enabled || !is_affine;
}

gl_executable *gl_fixed_fragment_stage(gl_call *call) {
    gl_context *ctx = call->ctx;
    const gl_legacy_state *legacy = &ctx->legacy;
    fragment_key key;
    memset(&key, 0, sizeof key);
    GLenum base_formats[GL_LIMIT_TEXTURE_COORDS];
    uint32_t sampled_units = 0;
    for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++) {
        base_formats[unit] = describe_texture(ctx, unit, &key.units[unit]);
        sampled_units |= (uint32_t)key.units[unit].samples << unit;
    }
    bool has_fixed_vertices = !legacy->vertex_assembly && !ctx->program.current && !ctx->program.pipeline;
    UTIL_FOR_EACH_BIT(unit, sampled_units) {
        key.units[unit].projects = !has_fixed_vertices || may_project(legacy, unit);
        describe_environment(&legacy->textures[unit], base_formats[unit], unit, sampled_units, &key.units[unit]);
    }
    bool is_lit = legacy->lighting.enabled && !legacy->vertex_assembly && !gl_stage_program(ctx, IR_STAGE_VERTEX);
    key.sums_colors = is_lit ? legacy->lighting.color_control == GL_SEPARATE_SPECULAR_COLOR : legacy->fog.color_sum;
    key.fog_mode = legacy->fog.enabled ? (uint16_t)legacy->fog.mode : 0;
    key.fades_points = gl_points_fade(ctx);
    key.clamps = gl_clamps_fragment_color(ctx);
    size_t key_bytes =
        offsetof(fragment_key, units) + (sampled_units ? 1 + util_log2(sampled_units) : 0) * sizeof(unit_key);
    return gl_fixed_stage(call, IR_STAGE_FRAGMENT, &key, key_bytes, write_fragment_stage);
}
