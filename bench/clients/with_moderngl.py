"""A height field from a float texture, with a wireframe from a geometry shader, multisampled."""

from typing import Any

import moderngl
import numpy as np
from timing import report

SIZE, CELLS = (800, 600), 96

VERTEX = """#version 330
uniform sampler2D heights;
in vec2 place;
out vec3 point;
void main() { point = vec3(2.0 * place - 1.0, texture(heights, place).r); }
"""
GEOMETRY = """#version 330
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in vec3 point[];
noperspective out vec3 corner;
flat out float light;
out float height;
void main() {
    vec3 normal = normalize(cross(point[1] - point[0], point[2] - point[0]));
    for (int i = 0; i < 3; i++) {
        vec3 p = point[i];
        corner = vec3(equal(ivec3(i), ivec3(0, 1, 2)));
        light = abs(dot(normal, vec3(0.5, -0.3, 0.8)));
        height = p.z;
        gl_Position = vec4(1.6 * p.x, p.y + 2.0 * p.z + 0.2, p.y - p.z, 2.4 + 0.7 * p.y);
        EmitVertex();
    }
}
"""
FRAGMENT = """#version 330
layout(std140) uniform Palette { vec4 low, high; };
noperspective in vec3 corner;
flat in float light;
in float height;
out vec4 color;
void main() {
    float inside = smoothstep(0.0, 0.2, min(corner.x, min(corner.y, corner.z)));
    color = mix(low, high, 0.5 + 2.0 * height) * light * (0.8 + 0.2 * inside);
}
"""


def main() -> None:
    context = moderngl.create_context(require=330, standalone=True, backend="egl")
    x, y = np.meshgrid(np.linspace(-1, 1, 128), np.linspace(-1, 1, 128))
    radius = np.hypot(x, y)
    heights = context.texture((128, 128), 1, (0.3 * np.cos(11 * radius) * np.exp(-2 * radius)).astype("f4"), dtype="f4")
    heights.repeat_x = heights.repeat_y = False
    heights.use()
    context.buffer(np.array([0.1, 0.3, 0.9, 1, 1, 0.8, 0.3, 1], "f4")).bind_to_uniform_block(0)

    steps = np.linspace(0, 1, CELLS + 1)
    places = context.buffer(np.dstack(np.meshgrid(steps, steps)).astype("f4"))
    corners = np.arange(CELLS * (CELLS + 1)).reshape(CELLS, -1)[:, :-1].reshape(-1, 1)
    indices = context.buffer((corners + np.array([0, 1, CELLS + 1, CELLS + 1, 1, CELLS + 2])).astype("u4"))
    program = context.program(vertex_shader=VERTEX, geometry_shader=GEOMETRY, fragment_shader=FRAGMENT)
    surface = context.vertex_array(program, [(places, "2f", "place")], indices)
    multisampled, resolved = context.simple_framebuffer(SIZE, samples=4), context.simple_framebuffer(SIZE)
    context.enable(moderngl.DEPTH_TEST)

    def draw() -> Any:
        multisampled.use()
        multisampled.clear(0.1, 0.1, 0.15)
        surface.render()
        context.copy_framebuffer(resolved, multisampled)
        return np.frombuffer(resolved.read(), "u1").reshape(SIZE[1], SIZE[0], 3)[::-1]

    report(draw)


main()
