--- mesh.vert
#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
uniform mat4 model, camera;
out vec3 world_position, world_normal;
out vec2 surface_uv;
void main() {
    vec4 world = model * vec4(position, 1);
    world_position = world.xyz;
    world_normal = mat3(model) * normal;
    surface_uv = uv * 1.000000;
    gl_Position = camera * world;
}

--- blinn-phong
in vec3 world_position, world_normal;
uniform vec3 eye, tint;
out vec4 color;
vec4 light(vec3 albedo) {
    const vec3 to_light = normalize(vec3(0.4, 0.7, 0.6));
    vec3 normal = normalize(world_normal);
    vec3 halfway = normalize(to_light + normalize(eye - world_position));
    float diffuse = max(dot(normal, to_light), 0.0);
    float specular = pow(max(dot(normal, halfway), 0.0), 48.0);
    return vec4(albedo * (0.15 + 0.85 * diffuse) + 0.5 * specular, 1);
}

--- lit.frag
#version 330 core
#insert blinn-phong
void main() {
    color = light(tint);
}

--- textured.frag
#version 330 core
#insert blinn-phong
in vec2 surface_uv;
uniform sampler2D albedo_map;
void main() {
    color = light(tint * (0.7 + 0.3 * texture(albedo_map, surface_uv).rgb));
}

--- screen.vert
#version 330 core
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
}

--- copy.frag
#version 330 core
in vec2 uv;
uniform sampler2D picture;
out vec4 color;
void main() {
    color = textureLod(picture, uv, 0.0);
}

--- flat.vert
#version 330 core
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 paint;
uniform float point_size;
out vec4 shade;
void main() {
    shade = paint;
    gl_Position = position;
    gl_PointSize = point_size;
}

--- flat.frag
#version 330 core
in vec4 shade;
out vec4 color;
void main() {
    color = shade;
}

--- empty.frag
#version 330 core
void main() {}

--- hash
uint mixed(uint value) {
    value = (value ^ value >> 16) * 0x7feb352du;
    value = (value ^ value >> 15) * 0x846ca68bu;
    return value ^ value >> 16;
}

float random(inout uint seed) {
    seed = mixed(seed + 1u);
    return float(seed >> 8) / 16777216.0;
}
