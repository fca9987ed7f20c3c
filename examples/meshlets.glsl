--- model
layout(local_size_x = 32) in;
struct Meshlet {
    vec4 sphere, cone;
    uint first_vertex, vertex_count, first_triangle, triangle_count;
};
struct Vertex {
    vec4 first, second; // position, normal and uv, one after another
};
layout(std430, binding = 0) readonly buffer Vertices { Vertex vertices[]; };
layout(std430, binding = 1) readonly buffer Meshlets { Meshlet meshlets[]; };
layout(std430, binding = 2) readonly buffer VertexIndices { uint vertex_indices[]; };
layout(std430, binding = 3) readonly buffer Triangles { uint triangles[]; };
uniform mat4 camera;

uvec3 corners_of(uint triangle) {
    return uvec3(triangles[triangle]) >> uvec3(0, 8, 16) & 255u;
}

--- cull
uniform vec4 planes[6];
uniform vec3 eye;
shared uint kept_count;

bool may_be_seen(Meshlet meshlet) {
    for (int i = 0; i < 6; i++)
        if (dot(planes[i], vec4(meshlet.sphere.xyz, 1)) < -meshlet.sphere.w)
            return false;
    vec3 ray = meshlet.sphere.xyz - eye;
    return dot(ray, meshlet.cone.xyz) < meshlet.cone.w * length(ray) + meshlet.sphere.w;
}

// Lists the work group's meshlets that may be seen, and returns how many they are.
uint cull() {
    if (gl_LocalInvocationIndex == 0)
        kept_count = 0;
    barrier();
    uint index = gl_GlobalInvocationID.x;
    if (index < meshlets.length() && may_be_seen(meshlets[index]))
        task.kept[atomicAdd(kept_count, 1)] = index;
    barrier();
    return kept_count;
}

--- nv.task
#version 450
#extension GL_NV_mesh_shader : require
#insert model
taskNV out Task { uint kept[32]; } task;
#insert cull
void main() {
    gl_TaskCountNV = cull();
}

--- nv.mesh
#version 450
#extension GL_NV_mesh_shader : require
#insert model
layout(triangles, max_vertices = 64, max_primitives = 124) out;
taskNV in Task { uint kept[32]; } task;
out vec3 normal[];
perprimitiveNV out uint owner[];

void main() {
    uint index = task.kept[gl_WorkGroupID.x];
    Meshlet meshlet = meshlets[index];
    for (uint i = gl_LocalInvocationIndex; i < meshlet.vertex_count; i += 32) {
        Vertex vertex = vertices[vertex_indices[meshlet.first_vertex + i]];
        gl_MeshVerticesNV[i].gl_Position = camera * vec4(vertex.first.xyz, 1);
        normal[i] = vec3(vertex.first.w, vertex.second.xy);
    }
    for (uint i = gl_LocalInvocationIndex; i < meshlet.triangle_count; i += 32) {
        uvec3 corners = corners_of(meshlet.first_triangle + i);
        for (int corner = 0; corner < 3; corner++)
            gl_PrimitiveIndicesNV[3 * i + corner] = corners[corner];
        owner[i] = index;
    }
    gl_PrimitiveCountNV = meshlet.triangle_count;
}

--- ext.task
#version 450
#extension GL_EXT_mesh_shader : require
#insert model
struct Task { uint kept[32]; };
taskPayloadSharedEXT Task task;
#insert cull
void main() {
    EmitMeshTasksEXT(cull(), 1, 1);
}

--- ext.mesh
#version 450
#extension GL_EXT_mesh_shader : require
#insert model
layout(triangles, max_vertices = 64, max_primitives = 124) out;
struct Task { uint kept[32]; };
taskPayloadSharedEXT Task task;

void main() {
    Meshlet meshlet = meshlets[task.kept[gl_WorkGroupID.x]];
    SetMeshOutputsEXT(meshlet.vertex_count, meshlet.triangle_count);
    for (uint i = gl_LocalInvocationIndex; i < meshlet.vertex_count; i += 32)
        gl_MeshVerticesEXT[i].gl_Position = camera * vec4(vertices[vertex_indices[meshlet.first_vertex + i]].first.xyz, 1);
    for (uint i = gl_LocalInvocationIndex; i < meshlet.triangle_count; i += 32)
        gl_PrimitiveTriangleIndicesEXT[i] = corners_of(meshlet.first_triangle + i);
}

--- colored.frag
#version 450
#extension GL_NV_mesh_shader : require
in vec3 normal;
perprimitiveNV in flat uint owner;
out vec4 color;
void main() {
    float hue = float(owner * 2654435761u >> 16) / 65536.0;
    vec3 albedo = 0.62 + 0.38 * cos(6.2832 * hue + vec3(0, 1.2, 2.4));
    color = vec4(albedo * (0.55 + 0.5 * dot(normalize(normal), vec3(0.3, 0.64, 0.7))), 1);
}

--- facets.frag
#version 450
out vec4 color;
// Shaded from position alone: the slope of depth across the screen gives the normal.
void main() {
    float depth = 1.0 / gl_FragCoord.w;
    vec3 normal = normalize(vec3(dFdx(depth), dFdy(depth), depth / 870.0));
    color = vec4(vec3(0.9, 0.6, 0.3) * (0.55 + 0.45 * dot(normal, vec3(0.3, 0.64, 0.7))), 1);
}
