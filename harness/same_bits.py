"""Checks that every example and benchmark scene gives the same bytes however it is run, or from two builds."""

import argparse
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import drivers
from harness.bench import TIME_LIMIT_S, RunFailed, scenes
from harness.drivers import Driver


@dataclass(frozen=True)
class Way:
    """One way to draw a scene."""

    name: str
    driver: Driver
    program: list[str]

    def draw(self, scene: str, size: str) -> bytes:
        command = [*self.program, scene, size]
        done = subprocess.run(
            command, env=self.driver.environment, capture_output=True, check=False, timeout=TIME_LIMIT_S
        )
        if done.returncode or not done.stdout:
            raise RunFailed(f"{self.name}, status {done.returncode}: {done.stderr.decode(errors='replace')[-2000:]}")
        return done.stdout


Comparison = tuple[str, Way, Way]  # first the size: "frame" or "miniature"


def within_build(build: Path, size: str) -> list[Comparison]:
    smalti, program = drivers.smalti(build), [str(build / "bin/bench_scenes")]

    def way(name: str, threads: int, switches: str = "") -> Way:
        return Way(name, smalti.with_settings(SMALTI_THREADS=str(threads), SMALTI_DEBUG=switches), program)

    return [
        (size, way("on 5 threads", 5), way("on 1 thread with narrow lanes", 1, "narrow")),
        ("miniature", way("compiled", 2), way("interpreted", 3, "interpret")),
    ]


def between_builds(build: Path, other: Path, emulator: list[str], size: str) -> list[Comparison]:
    """One program runs on both drivers if it can, so that only the drivers differ."""
    program = [str(build / "bin/bench_scenes")]
    other_program = [*emulator, str(other / "bin/bench_scenes")] if emulator else program
    return [
        (
            size,
            Way(f"from {build}", drivers.smalti(build), program),
            Way(f"from {other}", drivers.smalti(other, emulator), other_program),
        )
    ]


def fault_in(comparisons: list[Comparison], scene: str) -> str | None:
    for size, first, second in comparisons:
        try:
            expected, found = first.draw(scene, size), second.draw(scene, size)
        except (RunFailed, subprocess.TimeoutExpired) as failure:
            return f"{scene}: {failure}"
        if expected != found:
            count = sum(a != b for a, b in zip(expected, found, strict=False))
            return f"{scene}: {count} bytes of its {size} differ {first.name} and {second.name}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m harness.same_bits", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", type=re.compile, help="a pattern for the scenes' names")
    parser.add_argument("-q", "--quick", action="store_true", help="only miniatures of the scenes")
    parser.add_argument("--build", type=Path, default=drivers.ROOT / "build", metavar="FOLDER")
    parser.add_argument("--other", type=Path, metavar="FOLDER", help="compare with the driver built there")
    parser.add_argument("--emulator", type=shlex.split, default=[], metavar="COMMAND", help="what runs its programs")
    arguments = parser.parse_args()
    build, size = arguments.build, "miniature" if arguments.quick else "frame"
    names = [
        scene.name for scene in scenes.listed(build) if scene.kind != "scaling" and arguments.filter.search(scene.name)
    ]
    if not names:
        parser.error("no scene matches")
    comparisons = (
        between_builds(build, arguments.other, arguments.emulator, size)
        if arguments.other
        else within_build(build, size)
    )
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        faults = [fault for fault in pool.map(partial(fault_in, comparisons), names) if fault]
    print(*faults, f"same bits: {len(names) - len(faults)} scenes agree, {len(faults)} do not", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
