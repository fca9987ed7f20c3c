"""What the client scripts share. Their last two arguments are the seconds to time for and the PNG file to write."""

import ctypes
import json
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

GL_RENDERER, GL_VERSION = 0x1F01, 0x1F02
MIN_FRAMES = 3


def _gl_string(name: int) -> str:
    uses_osmesa = "libOSMesa" in Path("/proc/self/maps").read_text()
    get_string = ctypes.CDLL("libOSMesa.so.8" if uses_osmesa else "libGL.so.1").glGetString
    get_string.restype = ctypes.c_char_p
    return str(get_string(name), "ascii")


def report(draw: Callable[[], Any]) -> None:
    """`draw` renders a frame and returns it as an array of RGB rows, top first. Prints the benchmark's figures."""

    def time_frame() -> float:
        start = time.perf_counter()
        draw()
        return (time.perf_counter() - start) * 1000

    first_ms = time_frame()
    times: list[float] = []
    end, cpu_start = time.perf_counter() + float(sys.argv[-2]), time.process_time()
    while len(times) < MIN_FRAMES or time.perf_counter() < end:
        times.append(time_frame())
    figures = {
        "cpu_ms": (time.process_time() - cpu_start) * 1000 / len(times),
        "wall_ms": statistics.median(times),
        "first_ms": first_ms,
        "peak_mb": int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024,
        "renderer": _gl_string(GL_RENDERER),
        "version": _gl_string(GL_VERSION),
    }
    Image.fromarray(draw()).save(sys.argv[-1], compress_level=1)
    print(json.dumps(figures))
