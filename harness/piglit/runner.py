"""Running piglit's programs and reading their verdicts."""

import contextlib
import itertools
import re
import resource
import signal
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from harness.drivers import Environment
from harness.piglit.catalogue import PIGLIT, Test

BATCH_SIZE = 40
WALL_TIME_FACTOR = 6  # the limit is on CPU time, so that a busy machine fails nothing; this one catches deadlocks
BEST_TO_WORST = ("skip", "pass", "warn", "fail")
RESULT = re.compile(r'^PIGLIT: \{"result": "(\w+)"', re.MULTILINE)
SUBTEST_RESULT = re.compile(r'^PIGLIT: \{"subtest": \{".*" *: "(\w+)"\}', re.MULTILINE)


class Outcome(NamedTuple):
    test: Test
    result: str
    seconds: float = 0
    output: str = ""


def batches(tests: list[Test]) -> Iterator[list[Test]]:
    """Shader tests of one folder that need the same context can share a process."""

    def kind(test: Test) -> tuple[str, ...]:
        if test.profile != "quick_shader":
            return (test.name,)
        return (test.name.rpartition("@")[0], test.command[0], test.api, str(test.shader_version))

    for _, group in itertools.groupby(sorted(tests, key=kind), kind):
        while batch := list(itertools.islice(group, BATCH_SIZE)):
            yield batch


def verdict(status: int, output: str) -> str:
    if status in (-signal.SIGXCPU, -signal.SIGKILL):
        return "timeout"
    if status < 0:
        return "crash"
    results = SUBTEST_RESULT.findall(output) + RESULT.findall(output)
    worst: str = max((result for result in results if result in BEST_TO_WORST), key=BEST_TO_WORST.index, default="fail")
    return "fail" if status and worst != "warn" else worst


@dataclass(frozen=True)
class Runner:
    environment: Environment
    display: str | None  # of an X server
    limit_seconds: int

    def settings(self, test: Test) -> Environment:
        settings = {"PIGLIT_SOURCE_DIR": str(PIGLIT)}
        if self.display and (test.needs_x11 or test.uses_window):
            return settings | {"PIGLIT_PLATFORM": "mixed_glx_egl", "DISPLAY": self.display}
        return settings | {"PIGLIT_PLATFORM": "surfaceless_egl", "PIGLIT_NO_WINDOW": "1"}

    def _execute(self, test: Test, command: list[str]) -> tuple[int, str, float]:
        start = time.monotonic()
        with subprocess.Popen(
            command,
            cwd=PIGLIT,
            env=self.environment | self.settings(test),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as process:
            with contextlib.suppress(ProcessLookupError):
                resource.prlimit(process.pid, resource.RLIMIT_CPU, (self.limit_seconds, self.limit_seconds + 1))
            try:
                out, errors = process.communicate(timeout=self.limit_seconds * WALL_TIME_FACTOR)
            except subprocess.TimeoutExpired:
                process.kill()
                out, errors = process.communicate()
        return process.returncode, (out + b"\n" + errors).decode(errors="replace"), time.monotonic() - start

    def run_alone(self, test: Test) -> Outcome:
        if not (PIGLIT / test.command[0]).exists() or (test.needs_x11 and not self.display):
            return Outcome(test, "skip")
        status, output, seconds = self._execute(test, list(test.command))
        if status == -signal.SIGABRT and self.display and not test.uses_window:
            return self.run_alone(test._replace(uses_window=True))  # how piglit says that it needs one after all
        if status < 0:
            output += f"\n{signal.strsignal(-status)}"
        return Outcome(test, verdict(status, output), seconds, output)

    def run_batch(self, tests: list[Test]) -> list[Outcome]:
        """Whatever does not pass or skip in company runs again alone, so no failure is a neighbour's doing."""
        outcomes: list[Outcome] = []
        while len(tests) > 1:
            command = [tests[0].command[0], *(test.command[1] for test in tests), "-auto", "-fbo", "-report-subtests"]
            _, output, seconds = self._execute(tests[0], command)
            results = SUBTEST_RESULT.findall(output)
            for test, result in zip(tests, results, strict=False):
                is_settled = result in ("pass", "skip")
                outcomes.append(Outcome(test, result, seconds / len(results)) if is_settled else self.run_alone(test))
            outcomes += map(self.run_alone, tests[len(results) : len(results) + 1])  # the one that ended the process
            tests = tests[len(results) + 1 :]
        return outcomes + [self.run_alone(test) for test in tests]
