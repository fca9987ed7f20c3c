-- A mesh shader draws a triangle from no inputs at all. Change `scale` here, or with the up and down keys.
local scale = 0.9
local triangle

function setup()
    assert(has_extension("GL_NV_mesh_shader"), renderer .. " has no GL_NV_mesh_shader")
    triangle = program { mesh = "triangle.mesh", fragment = "triangle.frag" }
end

function key(name, is_down)
    if is_down and name == "up" then
        scale = scale * 1.1
    elseif is_down and name == "down" then
        scale = scale / 1.1
    end
end

function frame()
    clear(0.03, 0.04, 0.07)
    triangle.scale, triangle.aspect = scale, screen.width / screen.height
    triangle:draw(1)
end
