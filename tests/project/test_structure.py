import os
import re
import subprocess
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src"
BUILD = Path(os.environ["SMALTI_BUILD"])
LAYERS = ["util", "format", "ir", "jit", "kernel", "raster", "engine", "link", "glsl", "spirv", "gl", "winsys"]
APIS = ["egl", "glx", "osmesa"]


def may_include(folder):
    return {*LAYERS, folder} if folder in APIS else set(LAYERS[: LAYERS.index(folder) + 1])


def exported(library):
    command = ["nm", "--dynamic", "--defined-only", "--just-symbols", BUILD / "lib" / library]
    return set(subprocess.check_output(command, text=True).split())


class Structure(unittest.TestCase):
    def test_every_folder_is_a_known_layer(self):
        self.assertEqual({path.name for path in SOURCE.iterdir() if path.is_dir()}, {*LAYERS, *APIS})

    def test_a_layer_includes_only_those_below_it(self):
        upward = [
            f"{path.relative_to(SOURCE)} includes {header}"
            for path in SOURCE.rglob("*.[ch]")
            for header in re.findall(r'^#include "(.*/.*)"', path.read_text(), re.MULTILINE)
            if header.split("/")[0] not in may_include(path.relative_to(SOURCE).parts[0])
        ]
        self.assertEqual(upward, [])

    def test_the_driver_exports_only_its_ways_in(self):
        symbols = {name for name in exported("libsmalti.so.0") if not name.startswith("OSMesa")}
        own = {"smalti_instruction_set", "smalti_thread_count", "smalti_find_entry_point"}
        self.assertEqual(symbols, {"__egl_Main", "__glx_Main", *own})

    def test_osmesa_exports_only_osmesa_and_gl(self):
        symbols = exported("libOSMesa.so.8")
        self.assertLessEqual({"OSMesaMakeCurrent", "glClear", "glGenBuffers"}, symbols)
        self.assertEqual([name for name in symbols if not re.match("(OSMesa|gl)[A-Z]", name)], [])

    def test_osmesa_can_stand_in_for_libglvnd_in_the_packages(self):
        for name in "libOpenGL.so.0", "libGLESv2.so.2":
            path = subprocess.check_output(["cc", f"-print-file-name={name}"], text=True).strip()
            self.assertIn("glClear", exported(path))
            self.assertEqual(exported(path) - exported("libOSMesa.so.8"), set())

    def test_the_driver_needs_no_window_system_to_load(self):
        dynamic = subprocess.check_output(["readelf", "--dynamic", BUILD / "lib/libsmalti.so.0"], text=True)
        needed = set(re.findall(r"\(NEEDED\).*\[(lib\w+)", dynamic))
        self.assertLessEqual(needed, {"libc", "libm", "libxxhash", "libasan", "libubsan"})
