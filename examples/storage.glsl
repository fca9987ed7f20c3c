--- move.comp
#version 430 core
layout(local_size_x = 64) in;
struct Orbit {
    float distance, angle, height, size;
};
layout(std430, binding = 0) readonly buffer Orbits {
    Orbit orbits[];
};
layout(std430, binding = 1) writeonly buffer Matrices {
    mat4 matrices[];
};
uniform float time;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= orbits.length())
        return;
    Orbit orbit = orbits[index];
    float angle = orbit.angle - time * (0.1 + 0.2 / (2.0 + orbit.distance));
    float tumble = 40.0 * orbit.angle + time;
    vec3 outward = vec3(cos(angle), 0, sin(angle));
    vec3 up = vec3(-outward.z * sin(tumble), cos(tumble), outward.x * sin(tumble));
    matrices[index] = mat4(vec4(orbit.size * outward, 0), vec4(orbit.size * up, 0), vec4(orbit.size * cross(outward, up), 0),
                           vec4(orbit.distance * outward + vec3(0, orbit.height, 0), 1));
}

--- pull.vert
#version 430 core
struct Vertex {
    float position[3], normal[3], uv[2]; // std430 packs arrays of floats tightly, as C does
};
layout(std430, binding = 1) readonly buffer Matrices {
    mat4 matrices[];
};
layout(std430, binding = 2) readonly buffer Vertices {
    Vertex vertices[];
};
uniform mat4 camera;
flat out vec3 shade;

vec3 vector(float components[3]) {
    return vec3(components[0], components[1], components[2]);
}

void main() {
    mat4 model = matrices[gl_InstanceID];
    gl_Position = camera * (model * vec4(vector(vertices[gl_VertexID].position), 1));
    vec3 normal = normalize(mat3(model) * vector(vertices[gl_VertexID].normal));
    float reach = length(model[3].xz) / 30.0;
    vec3 albedo = mix(mix(vec3(1.2, 1.0, 0.6), vec3(0.95, 0.35, 0.45), smoothstep(0.05, 0.45, reach)), vec3(0.25, 0.5, 1.0),
                      smoothstep(0.4, 0.85, reach));
    shade = albedo * (0.6 + 0.5 * dot(normal, vec3(0.48, 0.8, 0.36)));
}

--- color.frag
#version 430 core
flat in vec3 shade;
out vec4 color;
void main() {
    color = vec4(shade, 1);
}
