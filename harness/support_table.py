"""Prints docs/support.md from the driver's own answers: `build/bin/smalti run python3 -m harness.support_table`."""

import ctypes
import sys
import textwrap
from collections import defaultdict
from xml.etree import ElementTree

GL_XML = "/usr/share/khronos-api/gl.xml"
EGL_OPENGL_ES_API, EGL_OPENGL_API, EGL_NONE = 0x30A0, 0x30A2, 0x3038
EGL_CONTEXT_MAJOR_VERSION, EGL_CONTEXT_MINOR_VERSION, EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x3098, 0x30FB, 0x30FD
VERSION_3_2 = [EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2]
APIS = {
    "ES": (EGL_OPENGL_ES_API, VERSION_3_2),
    "compatibility": (EGL_OPENGL_API, [*VERSION_3_2, EGL_CONTEXT_OPENGL_PROFILE_MASK, 2]),
    "core": (EGL_OPENGL_API, VERSION_3_2),
}
LIMITS = """TEXTURE_SIZE 3D_TEXTURE_SIZE ARRAY_TEXTURE_LAYERS TEXTURE_BUFFER_SIZE TEXTURE_IMAGE_UNITS
    COMBINED_TEXTURE_IMAGE_UNITS TEXTURE_MAX_ANISOTROPY IMAGE_UNITS RENDERBUFFER_SIZE DRAW_BUFFERS SAMPLES VIEWPORTS
    VERTEX_ATTRIBS VERTEX_UNIFORM_COMPONENTS VERTEX_OUTPUT_COMPONENTS CLIP_DISTANCES PATCH_VERTICES TESS_GEN_LEVEL
    GEOMETRY_OUTPUT_VERTICES VERTEX_STREAMS TRANSFORM_FEEDBACK_BUFFERS UNIFORM_BLOCK_SIZE UNIFORM_BUFFER_BINDINGS
    BINDABLE_UNIFORM_SIZE_EXT SHADER_STORAGE_BLOCK_SIZE SHADER_STORAGE_BUFFER_BINDINGS COMPUTE_WORK_GROUP_INVOCATIONS
    COMPUTE_SHARED_MEMORY_SIZE DRAW_MESH_TASKS_COUNT_NV MESH_OUTPUT_VERTICES_NV MESH_OUTPUT_PRIMITIVES_NV"""


class Driver:
    def __init__(self) -> None:
        self.enums = {
            each.attrib["name"]: each.attrib["value"] for each in ElementTree.parse(GL_XML).iterfind("enums/enum")
        }
        self.egl, self.gl = ctypes.CDLL("libEGL.so.1"), ctypes.CDLL("libGL.so.1")
        self.egl.eglGetDisplay.restype = self.egl.eglCreateContext.restype = ctypes.c_void_p
        self.gl.glGetString.restype = self.gl.glGetStringi.restype = ctypes.c_char_p
        self.display = ctypes.c_void_p(self.egl.eglGetDisplay(None))
        self.egl.eglInitialize(self.display, None, None)

    def use(self, api: int, attributes: list[int]) -> None:
        self.egl.eglBindAPI(api)
        listed = (ctypes.c_int * (len(attributes) + 1))(*attributes, EGL_NONE)
        context = ctypes.c_void_p(self.egl.eglCreateContext(self.display, None, None, listed))
        if not context or not self.egl.eglMakeCurrent(self.display, None, None, context):
            sys.exit(f"cannot make a context: EGL error {self.egl.eglGetError():#x}")

    def enum(self, name: str) -> int:
        return int(self.enums[name], 0)

    def string(self, name: str) -> str:
        return str(self.gl.glGetString(self.enum(name)), "ascii")

    def number(self, name: str) -> int:
        value = ctypes.c_int64()
        self.gl.glGetInteger64v(self.enum(name), ctypes.byref(value))
        return value.value

    def extensions(self) -> list[str]:
        count = self.number("GL_NUM_EXTENSIONS")
        return [str(self.gl.glGetStringi(self.enum("GL_EXTENSIONS"), i), "ascii") for i in range(count)]


def main() -> None:
    driver = Driver()
    print("# Versions, extensions and limits\n")
    print("This page is the output of `build/bin/smalti run python3 -m harness.support_table`.\n")
    print("| API | version | shading language |\n| --- | --- | --- |")
    offered: dict[str, list[str]] = defaultdict(list)
    for label, (api, attributes) in APIS.items():
        driver.use(api, attributes)
        version = f"{driver.number('GL_MAJOR_VERSION')}.{driver.number('GL_MINOR_VERSION')}"
        print(f"| OpenGL {label} | {version} | {driver.string('GL_SHADING_LANGUAGE_VERSION').split()[-1]} |")
        for name in driver.extensions():
            offered[name].insert(0, label)

    print("\n## Limits\n\n| name | value |\n| --- | ---: |")
    for name in LIMITS.split():
        print(f"| `GL_MAX_{name}` | {driver.number(f'GL_MAX_{name}'):,} |")

    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, labels in sorted(offered.items()):
        groups[tuple(labels)].append(f"`{name.removeprefix('GL_')}`")
    for apis in sorted(groups, key=lambda each: (-len(each), each)):
        print(f"\n## Extensions in: {', '.join(apis)}\n\n{textwrap.fill(', '.join(groups[apis]), 120)}")


if __name__ == "__main__":
    main()
