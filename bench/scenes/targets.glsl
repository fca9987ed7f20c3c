--- card.vert
#version 450 core
#insert hash
uniform float size, first_depth, depth_step;
out vec2 uv;
flat out vec3 tint;
void main() {
    uint seed = gl_InstanceID * 16;
    vec2 centre = 2.0 * vec2(random(seed), random(seed)) - 1.0;
    float angle = 6.28 * random(seed);
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 offset = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (2.0 * uv - 1.0) * size;
    tint = 0.5 + 0.5 * vec3(random(seed), random(seed), random(seed));
    gl_Position = vec4(centre + offset * vec2(0.75, 1.33), first_depth + depth_step * gl_InstanceID, 1);
}

--- card
#version 450 core
in vec2 uv;
flat in vec3 tint;
uniform sampler2D picture;
out vec4 color;
vec4 painted() {
    return vec4(tint, 1) * texture(picture, 0.25 * uv);
}

--- card.frag
#insert card
void main() {
    color = painted();
}

--- leaf.frag
#insert card
void main() {
    color = painted();
    if (0.2 * color.a < length(uv - 0.5) - 0.3)
        discard;
}

--- soft_leaf.frag
#insert card
void main() {
    color = vec4(painted().rgb, 120.0 * (0.45 - length(uv - 0.5)));
}

--- glow.frag
#insert card
void main() {
    color = vec4(painted().rgb, max(0.5 - length(uv - 0.5), 0.0));
}

--- ball.frag
#insert card
void main() {
    float height = 1.0 - 4.0 * dot(uv - 0.5, uv - 0.5);
    if (height < 0.0)
        discard;
    color = vec4(tint * sqrt(height), 1);
    gl_FragDepth = tint.r - 0.1 * sqrt(height);
}

--- path.vert
#version 450 core
#insert hash
uniform int path;
out vec4 shade;
void main() {
    uint seed = path * 16;
    vec2 centre = 2.0 * vec2(random(seed), random(seed)) - 1.0;
    float size = 0.04 + 0.3 * random(seed) * random(seed), angle = gl_VertexID * 6.2832 / 48.0;
    vec2 outline = vec2(cos(angle), sin(angle)) * (0.7 + 0.3 * sin(angle * (3 + path % 5)));
    vec2 offset = gl_VertexID < 48 ? outline : vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0;
    shade = vec4(random(seed), random(seed), 0.5 + 0.5 * offset.y, 0.8);
    gl_Position = vec4(centre + size * offset * vec2(0.75, 1.33), 0, 1);
}

--- tent.frag
#version 450 core
in vec2 uv;
uniform sampler2D picture;
out vec3 color;
void main() {
    vec2 texel = 1.0 / textureSize(picture, 0);
    color = vec3(0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            color += textureLod(picture, uv + texel * vec2(x, y), 0.0).rgb * (2 - abs(x)) * (2 - abs(y)) / 16.0;
}

--- tone.frag
#version 450 core
in vec2 uv;
layout(binding = 0) uniform sampler2D glow;
layout(binding = 1) uniform sampler2D picture;
out vec4 color;
void main() {
    vec3 light = 2.0 * texture(picture, uv).rgb + 0.1 * texture(glow, uv).rgb;
    color = vec4(pow(light / (1.0 + light), vec3(1.0 / 2.2)), 1);
}

--- lists
struct Node {
    uint color, next;
    float depth;
};
layout(std430, binding = 0) buffer Nodes { Node nodes[]; };
layout(r32ui, binding = 0) uniform uimage2D heads;

--- append.frag
#insert card
#insert lists
layout(binding = 0) uniform atomic_uint used;
void main() {
    uint own = atomicCounterIncrement(used) + 1;
    uint next = imageAtomicExchange(heads, ivec2(gl_FragCoord.xy), own);
    nodes[own] = Node(packUnorm4x8(painted()), next, gl_FragCoord.z);
    color = vec4(0);
}

--- sort_list.frag
#version 450 core
#insert lists
out vec4 color;
void main() {
    Node sorted[16];
    int count = 0;
    for (uint at = imageLoad(heads, ivec2(gl_FragCoord.xy)).x; at != 0 && count < 16; at = nodes[at].next) {
        int place = count++;
        for (; place > 0 && sorted[place - 1].depth < nodes[at].depth; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = nodes[at];
    }
    color = vec4(0.1);
    for (int i = 0; i < count; i++)
        color = mix(color, unpackUnorm4x8(sorted[i].color), 0.6);
}
