"""How much of a frame only one of Smalti's threads works on, and what that means for more cores."""

import os
import re
import statistics
import subprocess
from dataclasses import dataclass

from harness.bench import TIME_LIMIT_S
from harness.drivers import Driver

WARM_UP_FRAMES = 2


@dataclass(frozen=True)
class Occupancy:
    busy_ms: float  # summed over the threads
    alone_ms: float  # with just one busy
    recording_ms: float  # the application's thread outside the pool

    @property
    def serial_share(self) -> float:
        return self.alone_ms / self.busy_ms

    def gain_on(self, cores: int) -> float:
        """Amdahl's law, and no frame is shorter than its recording. Memory bandwidth is not counted."""
        return self.busy_ms / max(self.recording_ms, self.alone_ms + (self.busy_ms - self.alone_ms) / cores)


def measure_occupancy(smalti: Driver, command: list[str]) -> Occupancy | None:
    """None where there is only one core, or nothing was reported."""
    if len(os.sched_getaffinity(0)) < 2:
        return None
    environment = smalti.with_settings(SMALTI_DEBUG="serial").environment
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False, timeout=TIME_LIMIT_S)
    frames = re.findall(r"busy_ms=(\S+) alone_ms=(\S+) recording_ms=(\S+)", done.stderr)[WARM_UP_FRAMES:]
    columns = [statistics.median(map(float, column)) for column in zip(*frames, strict=True)]
    return Occupancy(*columns) if columns else None
