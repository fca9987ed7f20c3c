"""Runs each scene on Smalti and on llvmpipe in turn, compares the pictures, and prints times, memory and ratios."""

import argparse
import json
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import drivers, peer
from harness.drivers import Driver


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
    done = subprocess.run(command, env=driver.environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RunFailed(f"on {driver.name}, status {done.returncode}: {done.stderr.strip()[-600:]}")
    figures = Figures(**json.loads(done.stdout.splitlines()[-1]))
    if not figures.renderer.startswith(driver.name):
        raise RunFailed(f"it ran on {figures.renderer}, not on {driver.name}")
    return figures


def median_run(runs: list[Figures]) -> Figures:
    return sorted(runs, key=lambda figures: figures.wall_ms)[len(runs) // 2]


class Table:
    """Each figure is Smalti's, then llvmpipe's."""

    def __init__(self) -> None:
        self.ratios: dict[str, float] = {}
        self.versions = ""
        self.failures = 0
        titles = f"{'wall ms':>18}{'ratio':>8}{'CPU ms':>18}{'ratio':>8}{'first frame ms':>16}{'peak MB':>12}"
        print(f"{'Smalti, llvmpipe':20}{titles}  pictures")

    def add(self, name: str, ours: Figures, theirs: Figures, pictures: tuple[bool, str]) -> None:
        self.ratios[name] = theirs.wall_ms / ours.wall_ms
        self.versions = f"{ours.renderer} against {theirs.renderer}, {theirs.version}"
        self.failures += not pictures[0]
        wall = f"{ours.wall_ms:9.3f}{theirs.wall_ms:9.3f}{self.ratios[name]:7.2f}x"
        cpu = f"{ours.cpu_ms:9.3f}{theirs.cpu_ms:9.3f}{theirs.cpu_ms / ours.cpu_ms:7.2f}x"
        first = f"{ours.first_ms:8.1f}{theirs.first_ms:8.1f}"
        print(f"{name:20}{wall}{cpu}{first}{ours.peak_mb:6.0f}{theirs.peak_mb:6.0f}  {pictures[1]}", flush=True)

    def add_failure(self, name: str, failure: RunFailed) -> None:
        self.failures += 1
        print(f"{name:20}FAILED {failure}", flush=True)

    def finish(self) -> int:
        rendering = [ratio for name, ratio in self.ratios.items() if "compile" not in name]
        if rendering:
            print(f"Geometric mean, compiling left out: {statistics.geometric_mean(rendering):.2f}x. {self.versions}")
        return 1 if self.failures else 0


def run_scene(table: Table, names: list[str], pair: list[Driver], arguments: argparse.Namespace) -> None:
    """`names` are the scene's for each driver: llvmpipe runs a twin where it lacks an extension."""
    seconds, rounds = (0.3, 1) if arguments.quick else (1.0, 3)
    pictures = [arguments.build / f"bench/{names[0]}-{driver.name.lower()}.png" for driver in pair]
    runs: list[list[Figures]] = [[], []]
    for turn in range(rounds):
        for name, driver, picture, results in zip(names, pair, pictures, runs, strict=True):
            command = [str(arguments.build / "bin/bench_scenes"), name, str(seconds)]
            results.append(measure(driver, command if turn else [*command, str(picture)]))
    table.add(names[0], median_run(runs[0]), median_run(runs[1]), peer.compare_pictures(arguments.build, *pictures))


def run_glmark2(driver: Driver, display: str, seconds: float) -> dict[str, float]:
    """Frames a second in each of its scenes, and its score."""
    done = subprocess.run(
        ["glmark2", "--benchmark", f":duration={seconds}"],
        env=driver.environment | {"DISPLAY": display},
        capture_output=True,
        text=True,
        check=False,
    )
    score = re.search(r"glmark2 Score: (\d+)", done.stdout)
    if not score or not re.search(rf"GL_RENDERER: +{driver.name}", done.stdout):
        raise RunFailed(f"on {driver.name}: {(done.stdout + done.stderr).strip()[-600:]}")
    rates = re.findall(r"^(\[\w+\] .*): FPS: \d+ FrameTime: ([\d.]+) ms", done.stdout, re.MULTILINE)
    return {scene: 1000 / float(frame_ms) for scene, frame_ms in rates} | {"glmark2 score": float(score[1])}


def compare_glmark2(pair: list[Driver], is_quick: bool) -> None:
    with drivers.x_server() as display:
        ours, theirs = (run_glmark2(driver, display, 0.25 if is_quick else 2) for driver in pair)
    print(f"\n{'glmark2 at 800x600, frames a second':72}{'Smalti':>9}{'llvmpipe':>9}")
    for name, their_rate in theirs.items():
        rate = ours.get(name, 0)
        print(f"{name[:71]:72}{rate:9.0f}{their_rate:9.0f}{rate / their_rate:7.2f}x")
    if missing := theirs.keys() - ours.keys():
        raise RunFailed(f"{len(missing)} scenes did not run on Smalti")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m harness.bench", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", type=re.compile, help="a pattern for scenes, or glmark2")
    parser.add_argument("-q", "--quick", action="store_true", help="about a second a scene")
    parser.add_argument("--build", type=Path, default=drivers.ROOT / "build", metavar="FOLDER")
    arguments = parser.parse_args()
    pair = [drivers.smalti(arguments.build), peer.newest_llvmpipe(arguments.build)]
    listing = subprocess.run([arguments.build / "bin/bench_scenes"], capture_output=True, text=True, check=True).stdout
    scenes = [line.split() for line in [*listing.splitlines(), "glmark2"] if arguments.filter.search(line.split()[0])]
    if not scenes:
        parser.error("no scene matches")
    table = Table()
    for names in scenes:
        try:
            if names == ["glmark2"]:
                compare_glmark2(pair, arguments.quick)
            else:
                run_scene(table, names, pair, arguments)
        except RunFailed as failure:
            table.add_failure(names[0], failure)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
