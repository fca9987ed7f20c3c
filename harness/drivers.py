"""Choosing the driver that a program runs on, and giving it an X server."""

import contextlib
import os
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Environment = dict[str, str]


@dataclass(frozen=True)
class Driver:
    name: str  # how GL_RENDERER begins
    environment: Environment

    def with_settings(self, **settings: str) -> "Driver":
        return Driver(self.name, self.environment | settings)


def smalti(build: Path, emulator: Sequence[str] = ()) -> Driver:
    """The environment is whatever `smalti run` makes it."""
    listing = subprocess.run(
        [*emulator, str(build / "bin/smalti"), "run", "env", "-0"], check=True, stdout=subprocess.PIPE
    ).stdout
    entries = (os.fsdecode(entry).partition("=") for entry in listing.split(b"\0") if entry)
    return Driver("Smalti", {name: value for name, _, value in entries})


def llvmpipe(prefix: Path | None) -> Driver:
    """Mesa from a conda prefix, or the system's."""
    environment = os.environ | {
        "__EGL_VENDOR_LIBRARY_FILENAMES": str((prefix or Path("/usr")) / "share/glvnd/egl_vendor.d/50_mesa.json"),
        "__GLX_VENDOR_LIBRARY_NAME": "mesa",
        "GALLIUM_DRIVER": "llvmpipe",
        "LIBGL_ALWAYS_SOFTWARE": "true",
        "MESA_SHADER_CACHE_DISABLE": "true",
    }
    if prefix:
        environment["LD_LIBRARY_PATH"] = str(prefix / "lib")
    return Driver("llvmpipe", environment)


@contextlib.contextmanager
def x_server() -> Iterator[str]:
    """Runs an Xvfb of our own, and gives its name for $DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip() if server.stdout else ""
            if not number:
                raise SystemExit("Xvfb did not start")
            yield f":{number}"
        finally:
            server.terminate()
