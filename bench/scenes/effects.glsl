--- header
#version 450 core
in vec2 uv;
uniform float time;
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(binding = 2) uniform sampler2D third;
layout(binding = 3) uniform sampler3D volume;
struct Light {
    vec4 place, color;
};
layout(std140, binding = 0) uniform Lights { Light lights[64]; };
out vec4 color;
#insert hash

--- noise
float lattice(vec3 p) {
    p = mod(p, 61.0);
    float value = mod((p.x * 34.0 + 1.0) * p.x + p.y, 289.0);
    value = mod((value * 34.0 + 1.0) * value + p.z, 289.0);
    return fract((value * 34.0 + 1.0) * value / 41.0 + 0.01);
}

float noise(vec3 p) {
    vec3 cell = floor(p), t = smoothstep(0.0, 1.0, p - cell);
    vec4 edges;
    for (int i = 0; i < 4; i++)
        edges[i] = mix(lattice(cell + vec3(0, i & 1, i >> 1)), lattice(cell + vec3(1, i & 1, i >> 1)), t.x);
    return mix(mix(edges.x, edges.y, t.y), mix(edges.z, edges.w, t.y), t.z);
}

--- clouds.frag
#insert header
#insert noise
float octaves(vec3 p) {
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.02; weight *= 0.5) {
        sum += weight * noise(p);
        p = 2.02 * p.yzx + 0.3;
    }
    return sum;
}

void main() {
    vec3 p = vec3(5.0 * uv, time);
    color = mix(vec4(0.1, 0.3, 0.7, 1), vec4(1), octaves(p + octaves(p)));
}

--- cells.frag
#insert header
void main() {
    vec2 p = 20.0 * uv + time;
    float nearest = 9.0;
    uint owner = 0;
    for (int i = 0; i < 9; i++) {
        ivec2 cell = ivec2(p) + ivec2(i % 3, i / 3) - 1;
        uint seed = mixed(cell.x + 977 * cell.y);
        float gap = distance(p, cell + vec2(random(seed), random(seed)));
        if (gap < nearest) {
            nearest = gap;
            owner = seed;
        }
    }
    color = unpackUnorm4x8(owner) * (1.0 - 0.7 * nearest);
}

--- waves.frag
#insert header
void main() {
    vec2 p = 2.0 * uv - 1.0;
    float angle = atan(p.y, p.x), radius = log(length(p) + 0.05), sum = 0.0;
    for (int i = 1; i <= 4; i++)
        sum += exp(sin(i * angle + 3.0 * radius + time) - 1.0) * cos(i * p.x + tanh(radius)) / i;
    color = vec4(pow(0.5 + 0.45 * cos(3.0 * sum + vec3(0, 1, 2)), vec3(0.7 + 0.3 * acos(0.9 * p.y))), 1);
}

--- escape
void main() {
    Pair c = Pair(-0.75, 0.0) + Pair(uv - 0.5) * Pair(3.0, 1.9), z = c;
    int steps = 0;
    for (; steps < 100 && dot(z, z) < 4.0; steps++)
        z = Pair(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    color = vec4(sqrt(steps / 100.0), steps / 100.0, 0.3, 1);
}

--- mandelbrot.frag
#insert header
#define Pair vec2
#insert escape

--- mandelbrot_double.frag
#insert header
#define Pair dvec2
#insert escape

--- lights.frag
#insert header
uniform int light_count = 64;
void main() {
    vec3 normal = normalize(vec3(texture(first, uv).xy - 0.5, 1)), sum = vec3(0.03);
    for (int i = 0; i < light_count; i++) {
        vec3 to_light = lights[i].place.xyz * vec3(1, 1, 0.1) - vec3(uv, 0);
        float fading = 1.0 - length(to_light) / (0.15 + 0.3 * lights[i].place.w);
        if (fading <= 0.0)
            continue;
        vec3 direction = normalize(to_light), halfway = normalize(direction + vec3(0, 0, 1));
        float reflected = max(dot(normal, direction), 0.0) + pow(max(dot(normal, halfway), 0.0), 32.0);
        sum += lights[i].color.rgb * fading * fading * reflected;
    }
    color = vec4(sum * texture(second, uv).rgb, 1);
}

--- materials.frag
#insert header
#insert noise
void main() {
    vec4 mask = texture(first, 0.2 * uv);
    ivec2 patch_of = ivec2(gl_FragCoord.xy + 0.4 * gl_FragCoord.yx + 0.05) / 37;
    uint material = mixed(patch_of.x + 64 * patch_of.y) % 64;
    vec4 base = lights[material].color;
    switch (material % 6) {
    case 0: color = base * textureLod(second, uv, 0.0); break;
    case 1: color = base * noise(vec3(40.0 * uv, time)); break;
    case 2: color = mix(base, textureLod(third, 2.0 * uv, 1.0), mask.g);
    case 3: color = pow(material % 6 == 2 ? color : base, vec4(2.2)); break;
    case 4: color = base * (0.5 + 0.5 * sin(90.0 * uv.x + 6.0 * mask.r)); break;
    default: color = vec4(reflect(normalize(mask.xyz - 0.4), normalize(base.xyz)), 1);
    }
    if (base.a > 0.5)
        color = mix(color, vec4(0.7), 1.0 - exp(-uv.y * uv.y));
}

--- median.frag
#insert header
uniform int taps = 9;
void main() {
    float sorted[25];
    for (int i = 0; i < taps; i++) {
        float value = texelFetch(first, (ivec2(gl_FragCoord.xy) + ivec2(i % 3, i / 3)) & 511, 0).r;
        int place = i;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    color = vec4(sorted[0], sorted[taps / 2], sorted[taps - 1], 1);
}

--- occlusion.frag
#insert header
void main() {
    uint seed = uint(gl_FragCoord.x) % 4 + uint(gl_FragCoord.y) % 4 * 4;
    vec3 mirror = normalize(vec3(random(seed), random(seed), random(seed)) - 0.5);
    float depth = textureLod(first, 0.5 * uv, 0.0).r, hidden = 0.0;
    for (int i = 0; i < 16; i++) {
        vec3 probe = vec3(0.5 * uv, depth) + reflect(lights[i].place.xyz - 0.5, mirror) * vec3(0.04, 0.04, 0.2);
        float rise = probe.z - textureLod(first, probe.xy, 0.0).r;
        hidden += smoothstep(0.0, 0.05, rise) * smoothstep(0.0, 1.0, 0.3 / max(abs(rise), 0.001));
    }
    color = vec4(1.0 - hidden / 16.0);
}

--- edges.frag
#insert header
float brightness(vec2 at) {
    return dot(textureLod(first, at, 0.0).rgb, vec3(0.3, 0.59, 0.11));
}

void main() {
    const vec2 texel = vec2(1.0 / 512.0, 0);
    vec2 at = gl_FragCoord.xy / 512.0;
    vec2 slope = vec2(brightness(at + texel) - brightness(at - texel), brightness(at + texel.yx) - brightness(at - texel.yx));
    color = textureLod(first, at, 0.0);
    float contrast = length(slope);
    if (contrast < 0.1)
        return;
    vec2 along = vec2(-slope.y, slope.x) / contrast * texel.x;
    vec4 sum = color;
    for (int i = 1; i <= 2; i++)
        sum += textureLod(first, at + i * along, 0.0) + textureLod(first, at - i * along, 0.0);
    color = mix(color, sum / 5.0, smoothstep(0.1, 0.2, contrast));
}

--- parallax.frag
#insert header
void main() {
    vec2 at = 0.3 * uv, across = dFdx(at), up = dFdy(at), stride = (uv - vec2(0.5, -0.5)) * 0.0006;
    float ray = 1.0, height = textureGrad(first, at, across, up).r, gap_before = 0.0;
    while (ray > height) {
        gap_before = ray - height;
        at += stride;
        ray -= 1.0 / 24.0;
        height = textureGrad(first, at, across, up).r;
    }
    at -= stride * (height - ray) / (height - ray + gap_before + 1e-5);
    color = textureGrad(second, at, across, up) * (0.3 + 0.7 * height);
}

--- volume.frag
#insert header
void main() {
    vec3 ray = normalize(vec3(uv - 0.5, 1)), at = vec3(0.5, 0.5, -0.7) + 0.7 * ray / ray.z;
    color = vec4(0);
    for (; color.a < 0.95 && all(lessThan(abs(at - 0.5), vec3(0.501))); at += ray / 48.0) {
        float density = textureLod(volume, at, 0.0).r;
        vec4 matter = textureLod(first, vec2(0.1 * density, 0.3), 0.0);
        color += (1.0 - color.a) * vec4(matter.rgb, 1) * 0.15 * smoothstep(0.5, 1.0, density);
    }
}

--- paths.frag
#insert header
int nearest_ball(vec3 origin, vec3 ray, out float reach) {
    int found = -1;
    reach = 1e9;
    for (int i = 0; i < 16; i++) {
        vec3 offset = origin - lights[i].place.xyz;
        float half_b = dot(offset, ray), root = half_b * half_b - dot(offset, offset) + 0.03;
        if (root > 0.0) {
            float t = -half_b - sqrt(root);
            if (t > 0.001 && t < reach) {
                reach = t;
                found = i;
            }
        }
    }
    return found;
}

void main() {
    uint seed = mixed(uint(gl_FragCoord.x) + 4096 * uint(gl_FragCoord.y));
    color = vec4(0);
    for (int path = 0; path < 4; path++) {
        vec3 origin = vec3(0.5, 0.5, -1), ray = normalize(vec3((uv - 0.5) * vec2(1.4, 0.8), 1)), carried = vec3(1);
        for (int bounce = 0; bounce < 4; bounce++) {
            float reach;
            int ball = nearest_ball(origin, ray, reach);
            if (ball < 0)
                break;
            origin += reach * ray;
            vec3 normal = normalize(origin - lights[ball].place.xyz);
            vec3 scatter = vec3(random(seed), random(seed), random(seed)) - 0.5;
            ray = ball % 3 == 0 ? reflect(ray, normal) : normalize(normal + scatter);
            carried *= lights[ball].color.rgb;
        }
        color.rgb += carried * (0.7 + 0.3 * ray.y) / 4.0;
    }
}

--- es_screen.vert
#version 300 es
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
}

--- panels.frag
#version 300 es
precision mediump float;
in highp vec2 uv;
uniform sampler2D first;
out vec4 color;
float outside(vec2 p) {
    vec2 q = abs(p) - 0.3;
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - 0.08;
}

void main() {
    highp vec2 grid = uv * vec2(7, 4);
    vec2 p = fract(grid) - 0.5;
    float edge = outside(p), pixel = fwidth(grid.x);
    float shadow = 1.0 / (1.0 + exp(-40.0 * outside(p + vec2(-0.01, 0.02))));
    vec4 face = mix(vec4(0.2, 0.4, 0.9, 1), texture(first, 0.3 * uv), smoothstep(-0.3, 0.3, p.y));
    face = mix(face, vec4(1), smoothstep(-3.0 * pixel, -2.0 * pixel, edge));
    color = mix(face, vec4(0.5 + 0.4 * shadow), smoothstep(-pixel, pixel, edge));
}
