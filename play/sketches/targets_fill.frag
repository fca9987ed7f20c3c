#version 330
in vec3 facing;
flat in int number;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out uint object;

void main() {
    albedo = vec4(0.6 + 0.4 * sin(0.8 * number + vec3(0, 2, 4)), 1);
    normal = vec4(normalize(facing), 1);
    object = uint(number + 1);
}
