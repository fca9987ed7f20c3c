/* spirv/images.c: sampling, fetching and querying, as calls to GLSL's texture and image functions. */
#include "spirv/module.h"

/* The optional operands that end an image instruction. Each is NULL if absent. */
typedef struct {
    const char *bias, *lod, *ddx, *ddy, *offset, *offsets, *sample;
} image_operands;

static uint32_t count_coordinates(const ir_data_type *image) {
    static const uint8_t counts[IR_TARGET_COUNT] = {
        [IR_TARGET_1D] = 1,
        [IR_TARGET_2D] = 2,
        [IR_TARGET_3D] = 3,
        [IR_TARGET_CUBE] = 3,
        [IR_TARGET_RECTANGLE] = 2,
        [IR_TARGET_1D_ARRAY] = 2,
        [IR_TARGET_2D_ARRAY] = 3,
        [IR_TARGET_CUBE_ARRAY] = 4,
        [IR_TARGET_BUFFER] = 1,
        [IR_TARGET_2D_MULTISAMPLE] = 2,
        [IR_TARGET_2D_MULTISAMPLE_ARRAY] = 3,
    };
    return counts[image->target];
}

static bool is_multisample(const ir_data_type *image) {
    return image->target == IR_TARGET_2D_MULTISAMPLE || image->target == IR_TARGET_2D_MULTISAMPLE_ARRAY;
}

static bool has_levels(const ir_data_type *image) {
    return image->kind == IR_KIND_SAMPLER && !is_multisample(image) && image->target != IR_TARGET_RECTANGLE &&
           image->target != IR_TARGET_BUFFER;
}

static image_operands read_operands(spirv_module *m, const spirv_instr *instr, uint32_t at) {
    image_operands found = {0};
    uint32_t mask = at < instr->count ? instr->operands[at++] : 0;
    const struct {
        uint32_t mask;
        const char **text, *pattern;
    } order[] = {
        {SpvImageOperandsBiasMask, &found.bias, "$0"},
        {SpvImageOperandsLodMask, &found.lod, "$0"},
        {SpvImageOperandsGradMask, &found.ddx, "$0"},
        {SpvImageOperandsGradMask, &found.ddy, "$0"},
        {SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask, &found.offset, "$s0"},
        {SpvImageOperandsConstOffsetsMask, &found.offsets, "$0"},
        {SpvImageOperandsSampleMask, &found.sample, "$i0"},
    };
    for (uint32_t i = 0; i < UTIL_COUNT(order); i++) {
        if (mask & order[i].mask)
            *order[i].text = spirv_expand(m, order[i].pattern, instr, at++);
    }
    if (mask & SpvImageOperandsMinLodMask)
        spirv_fail(m, "the MinLod image operand is not supported");
    return found;
}

static const char *after_comma(spirv_module *m, const char *argument) {
    return argument ? spirv_format(m, ", %s", argument) : "";
}

static const char *as_vector(spirv_module *m, ir_kind kind, uint32_t rows, const char *components) {
    return spirv_format(m, "%s(%s)", spirv_vector_name(m, kind, rows), components);
}

const char *spirv_texel_arguments(spirv_module *m, const spirv_type *image, const char *name, const char *coordinate,
                                  const char *sample) {
    coordinate = as_vector(m, IR_KIND_INT, UTIL_MIN(count_coordinates(&image->data), 3), coordinate);
    sample = is_multisample(&image->data) && sample ? spirv_format(m, ", int(%s)", sample) : "";
    return spirv_format(m, "%s, %s%s", name, coordinate, sample);
}

static const char *sample(spirv_module *m, const spirv_instr *instr, const spirv_id *image) {
    uint32_t variant = instr->op - SpvOpImageSampleImplicitLod;
    bool compares = variant & 2, projects = variant & 4;
    uint32_t count = count_coordinates(&image->type->data);
    const char *given = spirv_value_at(m, instr, 3)->text;
    const char *divisor = projects ? spirv_format(m, " / %s[%u]", given, count) : "";
    const char *coordinate = spirv_format(m, "%s%s", as_vector(m, IR_KIND_FLOAT, count, given), divisor);
    if (compares) {
        coordinate = spirv_format(m, "%s, %s%s%s", coordinate, count == 1 ? "0.0, " : "",
                                  spirv_value_at(m, instr, 4)->text, divisor);
        coordinate = count == 4 ? coordinate : as_vector(m, IR_KIND_FLOAT, UTIL_MAX(count, 2) + 1, coordinate);
    }
    image_operands more = read_operands(m, instr, 4 + compares);
    if (!has_levels(&image->type->data))
        more.lod = NULL;
    return spirv_format(m, "texture%s%s(%s, %s%s%s%s%s%s)",
                        more.lod   ? "Lod"
                        : more.ddx ? "Grad"
                                   : "",
                        more.offset ? "Offset" : "", image->text, coordinate, after_comma(m, more.lod),
                        after_comma(m, more.ddx), after_comma(m, more.ddy), after_comma(m, more.offset),
                        after_comma(m, more.bias));
}

static const char *gather(spirv_module *m, const spirv_instr *instr, const spirv_id *image) {
    uint32_t count = count_coordinates(&image->type->data);
    const char *coordinate = as_vector(m, IR_KIND_FLOAT, count, spirv_value_at(m, instr, 3)->text);
    bool compares = instr->op == SpvOpImageDrefGather;
    const char *last = spirv_expand(m, compares ? ", $0" : ", $i0", instr, 4);
    image_operands more = read_operands(m, instr, 5);
    return spirv_format(m, "textureGather%s(%s, %s%s%s%s)",
                        more.offsets  ? "Offsets"
                        : more.offset ? "Offset"
                                      : "",
                        image->text, coordinate, compares ? last : "",
                        after_comma(m, more.offsets ? more.offsets : more.offset), compares ? "" : last);
}

static const char *fetch(spirv_module *m, const spirv_instr *instr, const spirv_id *image) {
    image_operands more = read_operands(m, instr, 4);
    const char *texel =
        spirv_texel_arguments(m, image->type, image->text, spirv_value_at(m, instr, 3)->text, more.sample);
    if (instr->op == SpvOpImageRead)
        return spirv_format(m, "imageLoad(%s)", texel);
    const char *level = has_levels(&image->type->data) ? spirv_format(m, ", int(%s)", more.lod ? more.lod : "0") : "";
    return spirv_format(m, "texelFetch%s(%s%s%s)", more.offset ? "Offset" : "", texel, level,
                        after_comma(m, more.offset));
}

static const char *write_texel(spirv_module *m, const spirv_instr *instr) {
    static const char *const padding[] = {"", ", 0, 0, 0", ", 0, 0", ", 0", ""};
    const spirv_id *image = spirv_value_at(m, instr, 0), *value = spirv_value_at(m, instr, 2);
    const char *sample_index = read_operands(m, instr, 3).sample;
    const char *texel =
        spirv_texel_arguments(m, image->type, image->text, spirv_value_at(m, instr, 1)->text, sample_index);
    const char *components = spirv_format(m, "%s%s", value->text, padding[value->type->data.rows]);
    return spirv_format(m, "imageStore(%s, %s)", texel, as_vector(m, image->type->data.sampled_kind, 4, components));
}

const char *spirv_image_expression(spirv_module *m, const spirv_instr *instr) {
    if (instr->op == SpvOpImageWrite)
        return write_texel(m, instr);
    const spirv_id *image = spirv_value_at(m, instr, 2);
    bool is_storage = image->type->data.kind == IR_KIND_IMAGE;
    switch (instr->op) {
    case SpvOpImageFetch:
    case SpvOpImageRead:
        return fetch(m, instr, image);
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
        return gather(m, instr, image);
    case SpvOpImageQuerySizeLod:
        return spirv_expand(m, "textureSize($0, $i1)", instr, 2);
    case SpvOpImageQuerySize:
        return spirv_expand(m, is_storage ? "imageSize($0)" : "textureSize($0)", instr, 2);
    case SpvOpImageQueryLod:
        return spirv_expand(m, "textureQueryLod($0, $1)", instr, 2);
    case SpvOpImageQueryLevels:
        return spirv_expand(m, "textureQueryLevels($0)", instr, 2);
    case SpvOpImageQuerySamples:
        return spirv_expand(m, is_storage ? "imageSamples($0)" : "textureSamples($0)", instr, 2);
    default:
        if (instr->op > SpvOpImageSampleProjDrefExplicitLod)
            spirv_fail(m, "the instruction with opcode %u is not supported", instr->op);
        return sample(m, instr, image);
    }
}
