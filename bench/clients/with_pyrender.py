"""Metallic and rough shapes from pyrender, with a shadow, read back as colour and depth."""

import importlib
import os

import numpy as np
from timing import report


def main() -> None:
    os.environ.setdefault("PYOPENGL_PLATFORM", "egl")  # read when the module loads
    vars(np)["infty"] = np.inf  # pyrender predates NumPy 2
    pyrender, trimesh = importlib.import_module("pyrender"), importlib.import_module("trimesh")
    move, turn = trimesh.transformations.translation_matrix, trimesh.transformations.euler_matrix
    scene = pyrender.Scene(bg_color=(0.1, 0.1, 0.15), ambient_light=(0.05, 0.05, 0.05))
    scene.add(pyrender.Mesh.from_trimesh(trimesh.creation.box((8, 0.1, 8)), smooth=False), pose=move((0, -0.5, 0)))
    ball = trimesh.creation.icosphere(4, 0.4)
    for row, column in np.ndindex(3, 5):
        material = pyrender.MetallicRoughnessMaterial(
            baseColorFactor=(0.9, 0.2 + 0.3 * row, 0.15, 1), metallicFactor=row / 2, roughnessFactor=0.2 + column / 6
        )
        scene.add(pyrender.Mesh.from_trimesh(ball, material), pose=move((column - 2, 0, row - 1)))
    scene.add(pyrender.DirectionalLight(intensity=4), pose=turn(-0.9, 0.7, 0))
    scene.add(pyrender.PerspectiveCamera(yfov=0.8), pose=turn(-0.6, 0, 0) @ move((0, 0, 5.5)))
    renderer = pyrender.OffscreenRenderer(640, 480)
    report(lambda: renderer.render(scene, pyrender.RenderFlags.SHADOWS_DIRECTIONAL)[0])


main()
