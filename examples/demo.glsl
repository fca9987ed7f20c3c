--- object.vert
#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
uniform mat4 camera;
uniform float time;
uniform int kind;
out vec3 world_position, world_normal;
out vec2 surface_uv;
out float depth_below_top;
flat out vec4 paint; // colour, and how much it mirrors

float hash(int n) {
    uint mixed = uint(n) * 2654435761u;
    return float((mixed ^ (mixed >> 15)) * 2246822519u >> 8) / 16777216.0;
}

void place_column() {
    vec2 cell = 35.5 - vec2(gl_InstanceID % 72, gl_InstanceID / 72);
    float radius = length(cell), chance = hash(gl_InstanceID);
    float swell = 0.5 + 0.5 * cos(radius * 0.62 - time);
    float top = 1.5 * swell + 0.55 * chance + 0.0012 * radius * radius - 1.5;
    depth_below_top = (1.0 - position.y) * 1.5;
    world_position = vec3(cell.x + 0.47 * position.x, top - depth_below_top, cell.y + 0.47 * position.z);
    vec3 color = mix(vec3(0.02, 0.22, 0.30), vec3(0.80, 0.76, 0.68), smoothstep(0.25, 0.9, swell + 0.3 * chance - 0.15));
    paint = vec4(hash(gl_InstanceID + 9999) > 0.955 ? vec3(0.75, 0.13, 0.05) : color, 0);
}

void place_pearl() {
    float angle = float(gl_InstanceID) * 2.39996 + 0.3 * time, chance = hash(gl_InstanceID);
    float radius = 6.2 + 2.6 * hash(gl_InstanceID + 500);
    vec3 centre = vec3(radius * cos(angle), 4.2 + 0.24 * radius * cos(angle + 0.6), radius * sin(angle));
    world_position = centre + position * (0.08 + 0.3 * chance * chance * chance);
    paint = gl_InstanceID % 3 == 0 ? vec4(0.9, 0.2, 0.1, 0.5) : vec4(0.9, 0.9, 0.95, 0.7);
}

void place_knot() {
    float angle = 0.15 + 0.25 * time;
    mat3 turn = mat3(cos(angle), 0, -sin(angle), 0, 1, 0, sin(angle), 0, cos(angle));
    world_position = turn * position * 4.3 + vec3(0, 5.2, 0);
    world_normal = turn * normal;
    paint = vec4(1.0, 0.52, 0.12, 0.9);
}

void main() {
    world_normal = normal;
    surface_uv = uv;
    depth_below_top = 0.0;
    if (kind == 0)
        place_column();
    else if (kind == 1)
        place_pearl();
    else
        place_knot();
    gl_Position = camera * vec4(world_position, 1);
}

--- shadow.frag
#version 330 core
void main() {}

--- atmosphere
uniform vec3 sun, eye;
const vec3 SUNLIGHT = vec3(2.9, 2.2, 1.5);

vec3 sky(vec3 ray) {
    float glow = max(dot(ray, sun), 0.0);
    vec3 horizon = mix(vec3(0.95, 0.62, 0.45), vec3(2.2, 1.4, 0.7), glow);
    return mix(horizon, vec3(0.06, 0.17, 0.42), sqrt(smoothstep(0.0, 0.3, ray.y)));
}

vec4 to_screen(vec3 light) {
    return vec4(sqrt(light * (0.35 + light) / (0.55 + light * (0.5 + light))), 1);
}

--- object.frag
#version 330 core
#insert atmosphere
in vec3 world_position, world_normal;
in vec2 surface_uv;
in float depth_below_top;
flat in vec4 paint;
uniform mat4 sun_camera;
uniform sampler2DShadow shadow_map;
uniform sampler2D marble;
uniform int kind;
out vec4 color;

float sun_visibility(vec3 normal) {
    vec3 place = (sun_camera * vec4(world_position + 0.09 * normal, 1)).xyz * 0.5 + 0.5;
    return 0.25 * (textureOffset(shadow_map, place, ivec2(-1, 0)) + textureOffset(shadow_map, place, ivec2(1, 0)) +
                   textureOffset(shadow_map, place, ivec2(0, -1)) + textureOffset(shadow_map, place, ivec2(0, 1)));
}

void main() {
    vec3 normal = normalize(world_normal), ray = normalize(world_position - eye);
    vec3 veins = texture(marble, 0.11 * (world_position.xz + world_position.y * vec2(0.8, 0.6))).rgb;
    vec3 albedo = paint.rgb;
    if (kind == 0) {
        vec2 to_edge = min(surface_uv, 1.0 - surface_uv);
        float worn_edge = normal.y * (1.0 - smoothstep(0.0, 0.07, min(to_edge.x, to_edge.y)));
        albedo = albedo * (0.5 + 0.5 * sqrt(abs(2.0 * veins.r - 1.0))) + 0.12 * worn_edge;
    }
    float openness = exp(-1.1 * depth_below_top);
    float lit = sun_visibility(normal) * max(dot(normal, sun), 0.0);
    vec3 ambient = mix(vec3(0.14, 0.13, 0.13), vec3(0.2, 0.29, 0.46), 0.5 + 0.5 * normal.y) * openness;

    vec3 bounce = reflect(ray, normal);
    vec3 ground = mix(vec3(0.03, 0.1, 0.12), vec3(0.5, 0.42, 0.33), 0.5 + 0.5 * cos(4.0 * log(max(-bounce.y, 0.05))));
    vec3 mirrored = mix(ground, sky(bounce) + vec3(0.45, 0.25, 0.1) * bounce.y + 0.25, smoothstep(-0.08, 0.0, bounce.y));
    float grazing = pow(1.0 - clamp(-dot(ray, normal), 0.0, 1.0), 5.0);
    float highlight = pow(max(dot(bounce, sun), 0.0), 50.0) * lit;

    vec3 light = albedo * mix(ambient + SUNLIGHT * lit, mirrored + 0.3 * SUNLIGHT * lit, paint.a);
    light += 0.4 * grazing * openness * mirrored + SUNLIGHT * highlight * (0.3 + 2.5 * paint.a);
    color = to_screen(mix(light, sky(ray), smoothstep(24.0, 54.0, distance(world_position, eye))));
}

--- sky.vert
#version 330 core
uniform mat4 inverse_camera;
out vec4 far_point;
void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 1, 1);
    far_point = inverse_camera * gl_Position;
}

--- sky.frag
#version 330 core
#insert atmosphere
in vec4 far_point;
out vec4 color;
void main() {
    color = to_screen(sky(normalize(far_point.xyz / far_point.w - eye)));
}
