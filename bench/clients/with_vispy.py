"""A plot from vispy: an image, markers and a wide line."""

import importlib
import os

import numpy as np
from timing import report


def main() -> None:
    os.environ.setdefault("EGL_PLATFORM", "surfaceless")  # Mesa's default display needs an X server
    importlib.import_module("vispy").use("egl")
    scene = importlib.import_module("vispy.scene")
    canvas = scene.SceneCanvas(size=(640, 480), bgcolor="#202028")
    x, y = np.meshgrid(np.linspace(0, 9, 600), np.linspace(0, 7, 440))
    image = scene.Image(
        (np.sin(x) * np.cos(y)).astype("f4"), cmap="viridis", interpolation="linear", parent=canvas.scene
    )
    image.set_gl_state(depth_test=False)
    points = np.random.default_rng(1).normal((320, 240), 70, (3000, 2))
    scene.Markers(pos=points, size=9, face_color=(1, 0.5, 0.2, 0.7), parent=canvas.scene).order = 1
    along = np.linspace(20, 620, 400)
    scene.Line(np.column_stack([along, 240 + 180 * np.sin(along / 40)]), "white", 4, parent=canvas.scene).order = 2
    report(lambda: canvas.render(alpha=False))


main()
