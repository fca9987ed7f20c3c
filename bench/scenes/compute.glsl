--- product.comp
#version 430 core
layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 0) readonly buffer Left { float left[]; };
layout(std430, binding = 1) readonly buffer Right { float right[]; };
layout(std430, binding = 2) writeonly buffer Product { float product[]; };
uniform uint size;
shared float left_tile[16][16], right_tile[16][16];

void main() {
    uvec2 cell = gl_GlobalInvocationID.xy, own = gl_LocalInvocationID.xy;
    float sum = 0.0;
    for (uint start = 0; start < size; start += 16) {
        left_tile[own.y][own.x] = left[cell.y * size + start + own.x];
        right_tile[own.y][own.x] = right[(start + own.y) * size + cell.x];
        barrier();
        for (uint k = 0; k < 16; k++)
            sum += left_tile[own.y][k] * right_tile[k][own.x];
        barrier();
    }
    product[cell.y * size + cell.x] = sum;
}

--- show.frag
#version 430 core
layout(std430, binding = 2) readonly buffer Product { float product[]; };
uniform uint size;
out vec4 color;
void main() {
    uvec2 cell = uvec2(gl_FragCoord.xy) * 8u + uvec2(gl_FragCoord.yx) % 8u;
    color = vec4(0.5 + product[cell.y * size + cell.x] / 40.0);
}

--- tiles.mesh
#version 450
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 1) in;
layout(triangles, max_vertices = 4, max_primitives = 2) out;

void main() {
    vec2 cell = vec2(gl_WorkGroupID.xy);
    float size = 0.6 + 0.35 * sin(cell.x * 0.05) * cos(cell.y * 0.07);
    SetMeshOutputsEXT(4, 2);
    for (int i = 0; i < 4; i++) {
        vec2 corner = (cell + size * vec2(i & 1, i >> 1)) / vec2(gl_NumWorkGroups.xy);
        gl_MeshVerticesEXT[i].gl_Position = vec4(corner * 2.0 - 1.0, size, 1.0);
    }
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
    gl_PrimitiveTriangleIndicesEXT[1] = uvec3(2, 1, 3);
}

--- tiles.frag
#version 450
out vec4 color;

void main() {
    color = vec4(gl_FragCoord.xy / vec2(1280.0, 720.0), gl_FragCoord.z, 1.0);
}
