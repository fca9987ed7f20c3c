--- triangle.mesh
#version 450
#extension GL_NV_mesh_shader : require
layout(local_size_x = 3) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
uniform float aspect;
out Corner {
    vec3 color;
} corners[];

void main() {
    uint corner = gl_LocalInvocationID.x;
    float angle = radians(90.0 + 120.0 * corner);
    gl_MeshVerticesNV[corner].gl_Position = vec4(1.1 * cos(angle) / aspect, 1.1 * sin(angle) - 0.27, 0, 1);
    corners[corner].color = vec3(equal(uvec3(corner), uvec3(0, 1, 2)));
    gl_PrimitiveIndicesNV[corner] = corner;
    gl_PrimitiveCountNV = 1;
}

--- triangle.frag
#version 450
in Corner {
    vec3 color;
} corner;
out vec4 color;
void main() {
    color = vec4(sqrt(max(corner.color, 0.0)), 1);
}
