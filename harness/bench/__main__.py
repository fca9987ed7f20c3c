"""Runs the benchmark on Smalti and on llvmpipe in turn, compares the pictures, and writes a report in Markdown."""

import argparse
import contextlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import drivers, peer
from harness.bench import RunFailed, Table, glmark2, report, scenes, start_up
from harness.bench.report import Findings

SECONDS, QUICK_SECONDS, GLMARK2_SECONDS = 0.4, 0.25, 1.0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m harness.bench", description=__doc__)
    parser.add_argument(
        "filter", nargs="?", default="", type=re.compile, help="a pattern for KIND/SCENE, start-up or glmark2"
    )
    parser.add_argument("-q", "--quick", action="store_true", help="shorter runs, and none on one thread")
    parser.add_argument("--seconds", type=float, help="how long to time each scene for")
    parser.add_argument(
        "--saved-peer", type=Path, metavar="FOLDER", help="keep llvmpipe's results there, and reuse them"
    )
    parser.add_argument("--build", type=Path, default=drivers.ROOT / "build", metavar="FOLDER")
    return parser.parse_args()


def is_chosen(pattern: re.Pattern[str], scene: scenes.Scene) -> bool:
    return scene.kind != "untimed" and any(map(pattern.search, (scene.name, f"{scene.kind}/{scene.name}")))


@contextlib.contextmanager
def noting_failure(findings: Findings, table: Table, name: str) -> Iterator[None]:
    try:
        yield
    except RunFailed as failure:
        table.add_failure(name, failure)
        findings.failures.append(name)


def run_scene(runner: scenes.Runner, scene: scenes.Scene, findings: Findings, table: Table) -> None:
    if scene.kind == "scaling":
        findings.scaling_ms[scene.name] = runner.run_ours(scene, runner.smalti).wall_ms
        print(f"{scene.name:24}{findings.scaling_ms[scene.name]:9.3f}", flush=True)
        return
    result = runner.run(scene)
    table.add(scene.name, result.all_threads.ours, result.all_threads.theirs, result.pictures)
    findings.results.append(result)
    if not result.pictures[0]:
        findings.failures.append(scene.name)


def run(runner: scenes.Runner, chosen: list[scenes.Scene], arguments: argparse.Namespace) -> Findings:
    findings, table = Findings(), Table()
    for scene in chosen:
        with noting_failure(findings, table, scene.name):
            run_scene(runner, scene, findings, table)
    if arguments.filter.search("start-up"):
        with noting_failure(findings, table, "start-up"):
            findings.start_up = (
                start_up.measure(runner.build, runner.smalti),
                start_up.measure(runner.build, runner.llvmpipe),
            )
    if arguments.filter.search("glmark2"):
        with noting_failure(findings, table, "glmark2"):
            seconds = QUICK_SECONDS if arguments.quick else GLMARK2_SECONDS
            findings.glmark2 = glmark2.compare(runner.smalti, runner.llvmpipe, seconds)
    return findings


def main() -> int:
    arguments = parse_arguments()
    build, pattern = arguments.build, arguments.filter
    chosen = [scene for scene in scenes.listed(build) if is_chosen(pattern, scene)]
    if not (chosen or pattern.search("start-up") or pattern.search("glmark2")):
        sys.exit(f"no scene matches {pattern.pattern}")
    if arguments.saved_peer:
        arguments.saved_peer.mkdir(parents=True, exist_ok=True)
    seconds = arguments.seconds or (QUICK_SECONDS if arguments.quick else SECONDS)
    needs_x = pattern.search("glmark2") or any(scene.needs_x for scene in chosen)
    with drivers.x_server() if needs_x else contextlib.nullcontext("") as display:
        smalti, llvmpipe = (
            driver.with_settings(DISPLAY=display) for driver in (drivers.smalti(build), peer.newest_llvmpipe(build))
        )
        findings = run(
            scenes.Runner(build, smalti, llvmpipe, seconds, arguments.quick, arguments.saved_peer), chosen, arguments
        )
    path = build / "bench/report.md"
    path.write_text(report.markdown(findings))
    print()
    for title, _, result in report.targets(findings):
        print(f"{title}: {result}")
    print(f"The report is in {path}")
    return 1 if findings.failures else 0


if __name__ == "__main__":
    sys.exit(main())
