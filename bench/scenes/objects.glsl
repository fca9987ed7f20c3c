--- placed.vert
#version 450 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) uniform mat4 model;
layout(location = 4) uniform mat4 camera;
out vec3 facing;
out vec2 surface_uv;
void main() {
    facing = normalize(mat3(model) * normal);
    surface_uv = uv;
    gl_Position = camera * model * vec4(position, 1);
}

--- surface
#version 450 core
in vec3 facing;
in vec2 surface_uv;
layout(location = 8) uniform vec3 tint;
out vec4 color;

--- plain.frag
#insert surface
void main() {
    color = vec4(tint * abs(facing.z), 1);
}

--- mapped.frag
#insert surface
uniform sampler2D picture;
void main() {
    color = vec4(tint, 1) * texture(picture, 0.1 * surface_uv);
}

--- rim.frag
#insert surface
void main() {
    color = vec4(0.5 * tint + pow(1.0 - 0.9 * abs(facing.z), 3.0), 1);
}

--- fog.frag
#insert surface
void main() {
    color = vec4(mix(vec3(0.5), tint * abs(facing.z), exp(-0.2 / gl_FragCoord.w)), 1);
}
