/* The limits of shaders, as the API and the shading language report them. */
#include "gl/program/objects.h"

enum {
    STAGES = 6,
    COMPONENTS = LINK_MAX_UNIFORM_COMPONENTS,
    COMBINED_COMPONENTS = COMPONENTS + IR_MAX_UNIFORM_BLOCKS * (LINK_MAX_UNIFORM_BLOCK_BYTES / 4),
    VARYINGS = LINK_MAX_VARYING_COMPONENTS,
    MESH_OUTPUT_BYTES = 4 * VARYINGS * LINK_MAX_MESH_PRIMITIVES,
    OUTPUT_RESOURCES = STAGES * (LINK_MAX_BUFFER_BLOCKS + IR_MAX_IMAGES) + IR_MAX_DRAW_BUFFERS,
};

#define STAGE_LIMITS(X, STAGE, Stage) \
    X(MAX_##STAGE##_UNIFORM_COMPONENTS, "Max" #Stage "UniformComponents", COMPONENTS) \
    X(MAX_COMBINED_##STAGE##_UNIFORM_COMPONENTS, NULL, COMBINED_COMPONENTS) \
    X(MAX_##STAGE##_UNIFORM_BLOCKS, NULL, IR_MAX_UNIFORM_BLOCKS) \
    X(MAX_##STAGE##_SHADER_STORAGE_BLOCKS, NULL, LINK_MAX_BUFFER_BLOCKS) \
    X(MAX_##STAGE##_ATOMIC_COUNTERS, "Max" #Stage "AtomicCounters", LINK_MAX_COUNTERS) \
    X(MAX_##STAGE##_ATOMIC_COUNTER_BUFFERS, "Max" #Stage "AtomicCounterBuffers", LINK_MAX_COUNTER_BUFFERS) \
    X(MAX_##STAGE##_IMAGE_UNIFORMS, "Max" #Stage "ImageUniforms", IR_MAX_IMAGES)

#define MESH_STAGE_LIMITS(X, STAGE, Stage) \
    X(MAX_##STAGE##_UNIFORM_COMPONENTS_NV, NULL, COMPONENTS) \
    X(MAX_COMBINED_##STAGE##_UNIFORM_COMPONENTS_NV, NULL, COMBINED_COMPONENTS) \
    X(MAX_##STAGE##_UNIFORM_BLOCKS_NV, NULL, IR_MAX_UNIFORM_BLOCKS) \
    X(MAX_##STAGE##_SHADER_STORAGE_BLOCKS_NV, NULL, LINK_MAX_BUFFER_BLOCKS) \
    X(MAX_##STAGE##_ATOMIC_COUNTERS_NV, NULL, LINK_MAX_COUNTERS) \
    X(MAX_##STAGE##_ATOMIC_COUNTER_BUFFERS_NV, NULL, LINK_MAX_COUNTER_BUFFERS) \
    X(MAX_##STAGE##_IMAGE_UNIFORMS_NV, NULL, IR_MAX_IMAGES) \
    X(MAX_##STAGE##_TEXTURE_IMAGE_UNITS_NV, NULL, IR_MAX_TEXTURES) \
    X(MAX_##STAGE##_TOTAL_MEMORY_SIZE_NV, NULL, LINK_MAX_SHARED_BYTES) \
    X(MAX_##STAGE##_WORK_GROUP_INVOCATIONS_NV, "Max" #Stage "WorkGroupSizeNV", LINK_MAX_GROUP_INVOCATIONS)

#define LIMIT_LIST(X) /* glGet name, GLSL name, value */ \
    STAGE_LIMITS(X, VERTEX, Vertex) \
    STAGE_LIMITS(X, GEOMETRY, Geometry) \
    STAGE_LIMITS(X, FRAGMENT, Fragment) \
    STAGE_LIMITS(X, COMPUTE, Compute) \
    STAGE_LIMITS(X, TESS_CONTROL, TessControl) \
    STAGE_LIMITS(X, TESS_EVALUATION, TessEvaluation) \
    MESH_STAGE_LIMITS(X, TASK, Task) \
    MESH_STAGE_LIMITS(X, MESH, Mesh) \
    X(MAX_MESH_OUTPUT_VERTICES_NV, "MaxMeshOutputVerticesNV", LINK_MAX_MESH_VERTICES) \
    X(MAX_MESH_OUTPUT_PRIMITIVES_NV, "MaxMeshOutputPrimitivesNV", LINK_MAX_MESH_PRIMITIVES) \
    X(MAX_MESH_VIEWS_NV, "MaxMeshViewCountNV", 1) \
    X(MESH_OUTPUT_PER_VERTEX_GRANULARITY_NV, NULL, 1) \
    X(MESH_OUTPUT_PER_PRIMITIVE_GRANULARITY_NV, NULL, 1) \
    X(MAX_TASK_WORK_GROUP_TOTAL_COUNT_EXT, NULL, GL_LIMIT_MESH_TASKS) \
    X(MAX_MESH_WORK_GROUP_TOTAL_COUNT_EXT, NULL, GL_LIMIT_MESH_TASKS) \
    X(MAX_TASK_WORK_GROUP_INVOCATIONS_EXT, NULL, LINK_MAX_GROUP_INVOCATIONS) \
    X(MAX_MESH_WORK_GROUP_INVOCATIONS_EXT, NULL, LINK_MAX_GROUP_INVOCATIONS) \
    X(MAX_TASK_PAYLOAD_SIZE_EXT, NULL, LINK_MAX_PAYLOAD_BYTES) \
    X(MAX_TASK_SHARED_MEMORY_SIZE_EXT, NULL, LINK_MAX_SHARED_BYTES) \
    X(MAX_MESH_SHARED_MEMORY_SIZE_EXT, NULL, LINK_MAX_SHARED_BYTES) \
    X(MAX_TASK_PAYLOAD_AND_SHARED_MEMORY_SIZE_EXT, NULL, LINK_MAX_PAYLOAD_BYTES + LINK_MAX_SHARED_BYTES) \
    X(MAX_MESH_PAYLOAD_AND_SHARED_MEMORY_SIZE_EXT, NULL, LINK_MAX_PAYLOAD_BYTES + LINK_MAX_SHARED_BYTES) \
    X(MAX_MESH_OUTPUT_MEMORY_SIZE_EXT, NULL, MESH_OUTPUT_BYTES) \
    X(MAX_MESH_PAYLOAD_AND_OUTPUT_MEMORY_SIZE_EXT, NULL, LINK_MAX_PAYLOAD_BYTES + MESH_OUTPUT_BYTES) \
    X(MAX_MESH_OUTPUT_PRIMITIVES_EXT, NULL, LINK_MAX_MESH_PRIMITIVES) \
    X(MAX_MESH_OUTPUT_COMPONENTS_EXT, NULL, VARYINGS) \
    X(MAX_MESH_OUTPUT_LAYERS_EXT, NULL, GL_LIMIT_TEXTURE_LAYERS) \
    X(MAX_PREFERRED_TASK_WORK_GROUP_INVOCATIONS_EXT, NULL, IR_SUBGROUP_SIZE) \
    X(MAX_PREFERRED_MESH_WORK_GROUP_INVOCATIONS_EXT, NULL, IR_SUBGROUP_SIZE) \
    X(MESH_PREFERS_LOCAL_INVOCATION_VERTEX_OUTPUT_EXT, NULL, true) \
    X(MESH_PREFERS_LOCAL_INVOCATION_PRIMITIVE_OUTPUT_EXT, NULL, true) \
    X(MESH_PREFERS_COMPACT_VERTEX_OUTPUT_EXT, NULL, true) \
    X(MESH_PREFERS_COMPACT_PRIMITIVE_OUTPUT_EXT, NULL, true) \
    X(MAX_DRAW_MESH_TASKS_COUNT_NV, NULL, GL_LIMIT_MESH_TASKS) \
    X(MAX_TASK_OUTPUT_COUNT_NV, NULL, GL_LIMIT_MESH_TASKS) \
    X(MAX_TESS_GEN_LEVEL, "MaxTessGenLevel", 64) \
    X(MAX_TESS_CONTROL_TEXTURE_IMAGE_UNITS, "MaxTessControlTextureImageUnits", IR_MAX_TEXTURES) \
    X(MAX_TESS_EVALUATION_TEXTURE_IMAGE_UNITS, "MaxTessEvaluationTextureImageUnits", IR_MAX_TEXTURES) \
    X(MAX_TESS_CONTROL_INPUT_COMPONENTS, "MaxTessControlInputComponents", VARYINGS) \
    X(MAX_TESS_CONTROL_OUTPUT_COMPONENTS, "MaxTessControlOutputComponents", VARYINGS) \
    X(MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS, "MaxTessControlTotalOutputComponents", \
      VARYINGS *IR_MAX_PATCH_VERTICES) \
    X(MAX_TESS_PATCH_COMPONENTS, "MaxTessPatchComponents", LINK_MAX_PATCH_COMPONENTS) \
    X(MAX_TESS_EVALUATION_INPUT_COMPONENTS, "MaxTessEvaluationInputComponents", VARYINGS) \
    X(MAX_TESS_EVALUATION_OUTPUT_COMPONENTS, "MaxTessEvaluationOutputComponents", VARYINGS) \
    X(MAX_COMBINED_ATOMIC_COUNTERS, "MaxCombinedAtomicCounters", STAGES *LINK_MAX_COUNTERS) \
    X(MAX_COMBINED_ATOMIC_COUNTER_BUFFERS, "MaxCombinedAtomicCounterBuffers", STAGES *LINK_MAX_COUNTER_BUFFERS) \
    X(MAX_ATOMIC_COUNTER_BUFFER_SIZE, "MaxAtomicCounterBufferSize", 4 * LINK_MAX_COUNTERS) \
    X(MAX_COMBINED_IMAGE_UNIFORMS, "MaxCombinedImageUniforms", STAGES *IR_MAX_IMAGES) \
    X(MAX_VERTEX_UNIFORM_VECTORS, "MaxVertexUniformVectors", COMPONENTS / 4) \
    X(MAX_FRAGMENT_UNIFORM_VECTORS, "MaxFragmentUniformVectors", COMPONENTS / 4) \
    X(MAX_SUBROUTINES, NULL, LINK_MAX_SUBROUTINES) \
    X(MAX_SUBROUTINE_UNIFORM_LOCATIONS, NULL, LINK_MAX_SUBROUTINE_LOCATIONS) \
    X(MAX_UNIFORM_LOCATIONS, "MaxUniformLocations", LINK_MAX_UNIFORM_LOCATIONS) \
    X(MAX_COMBINED_UNIFORM_BLOCKS, NULL, STAGES *IR_MAX_UNIFORM_BLOCKS) \
    X(MAX_UNIFORM_BLOCK_SIZE, NULL, LINK_MAX_UNIFORM_BLOCK_BYTES) \
    X(MAX_COMBINED_SHADER_STORAGE_BLOCKS, NULL, STAGES *LINK_MAX_BUFFER_BLOCKS) \
    X(MAX_SHADER_STORAGE_BLOCK_SIZE, NULL, LINK_MAX_STORAGE_BLOCK_BYTES) \
    X(MAX_COMBINED_SHADER_OUTPUT_RESOURCES, "MaxCombinedShaderOutputResources", OUTPUT_RESOURCES) \
    X(MAX_VERTEX_BINDABLE_UNIFORMS_EXT, NULL, IR_MAX_UNIFORM_BLOCKS) \
    X(MAX_GEOMETRY_BINDABLE_UNIFORMS_EXT, NULL, IR_MAX_UNIFORM_BLOCKS) \
    X(MAX_FRAGMENT_BINDABLE_UNIFORMS_EXT, NULL, IR_MAX_UNIFORM_BLOCKS) \
    X(MAX_BINDABLE_UNIFORM_SIZE_EXT, NULL, LINK_MAX_BINDABLE_BYTES) \
    X(MAX_TEXTURE_IMAGE_UNITS, "MaxTextureImageUnits", IR_MAX_TEXTURES) \
    X(MAX_VERTEX_TEXTURE_IMAGE_UNITS, "MaxVertexTextureImageUnits", IR_MAX_TEXTURES) \
    X(MAX_GEOMETRY_TEXTURE_IMAGE_UNITS, "MaxGeometryTextureImageUnits", IR_MAX_TEXTURES) \
    X(MAX_COMPUTE_TEXTURE_IMAGE_UNITS, "MaxComputeTextureImageUnits", IR_MAX_TEXTURES) \
    X(MAX_COMBINED_TEXTURE_IMAGE_UNITS, "MaxCombinedTextureImageUnits", GL_LIMIT_TEXTURE_UNITS) \
    X(MIN_PROGRAM_TEXEL_OFFSET, "MinProgramTexelOffset", -32) \
    X(MAX_PROGRAM_TEXEL_OFFSET, "MaxProgramTexelOffset", 31) \
    X(MIN_PROGRAM_TEXTURE_GATHER_OFFSET, "MinProgramTextureGatherOffset", -32) \
    X(MAX_PROGRAM_TEXTURE_GATHER_OFFSET, "MaxProgramTextureGatherOffset", 31) \
    X(MAX_VARYING_COMPONENTS, "MaxVaryingComponents", VARYINGS) \
    X(MAX_VARYING_VECTORS, "MaxVaryingVectors", VARYINGS / 4) \
    X(MAX_VERTEX_OUTPUT_COMPONENTS, "MaxVertexOutputComponents", VARYINGS) \
    X(MAX_GEOMETRY_INPUT_COMPONENTS, "MaxGeometryInputComponents", VARYINGS) \
    X(MAX_GEOMETRY_OUTPUT_COMPONENTS, "MaxGeometryOutputComponents", VARYINGS) \
    X(MAX_FRAGMENT_INPUT_COMPONENTS, "MaxFragmentInputComponents", VARYINGS) \
    X(MAX_VERTEX_VARYING_COMPONENTS_EXT, NULL, VARYINGS) \
    X(MAX_GEOMETRY_VARYING_COMPONENTS_EXT, "MaxGeometryVaryingComponents", VARYINGS) \
    X(MAX_GEOMETRY_OUTPUT_VERTICES, "MaxGeometryOutputVertices", GL_LIMIT_GEOMETRY_VERTICES) \
    X(MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS, "MaxGeometryTotalOutputComponents", LINK_MAX_TOTAL_OUTPUT_COMPONENTS) \
    X(MAX_GEOMETRY_SHADER_INVOCATIONS, "MaxGeometryShaderInvocations", GL_LIMIT_GEOMETRY_INVOCATIONS) \
    X(MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, "MaxTransformFeedbackInterleavedComponents", \
      LINK_MAX_INTERLEAVED_COMPONENTS) \
    X(MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS, NULL, LINK_MAX_SEPARATE_COMPONENTS) \
    X(MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS, "MaxTransformFeedbackBuffers", GL_LIMIT_FEEDBACK_BUFFERS) \
    X(MAX_COMPUTE_SHARED_MEMORY_SIZE, "MaxComputeSharedMemorySize", LINK_MAX_SHARED_BYTES) \
    X(MAX_COMPUTE_WORK_GROUP_INVOCATIONS, "MaxComputeWorkGroupInvocations", LINK_MAX_GROUP_INVOCATIONS) \
    X(NUM_PROGRAM_BINARY_FORMATS, NULL, 1)

#define AS_GLSL_LIMIT(name, glsl_name, value) {glsl_name, value},
#define AS_STATE_ROW(name, glsl_name, value) {GL_##name, GL_IN_ALL, GL_STATE_CONSTANT(INT, value)},

static const struct {
    const char *name;
    int32_t value;
} glsl_limits[] = {{"MaxVertexAttribs", GL_LIMIT_VERTEX_ATTRIBS},
                   {"MaxDrawBuffers", GL_LIMIT_DRAW_BUFFERS},
                   {"MaxDualSourceDrawBuffersEXT", GL_LIMIT_DUAL_SOURCE_DRAW_BUFFERS},
                   {"MaxClipDistances", GL_LIMIT_CLIP_DISTANCES},
                   {"MaxCullDistances", GL_LIMIT_CLIP_DISTANCES},
                   {"MaxCombinedClipAndCullDistances", GL_LIMIT_CLIP_DISTANCES},
                   {"MaxClipPlanes", GL_LIMIT_CLIP_DISTANCES},
                   {"MaxLights", GL_LIMIT_LIGHTS},
                   {"MaxTextureUnits", GL_LIMIT_TEXTURE_COORDS},
                   {"MaxTextureCoords", GL_LIMIT_TEXTURE_COORDS},
                   {"MaxVaryingFloats", VARYINGS},
                   {"MaxVertexOutputVectors", VARYINGS / 4},
                   {"MaxFragmentInputVectors", VARYINGS / 4},
                   {"MaxViewports", GL_LIMIT_VIEWPORTS},
                   {"MaxVertexStreams", GL_LIMIT_VERTEX_STREAMS},
                   {"MaxSamples", GL_LIMIT_SAMPLES},
                   {"MaxImageUnits", GL_LIMIT_IMAGE_UNITS},
                   {"MaxPatchVertices", GL_LIMIT_PATCH_VERTICES},
                   {"MaxUniformBufferBindings", GL_LIMIT_UNIFORM_BINDINGS},
                   {"MaxShaderStorageBufferBindings", GL_LIMIT_STORAGE_BINDINGS},
                   {"MaxAtomicCounterBindings", GL_LIMIT_ATOMIC_COUNTER_BINDINGS},
                   {"MaxComputeWorkGroupCount", GL_LIMIT_WORK_GROUP_COUNT},
                   {"MaxComputeWorkGroupSize", LINK_MAX_GROUP_INVOCATIONS},
                   {"MaxCombinedImageUnitsAndFragmentOutputs", OUTPUT_RESOURCES},
                   {"MaxImageSamples", GL_LIMIT_SAMPLES},
                   LIMIT_LIST(AS_GLSL_LIMIT)};

static int32_t glsl_limit(const void *ctx, const char *name) {
    for (size_t i = 0; i < UTIL_COUNT(glsl_limits); i++) {
        if (glsl_limits[i].name && strcmp(glsl_limits[i].name, name + strlen("gl_")) == 0)
            return glsl_limits[i].value;
    }
    return 0;
}

static bool has_extension(const void *ctx, const char *name) {
    return gl_has_extension(ctx, name);
}

glsl_options gl_compiler_options(const gl_context *ctx) {
    bool es = gl_is_es(ctx);
    return (glsl_options){
        .max_version = es ? 0 : ctx->glsl_version,
        .max_es_version = es ? ctx->glsl_version : 320, /* ARB_ES3_2_compatibility */
        .compatibility = gl_is_compatibility(ctx),
        .es = es,
        .has_extension = has_extension,
        .limit = glsl_limit,
        .context = ctx,
    };
}

static bool get_shader_formats(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    bool has_spirv = !gl_is_es(call->ctx);
    value->count = row->name == GL_NUM_SHADER_BINARY_FORMATS || has_spirv;
    value->i[0] = row->name == GL_NUM_SHADER_BINARY_FORMATS ? has_spirv : GL_SHADER_BINARY_FORMAT_SPIR_V;
    return true;
}

static bool get_work_group_limit(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->i[0] = (int32_t)row->argument;
    return true;
}

#define BY_AXIS(name, value) \
    { GL_##name, GL_IN_ALL, GL_COMPUTED(INT, 1, get_work_group_limit), .index_count = 3, .argument = (value) }

const gl_state_row gl_program_state_rows[] = {
    {GL_CURRENT_PROGRAM, GL_IN_ALL, GL_FIELD(NAME, 1, program.current)},
    {GL_PROGRAM_PIPELINE_BINDING, GL_IN_ALL, GL_FIELD(NAME, 1, program.pipeline)},
    {GL_MAX_SHADER_COMPILER_THREADS_KHR, GL_IN_ALL, GL_FIELD(UINT, 1, program.compiler_threads),
     GL_INITIALLY(UINT32_MAX)},
    {GL_SHADER_COMPILER, GL_IN_ALL, GL_STATE_CONSTANT(BOOL, true)},
    {GL_NUM_SHADER_BINARY_FORMATS, GL_IN_ALL, GL_COMPUTED(INT, 1, get_shader_formats)},
    {GL_SHADER_BINARY_FORMATS, GL_IN_ALL, GL_COMPUTED(INT, 1, get_shader_formats)},
    {GL_PROGRAM_BINARY_FORMATS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_PROGRAM_BINARY_FORMAT_SMALTI)},
    BY_AXIS(MAX_COMPUTE_WORK_GROUP_COUNT, GL_LIMIT_WORK_GROUP_COUNT),
    BY_AXIS(MAX_TASK_WORK_GROUP_COUNT_EXT, GL_LIMIT_WORK_GROUP_COUNT),
    BY_AXIS(MAX_MESH_WORK_GROUP_COUNT_EXT, GL_LIMIT_WORK_GROUP_COUNT),
    BY_AXIS(MAX_COMPUTE_WORK_GROUP_SIZE, LINK_MAX_GROUP_INVOCATIONS),
    BY_AXIS(MAX_TASK_WORK_GROUP_SIZE_NV, LINK_MAX_GROUP_INVOCATIONS),
    BY_AXIS(MAX_MESH_WORK_GROUP_SIZE_NV, LINK_MAX_GROUP_INVOCATIONS),
    BY_AXIS(MAX_TASK_WORK_GROUP_SIZE_EXT, LINK_MAX_GROUP_INVOCATIONS),
    BY_AXIS(MAX_MESH_WORK_GROUP_SIZE_EXT, LINK_MAX_GROUP_INVOCATIONS),
    LIMIT_LIST(AS_STATE_ROW) GL_STATE_END,
};
