-- Multiple render targets: one pass writes colour, normals and object numbers, and a second lights them.
-- The object under the pointer is read back, and glows.
local layers, fill, light, torus, quad
local pointed = vec(0.5, 0.5)

function setup()
    camera.distance, camera.pitch = 7, 35
    layers = target { "rgba8", "rgba16f", "r32ui" }
    fill = program { vertex = "targets_fill.vert", fragment = "targets_fill.frag" }
    light = program {
        vertex = "#version 330\nin vec3 position; void main() { gl_Position = vec4(position, 1); }",
        fragment = "targets_light.frag",
    }
    light.albedos, light.normals, light.objects = layers[1], layers[2], layers[3]
    torus, quad = shape.torus(24), shape.quad()
end

function pointer(x, y)
    pointed = vec(x / screen.width, y / screen.height)
end

local function pixel(share, size)
    return math.max(0, math.min(math.floor(share * size), size - 1))
end

function frame(time)
    layers:use()
    clear(0.03, 0.04, 0.07)
    fill.camera, fill.time = camera.projection * camera.view, time
    fill:draw(torus, { instances = 9, cull = "back" })

    screen:use()
    light.chosen = layers:read(pixel(pointed.x, layers.width), pixel(pointed.y, layers.height), 3)
    light:draw(quad, { depth = false })
    local width, height = screen.width // 5, screen.height // 5
    for i = 1, 2 do
        layers:blit(screen, { attachment = i, x = (i - 1) * width, width = width, height = height })
    end
end
