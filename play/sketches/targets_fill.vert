#version 330
in vec3 position, normal;
uniform mat4 camera;
uniform float time;
out vec3 facing;
flat out int number;

void main() {
    number = gl_InstanceID;
    float angle = time + 0.7 * number;
    mat3 turn = mat3(1, 0, 0, 0, cos(angle), sin(angle), 0, -sin(angle), cos(angle));
    facing = turn * normal;
    gl_Position = camera * vec4(0.8 * turn * position + 1.8 * vec3(number % 3 - 1, 0, number / 3 - 1), 1);
}
