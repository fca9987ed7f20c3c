--- object.vert
#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 camera;
uniform bool is_ground;
out vec3 world_position, world_normal;
flat out uint object;
void main() {
    float angle = float(gl_InstanceID);
    mat3 lay_flat = mat3(cos(angle), 0, -sin(angle), -sin(angle), 0, -cos(angle), 0, 1, 0);
    vec2 cell = 2.4 * (vec2(gl_InstanceID % 11, gl_InstanceID / 11) - 5.0);
    world_position = is_ground ? position * vec3(40, 1, 40) - vec3(0, 1, 0)
                               : lay_flat * position + vec3(cell.x + 0.35, 0.5, cell.y);
    world_normal = is_ground ? normal : lay_flat * normal;
    object = is_ground ? 0u : uint(gl_InstanceID + 1);
    gl_Position = camera * vec4(world_position, 1);
}

--- object.frag
#version 330 core
in vec3 world_position, world_normal;
flat in uint object;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 position;
layout(location = 3) out uint id;
void main() {
    ivec2 tile = ivec2(floor(world_position.xz / 1.2));
    albedo = object == 0u ? vec4(vec3(0.16 + 0.08 * float((tile.x + tile.y) & 1)), 0.3) : vec4(0.85, 0.82, 0.78, 1);
    normal = 0.5 + 0.5 * normalize(world_normal);
    position = world_position;
    id = object;
}

--- screen.vert
#version 330 core
out vec2 uv;
void main() {
    uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * uv - 1.0, 0, 1);
}

--- lighting.frag
#version 330 core
in vec2 uv;
uniform sampler2D albedos, normals, positions;
uniform usampler2D ids;
uniform vec3 eye, light_places[16], light_colors[16];
uniform uint picked;
out vec4 color;
void main() {
    vec4 albedo = texture(albedos, uv); // alpha is gloss
    vec3 normal = 2.0 * texture(normals, uv).xyz - 1.0, position = texture(positions, uv).xyz;
    vec3 view = normalize(eye - position), bounce = reflect(-view, normal);
    vec3 light = 0.02 * albedo.rgb;
    for (int i = 0; i < 16; i++) {
        vec3 to_light = light_places[i] - position;
        float squared = dot(to_light, to_light);
        to_light *= inversesqrt(squared);
        float shine = pow(max(dot(bounce, to_light), 0.0), 32.0) * albedo.a;
        light += light_colors[i] * (albedo.rgb * max(dot(normal, to_light), 0.0) + shine) / squared;
    }
    if (picked != 0u && texture(ids, uv).x == picked)
        light += vec3(6, 5, 2) * pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 2.0);
    color = vec4(sqrt(light / (1.0 + light)), 1);
}
