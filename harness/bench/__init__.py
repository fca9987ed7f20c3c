"""One program's figures on one driver, and the table that sets two drivers' side by side."""

import json
import statistics
import subprocess
from dataclasses import dataclass

from harness.drivers import Driver

TIME_LIMIT_S = 300


class RunFailed(Exception):
    pass


@dataclass(frozen=True)
class Figures:
    renderer: str
    version: str
    wall_ms: float  # the median frame
    cpu_ms: float  # the mean frame, over all threads
    first_ms: float
    peak_mb: float


def measure(driver: Driver, command: list[str]) -> Figures:
    """The command's last line of output is its figures."""
    try:
        done = subprocess.run(
            command, env=driver.environment, capture_output=True, text=True, check=False, timeout=TIME_LIMIT_S
        )
    except subprocess.TimeoutExpired as expired:
        raise RunFailed(f"on {driver.name}, it took over {TIME_LIMIT_S} s") from expired
    if done.returncode:
        raise RunFailed(f"on {driver.name}, status {done.returncode}: {done.stderr.strip()[-600:]}")
    figures = Figures(**json.loads(done.stdout.splitlines()[-1]))
    if not figures.renderer.startswith(driver.name):
        raise RunFailed(f"it ran on {figures.renderer}, not on {driver.name}")
    return figures


class Table:
    """Each figure is Smalti's, then llvmpipe's."""

    def __init__(self) -> None:
        self.ratios: dict[str, float] = {}
        self.versions = ""
        self.failures = 0
        titles = f"{'wall ms':>18}{'ratio':>8}{'CPU ms':>18}{'ratio':>8}{'first frame ms':>16}{'peak MB':>12}"
        print(f"{'Smalti, llvmpipe':24}{titles}  pictures")

    def add(self, name: str, ours: Figures, theirs: Figures, pictures: tuple[bool, str]) -> None:
        self.ratios[name] = theirs.wall_ms / ours.wall_ms
        self.versions = f"{ours.renderer} against {theirs.renderer}, {theirs.version}"
        self.failures += not pictures[0]
        wall = f"{ours.wall_ms:9.3f}{theirs.wall_ms:9.3f}{self.ratios[name]:7.2f}x"
        cpu = f"{ours.cpu_ms:9.3f}{theirs.cpu_ms:9.3f}{theirs.cpu_ms / ours.cpu_ms:7.2f}x"
        first = f"{ours.first_ms:8.1f}{theirs.first_ms:8.1f}"
        print(f"{name:24}{wall}{cpu}{first}{ours.peak_mb:6.0f}{theirs.peak_mb:6.0f}  {pictures[1]}", flush=True)

    def add_failure(self, name: str, failure: RunFailed) -> None:
        self.failures += 1
        print(f"{name:24}FAILED {failure}", flush=True)

    def finish(self) -> int:
        rendering = [ratio for name, ratio in self.ratios.items() if "compile" not in name]
        if rendering:
            print(f"Geometric mean, compiling left out: {statistics.geometric_mean(rendering):.2f}x. {self.versions}")
        return 1 if self.failures else 0
