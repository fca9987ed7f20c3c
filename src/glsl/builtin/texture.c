/* GLSL 4.60 §8.9: texture functions. A row says which parts a lookup has and which samplers it takes, and both the
 * signature and the intrinsic follow from that. */
#include "glsl/builtin/shorthand.h"

enum {
    PROJECT = 1 << 0,
    LOD = 1 << 1,
    GRAD = 1 << 2,
    OFFSET = 1 << 3,
    OFFSETS = 1 << 4, /* one for each texel of a gather */
    FETCH = 1 << 5,
    GATHER = 1 << 6,
    OLD = 1 << 7,        /* named after its sampler, and a shadow lookup gives a vec4 */
    VERTEX_LOD = 1 << 8, /* GLSL 1.10 keeps it out of fragment shaders */
    QUERY_SHIFT = 16,    /* above this, the ir_texture_op of a query */
};

/* A bit for each target, and then one for each as a shadow sampler. */
#define SHADOW(targets) ((targets) << IR_TARGET_COUNT)
#define BOTH(targets) ((targets) | SHADOW(targets))
enum {
    D1 = 1 << IR_TARGET_1D,
    D2 = 1 << IR_TARGET_2D,
    D3 = 1 << IR_TARGET_3D,
    CUBE = 1 << IR_TARGET_CUBE,
    RECT = 1 << IR_TARGET_RECTANGLE,
    ARRAY1 = 1 << IR_TARGET_1D_ARRAY,
    ARRAY2 = 1 << IR_TARGET_2D_ARRAY,
    CUBES = 1 << IR_TARGET_CUBE_ARRAY,
    BUFFER = 1 << IR_TARGET_BUFFER,
    MULTISAMPLE = 1 << IR_TARGET_2D_MULTISAMPLE | 1 << IR_TARGET_2D_MULTISAMPLE_ARRAY,
    PLAIN = D1 | D2 | D3,
    ARRAYS = ARRAY1 | ARRAY2,
    MIPMAPPED = PLAIN | ARRAYS | CUBE | CUBES,
};

static bool is_among(ir_texture_target target, uint32_t targets) {
    return targets >> target & 1;
}

uint32_t glsl_target_dimensions(ir_texture_target target) {
    if (is_among(target, D1 | ARRAY1 | BUFFER))
        return 1;
    return is_among(target, D3 | CUBE | CUBES) ? 3 : 2;
}

bool glsl_target_is_array(ir_texture_target target) {
    return is_among(target, ARRAYS | CUBES | 1 << IR_TARGET_2D_MULTISAMPLE_ARRAY);
}

bool glsl_target_is_multisample(ir_texture_target target) {
    return is_among(target, MULTISAMPLE);
}

uint32_t glsl_target_size_components(ir_texture_target target) {
    return glsl_target_dimensions(target) + glsl_target_is_array(target) - is_among(target, CUBE | CUBES);
}

static bool takes_sampler(const glsl_builtin_function *row, const glsl_call_site *site) {
    const glsl_type *sampler = site->types[0];
    const bool *has = site->language->has;
    if (sampler->kind != IR_KIND_SAMPLER ||
        !is_among(sampler->target, sampler->shadow ? row->targets >> IR_TARGET_COUNT : row->targets))
        return false;
    if (row->mode & VERTEX_LOD && site->stage == IR_STAGE_FRAGMENT && !has[GLSL_INTEGERS] && !has[GLSL_TEXTURE_LOD_ARB])
        return false;
    return !(row->mode & OLD) || sampler->sampled_kind == IR_KIND_FLOAT || has[GLSL_GPU_SHADER4];
}

static uint32_t address_components(const glsl_type *sampler) {
    return glsl_target_dimensions(sampler->target) + glsl_target_is_array(sampler->target);
}

static bool has_separate_reference(uint32_t mode, const glsl_type *sampler) {
    return sampler->shadow && (mode & GATHER || sampler->target == IR_TARGET_CUBE_ARRAY);
}

static bool has_level_or_sample(uint32_t mode, const glsl_type *sampler) {
    return mode & LOD || (mode & FETCH && !is_among(sampler->target, RECT | BUFFER));
}

static uint32_t coordinate_size(uint32_t mode, const glsl_type *sampler, const glsl_type *given) {
    uint32_t size = address_components(sampler);
    if (sampler->shadow && !has_separate_reference(mode, sampler))
        size = UTIL_MAX(size, 2) + 1;
    if (!(mode & PROJECT))
        return size;
    return given->rows == 4 ? 4 : size + 1;
}

static bool takes_bias(uint32_t mode, const glsl_call_site *site) {
    const glsl_type *sampler = site->types[0];
    bool is_large_shadow = sampler->shadow && is_among(sampler->target, ARRAY2 | CUBES);
    return !(mode & (LOD | GRAD | FETCH | GATHER)) && site->stage == IR_STAGE_FRAGMENT &&
           sampler->target != IR_TARGET_RECTANGLE && (!is_large_shadow || site->language->has[GLSL_TEXTURE_SHADOW_LOD]);
}

static bool describe_lookup(const glsl_builtin_function *row, const glsl_call_site *site, glsl_signature *signature) {
    if (!takes_sampler(row, site) || site->count < 2)
        return false;
    const glsl_type *sampler = site->types[0];
    const bool *has = site->language->has;
    uint32_t mode = row->mode, dimensions = glsl_target_dimensions(sampler->target);
    ir_kind address_kind = mode & FETCH ? IR_KIND_INT : IR_KIND_FLOAT;
    glsl_add_parameter(signature, sampler, false);
    glsl_add_parameter(signature, GLSL_VECTOR(address_kind, coordinate_size(mode, sampler, site->types[1])), false);
    if (has_separate_reference(mode, sampler))
        glsl_add_parameter(signature, GLSL_FLOAT, false);
    if (has_level_or_sample(mode, sampler))
        glsl_add_parameter(signature, GLSL_SCALAR(address_kind), false);
    for (uint32_t i = 0; mode & GRAD && i < 2; i++)
        glsl_add_parameter(signature, GLSL_VECTOR(IR_KIND_FLOAT, dimensions), false);
    if (mode & OFFSET)
        glsl_add_parameter(signature, GLSL_VECTOR(IR_KIND_INT, dimensions), !(mode & GATHER && has[GLSL_GPU_SHADER5]));
    if (mode & OFFSETS) {
        const glsl_type *given = signature->count < site->count ? site->types[signature->count] : GLSL_VOID;
        if (!glsl_is_array(given) || given->length != 4 || given->element != GLSL_VECTOR(IR_KIND_INT, 2))
            return false;
        glsl_add_parameter(signature, given, true);
    }
    if (signature->count < site->count && takes_bias(mode, site))
        glsl_add_parameter(signature, GLSL_FLOAT, false);
    else if (signature->count < site->count && mode & GATHER && !sampler->shadow && has[GLSL_TEXTURE_GATHER_COMPONENT])
        glsl_add_parameter(signature, GLSL_INT, true);
    signature->result =
        sampler->shadow && !(mode & (OLD | GATHER)) ? GLSL_FLOAT : GLSL_VECTOR(sampler->sampled_kind, 4);
    return true;
}

static bool describe_query(const glsl_builtin_function *row, const glsl_call_site *site, glsl_signature *signature) {
    if (!takes_sampler(row, site))
        return false;
    const glsl_type *sampler = site->types[0];
    glsl_add_parameter(signature, sampler, false);
    signature->result = GLSL_INT;
    if (row->mode >> QUERY_SHIFT == IR_TEXTURE_QUERY_LOD) {
        glsl_add_parameter(signature, GLSL_VECTOR(IR_KIND_FLOAT, glsl_target_dimensions(sampler->target)), false);
        signature->result = GLSL_VECTOR(IR_KIND_FLOAT, 2);
    } else if (row->mode >> QUERY_SHIFT == IR_TEXTURE_SIZE) {
        if (is_among(sampler->target, MIPMAPPED) ||
            (row->mode & OLD && sampler->target == IR_TARGET_RECTANGLE && site->count == 2))
            glsl_add_parameter(signature, GLSL_INT, false);
        signature->result = GLSL_VECTOR(IR_KIND_INT, glsl_target_size_components(sampler->target));
    }
    return true;
}

bool glsl_gathers_component(const glsl_expression *call) {
    return call->builtin->describe == describe_lookup && call->builtin->mode & GATHER &&
           call->operands[call->operand_count - 1]->type == GLSL_INT;
}

static ir_intrinsic begin(const glsl_call *call, ir_texture_op op) {
    ir_intrinsic texture = glsl_sampler_intrinsic(call->l, call->place, IR_INTRINSIC_TEXTURE);
    texture.mode = op;
    texture.target = call->place->type->target;
    texture.type = glsl_ir_type(call->expression->type->kind);
    texture.result_count = call->expression->type->rows;
    return texture;
}

static void set_coordinates(const glsl_call *call, ir_intrinsic *texture) {
    const glsl_type *sampler = call->place->type;
    uint32_t size = call->expression->operands[1]->type->rows, address_size = address_components(sampler);
    ir_value coordinate[4] = {0};
    memcpy(coordinate, call->in[1], size * sizeof(ir_value));
    for (uint32_t i = 0; call->mode & PROJECT && i + 1 < size; i++)
        coordinate[i] = ir_fdiv(call->b, coordinate[i], coordinate[size - 1]);
    memcpy(&texture->sources[IR_SOURCE_COORD], coordinate, address_size * sizeof(ir_value));
    if (sampler->shadow)
        texture->sources[IR_SOURCE_REFERENCE] =
            has_separate_reference(call->mode, sampler) ? *call->in[2] : coordinate[UTIL_MAX(address_size, 2) % 4];
}

/* Each result is the lower left texel, which a gather gives last, at its own offset. */
static void gather_apart(const glsl_call *call, ir_intrinsic *texture, const ir_value *offsets) {
    for (size_t i = 0; i < 4; i++) {
        ir_value results[4];
        memcpy(&texture->sources[IR_SOURCE_OFFSET], &offsets[2 * i], 2 * sizeof(ir_value));
        ir_emit_intrinsic(call->b, texture, results);
        call->result[i] = results[3];
    }
}

static ir_texture_op lookup_op(uint32_t mode) {
    if (mode & FETCH)
        return IR_TEXTURE_FETCH;
    if (mode & GATHER)
        return IR_TEXTURE_GATHER;
    if (mode & GRAD)
        return IR_TEXTURE_SAMPLE_GRAD;
    return mode & LOD ? IR_TEXTURE_SAMPLE_LOD : IR_TEXTURE_SAMPLE;
}

static void emit_lookup(const glsl_call *call) {
    const glsl_type *sampler = call->place->type;
    uint32_t mode = call->mode, next = 2 + has_separate_reference(mode, sampler);
    size_t vector_bytes = glsl_target_dimensions(sampler->target) * sizeof(ir_value);
    ir_intrinsic texture = begin(call, lookup_op(mode));
    set_coordinates(call, &texture);
    if (has_level_or_sample(mode, sampler))
        texture.sources[IR_SOURCE_LOD] = *call->in[next++];
    if (mode & GRAD) {
        memcpy(&texture.sources[IR_SOURCE_DDX], call->in[next++], vector_bytes);
        memcpy(&texture.sources[IR_SOURCE_DDY], call->in[next++], vector_bytes);
    }
    const ir_value *offsets = mode & (OFFSET | OFFSETS) ? call->in[next++] : NULL;
    if (offsets)
        memcpy(&texture.sources[IR_SOURCE_OFFSET], offsets, vector_bytes);

    uint64_t component = 0;
    if (next < call->count && mode & GATHER)
        ir_match_constant(call->b, *call->in[next], &component);
    else if (next < call->count)
        texture.sources[IR_SOURCE_LOD] = *call->in[next];
    texture.component = (uint8_t)component;
    if (texture.mode == IR_TEXTURE_SAMPLE && call->l->linker->stage != IR_STAGE_FRAGMENT) {
        texture.mode = IR_TEXTURE_SAMPLE_LOD;
        texture.sources[IR_SOURCE_LOD] = ir_f32(call->b, 0);
    }
    if (mode & OFFSETS)
        gather_apart(call, &texture, offsets);
    else
        ir_emit_intrinsic(call->b, &texture, call->result);
}

static void emit_query(const glsl_call *call) {
    ir_intrinsic texture = begin(call, call->mode >> QUERY_SHIFT);
    if (call->count == 2)
        memcpy(&texture.sources[texture.mode == IR_TEXTURE_SIZE ? IR_SOURCE_LOD : IR_SOURCE_COORD], call->in[1],
               call->expression->operands[1]->type->rows * sizeof(ir_value));
    ir_emit_intrinsic(call->b, &texture, call->result);
}

/* clang-format off */
#define LOOKUP(name, feature, parts, samplers) \
    {name, GLSL_##feature, ONCE, .cost = GLSL_COSTLY, .mode = (parts), .targets = (samplers), \
     .describe = describe_lookup, .whole = emit_lookup}
#define QUERY(name, feature, op, flags, samplers, in_stages) \
    {name, GLSL_##feature, ONCE, .cost = GLSL_COSTLY, .stages = (in_stages), \
     .mode = IR_TEXTURE_##op << QUERY_SHIFT | (flags), .targets = (samplers), .describe = describe_query, \
     .whole = emit_query}

/* The families of names that came before GLSL 1.30, and what ARB_shader_texture_lod and EXT_gpu_shader4 add to them. */
#define OLD_PLAIN(name, feature, parts, samplers) \
    LOOKUP(name, feature, OLD | (parts), samplers), \
    LOOKUP(name "Grad", GPU_SHADER4, OLD | GRAD | (parts), samplers), \
    LOOKUP(name "GradARB", TEXTURE_LOD_ARB, OLD | GRAD | (parts), samplers)
#define OLD_LOD(name, feature, parts, samplers) LOOKUP(name "Lod", feature, OLD | LOD | VERTEX_LOD | (parts), samplers)
#define OLD_OFFSET(name, parts, samplers) \
    LOOKUP(name "Offset", GPU_SHADER4, OLD | OFFSET | (parts), samplers), \
    LOOKUP(name "GradOffset", GPU_SHADER4, OLD | GRAD | OFFSET | (parts), samplers)
#define OLD_WHOLE(name, feature, parts, samplers) \
    OLD_PLAIN(name, feature, parts, samplers), \
    OLD_LOD(name, feature, parts, samplers), \
    OLD_OFFSET(name, parts, samplers), \
    LOOKUP(name "LodOffset", GPU_SHADER4, OLD | LOD | OFFSET | (parts), samplers)
#define OLD_PROJECTIVE(name, feature, samplers) \
    OLD_WHOLE(name, feature, 0, samplers), \
    OLD_WHOLE(name "Proj", feature, PROJECT, samplers)
#define OLD_RECTANGLE(name, parts, samplers) \
    OLD_PLAIN(name, OLD_TEXTURE_RECTANGLE, parts, samplers), \
    OLD_OFFSET(name, parts, samplers)
#define OLD_SIZE(target, samplers) QUERY("textureSize" target, GPU_SHADER4, SIZE, OLD, BOTH(samplers), 0)
#define OLD_FETCH(target, samplers) \
    OLD_SIZE(target, samplers), \
    LOOKUP("texelFetch" target, GPU_SHADER4, OLD | FETCH, samplers), \
    LOOKUP("texelFetch" target "Offset", GPU_SHADER4, OLD | FETCH | OFFSET, (samplers) & ~BUFFER)
#define ES_LOD(name, parts, samplers) \
    LOOKUP(name "LodEXT", TEXTURE_LOD_EXT, OLD | LOD | (parts), samplers), \
    LOOKUP(name "GradEXT", TEXTURE_LOD_EXT, OLD | GRAD | (parts), samplers)

const glsl_builtin_function glsl_texture_functions[] = {
    LOOKUP("texture", V130, 0, BOTH(MIPMAPPED | RECT)),
    LOOKUP("texture", TEXTURE_CUBE_ARRAY, 0, BOTH(CUBES)),
    LOOKUP("textureProj", V130, PROJECT, BOTH(PLAIN | RECT)),
    LOOKUP("textureLod", V130, LOD, MIPMAPPED | SHADOW(PLAIN | ARRAY1)),
    LOOKUP("textureLod", TEXTURE_CUBE_ARRAY, LOD, CUBES),
    LOOKUP("textureLod", TEXTURE_SHADOW_LOD, LOD, SHADOW(ARRAY2 | CUBE | CUBES)),
    LOOKUP("textureOffset", V130, OFFSET, BOTH(PLAIN | RECT | ARRAYS)),
    LOOKUP("textureProjOffset", V130, PROJECT | OFFSET, BOTH(PLAIN | RECT)),
    LOOKUP("textureLodOffset", V130, LOD | OFFSET, BOTH(PLAIN | ARRAY1) | ARRAY2),
    LOOKUP("textureLodOffset", TEXTURE_SHADOW_LOD, LOD | OFFSET, SHADOW(ARRAY2)),
    LOOKUP("textureProjLod", V130, PROJECT | LOD, BOTH(PLAIN)),
    LOOKUP("textureProjLodOffset", V130, PROJECT | LOD | OFFSET, BOTH(PLAIN)),
    LOOKUP("textureGrad", V130, GRAD, BOTH(PLAIN | RECT | ARRAYS | CUBE) | CUBES),
    LOOKUP("textureGrad", TEXTURE_CUBE_ARRAY, GRAD, CUBES),
    LOOKUP("textureGradOffset", V130, GRAD | OFFSET, BOTH(PLAIN | RECT | ARRAYS)),
    LOOKUP("textureProjGrad", V130, PROJECT | GRAD, BOTH(PLAIN | RECT)),
    LOOKUP("textureProjGradOffset", V130, PROJECT | GRAD | OFFSET, BOTH(PLAIN | RECT)),
    LOOKUP("texelFetch", V130, FETCH, PLAIN | RECT | ARRAYS | BUFFER | MULTISAMPLE),
    LOOKUP("texelFetchOffset", V130, FETCH | OFFSET, PLAIN | RECT | ARRAYS),
    LOOKUP("textureGather", TEXTURE_GATHER, GATHER, D2 | ARRAY2 | CUBE | CUBES),
    LOOKUP("textureGather", TEXTURE_GATHER_COMPONENT, GATHER, BOTH(RECT) | SHADOW(D2 | ARRAY2 | CUBE | CUBES)),
    LOOKUP("textureGatherOffset", TEXTURE_GATHER, GATHER | OFFSET, D2 | ARRAY2),
    LOOKUP("textureGatherOffset", TEXTURE_GATHER_COMPONENT, GATHER | OFFSET, BOTH(RECT) | SHADOW(D2 | ARRAY2)),
    LOOKUP("textureGatherOffsets", GPU_SHADER5, GATHER | OFFSETS, BOTH(D2 | ARRAY2 | RECT)),
    QUERY("textureSize", V130, SIZE, 0, BOTH(MIPMAPPED | RECT) | BUFFER | MULTISAMPLE, 0),
    QUERY("textureQueryLod", TEXTURE_QUERY_LOD, QUERY_LOD, 0, BOTH(MIPMAPPED), GLSL_STAGE(FRAGMENT)),
    QUERY("textureQueryLOD", TEXTURE_QUERY_LOD_ARB, QUERY_LOD, 0, BOTH(MIPMAPPED), GLSL_STAGE(FRAGMENT)),
    QUERY("textureQueryLevels", TEXTURE_QUERY_LEVELS, LEVELS, 0, BOTH(MIPMAPPED), 0),
    QUERY("textureSamples", TEXTURE_SAMPLES, SAMPLES, 0, MULTISAMPLE, 0),

    OLD_PROJECTIVE("texture1D", OLD_DESKTOP_TEXTURES, D1),
    OLD_PROJECTIVE("texture2D", OLD_TEXTURES, D2),
    OLD_PROJECTIVE("texture3D", OLD_TEXTURE_3D, D3),
    OLD_PROJECTIVE("shadow1D", OLD_DESKTOP_TEXTURES, SHADOW(D1)),
    OLD_PROJECTIVE("shadow2D", OLD_DESKTOP_TEXTURES, SHADOW(D2)),
    OLD_PLAIN("textureCube", OLD_TEXTURES, 0, CUBE),
    OLD_LOD("textureCube", OLD_TEXTURES, 0, CUBE),
    OLD_PLAIN("shadowCube", GPU_SHADER4, 0, SHADOW(CUBE)),
    OLD_RECTANGLE("texture2DRect", 0, RECT),
    OLD_RECTANGLE("texture2DRectProj", PROJECT, RECT),
    OLD_RECTANGLE("shadow2DRect", 0, SHADOW(RECT)),
    OLD_RECTANGLE("shadow2DRectProj", PROJECT, SHADOW(RECT)),
    OLD_WHOLE("texture1DArray", OLD_TEXTURE_ARRAY, 0, ARRAY1),
    OLD_WHOLE("texture2DArray", OLD_TEXTURE_ARRAY, 0, ARRAY2),
    OLD_WHOLE("shadow1DArray", OLD_TEXTURE_ARRAY, 0, SHADOW(ARRAY1)),
    OLD_PLAIN("shadow2DArray", OLD_TEXTURE_ARRAY, 0, SHADOW(ARRAY2)),
    OLD_OFFSET("shadow2DArray", 0, SHADOW(ARRAY2)),
    OLD_FETCH("1D", D1),
    OLD_FETCH("2D", D2),
    OLD_FETCH("3D", D3),
    OLD_FETCH("2DRect", RECT),
    OLD_FETCH("1DArray", ARRAY1),
    OLD_FETCH("2DArray", ARRAY2),
    OLD_FETCH("Buffer", BUFFER),
    OLD_SIZE("Cube", CUBE),
    ES_LOD("texture2D", 0, D2),
    ES_LOD("texture2DProj", PROJECT, D2),
    ES_LOD("textureCube", 0, CUBE),
    LOOKUP("shadow2DEXT", SHADOW_SAMPLERS_EXT, 0, SHADOW(D2)),
    LOOKUP("shadow2DProjEXT", SHADOW_SAMPLERS_EXT, PROJECT, SHADOW(D2)),
    {0},
};
/* clang-format on */
