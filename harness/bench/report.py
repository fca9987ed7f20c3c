"""A run's findings as Markdown. Whatever was not run is left out."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean, median

from harness.bench.glmark2 import FrameTimes
from harness.bench.scenes import LONG_FRAME_MS, RENDERING_KINDS, Result
from harness.bench.start_up import IDLE_MS, StartUp

Row = Sequence[str]
Ratio = Callable[[Result], float | None]
MANY_CORES = (16, 64)


@dataclass
class Findings:
    results: list[Result] = field(default_factory=list)
    scaling_ms: dict[str, float] = field(default_factory=dict)
    glmark2: FrameTimes = field(default_factory=dict)
    start_up: tuple[StartUp, StartUp] | None = None
    failures: list[str] = field(default_factory=list)

    def of_kinds(self, *kinds: str) -> list[Result]:
        return [result for kind in kinds for result in self.results if result.scene.kind == kind]


def against_peer(result: Result) -> float:
    return result.all_threads.ratio


def on_one_thread(result: Result) -> float | None:
    return result.one_thread.ratio if result.one_thread else None


def thread_gain(result: Result) -> float | None:
    if not result.one_thread or result.one_thread.ours.wall_ms <= LONG_FRAME_MS:
        return None
    return result.one_thread.ours.wall_ms / result.all_threads.ours.wall_ms


def memory_share(result: Result) -> float:
    return result.all_threads.ours.peak_mb / result.all_threads.theirs.peak_mb


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return geometric_mean(known) if known else None


def mean_over_kinds(findings: Findings, ratio: Ratio) -> float | None:
    """Each kind weighs the same, however many scenes it has."""
    return mean(mean(map(ratio, findings.of_kinds(kind))) for kind in RENDERING_KINDS)


def times(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.{2 if ratio < 10 else 1}f}x"


def milliseconds(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:.0f}"


def side_by_side(ours_ms: float, theirs_ms: float) -> Row:
    return milliseconds(ours_ms), milliseconds(theirs_ms), times(theirs_ms / ours_ms)


def worst(results: list[Result], ratio: Ratio) -> str:
    known = [(value, result.scene.name) for result in results if (value := ratio(result)) is not None]
    return f"{times(min(known)[0])} (`{min(known)[1]}`)" if known else ""


def growths(findings: Findings) -> Iterator[tuple[str, float, float]]:
    """A scaling scene called NAME-x10 has ten times as much of something as NAME-x1."""
    for name, small_ms in findings.scaling_ms.items():
        if name.endswith("-x1") and (large_ms := findings.scaling_ms.get(name + "0")):
            yield name.removesuffix("-x1"), small_ms, large_ms


def rendering_targets(findings: Findings) -> Iterator[Row]:
    rendering = findings.of_kinds(*RENDERING_KINDS)
    if not rendering:
        return
    yield "Rendering scenes, mean over the kinds", "4x", times(mean_over_kinds(findings, against_peer))
    slow = sum(against_peer(result) < 2 for result in rendering)
    yield "The worst scene", "2x", f"{worst(rendering, against_peer)}; {slow} of {len(rendering)} are under 2x"
    if single := mean_over_kinds(findings, on_one_thread):
        yield "One thread against llvmpipe's one", "3x", times(single)
    if gain := mean(map(thread_gain, rendering)):
        title = f"{len(os.sched_getaffinity(0))} threads against one, frames over {LONG_FRAME_MS} ms"
        yield title, "1.85x for 2", f"{times(gain)}; the least is {worst(rendering, thread_gain)}"
    greediest = max(findings.results, key=memory_share)
    yield (
        "Peak memory, as a share of llvmpipe's",
        "100%",
        f"at most {memory_share(greediest):.0%} (`{greediest.scene.name}`)",
    )


def serial_targets(findings: Findings) -> Iterator[Row]:
    known = {result.scene.name: result.occupancy for result in findings.results if result.occupancy}
    if not known:
        return
    shares = [occupancy.serial_share for occupancy in known.values()]
    most = f"the most is {max(shares):.0%} (`{max(known, key=lambda name: known[name].serial_share)}`)"
    over = f"{sum(share > 0.03 for share in shares)} of {len(shares)} are over 3%"
    yield "The share of a long frame with one thread busy", "3%", f"median {median(shares):.1%}; {over}; {most}"
    for cores in MANY_CORES:
        gain = mean(occupancy.gain_on(cores) for occupancy in known.values())
        yield f"The gain that this predicts on {cores} cores", "", f"at most {times(gain)}"


def targets(findings: Findings) -> Iterator[Row]:
    yield from rendering_targets(findings)
    yield from serial_targets(findings)
    if glmark2 := [theirs / ours for ours, theirs in findings.glmark2.values()]:
        yield "glmark2, mean over its scenes", "4x", f"{times(mean(glmark2))}; the least is {times(min(glmark2))}"
    if compiling := findings.of_kinds("compile"):
        ratio = times(mean(map(against_peer, compiling)))
        yield "Compile, link and first draw", "30x", f"{ratio}; the least is {worst(compiling, against_peer)}"
    if findings.start_up:
        ours, theirs = findings.start_up
        ratio = times(theirs.first_pixel_ms / ours.first_pixel_ms)
        yield (
            "Process start to first pixel",
            "10x",
            f"{ratio}: {ours.first_pixel_ms:.1f} ms against {theirs.first_pixel_ms:.0f}",
        )
        yield "Peak memory of a small context", "15 MB", f"{ours.peak_mb:.1f} MB against {theirs.peak_mb:.0f}"
        yield f"CPU in {IDLE_MS} ms at rest", "none", f"{ours.idle_cpu_ms:.2f} ms against {theirs.idle_cpu_ms:.2f}"
    if steepest := max(((large / small, name) for name, small, large in growths(findings)), default=None):
        yield "The time for ten times the work", "12x", f"at most {times(steepest[0])} (`{steepest[1]}`)"


def kinds(findings: Findings) -> Iterator[Row]:
    for kind in RENDERING_KINDS:
        if results := findings.of_kinds(kind):
            means = (times(mean(map(ratio, results))) for ratio in (against_peer, on_one_thread, thread_gain))
            yield kind, str(len(results)), *means, worst(results, against_peer)


def scenes(findings: Findings) -> Iterator[Row]:
    for result in findings.of_kinds(*RENDERING_KINDS):
        scene, ours, theirs = result.scene, result.all_threads.ours, result.all_threads.theirs
        names = f"`{scene.name}`", scene.kind, f"{scene.profile}, {scene.surface}"
        threads = times(on_one_thread(result)), times(thread_gain(result))
        yield (
            *names,
            *side_by_side(ours.wall_ms, theirs.wall_ms),
            *threads,
            f"{ours.peak_mb:.0f}",
            f"{theirs.peak_mb:.0f}",
        )


def compiles(findings: Findings) -> Iterator[Row]:
    for result in findings.of_kinds("compile"):
        ours, theirs = result.all_threads.ours, result.all_threads.theirs
        yield (
            f"`{result.scene.name}`",
            *side_by_side(ours.wall_ms, theirs.wall_ms),
            *side_by_side(ours.first_ms, theirs.first_ms),
        )


def scaling(findings: Findings) -> Iterator[Row]:
    for name, small, large in growths(findings):
        yield f"`{name}`", *side_by_side(small, large)


def serial_shares(findings: Findings) -> Iterator[Row]:
    for result in findings.of_kinds(*RENDERING_KINDS):
        if occupancy := result.occupancy:
            gains = (times(occupancy.gain_on(cores)) for cores in MANY_CORES)
            yield (
                f"`{result.scene.name}`",
                f"{occupancy.serial_share:.1%}",
                milliseconds(occupancy.recording_ms),
                *gains,
            )


def glmark2_scenes(findings: Findings) -> Iterator[Row]:
    for name, pair in findings.glmark2.items():
        yield f"`{name}`", *side_by_side(*pair)


BOTH = ("Smalti ms", "llvmpipe ms", "ratio")
SECTIONS: tuple[tuple[str, Row, Callable[[Findings], Iterator[Row]]], ...] = (
    ("Targets", ("measure", "target", "result"), targets),
    ("Kinds", ("kind", "scenes", "ratio", "on one thread", "gain from threads", "worst"), kinds),
    (
        "Scenes",
        ("scene", "kind", "through", *BOTH, "on one thread", "gain from threads", "Smalti MB", "llvmpipe MB"),
        scenes,
    ),
    ("Compiling", ("scene", *BOTH, "Smalti's first", "llvmpipe's first", "ratio"), compiles),
    ("Ten times the work", ("of what", "ms", "ms for ten times", "growth"), scaling),
    (
        "More cores, predicted",
        ("scene", "serial share", "recording ms", *(f"gain on {cores}" for cores in MANY_CORES)),
        serial_shares,
    ),
    ("glmark2", ("scene", *BOTH), glmark2_scenes),
)


def markdown(findings: Findings) -> str:
    lines = []
    if findings.results:
        pair = findings.results[0].all_threads
        lines += [f"{pair.ours.renderer} against {pair.theirs.renderer}, {pair.theirs.version}.", ""]
    if findings.failures:
        lines += [
            "These failed, or their pictures differ: " + ", ".join(f"`{name}`" for name in findings.failures) + ".",
            "",
        ]
    for title, heads, rows_of in SECTIONS:
        if rows := list(rows_of(findings)):
            table = (f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))
            lines += [f"## {title}", "", *table, ""]
    return "\n".join(lines)
