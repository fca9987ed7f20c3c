"""Selecting the driver in a process that is already running."""

import contextlib
import ctypes
import os
import re
import shlex
import subprocess
from pathlib import Path

HOME = Path(__file__).resolve().parent
COMMAND = HOME / "bin/smalti"
OTHER_DRIVER = re.compile(r"lib((EGL|GLX)_(?!smalti)\w+|OSMesa\w*)\.so.*")
# What a library needs comes before it, or the dynamic linker would look for that among the system's.
LOADED_FIRST = ("libGLdispatch.so.0", "libGLX.so.0")
ADVICE = "Call smalti.use() before importing anything that draws, or start the program with `smalti run`."


class TooLateError(RuntimeError):
    """The process has already chosen another way to render."""


def refuse_other_drivers() -> None:
    rows = (line.split(maxsplit=5) for line in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines())
    loaded = {Path(row[5]) for row in rows if len(row) == 6}
    has_glvnd = any(path.name.startswith("libGLdispatch.so") for path in loaded)
    for path in sorted(loaded):
        is_whole_driver = path.name.startswith(("libGL.so", "libEGL.so")) and not has_glvnd
        if (OTHER_DRIVER.fullmatch(path.name) or is_whole_driver) and HOME not in path.parents:
            raise TooLateError(f"Another OpenGL driver is already loaded: {path}. {ADVICE}")


def _load(library: Path) -> None:
    """A library that the process already has by that name stays the only one."""
    with contextlib.suppress(OSError):
        ctypes.CDLL(library.name, os.RTLD_NOLOAD)
        return
    ctypes.CDLL(str(library))


def select_driver() -> None:
    """Children inherit the variables. This process read its search path at its start, so it loads the libraries."""
    done = subprocess.run([COMMAND, "env"], capture_output=True, check=False)
    if done.returncode:
        raise OSError(os.fsdecode(done.stderr).strip())
    words = iter(shlex.split(os.fsdecode(done.stdout)))
    for verb, setting in zip(words, words, strict=True):
        name, _, value = setting.partition("=")
        if verb == "export":
            os.environ[name] = value
        else:
            del os.environ[name]
    folders = [folder for folder in map(Path, os.environ["LD_LIBRARY_PATH"].split(":")) if HOME in folder.parents]
    libraries = [library for folder in folders for library in folder.glob("lib*.so*")]
    for library in sorted(libraries, key=lambda path: [*LOADED_FIRST, path.name].index(path.name)):
        _load(library)
