"""Steering Python's rendering libraries away from windows."""

import os
import sys
from typing import Any

from smalti._loader import ADVICE, TooLateError

# Modules that choose their way to a context as they are imported, by these variables.
CHOOSERS = {"mujoco": "MUJOCO_GL", "OpenGL.platform": "PYOPENGL_PLATFORM"}
HEADLESS = ("egl", "osmesa")


def refuse_settled_libraries() -> None:
    for module, variable in CHOOSERS.items():
        if module in sys.modules and not os.environ.get(variable):
            raise TooLateError(f"{module} is already imported, and has chosen to use a window. {ADVICE}")


def settings() -> dict[str, str]:
    """Those that the user has not made. MuJoCo insists that its choice and PyOpenGL's agree."""
    chosen = [os.environ.get(variable, "").lower() for variable in CHOOSERS.values()]
    interface = next((choice for choice in chosen if choice in HEADLESS), "egl")
    wanted = dict.fromkeys(CHOOSERS.values(), interface) | {
        "VTK_DEFAULT_OPENGL_WINDOW": "vtkEGLRenderWindow",
        "PYVISTA_OFF_SCREEN": "true",
        "SMALTI_HEADLESS": "1",  # for smalti.pth
    }
    if not os.environ.get("DISPLAY"):
        wanted["PYGLET_HEADLESS"] = "true"  # pyrender imports pyglet, which would look for Xlib
    return {name: value for name, value in wanted.items() if not os.environ.get(name)}


def adapt_moderngl() -> None:
    """Its standalone contexts need an X server unless the program names a back end, and no variable changes that."""
    try:
        import glcontext
    except ImportError:
        return
    usual = glcontext.default_backend
    if usual.__module__ == __name__:
        return

    def create(**options: Any) -> Any:
        is_headless = options.get("mode") == "standalone" or not os.environ.get("DISPLAY")
        return (glcontext.get_backend_by_name("egl") if is_headless else usual())(**options)

    glcontext.default_backend = lambda: create
