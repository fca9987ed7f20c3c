-- Culling by feedback: a geometry shader keeps the boxes that a turning searchlight sees, and only those are drawn.
local COUNT = 40000
local field, visible, cull, boxes, box

function setup()
    camera.distance, camera.pitch = 75, 40
    local places = {}
    for i = 1, COUNT do
        places[i] = vec(100 * math.random() - 50, 0, 100 * math.random() - 50, 0.1 + 0.15 * math.random())
    end
    field = { mode = "points", place = buffer("vec4", places) }
    visible = { place = buffer("vec4", COUNT) }
    cull = program {
        vertex = "#version 150\nin vec4 place; out vec4 candidate; void main() { candidate = place; }",
        geometry = [[#version 150
            layout(points) in;
            layout(points, max_vertices = 1) out;
            in vec4 candidate[];
            uniform mat4 frustum;
            out vec4 kept;
            void main() {
                kept = candidate[0];
                vec4 clip = frustum * vec4(kept.xyz, 1);
                if (all(lessThan(abs(clip.xyz), vec3(clip.w))))
                    EmitVertex();
            }]],
        capture = { place = "kept" },
    }
    boxes = program {
        vertex = [[
            attribute vec3 position, normal;
            attribute vec4 place; // the centre and the size
            varying vec3 facing, albedo;
            void main() {
                gl_Position = gl_ModelViewProjectionMatrix * vec4(place.xyz + place.w * position, 1);
                facing = gl_NormalMatrix * normal;
                albedo = 0.65 + 0.35 * sin(0.15 * length(place.xz) + vec3(0, 2, 4));
            }]],
        fragment = "lit.frag",
    }
    box = shape.box()
end

function frame(time)
    local ahead = vec(math.sin(time + 2), 0, math.cos(time + 2))
    cull.frustum = mat.perspective(60, 2, 2, 70) * mat.look_at(ahead * -22, ahead)
    cull:capture(field, visible)
    clear(0.03, 0.04, 0.07)
    boxes:draw(box, { instances = visible, cull = "back" })
end
