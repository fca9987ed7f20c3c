"""What a driver costs a program that does next to nothing: the wait for its first pixel, memory, and CPU at rest."""

import json
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from harness.bench import RunFailed
from harness.drivers import Driver

STARTS, IDLE_MS = 11, 1000


@dataclass(frozen=True)
class StartUp:
    first_pixel_ms: float
    peak_mb: float
    idle_cpu_ms: float  # in the IDLE_MS that follow the first pixel


def start(build: Path, driver: Driver, idle_ms: int) -> StartUp:
    command = [str(build / "bin/bench_start_up"), str(idle_ms)]
    began = time.perf_counter()
    with subprocess.Popen(command, env=driver.environment, stdout=subprocess.PIPE, text=True) as program:
        assert program.stdout
        renderer = program.stdout.readline()
        first_pixel_ms = (time.perf_counter() - began) * 1000
        usage = program.stdout.read()
    if program.returncode or not renderer.startswith(driver.name):
        raise RunFailed(f"on {driver.name}, status {program.returncode}: {renderer.strip()}")
    return StartUp(first_pixel_ms, **json.loads(usage))


def measure(build: Path, driver: Driver) -> StartUp:
    idle = start(build, driver, IDLE_MS)
    first_pixel_ms = statistics.median(start(build, driver, 0).first_pixel_ms for _ in range(STARTS))
    return StartUp(first_pixel_ms, idle.peak_mb, idle.idle_cpu_ms)
