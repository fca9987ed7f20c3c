#version 130
in vec3 seed, velocity;
in vec4 position; // w is the age in seconds, and zero before the first step
uniform float tick;
out vec4 next_position;
out vec3 next_velocity;

const vec3 GRAVITY = vec3(0, -9.8, 0);

void main() {
    vec4 from = position;
    vec3 speed = velocity;
    float seconds = tick;
    if (from.w == 0.0 || from.y < 0.0) {
        float spread = 0.6 + 2.6 * seed.x * seed.x, around = 6.2832 * seed.y;
        speed = vec3(spread * cos(around), 11.5 - 3.5 * seed.x, spread * sin(around));
        seconds = from.w == 0.0 ? seed.z * speed.y / 4.9 : tick;
        from = vec4(0);
    }
    next_position = from + vec4(speed + 0.5 * GRAVITY * seconds, 1) * seconds;
    next_velocity = speed + GRAVITY * seconds;
    gl_Position = next_position;
}
