"""Runs piglit's `quick` profile, or a part of it, and prints passes per group."""

import argparse
import contextlib
import os
import re
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import drivers
from harness.piglit import catalogue, expectations, report
from harness.piglit.catalogue import Test
from harness.piglit.runner import Outcome, Runner, batches


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m harness.piglit", description=__doc__)
    add = parser.add_argument
    add("filters", nargs="*", type=re.compile, metavar="REGEX", help="run the tests whose names match any of these")
    add("-x", "--exclude", action="append", default=[], type=re.compile, metavar="REGEX")
    add("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("-n", "--sample", type=int, metavar="N", help="run only N tests, the same ones each time")
    add("-f", "--failed", action="store_true", help="only tests that failed the last time that they ran")
    add("-l", "--list", action="store_true", help="print the names and run nothing")
    add("--peer", type=Path, metavar="FILE", help="another driver's results.tsv, to print beside ours")
    add("--peer-passes", action="store_true", help="only tests that the peer passes")
    add("--expect", type=Path, metavar="FILE", help="run the tests in FILE, and fail if a result differs")
    add("--timeout", type=int, default=60, metavar="SECONDS", help="CPU time for one process")
    add("--headless", action="store_true", help="start no X server: use pbuffers, and skip GLX and EGL tests")
    add("--build", type=Path, default=drivers.ROOT / "build", metavar="FOLDER")
    add("--mesa", type=Path, metavar="PREFIX", help="run on the llvmpipe installed there, to get a peer's results")
    arguments = parser.parse_args()
    if arguments.peer_passes and not arguments.peer:
        parser.error("--peer-passes needs --peer")
    for path in (arguments.peer, arguments.expect):
        if path and not path.is_file():
            parser.error(f"{path} is not a file")
    return arguments


def select(tests: list[Test], arguments: argparse.Namespace, peer: report.Results | None, folder: Path) -> list[Test]:
    if arguments.filters:
        tests = [test for test in tests if any(pattern.search(test.name) for pattern in arguments.filters)]
    for pattern in arguments.exclude:
        tests = [test for test in tests if not pattern.search(test.name)]
    if peer and arguments.peer_passes:
        tests = [test for test in tests if peer.get(test.name) == "pass"]
    if arguments.failed:
        last = report.read_results(folder / "results.tsv") if (folder / "results.tsv").exists() else {}
        tests = [test for test in tests if last.get(test.name) in report.FAILURES]
    if arguments.sample:
        tests = sorted(sorted(tests, key=lambda test: zlib.crc32(test.name.encode()))[: arguments.sample])
    return tests


def run(tests: list[Test], runner: Runner, jobs: int) -> list[Outcome]:
    """An interrupt keeps the results so far."""
    outcomes: list[Outcome] = []
    pool = ThreadPoolExecutor(jobs)
    with contextlib.suppress(KeyboardInterrupt):
        for done in pool.map(runner.run_batch, batches(tests)):
            outcomes += done
            if sys.stderr.isatty():
                print(f"{len(outcomes)} of {len(tests)}", end="\r", file=sys.stderr)
    pool.shutdown(cancel_futures=True)
    return outcomes


def main() -> int:
    arguments = parse_arguments()
    build = arguments.build.resolve()
    folder = build / ("piglit-llvmpipe" if arguments.mesa else "piglit")
    folder.mkdir(parents=True, exist_ok=True)
    peer = report.read_results(arguments.peer) if arguments.peer else None
    expected = expectations.read(arguments.expect) if arguments.expect else None
    tests = catalogue.load_tests(folder)
    if expected is not None:
        if unknown := expected.keys() - {test.name for test in tests}:
            raise SystemExit(f"This piglit lacks {len(unknown)} of the expected tests, such as {min(unknown)}")
        tests = [test for test in tests if test.name in expected]
    tests = select(tests, arguments, peer, folder)
    if arguments.list or not tests:
        print("\n".join(test.name for test in tests) or "No test matches.")
        return 0 if tests or arguments.failed else 1

    driver = drivers.llvmpipe(arguments.mesa.resolve()) if arguments.mesa else drivers.smalti(build)
    capabilities = catalogue.ask_driver(driver.environment)
    if not any(api.renderer.startswith(driver.name) for api in capabilities.values()):
        raise SystemExit(f"wflinfo could not make a context on {driver.name}")
    runnable = [test for test in tests if catalogue.can_run(test, capabilities)]
    needs_x11 = not arguments.headless and any(test.needs_x11 or test.uses_window for test in runnable)
    with drivers.x_server() if needs_x11 else contextlib.nullcontext() as display:
        runner = Runner(driver.environment, display, arguments.timeout)
        outcomes = run(runnable, runner, arguments.jobs)
    is_complete = len(outcomes) == len(runnable)
    outcomes = sorted(outcomes + [Outcome(test, "skip") for test in set(tests) - set(runnable)])

    if expected is None:
        failures = [outcome for outcome in outcomes if outcome.result in report.FAILURES]
    else:
        failures = [outcome for outcome in outcomes if outcome.result != expected[outcome.test.name]]
    report.update_results(folder / "results.tsv", outcomes)
    report.write_log(folder / "failures.log", failures, runner, "" if arguments.mesa else f"{build}/bin/smalti run ")
    if expected is None:
        report.print_groups(outcomes, peer)
    report.print_failures(failures, folder / "failures.log")
    if expected is None and peer:
        expectations.report_unexplained(outcomes, peer, folder / "unexplained.txt")
    if expected is not None:
        print(f"piglit: {len(outcomes) - len(failures)} as expected, {len(failures)} not")
    return 0 if is_complete and not (expected and failures) else 1


if __name__ == "__main__":
    sys.exit(main())
