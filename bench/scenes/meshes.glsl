--- inputs
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
uniform mat4 model, camera;
out vec3 world_position, world_normal;

--- normal.frag
#version 330 core
in vec3 world_normal;
out vec4 color;
void main() {
    color = vec4(0.5 + 0.4 * normalize(world_normal), 1);
}

--- skinned.vert
#version 330 core
#insert inputs
uniform mat4 bones[32];
void main() {
    float along = 4.0 * uv.y, part = fract(along);
    ivec4 joints = (int(along) + ivec4(0, 1, 2, 3)) % 32;
    vec4 weights = vec4(1.0 - part, 2.0 - part, 1.0 + part, part) / 4.0;
    mat4 skin = weights.x * bones[joints.x] + weights.y * bones[joints.y] + weights.z * bones[joints.z] +
                weights.w * bones[joints.w];
    vec4 world = model * skin * vec4(position, 1);
    world_position = world.xyz;
    world_normal = mat3(model) * mat3(skin) * normal;
    gl_Position = camera * world;
}

--- section.vert
#version 330 core
#insert inputs
void main() {
    vec4 world = model * vec4(position, 1);
    world_normal = mat3(model) * normal;
    gl_ClipDistance[0] = 0.4 - normal.x;
    gl_ClipDistance[1] = world.y + 0.8;
    gl_ClipDistance[2] = 0.9 - world.x - world.y;
    gl_Position = camera * world;
}

--- orthographic.vert
#version 330 core
#insert inputs
void main() {
    gl_Position = model * vec4(position, 1) * vec4(0.6, 1, -0.7, 1);
}

--- heights.vert
#version 330 core
uniform mat4 camera;
uniform sampler2D heights;
out vec3 world_normal;
float height(vec2 at) {
    return 0.06 * textureLod(heights, 0.3 * at, 0.0).r;
}
void main() {
    vec2 at = vec2(gl_InstanceID % 8, gl_InstanceID / 8) + vec2(gl_VertexID % 65, gl_VertexID / 65) / 64.0;
    at = at / 4.0 - 1.0;
    float here = height(at);
    world_normal = vec3(here - height(at + vec2(0.01, 0)), 0.02, here - height(at + vec2(0, 0.01)));
    gl_Position = camera * vec4(2.0 * at.x, here, at.y, 1);
}

--- outline.geom
#version 330 core
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in vec3 world_position[];
flat out vec3 face_normal;
noperspective out vec3 weights;
void main() {
    for (int i = 0; i < 3; i++) {
        face_normal = normalize(cross(world_position[1] - world_position[0], world_position[2] - world_position[0]));
        weights = vec3(equal(ivec3(i), ivec3(0, 1, 2)));
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}

--- outline.frag
#version 330 core
flat in vec3 face_normal;
noperspective in vec3 weights;
out vec4 color;
void main() {
    vec3 inside = smoothstep(vec3(0), 1.5 * fwidth(weights), weights);
    color = vec4((0.6 + 0.4 * face_normal) * (0.4 + 0.6 * min(inside.x, min(inside.y, inside.z))), 1);
}

--- es.vert
#version 100
attribute vec3 position, normal;
uniform mat4 model, camera;
uniform vec3 tint;
varying lowp vec3 shade;
void main() {
    shade = tint * (0.2 + 0.8 * max(normalize((model * vec4(normal, 0)).xyz).z, 0.0));
    gl_Position = camera * model * vec4(position, 1);
}

--- es.frag
#version 100
varying lowp vec3 shade;
void main() {
    gl_FragColor = vec4(shade, 1);
}
