"""Listing the scenes, and running one on both drivers."""

import dataclasses
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import peer
from harness.bench import Figures, RunFailed, measure
from harness.bench.occupancy import Occupancy, measure_occupancy
from harness.drivers import Driver

RENDERING_KINDS = ("geometry", "fill", "shading", "compute", "api", "transfer")
LONG_FRAME_MS = 5  # on one thread; in shorter frames, waking a thread is much of the time


@dataclass(frozen=True)
class Scene:
    name: str
    twin: str  # what llvmpipe runs: the same scene, unless it lacks an extension
    kind: str
    profile: str
    surface: str

    @property
    def needs_x(self) -> bool:
        return self.surface in ("GLX", "EGL-X11")

    def program(self, build: Path) -> Path:
        return build / ("bin/bench_scenes_osmesa" if self.surface == "OSMesa" else "bin/bench_scenes")


@dataclass(frozen=True)
class Pair:
    ours: Figures
    theirs: Figures

    @property
    def ratio(self) -> float:
        return self.theirs.wall_ms / self.ours.wall_ms


@dataclass(frozen=True)
class Result:
    scene: Scene
    all_threads: Pair
    one_thread: Pair | None
    pictures: tuple[bool, str]
    occupancy: Occupancy | None


def listed(build: Path) -> list[Scene]:
    listing = subprocess.run([build / "bin/bench_scenes"], capture_output=True, text=True, check=True).stdout
    return [Scene(*line.split()) for line in listing.splitlines()]


def on_one_thread(driver: Driver) -> Driver:
    """llvmpipe counts only the threads that it adds to the caller's."""
    return driver.with_settings(SMALTI_THREADS="1", LP_NUM_THREADS="0")


@dataclass(frozen=True)
class Runner:
    build: Path
    smalti: Driver
    llvmpipe: Driver
    seconds: float
    is_quick: bool
    saved_peer: Path | None  # a folder that keeps llvmpipe's figures and pictures from one run to the next

    def run_ours(self, scene: Scene, driver: Driver, *picture: Path) -> Figures:
        figures = measure(driver, [str(scene.program(self.build)), scene.name, str(self.seconds), *map(str, picture)])
        if scene.profile == "ES" and "OpenGL ES" not in figures.version:
            raise RunFailed("Smalti gave no ES context")
        return figures

    def run_theirs(self, scene: Scene, driver: Driver, label: str, *picture: Path) -> Figures:
        saved = self.saved_peer / f"{scene.name}-{label}.json" if self.saved_peer else None
        if saved and saved.exists():
            return Figures(**json.loads(saved.read_text()))
        figures = measure(
            driver, [str(self.build / "bin/bench_scenes"), scene.twin, str(self.seconds), *map(str, picture)]
        )
        if saved:
            saved.write_text(json.dumps(dataclasses.asdict(figures)))
        return figures

    def run(self, scene: Scene) -> Result:
        our_picture = self.build / f"bench/{scene.name}-smalti.png"
        their_picture = (self.saved_peer or self.build / "bench") / f"{scene.name}-llvmpipe.png"
        all_threads = Pair(
            self.run_ours(scene, self.smalti, our_picture),
            self.run_theirs(scene, self.llvmpipe, "all-threads", their_picture),
        )
        one_thread, occupancy = None, None
        if not self.is_quick and scene.kind in RENDERING_KINDS:
            one_thread = Pair(
                self.run_ours(scene, on_one_thread(self.smalti)),
                self.run_theirs(scene, on_one_thread(self.llvmpipe), "one-thread"),
            )
            if one_thread.ours.wall_ms > LONG_FRAME_MS:
                occupancy = measure_occupancy(self.smalti, [str(scene.program(self.build)), scene.name, "0.1"])
        return Result(
            scene, all_threads, one_thread, peer.compare_pictures(self.build, our_picture, their_picture), occupancy
        )
