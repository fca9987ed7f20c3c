--- step.vert
attribute vec4 position; // w is the age, in seconds
attribute vec3 velocity;
uniform bool starting;
varying vec4 next_position;
varying vec3 next_velocity;

const float TICK = 1.0 / 60.0;
const vec3 GRAVITY = vec3(0, -9.8, 0);

void main() {
    if (starting || position.y < 0.0) {
        // Three nested jets: the wider, the lower.
        float jet = floor(sqrt(gl_Vertex.x) * 3.0), around = 6.2832 * gl_Vertex.y;
        float spread = 0.7 + 1.9 * jet + 0.5 * fract(gl_Vertex.x * 40.0);
        vec3 launch = vec3(spread * cos(around), 11.5 - 2.2 * jet + 0.6 * fract(gl_Vertex.x * 23.0), spread * sin(around));
        float age = starting ? gl_Vertex.z * 2.0 * launch.y / 9.8 : gl_Vertex.z * TICK;
        next_position = vec4((launch + 0.5 * GRAVITY * age) * age, age);
        next_velocity = launch + GRAVITY * age;
    } else {
        next_position = position + vec4(velocity + 0.5 * GRAVITY * TICK, 1) * TICK;
        next_velocity = velocity + GRAVITY * TICK;
    }
    gl_Position = next_position;
}

--- age-color
vec3 age_color(float age) {
    return mix(mix(vec3(1.0, 0.9, 0.5), vec3(1.0, 0.35, 0.15), smoothstep(0.1, 0.9, age)), vec3(0.2, 0.45, 1.0),
               smoothstep(0.9, 1.8, age));
}

--- place-sphere
#insert age-color
varying vec3 normal, albedo;
void main() {
    vec4 particle = positions[gl_InstanceID];
    gl_Position = gl_ModelViewProjectionMatrix * vec4(particle.xyz + 0.09 * gl_Vertex.xyz, 1);
    normal = gl_NormalMatrix * gl_Normal;
    albedo = age_color(particle.w);
}

--- bindable.vert
#extension GL_EXT_gpu_shader4 : enable
#extension GL_EXT_bindable_uniform : enable
bindable uniform vec4 positions[4096];
#insert place-sphere

--- block.vert
#version 120
#extension GL_EXT_gpu_shader4 : require
#extension GL_ARB_uniform_buffer_object : require
layout(std140) uniform Particles {
    vec4 positions[4096];
};
#insert place-sphere

--- sphere.frag
varying vec3 normal, albedo;
void main() {
    float light = max(dot(normalize(normal), vec3(0.36, 0.6, 0.71)), 0.0);
    gl_FragColor = vec4(albedo * (0.2 + 0.8 * light) + 0.5 * pow(light, 30.0), 1);
}

--- sprite.vert
#insert age-color
attribute vec4 position;
varying vec3 glow;
void main() {
    gl_Position = gl_ModelViewProjectionMatrix * vec4(position.xyz, 1);
    gl_PointSize = 33.0 / gl_Position.w;
    glow = age_color(position.w);
}

--- sprite.frag
#version 120
varying vec3 glow;
void main() {
    vec2 offset = gl_PointCoord - 0.5;
    gl_FragColor = vec4(glow * 0.06 * (1.0 - 2.0 * dot(offset, offset)), 1);
}
