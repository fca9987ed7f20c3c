/* The fixed-function vertex stage: GL 4.6 compatibility chapter 12. */
#include "gl/legacy/fixed_function.h"

enum { LIGHT_ON = 1, LIGHT_POSITIONAL = 2, LIGHT_ATTENUATED = 4, LIGHT_SPOT = 8, LIGHT_SHINES = 16 };
typedef enum { NORMAL_AS_IS, NORMAL_RESCALED, NORMAL_NORMALIZED } normal_mode;
typedef enum { FOG_NONE, FOG_GIVEN, FOG_ABSOLUTE, FOG_SIGNED, FOG_RADIAL } fog_source;

typedef struct {
    uint16_t generators[4]; /* the mode of each that is enabled */
    bool wanted, has_matrix;
} coordinate_key;

typedef struct {
    bool wants_color, wants_secondary_color;
    bool lighting, two_side, local_viewer, separate_specular;
    uint8_t normals; /* normal_mode */
    uint8_t fog;     /* fog_source */
    bool clips, attenuates_points, fades_points;
    uint16_t tracked_parts, attribute_parts;
    uint8_t lights[GL_LIMIT_LIGHTS];
    coordinate_key coordinates[GL_LIMIT_TEXTURE_COORDS];
} vertex_key;

static const char *const side_names[2] = {"Front", "Back"};

static void write_material(gl_shader_text *text, const vertex_key *key, uint32_t side) {
    static const char *const names[GL_MATERIAL_PARTS] = {"emission", "ambient", "diffuse", "specular", "shininess"};
    for (uint32_t i = 0; i < GL_MATERIAL_PARTS; i++) {
        uint32_t part = side * GL_MATERIAL_PARTS + i;
        const char *type = i == GL_MATERIAL_SHININESS ? "float" : "vec4";
        gl_write(text, "%s %s%u = ", type, names[i], side);
        if (key->tracked_parts >> part & 1)
            gl_write(text, "gl_Color;\n");
        else if (key->attribute_parts >> part & 1)
            gl_write(text, "%s(generic%u);\n", type, 1 + part);
        else
            gl_write(text, "gl_%sMaterial.%s;\n", side_names[side], names[i]);
    }
    gl_write(
        text,
        "vec3 ambient_light%u = gl_LightModel.ambient.rgb, diffuse_light%u = vec3(0), specular_light%u = vec3(0);\n",
        side, side, side);
}

static void write_light_path(gl_shader_text *text, uint32_t i, uint8_t light) {
    if (!(light & LIGHT_POSITIONAL)) {
        gl_write(text, "to_light = unit(gl_LightSource[%u].position.xyz); strength = 1.0;\n", i);
    } else {
        gl_write(text,
                 "to_light = gl_LightSource[%u].position.xyz * (1.0 / gl_LightSource[%u].position.w) - eye_point;\n"
                 "reach = length(to_light); to_light *= 1.0 / max(reach, 1e-30); strength = 1.0;\n",
                 i, i);
    }
    if (light & LIGHT_ATTENUATED)
        gl_write(text,
                 "strength = 1.0 / (gl_LightSource[%u].constantAttenuation + reach * "
                 "(gl_LightSource[%u].linearAttenuation + reach * gl_LightSource[%u].quadraticAttenuation));\n",
                 i, i, i);
    if (light & LIGHT_SPOT)
        gl_write(text,
                 "cosine = -dot(to_light, unit(gl_LightSource[%u].spotDirection));\n"
                 "strength *= cosine >= gl_LightSource[%u].spotCosCutoff ? power(cosine, "
                 "gl_LightSource[%u].spotExponent) : 0.0;\n",
                 i, i, i);
}

static void write_light(gl_shader_text *text, const vertex_key *key, uint32_t i) {
    write_light_path(text, i, key->lights[i]);
    for (uint32_t side = 0; side <= key->two_side; side++) {
        const char *sign = side ? "-" : "";
        gl_write(text,
                 "cosine = %sdot(normal, to_light);\n"
                 "ambient_light%u += strength * gl_LightSource[%u].ambient.rgb;\n"
                 "diffuse_light%u += strength * max(cosine, 0.0) * gl_LightSource[%u].diffuse.rgb;\n",
                 sign, side, i, side, i);
        if (key->lights[i] & LIGHT_SHINES)
            gl_write(text,
                     "specular_light%u += (cosine > 0.0 ? strength * power(%sdot(normal, unit(to_light + to_eye)), "
                     "shininess%u) "
                     ": 0.0) * gl_LightSource[%u].specular.rgb;\n",
                     side, sign, side, i);
    }
}

/* The light that arrives is summed first, so the material multiplies once however many lights there are. */
static void write_lighting(gl_shader_text *text, const vertex_key *key) {
    gl_write(text, "vec3 to_light, to_eye = %s; float strength, reach, cosine;\n",
             key->local_viewer ? "-unit(eye_point)" : "vec3(0, 0, 1)");
    for (uint32_t side = 0; side <= key->two_side; side++)
        write_material(text, key, side);
    bool shines = false;
    for (uint32_t i = 0; i < GL_LIMIT_LIGHTS; i++) {
        shines |= key->lights[i] & LIGHT_SHINES;
        if (key->lights[i])
            write_light(text, key, i);
    }
    for (uint32_t side = 0; side <= key->two_side; side++) {
        const char *name = side_names[side];
        gl_write(text,
                 "vec3 lit%u = emission%u.rgb + ambient%u.rgb * ambient_light%u + diffuse%u.rgb * diffuse_light%u;\n",
                 side, side, side, side, side, side);
        if (shines)
            gl_write(text, "specular_light%u *= specular%u.rgb;\n", side, side);
        if (shines && !key->separate_specular)
            gl_write(text, "lit%u += specular_light%u; specular_light%u = vec3(0);\n", side, side, side);
        if (key->wants_color)
            gl_write(text, "gl_%sColor = vec4(lit%u, diffuse%u.a);\n", name, side, side);
        if (key->wants_secondary_color)
            gl_write(text, "gl_%sSecondaryColor = vec4(specular_light%u, 1);\n", name, side);
    }
}

static void write_coordinate(gl_shader_text *text, const coordinate_key *key, uint32_t unit) {
    gl_write(text, "coordinate = gl_MultiTexCoord%u;\n", unit);
    for (uint32_t i = 0; i < 4; i++) {
        uint16_t mode = key->generators[i];
        if (mode == GL_OBJECT_LINEAR)
            gl_write(text, "coordinate[%u] = dot(gl_Vertex, gl_ObjectPlane%c[%u]);\n", i, "STRQ"[i], unit);
        else if (mode == GL_EYE_LINEAR)
            gl_write(text, "coordinate[%u] = dot(eye, gl_EyePlane%c[%u]);\n", i, "STRQ"[i], unit);
        else if (mode == GL_NORMAL_MAP)
            gl_write(text, "coordinate[%u] = normal[%u];\n", i, i);
        else if (mode == GL_REFLECTION_MAP)
            gl_write(text, "coordinate[%u] = reflect(unit(eye.xyz), normal)[%u];\n", i, i);
        else if (mode == GL_SPHERE_MAP)
            gl_write(text, "coordinate[%u] = unit(reflect(unit(eye.xyz), normal) + vec3(0, 0, 1))[%u] * 0.5 + 0.5;\n",
                     i, i);
    }
    if (key->has_matrix)
        gl_write(text, "coordinate = gl_TextureMatrix[%u] * coordinate;\n", unit);
    gl_write(text, "gl_TexCoord[%u] = coordinate;\n", unit);
}

static void write_point_size(gl_shader_text *text, const vertex_key *key) {
    gl_write(text, "float size = gl_Point.size;\n");
    if (key->attenuates_points)
        gl_write(text, "float away = abs(eye.z);\n"
                       "size *= inversesqrt(gl_Point.distanceConstantAttenuation + away * "
                       "(gl_Point.distanceLinearAttenuation + away * gl_Point.distanceQuadraticAttenuation));\n");
    gl_write(text, "size = clamp(size, gl_Point.sizeMin, gl_Point.sizeMax);\n");
    if (key->fades_points)
        gl_write(text, "float shrinkage = min(size / gl_Point.fadeThresholdSize, 1.0);\n"
                       "gl_FrontSecondaryColor.a = shrinkage * shrinkage;\n"
                       "size = max(size, gl_Point.fadeThresholdSize);\n");
    gl_write(text, "gl_PointSize = size;\n");
}

static bool uses_normal(const vertex_key *key) {
    bool uses = key->lighting;
    for (uint32_t i = 0; i < 4 * GL_LIMIT_TEXTURE_COORDS; i++) {
        uint16_t mode = key->coordinates[i / 4].generators[i % 4];
        uses |= mode && mode != GL_OBJECT_LINEAR && mode != GL_EYE_LINEAR;
    }
    return uses;
}

static bool uses_eye(const vertex_key *key) {
    bool uses = key->local_viewer || key->fog > FOG_GIVEN || key->clips || key->attenuates_points;
    for (uint32_t i = 0; i < GL_LIMIT_LIGHTS; i++)
        uses |= key->lights[i] & LIGHT_POSITIONAL;
    for (uint32_t i = 0; i < 4 * GL_LIMIT_TEXTURE_COORDS; i++)
        uses |= key->coordinates[i / 4].generators[i % 4] != 0;
    return uses;
}

static void write_vertex_stage(gl_shader_text *text, const void *data) {
    static const char *const normals[] = {
        [NORMAL_AS_IS] = "gl_NormalMatrix * gl_Normal",
        [NORMAL_RESCALED] = "(gl_NormalMatrix * gl_NormalScale) * gl_Normal",
        [NORMAL_NORMALIZED] = "unit(gl_NormalMatrix * gl_Normal)",
    };
    static const char *const fog_distances[] = {[FOG_GIVEN] = "gl_FogCoord",
                                                [FOG_ABSOLUTE] = "abs(eye.z)",
                                                [FOG_SIGNED] = "eye.z",
                                                [FOG_RADIAL] = "length(eye.xyz)"};
    const vertex_key *key = data;
    UTIL_FOR_EACH_BIT(part, key->attribute_parts) {
        gl_write(text, "attribute vec4 generic%u;\n", 1 + (uint32_t)part);
    }
    if (uses_normal(key))
        gl_write(text, "vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }\n%s", gl_power_function);
    gl_write(text, "void main() {\ngl_Position = ftransform();\nvec4 coordinate;\n");
    if (uses_eye(key))
        gl_write(text, "vec4 eye = gl_ModelViewMatrix * gl_Vertex;\nvec3 eye_point = eye.xyz * (1.0 / eye.w);\n");
    if (uses_normal(key))
        gl_write(text, "vec3 normal = %s;\n", normals[key->normals]);
    if (key->lighting)
        write_lighting(text, key);
    if (!key->lighting && key->wants_color)
        gl_write(text, "gl_FrontColor = gl_Color;\n");
    if (!key->lighting && key->wants_secondary_color)
        gl_write(text, "gl_FrontSecondaryColor = gl_SecondaryColor;\n");
    for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++) {
        if (key->coordinates[unit].wanted)
            write_coordinate(text, &key->coordinates[unit], unit);
    }
    if (key->fog)
        gl_write(text, "gl_FogFragCoord = %s;\n", fog_distances[key->fog]);
    if (key->clips)
        gl_write(text, "gl_ClipVertex = eye;\n");
    if (key->attenuates_points || key->fades_points)
        write_point_size(text, key);
    gl_write(text, "}\n");
}

static uint8_t describe_light(const gl_light *light, bool material_shines) {
    if (!light->enabled)
        return 0;
    bool is_positional = light->position[3] != 0;
    bool fades = light->attenuation[0] != 1 || light->attenuation[1] != 0 || light->attenuation[2] != 0;
    return LIGHT_ON | (is_positional ? LIGHT_POSITIONAL : 0) | (is_positional && fades ? LIGHT_ATTENUATED : 0) |
           (light->spot_cutoff != 180 ? LIGHT_SPOT : 0) |
           (material_shines && !gl_is_black(light->specular) ? LIGHT_SHINES : 0);
}

static void describe_lighting(const gl_legacy_state *legacy, vertex_key *key) {
    const gl_lighting_state *lighting = &legacy->lighting;
    key->lighting = true;
    key->two_side = lighting->two_side && legacy->drawing == GL_DRAWING_POLYGONS;
    key->local_viewer = lighting->local_viewer;
    key->separate_specular = lighting->color_control == GL_SEPARATE_SPECULAR_COLOR;
    key->tracked_parts = (uint16_t)gl_tracked_materials(lighting);
    key->attribute_parts = (uint16_t)legacy->material_attributes;
    bool shines = false;
    for (uint32_t side = 0; side <= key->two_side; side++) {
        bool varies =
            (key->tracked_parts | key->attribute_parts) >> (side * GL_MATERIAL_PARTS + GL_MATERIAL_SPECULAR) & 1;
        shines |= varies || !gl_is_black(lighting->materials[side].colors[GL_MATERIAL_SPECULAR]);
    }
    for (uint32_t i = 0; i < GL_LIMIT_LIGHTS; i++)
        key->lights[i] = describe_light(&lighting->lights[i], shines);
}

static void describe_coordinate(const gl_legacy_state *legacy, uint32_t unit, coordinate_key *key) {
    key->wanted = true;
    for (int i = 0; i < 4; i++) {
        const gl_tex_gen *generator = &legacy->textures[unit].generators[i];
        key->generators[i] = generator->enabled ? (uint16_t)generator->mode : 0;
        key->has_matrix |= !gl_same_bits(legacy->texture_matrices[unit].top.columns[i], gl_identity_matrix.columns[i]);
    }
}

static fog_source describe_fog(const gl_fog_state *fog) {
    if (fog->source == GL_FOG_COORD)
        return FOG_GIVEN;
    return fog->distance_mode == GL_EYE_RADIAL_NV ? FOG_RADIAL
           : fog->distance_mode == GL_EYE_PLANE   ? FOG_SIGNED
                                                  : FOG_ABSOLUTE;
}

static bool attenuates_points(const gl_point_state *point) {
    return point->attenuation[0] != 1 || point->attenuation[1] != 0 || point->attenuation[2] != 0;
}

bool gl_points_fade(const gl_context *ctx) {
    const gl_legacy_state *legacy = &ctx->legacy;
    const gl_point_state *point = &ctx->point;
    if (legacy->drawing != GL_DRAWING_POINTS || !ctx->multisample.enabled || ctx->engine.framebuffer.samples < 2)
        return false;
    bool has_shaders =
        legacy->vertex_assembly || legacy->fragment_assembly || ctx->program.current || ctx->program.pipeline;
    float smallest = attenuates_points(point) ? point->min_size : UTIL_MIN(point->size, point->max_size);
    return !has_shaders && smallest < point->fade_threshold;
}

gl_executable *gl_fixed_vertex_stage(gl_call *call, const ir_slot_set *wanted) {
    const gl_context *ctx = call->ctx;
    const gl_legacy_state *legacy = &ctx->legacy;
    vertex_key key;
    memset(&key, 0, sizeof key);
    key.wants_color = gl_has_slots(wanted, LINK_SLOT_COLOR, 4);
    key.wants_secondary_color = gl_has_slots(wanted, LINK_SLOT_COLOR + 4, 4);
    if (legacy->lighting.enabled && (key.wants_color || key.wants_secondary_color))
        describe_lighting(legacy, &key);
    for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_COORDS; unit++) {
        if (gl_has_slots(wanted, LINK_SLOT_TEX_COORD + 4 * unit, 4))
            describe_coordinate(legacy, unit, &key.coordinates[unit]);
    }
    key.normals = legacy->transform.normalize ? NORMAL_NORMALIZED : legacy->transform.rescale_normal;
    key.fog = ir_slot_set_has(wanted, LINK_SLOT_FOG_COORD) ? describe_fog(&legacy->fog) : FOG_NONE;
    key.clips = memchr(ctx->transform.clip_distances, true, GL_LIMIT_CLIP_DISTANCES) != NULL;
    key.attenuates_points = attenuates_points(&ctx->point);
    key.fades_points = gl_points_fade(ctx);
    gl_executable *executable = gl_fixed_stage(call, IR_STAGE_VERTEX, &key, sizeof key, write_vertex_stage);
    if (executable)
        executable->stages[IR_STAGE_VERTEX].state_dirties &= ~GL_DIRTY_TRACKED_MATERIAL;
    return executable;
}
