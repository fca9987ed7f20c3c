#version 450
in vec3 shade;
out vec4 color;

void main() {
    color = vec4(sqrt(max(shade, 0.0)), 1);
}
