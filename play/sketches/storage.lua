-- Storage buffers: a compute shader writes a matrix for each cube, and the vertex shader fetches its own.
local COUNT = 8192
local arrange, cubes, box

function setup()
    camera.distance, camera.pitch = 27, 35
    arrange = program {
        compute = [[#version 430
            layout(local_size_x = 64) in;
            layout(std430) buffer Cubes { mat4 placements[]; };
            uniform float time;
            void main() {
                uint i = gl_GlobalInvocationID.x;
                float radius = 11.0 * sqrt((i + 0.5) / placements.length());
                float angle = 2.39996 * i + 0.2 * time;
                float height = sin(1.2 * radius - 2.0 * time) * (1.2 - 0.08 * radius);
                vec2 along = 0.08 * vec2(cos(angle), sin(angle));
                placements[i] = mat4(along.x, 0, along.y, 0,  0, 0.08, 0, 0,  -along.y, 0, along.x, 0,
                                     radius * cos(angle), height, radius * sin(angle), 1);
            }]],
    }
    cubes = program {
        vertex = [[#version 430 compatibility
            layout(std430) readonly buffer Cubes { mat4 placements[]; };
            out vec3 facing, albedo;
            void main() {
                mat4 placement = placements[gl_InstanceID];
                gl_Position = gl_ModelViewProjectionMatrix * (placement * gl_Vertex);
                facing = gl_NormalMatrix * (mat3(placement) * gl_Normal);
                albedo = mix(vec3(0.2, 0.5, 1), vec3(1, 0.7, 0.3), 0.5 + 0.5 * placement[3].y);
            }]],
        fragment = "lit.frag",
    }
    local placements = buffer("mat4", COUNT)
    arrange.Cubes, cubes.Cubes = placements, placements
    box = shape.box()
end

function frame(time)
    arrange.time = time
    arrange:dispatch(COUNT // 64)
    clear(0.03, 0.04, 0.07)
    cubes:draw(box, { instances = COUNT, cull = "back" })
end
