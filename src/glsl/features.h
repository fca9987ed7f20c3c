/* glsl/features.h: what a shader may use. The rest of the front end asks for a feature, and only these tables know
 * which versions and extensions bring it. */
#pragma once

#include "glsl/glsl.h"

/* A version of 0 is never. Past its last version a desktop feature stays in the compatibility profile. */
#define GLSL_FEATURE_LIST(X) /* name, first desktop version, last in core, first ES version, last ES version */ \
    X(ALWAYS, 110, 0, 100, 0) \
    X(NEVER, 0, 0, 0, 0) \
    X(DESKTOP, 110, 0, 0, 0) \
    X(ES100, 0, 0, 100, 100) \
    X(ES300, 0, 0, 300, 0) \
    X(COMPATIBILITY, 110, 130, 0, 0) \
    X(OLD_STORAGE, 110, 0, 100, 100) \
    X(OLD_OUTPUTS, 110, 410, 100, 100) \
    X(OLD_TEXTURES, 110, 410, 100, 100) \
    X(OLD_DESKTOP_TEXTURES, 110, 410, 0, 0) \
    X(V120, 120, 0, 300, 0) \
    X(V120_OR_ES, 120, 0, 100, 0) \
    X(V130, 130, 0, 300, 0) \
    X(V130_DESKTOP, 130, 0, 0, 0) \
    X(V140, 140, 0, 300, 0) \
    X(V150, 150, 0, 300, 0) \
    X(V460, 460, 0, 0, 0) \
    X(CONVERSIONS, 110, 0, 0, 0) \
    X(UNSIGNED_CONVERSIONS, 400, 0, 0, 0) \
    X(UNIFORM_INITIALIZERS, 120, 0, 0, 0) \
    X(PRECISION, 130, 0, 100, 0) \
    X(INTEGERS, 130, 0, 300, 0) \
    X(INTEGER_BOUNDS, 110, 0, 300, 0) \
    X(FLAT, 130, 0, 300, 0) \
    X(NOPERSPECTIVE, 130, 0, 0, 0) \
    X(CENTROID, 120, 0, 300, 0) \
    X(GPU_SHADER4, 0, 0, 0, 0) \
    X(GEOMETRY_SHADER4, 0, 0, 0, 0) \
    X(BINDABLE_UNIFORM, 0, 0, 0, 0) \
    X(INCLUDE, 0, 0, 0, 0) \
    X(DERIVATIVES, 110, 0, 300, 0) \
    X(FRAG_DEPTH, 110, 0, 300, 0) \
    X(FRAG_DEPTH_EXT, 0, 0, 0, 0) \
    X(TEXTURE_3D, 110, 0, 300, 0) \
    X(OLD_TEXTURE_3D, 110, 410, 0, 0) \
    X(SHADOW_SAMPLERS, 110, 0, 300, 0) \
    X(SHADOW_SAMPLERS_EXT, 0, 0, 0, 0) \
    X(TEXTURE_LOD_ARB, 0, 0, 0, 0) \
    X(TEXTURE_LOD_EXT, 0, 0, 0, 0) \
    X(TEXTURE_RECTANGLE, 140, 0, 0, 0) \
    X(OLD_TEXTURE_RECTANGLE, 0, 0, 0, 0) \
    X(TEXTURE_ARRAY, 130, 0, 300, 0) \
    X(OLD_TEXTURE_ARRAY, 0, 0, 0, 0) \
    X(TEXTURE_BUFFER, 140, 0, 320, 0) \
    X(TEXTURE_MULTISAMPLE, 150, 0, 310, 0) \
    X(TEXTURE_MULTISAMPLE_ARRAY, 150, 0, 320, 0) \
    X(TEXTURE_CUBE_ARRAY, 400, 0, 320, 0) \
    X(TEXTURE_GATHER, 400, 0, 310, 0) \
    X(TEXTURE_GATHER_COMPONENT, 400, 0, 310, 0) \
    X(TEXTURE_QUERY_LOD, 400, 0, 0, 0) \
    X(TEXTURE_QUERY_LOD_ARB, 0, 0, 0, 0) \
    X(TEXTURE_QUERY_LEVELS, 430, 0, 0, 0) \
    X(TEXTURE_SAMPLES, 450, 0, 0, 0) \
    X(TEXTURE_SHADOW_LOD, 0, 0, 0, 0) \
    X(CLIP_DISTANCE, 130, 0, 0, 0) \
    X(CULL_DISTANCE, 450, 0, 0, 0) \
    X(INSTANCE_ID, 140, 0, 300, 0) \
    X(INSTANCE_ID_ARB, 0, 0, 0, 0) \
    X(DRAW_PARAMETERS_ARB, 0, 0, 0, 0) \
    X(LAYOUT, 140, 0, 300, 0) \
    X(UNIFORM_BLOCKS, 140, 0, 300, 0) \
    X(INSTANCE_NAMES, 150, 0, 300, 0) \
    X(IO_BLOCKS, 150, 0, 320, 0) \
    X(GEOMETRY, 150, 0, 320, 0) \
    X(PRIMITIVE_ID, 150, 0, 320, 0) \
    X(COORD_CONVENTIONS, 150, 0, 0, 0) \
    X(ATTRIBUTE_LOCATION, 330, 0, 300, 0) \
    X(OUTPUT_INDEX, 330, 0, 0, 0) \
    X(DUAL_SOURCE_EXT, 0, 0, 0, 0) \
    X(BIT_ENCODING, 330, 0, 300, 0) \
    X(GPU_SHADER5, 400, 0, 320, 0) \
    X(STREAMS, 400, 0, 0, 0) \
    X(INVOCATIONS, 400, 0, 320, 0) \
    X(INTEGER_FUNCTIONS, 400, 0, 310, 0) \
    X(PACK_8, 400, 0, 310, 0) \
    X(PACK_UNORM_16, 400, 0, 300, 0) \
    X(PACK_16, 420, 0, 300, 0) \
    X(SAMPLE_QUALIFIER, 400, 0, 320, 0) \
    X(SAMPLE_VARIABLES, 400, 0, 320, 0) \
    X(SAMPLE_MASK_IN, 400, 0, 320, 0) \
    X(DOUBLES, 400, 0, 0, 0) \
    X(DOUBLE_ATTRIBUTES, 410, 0, 0, 0) \
    X(INT64, 0, 0, 0, 0) \
    X(SUBROUTINES, 400, 0, 0, 0) \
    X(TESSELLATION, 400, 0, 320, 0) \
    X(VARYING_LOCATION, 410, 0, 310, 0) \
    X(ES2_CONSTANTS, 410, 0, 100, 0) \
    X(VIEWPORT_ARRAY, 410, 0, 0, 0) \
    X(VERTEX_LAYER, 0, 0, 0, 0) \
    X(VERTEX_VIEWPORT, 0, 0, 0, 0) \
    X(FRAGMENT_LAYER, 430, 0, 320, 0) \
    X(FRAGMENT_VIEWPORT, 430, 0, 0, 0) \
    X(PACK_420, 420, 0, 0, 0) \
    X(ANY_QUALIFIER_ORDER, 420, 0, 310, 0) \
    X(BINDING, 420, 0, 310, 0) \
    X(VECTOR_LENGTH, 420, 0, 310, 0) \
    X(CONSERVATIVE_DEPTH, 420, 0, 0, 0) \
    X(ATOMIC_COUNTERS, 420, 0, 310, 0) \
    X(ATOMIC_COUNTER_OPS_ARB, 0, 0, 0, 0) \
    X(IMAGES, 420, 0, 310, 0) \
    X(IMAGE_ATOMICS, 420, 0, 320, 0) \
    X(IMAGE_SIZE, 430, 0, 310, 0) \
    X(IMAGE_LOAD_FORMATTED, 0, 0, 0, 0) \
    X(ALL_IMAGE_FORMATS, 420, 0, 0, 0) \
    X(MEMORY_QUALIFIERS, 420, 0, 310, 0) \
    X(ARRAYS_OF_ARRAYS, 430, 0, 310, 0) \
    X(STORAGE_BLOCKS, 430, 0, 310, 0) \
    X(BUFFER_ATOMICS, 430, 0, 310, 0) \
    X(COMPUTE, 430, 0, 310, 0) \
    X(UNIFORM_LOCATION, 430, 0, 310, 0) \
    X(ENHANCED_LAYOUTS, 440, 0, 0, 0) \
    X(DERIVATIVE_CONTROL, 450, 0, 0, 0) \
    X(INTEGER_MIX, 450, 0, 310, 0) \
    X(HELPER_INVOCATION, 450, 0, 310, 0) \
    X(FLOAT_EXCHANGE, 450, 0, 310, 0) \
    X(GROUP_VOTE_ARB, 0, 0, 0, 0) \
    X(BALLOT_ARB, 0, 0, 0, 0) \
    X(BINDLESS, 0, 0, 0, 0) \
    X(STENCIL_EXPORT_ARB, 0, 0, 0, 0) \
    X(STENCIL_EXPORT_AMD, 0, 0, 0, 0) \
    X(TRINARY_MINMAX, 0, 0, 0, 0) \
    X(ADVANCED_BLENDING, 0, 0, 320, 0) \
    X(FRAMEBUFFER_FETCH, 0, 0, 0, 0) \
    X(COHERENT_FETCH, 0, 0, 0, 0) \
    X(NONCOHERENT_FETCH, 0, 0, 0, 0) \
    X(LAST_FRAG_DATA, 0, 0, 0, 0) \
    X(INTERLOCK, 0, 0, 0, 0) \
    X(POST_DEPTH_COVERAGE, 0, 0, 0, 0) \
    X(DEMOTE, 0, 0, 0, 0) \
    X(DEBUG_PRINTF, 0, 0, 0, 0) \
    X(BARYCENTRIC_NV, 0, 0, 0, 0) \
    X(BARYCENTRIC_EXT, 0, 0, 0, 0) \
    X(BOUNDING_BOX, 0, 0, 320, 0) \
    X(BOUNDING_BOX_ARB, 0, 0, 0, 0) \
    X(BOUNDING_BOX_EXT, 0, 0, 0, 0) \
    X(BOUNDING_BOX_OES, 0, 0, 0, 0) \
    X(FLOAT_ATOMIC_ADD, 0, 0, 0, 0) \
    X(FLOAT_ATOMIC_BOUNDS, 0, 0, 0, 0) \
    X(FLOAT_ATOMIC_EXCHANGE, 0, 0, 0, 0) \
    X(VARIABLE_INITIALIZERS, 110, 0, 0, 0) \
    X(GROUP_VOTE_EXT, 0, 0, 0, 0) \
    X(MESH, 0, 0, 0, 0) \
    X(MESH_NV, 0, 0, 0, 0) \
    X(MESH_EXT, 0, 0, 0, 0) \
    X(SUBGROUP_BASIC, 0, 0, 0, 0) \
    X(SUBGROUP_VOTE, 0, 0, 0, 0) \
    X(SUBGROUP_BALLOT, 0, 0, 0, 0) \
    X(SUBGROUP_ARITHMETIC, 0, 0, 0, 0) \
    X(SUBGROUP_SHUFFLE, 0, 0, 0, 0) \
    X(SUBGROUP_SHUFFLE_RELATIVE, 0, 0, 0, 0) \
    X(SUBGROUP_CLUSTERED, 0, 0, 0, 0) \
    X(SUBGROUP_QUAD, 0, 0, 0, 0)

#define GLSL_FEATURE_AS_ID(name, ...) GLSL_##name,
typedef enum { GLSL_FEATURE_LIST(GLSL_FEATURE_AS_ID) GLSL_FEATURE_COUNT } glsl_feature;

typedef struct {
    const char *name;
    uint16_t desktop_version, es_version; /* the first that may enable it, or 0 */
    uint8_t features[20];                 /* up to the first GLSL_ALWAYS */
    const char *api_name;                 /* where the API knows it by another name */
} glsl_extension;

enum { GLSL_MAX_EXTENSIONS = 160 };
extern const glsl_extension glsl_extensions[];
extern const uint32_t glsl_extension_count;

typedef struct {
    uint32_t version;
    bool es, compatibility;
    bool enabled[GLSL_MAX_EXTENSIONS];
    bool has[GLSL_FEATURE_COUNT];
} glsl_language;

/* Recomputes `has` from the other fields. */
void glsl_language_update(glsl_language *language);

bool glsl_extension_is_available(const glsl_extension *extension, const glsl_language *language,
                                 const glsl_options *options);

/* Such as "GLSL 3.30 or GL_ARB_explicit_attrib_location"; empty if nothing brings it. */
const char *glsl_describe_feature(util_arena *arena, glsl_feature feature, bool es);
