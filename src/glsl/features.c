#include "glsl/features.h"

typedef struct {
    uint16_t first, last_in_core, first_es, last_es;
} version_range;

#define FEATURE_AS_RANGE(name, ...) {__VA_ARGS__},
static const version_range ranges[GLSL_FEATURE_COUNT] = {GLSL_FEATURE_LIST(FEATURE_AS_RANGE)};

/* clang-format off */
const glsl_extension glsl_extensions[] = {
    {"GL_AMD_conservative_depth", 110, 0, {GLSL_CONSERVATIVE_DEPTH, GLSL_LAYOUT}},
    {"GL_AMD_shader_stencil_export", 110, 0, {GLSL_STENCIL_EXPORT_AMD}},
    {"GL_AMD_shader_trinary_minmax", 110, 0, {GLSL_TRINARY_MINMAX}},
    {"GL_AMD_vertex_shader_layer", 110, 0, {GLSL_VERTEX_LAYER}},
    {"GL_AMD_vertex_shader_viewport_index", 110, 0, {GLSL_VERTEX_VIEWPORT}},
    {"GL_ANDROID_extension_pack_es31a", 0, 310, {GLSL_ADVANCED_BLENDING, GLSL_SAMPLE_VARIABLES, GLSL_SAMPLE_MASK_IN,
     GLSL_IMAGE_ATOMICS, GLSL_SAMPLE_QUALIFIER, GLSL_TEXTURE_MULTISAMPLE_ARRAY, GLSL_GEOMETRY, GLSL_IO_BLOCKS,
     GLSL_PRIMITIVE_ID, GLSL_INVOCATIONS, GLSL_FRAGMENT_LAYER, GLSL_GPU_SHADER5, GLSL_BOUNDING_BOX_EXT,
     GLSL_TESSELLATION, GLSL_TEXTURE_BUFFER, GLSL_TEXTURE_CUBE_ARRAY}},
    {"GL_ARB_ES3_1_compatibility", 110, 0, {GLSL_INTEGER_MIX, GLSL_HELPER_INVOCATION, GLSL_FLOAT_EXCHANGE}},
    {"GL_ARB_ES3_2_compatibility", 110, 0, {GLSL_BOUNDING_BOX_ARB}},
    {"GL_ARB_arrays_of_arrays", 110, 0, {GLSL_ARRAYS_OF_ARRAYS}},
    {"GL_ARB_compatibility", 140, 0, {GLSL_COMPATIBILITY}},
    {"GL_ARB_bindless_texture", 130, 0, {GLSL_BINDLESS, GLSL_LAYOUT}},
    {"GL_ARB_compute_shader", 110, 0, {GLSL_COMPUTE, GLSL_LAYOUT, GLSL_BUFFER_ATOMICS}},
    {"GL_ARB_conservative_depth", 110, 0, {GLSL_CONSERVATIVE_DEPTH, GLSL_LAYOUT}},
    {"GL_ARB_cull_distance", 130, 0, {GLSL_CULL_DISTANCE}},
    {"GL_ARB_derivative_control", 110, 0, {GLSL_DERIVATIVE_CONTROL}},
    {"GL_ARB_draw_buffers", 110, 0},
    {"GL_ARB_draw_instanced", 110, 0, {GLSL_INSTANCE_ID, GLSL_INSTANCE_ID_ARB}},
    {"GL_ARB_enhanced_layouts", 110, 0, {GLSL_ENHANCED_LAYOUTS, GLSL_LAYOUT}},
    {"GL_ARB_explicit_attrib_location", 110, 0, {GLSL_ATTRIBUTE_LOCATION, GLSL_OUTPUT_INDEX, GLSL_LAYOUT}},
    {"GL_ARB_explicit_uniform_location", 110, 0, {GLSL_UNIFORM_LOCATION, GLSL_LAYOUT}},
    {"GL_ARB_fragment_coord_conventions", 110, 0, {GLSL_COORD_CONVENTIONS, GLSL_LAYOUT}},
    {"GL_ARB_fragment_layer_viewport", 110, 0, {GLSL_FRAGMENT_LAYER, GLSL_FRAGMENT_VIEWPORT}},
    {"GL_ARB_fragment_shader_interlock", 420, 0, {GLSL_INTERLOCK}},
    {"GL_ARB_geometry_shader4", 110, 0, {GLSL_GEOMETRY_SHADER4}},
    {"GL_ARB_gpu_shader5", 110, 0, {GLSL_GPU_SHADER5, GLSL_UNSIGNED_CONVERSIONS, GLSL_STREAMS, GLSL_INVOCATIONS,
     GLSL_INTEGER_FUNCTIONS, GLSL_PACK_8, GLSL_PACK_UNORM_16, GLSL_SAMPLE_QUALIFIER, GLSL_SAMPLE_MASK_IN,
     GLSL_BIT_ENCODING, GLSL_TEXTURE_GATHER, GLSL_TEXTURE_GATHER_COMPONENT}},
    {"GL_ARB_gpu_shader_fp64", 110, 0, {GLSL_DOUBLES}},
    {"GL_ARB_gpu_shader_int64", 110, 0, {GLSL_INT64}},
    {"GL_ARB_post_depth_coverage", 110, 0, {GLSL_POST_DEPTH_COVERAGE, GLSL_LAYOUT}},
    {"GL_ARB_sample_shading", 110, 0, {GLSL_SAMPLE_VARIABLES}},
    {"GL_ARB_separate_shader_objects", 110, 0, {GLSL_VARYING_LOCATION, GLSL_ATTRIBUTE_LOCATION, GLSL_LAYOUT}},
    {"GL_ARB_shader_atomic_counter_ops", 110, 0, {GLSL_ATOMIC_COUNTER_OPS_ARB}},
    {"GL_ARB_shader_atomic_counters", 110, 0, {GLSL_ATOMIC_COUNTERS, GLSL_LAYOUT}},
    {"GL_ARB_shader_ballot", 110, 0, {GLSL_BALLOT_ARB}},
    {"GL_ARB_shader_bit_encoding", 110, 0, {GLSL_BIT_ENCODING}},
    {"GL_ARB_shader_draw_parameters", 110, 0, {GLSL_DRAW_PARAMETERS_ARB}},
    {"GL_ARB_shader_group_vote", 110, 0, {GLSL_GROUP_VOTE_ARB}},
    {"GL_ARB_shader_image_load_store", 110, 0, {GLSL_IMAGES, GLSL_IMAGE_ATOMICS, GLSL_ALL_IMAGE_FORMATS,
     GLSL_MEMORY_QUALIFIERS, GLSL_LAYOUT}},
    {"GL_ARB_shader_image_size", 110, 0, {GLSL_IMAGE_SIZE}},
    {"GL_ARB_shader_precision", 110, 0},
    {"GL_ARB_shader_stencil_export", 110, 0, {GLSL_STENCIL_EXPORT_ARB}},
    {"GL_ARB_shader_storage_buffer_object", 110, 0, {GLSL_STORAGE_BLOCKS, GLSL_BUFFER_ATOMICS, GLSL_MEMORY_QUALIFIERS,
     GLSL_BINDING, GLSL_LAYOUT, GLSL_INSTANCE_NAMES}},
    {"GL_ARB_shader_subroutine", 110, 0, {GLSL_SUBROUTINES}},
    {"GL_ARB_shader_texture_image_samples", 110, 0, {GLSL_TEXTURE_SAMPLES}},
    {"GL_ARB_shader_texture_lod", 110, 0, {GLSL_TEXTURE_LOD_ARB}},
    {"GL_ARB_shader_viewport_layer_array", 110, 0, {GLSL_VERTEX_LAYER, GLSL_VERTEX_VIEWPORT}},
    {"GL_ARB_shading_language_420pack", 110, 0, {GLSL_PACK_420, GLSL_ANY_QUALIFIER_ORDER, GLSL_BINDING,
     GLSL_VECTOR_LENGTH, GLSL_LAYOUT}},
    {"GL_ARB_shading_language_include", 110, 0, {GLSL_INCLUDE}},
    {"GL_ARB_shading_language_packing", 110, 0, {GLSL_PACK_8, GLSL_PACK_UNORM_16, GLSL_PACK_16}},
    {"GL_ARB_tessellation_shader", 110, 0, {GLSL_TESSELLATION, GLSL_LAYOUT}},
    {"GL_ARB_texture_cube_map_array", 110, 0, {GLSL_TEXTURE_CUBE_ARRAY}},
    {"GL_ARB_texture_gather", 110, 0, {GLSL_TEXTURE_GATHER}},
    {"GL_ARB_texture_multisample", 110, 0, {GLSL_TEXTURE_MULTISAMPLE, GLSL_TEXTURE_MULTISAMPLE_ARRAY}},
    {"GL_ARB_texture_query_levels", 110, 0, {GLSL_TEXTURE_QUERY_LEVELS}},
    {"GL_ARB_texture_query_lod", 110, 0, {GLSL_TEXTURE_QUERY_LOD_ARB}},
    {"GL_ARB_texture_rectangle", 110, 0, {GLSL_TEXTURE_RECTANGLE, GLSL_OLD_TEXTURE_RECTANGLE}},
    {"GL_ARB_uniform_buffer_object", 110, 0, {GLSL_UNIFORM_BLOCKS, GLSL_LAYOUT}},
    {"GL_ARB_vertex_attrib_64bit", 110, 0, {GLSL_DOUBLE_ATTRIBUTES, GLSL_DOUBLES}},
    {"GL_ARB_viewport_array", 110, 0, {GLSL_VIEWPORT_ARRAY}},
    {"GL_EXT_bindable_uniform", 110, 0, {GLSL_BINDABLE_UNIFORM}},
    {"GL_EXT_blend_func_extended", 0, 100, {GLSL_OUTPUT_INDEX, GLSL_DUAL_SOURCE_EXT}},
    {"GL_EXT_clip_cull_distance", 0, 300, {GLSL_CLIP_DISTANCE, GLSL_CULL_DISTANCE}},
    {"GL_EXT_conservative_depth", 0, 300, {GLSL_CONSERVATIVE_DEPTH}},
    {"GL_EXT_debug_printf", 110, 100, {GLSL_DEBUG_PRINTF}},
    {"GL_EXT_demote_to_helper_invocation", 140, 310, {GLSL_DEMOTE}},
    {"GL_EXT_draw_buffers", 0, 100},
    {"GL_EXT_draw_instanced", 110, 100, {GLSL_INSTANCE_ID, GLSL_INSTANCE_ID_ARB}},
    {"GL_EXT_frag_depth", 0, 100, {GLSL_FRAG_DEPTH_EXT}},
    {"GL_EXT_fragment_shader_barycentric", 330, 320, {GLSL_BARYCENTRIC_EXT}},
    {"GL_EXT_geometry_point_size", 0, 310},
    {"GL_EXT_geometry_shader", 0, 310, {GLSL_GEOMETRY, GLSL_IO_BLOCKS, GLSL_PRIMITIVE_ID, GLSL_INVOCATIONS,
     GLSL_FRAGMENT_LAYER}},
    {"GL_EXT_geometry_shader4", 110, 0, {GLSL_GEOMETRY_SHADER4}},
    {"GL_EXT_gpu_shader4", 110, 0, {GLSL_GPU_SHADER4, GLSL_INTEGERS, GLSL_FLAT, GLSL_NOPERSPECTIVE, GLSL_CENTROID,
     GLSL_TEXTURE_ARRAY, GLSL_OLD_TEXTURE_ARRAY, GLSL_TEXTURE_BUFFER, GLSL_INSTANCE_ID, GLSL_PRIMITIVE_ID,
     GLSL_BINDABLE_UNIFORM}},
    {"GL_EXT_gpu_shader5", 0, 310, {GLSL_GPU_SHADER5}},
    {"GL_EXT_mesh_shader", 450, 320, {GLSL_MESH, GLSL_MESH_EXT}},
    {"GL_EXT_primitive_bounding_box", 0, 310, {GLSL_BOUNDING_BOX_EXT}},
    {"GL_EXT_separate_shader_objects", 0, 100, {GLSL_VARYING_LOCATION, GLSL_ATTRIBUTE_LOCATION, GLSL_LAYOUT}},
    {"GL_EXT_shader_framebuffer_fetch", 110, 100, {GLSL_FRAMEBUFFER_FETCH, GLSL_COHERENT_FETCH}},
    {"GL_EXT_shader_framebuffer_fetch_non_coherent", 110, 100, {GLSL_FRAMEBUFFER_FETCH, GLSL_NONCOHERENT_FETCH,
     GLSL_LAYOUT}},
    {"GL_EXT_shader_group_vote", 0, 300, {GLSL_GROUP_VOTE_EXT}},
    {"GL_EXT_shader_image_load_formatted", 110, 0, {GLSL_IMAGE_LOAD_FORMATTED}},
    {"GL_EXT_shader_implicit_conversions", 0, 310, {GLSL_CONVERSIONS, GLSL_UNSIGNED_CONVERSIONS}},
    {"GL_EXT_shader_integer_mix", 130, 300, {GLSL_INTEGER_MIX}},
    {"GL_EXT_shader_io_blocks", 0, 310, {GLSL_IO_BLOCKS}},
    {"GL_EXT_shader_non_constant_global_initializers", 0, 100, {GLSL_VARIABLE_INITIALIZERS}},
    {"GL_EXT_shader_texture_lod", 0, 100, {GLSL_TEXTURE_LOD_EXT}},
    {"GL_EXT_shadow_samplers", 0, 100, {GLSL_SHADOW_SAMPLERS, GLSL_SHADOW_SAMPLERS_EXT}},
    {"GL_EXT_tessellation_point_size", 0, 310},
    {"GL_EXT_tessellation_shader", 0, 310, {GLSL_TESSELLATION, GLSL_IO_BLOCKS}},
    {"GL_EXT_texture_array", 110, 0, {GLSL_TEXTURE_ARRAY, GLSL_OLD_TEXTURE_ARRAY}},
    {"GL_EXT_texture_buffer", 0, 310, {GLSL_TEXTURE_BUFFER}},
    {"GL_EXT_texture_cube_map_array", 0, 310, {GLSL_TEXTURE_CUBE_ARRAY}},
    {"GL_EXT_texture_shadow_lod", 130, 300, {GLSL_TEXTURE_SHADOW_LOD}},
    {"GL_INTEL_shader_atomic_float_minmax", 110, 0, {GLSL_FLOAT_ATOMIC_BOUNDS, GLSL_FLOAT_ATOMIC_EXCHANGE}},
    {"GL_KHR_blend_equation_advanced", 150, 100, {GLSL_ADVANCED_BLENDING, GLSL_LAYOUT}},
    {"GL_KHR_shader_subgroup_arithmetic", 140, 310, {GLSL_SUBGROUP_BASIC, GLSL_SUBGROUP_ARITHMETIC},
     "GL_KHR_shader_subgroup"},
    {"GL_KHR_shader_subgroup_ballot", 140, 310, {GLSL_SUBGROUP_BASIC, GLSL_SUBGROUP_BALLOT}, "GL_KHR_shader_subgroup"},
    {"GL_KHR_shader_subgroup_basic", 140, 310, {GLSL_SUBGROUP_BASIC}, "GL_KHR_shader_subgroup"},
    {"GL_KHR_shader_subgroup_clustered", 140, 310, {GLSL_SUBGROUP_BASIC, GLSL_SUBGROUP_CLUSTERED},
     "GL_KHR_shader_subgroup"},
    {"GL_KHR_shader_subgroup_quad", 140, 310, {GLSL_SUBGROUP_BASIC, GLSL_SUBGROUP_QUAD}, "GL_KHR_shader_subgroup"},
    {"GL_KHR_shader_subgroup_shuffle", 140, 310, {GLSL_SUBGROUP_BASIC, GLSL_SUBGROUP_SHUFFLE},
     "GL_KHR_shader_subgroup"},
    {"GL_KHR_shader_subgroup_shuffle_relative", 140, 310, {GLSL_SUBGROUP_BASIC, GLSL_SUBGROUP_SHUFFLE_RELATIVE},
     "GL_KHR_shader_subgroup"},
    {"GL_KHR_shader_subgroup_vote", 140, 310, {GLSL_SUBGROUP_BASIC, GLSL_SUBGROUP_VOTE}, "GL_KHR_shader_subgroup"},
    {"GL_MESA_shader_integer_functions", 130, 300, {GLSL_INTEGER_FUNCTIONS, GLSL_CONVERSIONS,
     GLSL_UNSIGNED_CONVERSIONS}},
    {"GL_NV_fragment_shader_barycentric", 330, 320, {GLSL_BARYCENTRIC_NV}},
    {"GL_NV_image_formats", 0, 310, {GLSL_ALL_IMAGE_FORMATS}},
    {"GL_NV_mesh_shader", 450, 320, {GLSL_MESH, GLSL_MESH_NV}},
    {"GL_NV_shader_atomic_float", 110, 0, {GLSL_FLOAT_ATOMIC_ADD, GLSL_FLOAT_ATOMIC_EXCHANGE, GLSL_FLOAT_EXCHANGE}},
    {"GL_NV_shader_noperspective_interpolation", 0, 300, {GLSL_NOPERSPECTIVE}},
    {"GL_OES_geometry_point_size", 0, 310},
    {"GL_OES_geometry_shader", 0, 310, {GLSL_GEOMETRY, GLSL_IO_BLOCKS, GLSL_PRIMITIVE_ID, GLSL_INVOCATIONS,
     GLSL_FRAGMENT_LAYER}},
    {"GL_OES_gpu_shader5", 0, 310, {GLSL_GPU_SHADER5}},
    {"GL_OES_primitive_bounding_box", 0, 310, {GLSL_BOUNDING_BOX_OES}},
    {"GL_OES_sample_variables", 0, 300, {GLSL_SAMPLE_VARIABLES, GLSL_SAMPLE_MASK_IN}},
    {"GL_OES_shader_image_atomic", 0, 310, {GLSL_IMAGE_ATOMICS}},
    {"GL_OES_shader_io_blocks", 0, 310, {GLSL_IO_BLOCKS}},
    {"GL_OES_shader_multisample_interpolation", 0, 300, {GLSL_SAMPLE_QUALIFIER}},
    {"GL_OES_standard_derivatives", 0, 100, {GLSL_DERIVATIVES}},
    {"GL_OES_tessellation_point_size", 0, 310},
    {"GL_OES_tessellation_shader", 0, 310, {GLSL_TESSELLATION, GLSL_IO_BLOCKS}},
    {"GL_OES_texture_3D", 0, 100, {GLSL_TEXTURE_3D, GLSL_OLD_TEXTURE_3D}},
    {"GL_OES_texture_buffer", 0, 310, {GLSL_TEXTURE_BUFFER}},
    {"GL_OES_texture_cube_map_array", 0, 310, {GLSL_TEXTURE_CUBE_ARRAY}},
    {"GL_OES_texture_storage_multisample_2d_array", 0, 310, {GLSL_TEXTURE_MULTISAMPLE_ARRAY}},
    {"GL_OES_viewport_array", 0, 310, {GLSL_VIEWPORT_ARRAY, GLSL_FRAGMENT_VIEWPORT}},
};
/* clang-format on */
const uint32_t glsl_extension_count = UTIL_COUNT(glsl_extensions);
_Static_assert(UTIL_COUNT(glsl_extensions) <= GLSL_MAX_EXTENSIONS, "glsl_language has a flag for each extension");

static bool version_has(const glsl_language *language, version_range range) {
    uint32_t first = language->es ? range.first_es : range.first;
    uint32_t last = language->es ? range.last_es : range.last_in_core;
    return first && language->version >= first && (!last || language->compatibility || language->version <= last);
}

void glsl_language_update(glsl_language *language) {
    for (uint32_t feature = 0; feature < GLSL_FEATURE_COUNT; feature++)
        language->has[feature] = version_has(language, ranges[feature]);
    for (uint32_t i = 0; i < glsl_extension_count; i++)
        for (const uint8_t *feature = glsl_extensions[i].features; language->enabled[i] && *feature; feature++)
            language->has[*feature] = true;
    language->has[GLSL_LAST_FRAG_DATA] = language->has[GLSL_FRAMEBUFFER_FETCH] && !language->has[GLSL_V130];
}

bool glsl_extension_is_available(const glsl_extension *extension, const glsl_language *language,
                                 const glsl_options *options) {
    uint32_t first = language->es ? extension->es_version : extension->desktop_version;
    const char *name = extension->api_name ? extension->api_name : extension->name;
    return first && language->version >= first && options->has_extension(options->context, name);
}

const char *glsl_describe_feature(util_arena *arena, glsl_feature feature, bool es) {
    uint32_t first = es ? ranges[feature].first_es : ranges[feature].first;
    const char *text =
        first ? util_arena_format(arena, "GLSL %s%u.%02u", es ? "ES " : "", first / 100, first % 100) : "";
    if (first && !es && ranges[feature].last_in_core)
        return "the compatibility profile";
    if (first && es && ranges[feature].last_es)
        return text;
    for (uint32_t i = 0; i < glsl_extension_count; i++) {
        const glsl_extension *extension = &glsl_extensions[i];
        bool applies = es ? extension->es_version : extension->desktop_version;
        if (applies && memchr(extension->features, (int)feature, sizeof extension->features))
            return util_arena_format(arena, "%s%s%s", text, *text ? " or " : "", extension->name);
    }
    return text;
}
