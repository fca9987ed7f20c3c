--- corner.vert
#version 430 core
uniform int side;
out vec2 corner;
void main() {
    int patch_index = gl_VertexID / 4;
    corner = 2.0 * vec2(patch_index % side + gl_VertexID % 2, patch_index / side + gl_VertexID / 2 % 2) / side - 1.0;
}

--- terrain.tesc
#version 430 core
layout(vertices = 4) out;
uniform float detail;
in vec2 corner[];
out vec2 place[];

float level_between(int first, int second) {
    return detail / (0.6 + distance(0.5 * (corner[first] + corner[second]), vec2(0, 1)));
}

void main() {
    place[gl_InvocationID] = corner[gl_InvocationID];
    gl_TessLevelOuter[0] = level_between(0, 2);
    gl_TessLevelOuter[1] = level_between(0, 1);
    gl_TessLevelOuter[2] = level_between(1, 3);
    gl_TessLevelOuter[3] = level_between(2, 3);
    gl_TessLevelInner[0] = gl_TessLevelInner[1] = level_between(0, 3);
}

--- terrain.tese
#version 430 core
layout(quads, fractional_even_spacing) in;
uniform mat4 camera;
in vec2 place[];
out vec3 normal;
void main() {
    vec2 at = mix(mix(place[0], place[1], gl_TessCoord.x), mix(place[2], place[3], gl_TessCoord.x), gl_TessCoord.y);
    vec2 wave = sin(9.0 * at), slope = 0.9 * cos(9.0 * at) * wave.yx;
    normal = normalize(vec3(-slope.x, 1, -slope.y));
    gl_Position = camera * vec4(at.x, 0.1 * wave.x * wave.y, at.y, 1);
}

--- terrain.frag
#version 430 core
in vec3 normal;
out vec4 color;
void main() {
    color = vec4(vec3(0.5, 0.7, 0.35) * (0.3 + 0.7 * dot(normal, vec3(0.48, 0.8, 0.36))), 1);
}

--- blur.comp
#version 430 core
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8, binding = 0) readonly uniform image2D source;
layout(rgba8, binding = 1) writeonly uniform image2D result;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += imageLoad(source, pixel + ivec2(x, y));
    imageStore(result, pixel, sum / 9.0);
}

--- histogram.comp
#version 430 core
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) readonly uniform image2D source;
layout(std430, binding = 0) buffer Counts { uint counts[256]; };
shared uint own_counts[256];
void main() {
    own_counts[gl_LocalInvocationIndex] = 0;
    barrier();
    atomicAdd(own_counts[uint(255.0 * imageLoad(source, ivec2(gl_GlobalInvocationID.xy)).r + 0.5)], 1);
    barrier();
    if (own_counts[gl_LocalInvocationIndex] > 0)
        atomicAdd(counts[gl_LocalInvocationIndex], own_counts[gl_LocalInvocationIndex]);
}

--- image.frag
#version 430 core
layout(rgba8, binding = 1) readonly uniform image2D result;
out vec4 color;
void main() {
    color = imageLoad(result, 8 * ivec2(gl_FragCoord.xy));
}

--- bars.frag
#version 430 core
layout(std430, binding = 0) readonly buffer Counts { uint counts[256]; };
out vec4 color;
void main() {
    color = vec4(float(counts[2 * int(gl_FragCoord.x)]) > 100.0 * gl_FragCoord.y);
}
