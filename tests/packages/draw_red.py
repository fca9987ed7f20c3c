"""A user's script for each library: it renders something red in the middle, and checks that it did so on Smalti."""

import ctypes
import sys


def with_mujoco():
    import mujoco

    model = mujoco.MjModel.from_xml_string('<mujoco><worldbody><geom size="1" rgba="1 0 0 1"/></worldbody></mujoco>')
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    with mujoco.Renderer(model, 84, 84) as renderer:
        renderer.update_scene(data)
        check(renderer.render()[42, 42])


def with_pyvista():
    import pyvista

    plotter = pyvista.Plotter(window_size=(64, 64))
    plotter.add_mesh(pyvista.Sphere(), color="red")
    check(plotter.screenshot(return_img=True)[32, 32])


def with_pyrender():
    import numpy
    import pyrender
    import trimesh

    numpy.infty = numpy.inf  # pyrender predates NumPy 2
    scene = pyrender.Scene(ambient_light=(1.0, 1.0, 1.0))
    red = pyrender.MetallicRoughnessMaterial(baseColorFactor=(1.0, 0.0, 0.0, 1.0))
    scene.add(pyrender.Mesh.from_trimesh(trimesh.creation.icosphere(), red))
    scene.add(pyrender.PerspectiveCamera(yfov=1), pose=trimesh.transformations.translation_matrix((0, 0, 4)))
    renderer = pyrender.OffscreenRenderer(64, 64)
    color, _ = renderer.render(scene)
    renderer._platform.make_current()
    check(color[32, 32])


def with_moderngl():
    import moderngl

    context = moderngl.create_standalone_context()
    target = context.simple_framebuffer((4, 4))
    target.clear(1, 0, 0)
    check(target.read())


def check(pixel):
    get_string = ctypes.CDLL("libGL.so.1").glGetString
    get_string.restype = ctypes.c_char_p
    renderer = get_string(0x1F01)
    assert renderer.startswith(b"Smalti"), renderer
    assert pixel[0] > 100 and max(pixel[1:3]) < pixel[0] // 2, pixel


if __name__ == "__main__":
    globals()[f"with_{sys.argv[1]}"]()
