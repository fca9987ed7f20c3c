-- The sketch that runs a lone fragment shader, whose file is the argument.
local file = ...

local prologue = [[#version 330 core
uniform vec3 iResolution;
uniform float iTime, iTimeDelta, iFrameRate;
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 play_color;]]

local epilogue = [[void main() {
    vec4 color = vec4(0, 0, 0, 1);
    mainImage(color, gl_FragCoord.xy);
    play_color = vec4(color.rgb, 1);
}]]

local is_whole = read_text(file):find("void%s+main%s*%(")
local shader = program {
    vertex = "#version 330 core\nvoid main() { gl_Position = vec4(gl_VertexID / 2 * 4 - 1, gl_VertexID % 2 * 4 - 1, 0, 1); }",
    fragment = is_whole and file or { prologue, file, epilogue },
}
local frames, mouse = 0, vec(0, 0, 0, 0)

-- xy is where the button was last down. zw is where it was pressed, negated once it is up.
function pointer(x, y, is_down)
    if is_down then
        mouse = vec(x, y, mouse.z > 0 and mouse.zw or vec(x, y))
    elseif mouse.z > 0 then
        mouse = vec(mouse.xy, -mouse.zw)
    end
end

function frame(time, step)
    local inputs = {
        iResolution = vec(screen.width, screen.height, 1),
        iTime = time,
        iTimeDelta = step,
        iFrameRate = 1 / step,
        iFrame = frames,
        iMouse = mouse,
        iDate = vec(2000, 0, 1, time),
    }
    for name, value in pairs(inputs) do
        if shader:has(name) then
            shader[name] = value
        end
    end
    shader:draw(3, { depth = false })
    frames = frames + 1
end
