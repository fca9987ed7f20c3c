"""Python's rendering libraries, each driven by a script of ours."""

from harness.bench import Figures
from harness.clients.client import Client, Trial


def script(name: str, *words: str, **our_settings: str) -> Client:
    """The settings are for OSMesa, which llvmpipe no longer has: it stays on EGL."""

    def run(trial: Trial) -> Figures:
        settings = our_settings if trial.driver.name == "Smalti" else {}
        return trial.with_settings(**settings).run_script(*words)

    return Client(name, run)


CLIENTS = [
    script("moderngl", "with_moderngl.py"),
    script("vtk-surface", "with_vtk.py", "surface"),
    script("vtk-volume", "with_vtk.py", "volume"),
    script("vtk-points", "with_vtk.py", "points"),
    script("vtk-peeling", "with_vtk.py", "peeling"),
    script("vtk-osmesa", "with_vtk.py", "peeling", VTK_DEFAULT_OPENGL_WINDOW="vtkOSOpenGLRenderWindow"),
    script("mujoco", "with_mujoco.py"),
    script("mujoco-osmesa", "with_mujoco.py", MUJOCO_GL="osmesa"),
    script("pyrender", "with_pyrender.py"),
    script("vispy", "with_vispy.py"),
]
