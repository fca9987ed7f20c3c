--- layer.vert
#version 330 core
uniform vec2 turn;
out vec2 uv;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    uv = mat2(turn.x, turn.y, -turn.y, turn.x) * (corner * vec2(16.0 / 9.0, 1));
    gl_Position = vec4(corner, 0, 1);
}

--- layer.frag
#version 330 core
in vec2 uv;
uniform sampler2D picture;
out vec4 color;
void main() {
    color = texture(picture, uv);
}

--- raymarch.frag
#version 330 core
in vec2 uv;
uniform float time;
out vec4 color;

float rounded_box(vec3 p, vec3 half_size) {
    vec3 q = abs(p) - half_size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0) - 0.05;
}

float smooth_union(float a, float b) {
    float blend = clamp(0.5 + (b - a) / 0.6, 0.0, 1.0);
    return mix(b, a, blend) - 0.3 * blend * (1.0 - blend);
}

float distance_to_scene(vec3 p) {
    float ball = length(p - vec3(sin(time), 0.9, 0)) - 0.6;
    float ring = length(vec2(length(p.xz) - 1.3, p.y - 0.45)) - 0.22;
    vec3 cell = vec3(mod(p.x, 5.0) - 2.5, p.y - 0.6, mod(p.z, 5.0) - 2.5);
    return min(min(p.y, rounded_box(cell, vec3(0.3, 0.7, 0.3))), smooth_union(ball, ring));
}

vec3 normal_at(vec3 p) {
    const vec2 e = vec2(0.002, -0.002);
    return normalize(e.xyy * distance_to_scene(p + e.xyy) + e.yyx * distance_to_scene(p + e.yyx) +
                     e.yxy * distance_to_scene(p + e.yxy) + e.xxx * distance_to_scene(p + e.xxx));
}

float sunlight(vec3 p, vec3 sun) {
    float lit = 1.0;
    float t = 0.05;
    for (int i = 0; i < 24 && t < 6.0 && lit > 0.01; i++) {
        float gap = distance_to_scene(p + sun * t);
        lit = min(lit, 10.0 * gap / t);
        t += clamp(gap, 0.03, 0.5);
    }
    return clamp(lit, 0.0, 1.0);
}

void main() {
    const vec3 sun = normalize(vec3(0.6, 0.7, 0.3)), eye = vec3(0.3, 2.2, 4.8);
    vec3 ray = normalize(vec3(uv.x, uv.y - 0.55, -1.9));
    vec3 sky = vec3(0.55, 0.7, 0.95) - 0.6 * ray.y;
    float t = 0.0;
    for (int i = 0; i < 80; i++) {
        float gap = distance_to_scene(eye + ray * t);
        if (gap < 0.001 * t || t > 30.0)
            break;
        t += gap;
    }
    vec3 shade = sky;
    if (t < 30.0) {
        vec3 p = eye + ray * t, normal = normal_at(p);
        vec3 albedo = 0.5 + 0.3 * cos(p.y * 2.0 + vec3(0, 1, 2));
        float light = max(dot(normal, sun), 0.0) * sunlight(p, sun);
        float gloss = pow(max(dot(reflect(ray, normal), sun), 0.0), 24.0);
        shade = mix(sky, albedo * (0.15 + 0.1 * normal.y + light) + gloss * light, exp(-0.005 * t * t));
    }
    color = vec4(pow(shade, vec3(1.0 / 2.2)), 1);
}
