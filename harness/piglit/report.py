"""Tables of results: reading, keeping, comparing and printing them."""

import gzip
import shlex
from collections import Counter, defaultdict
from pathlib import Path

from harness.piglit.catalogue import PIGLIT
from harness.piglit.runner import Outcome, Runner

Results = dict[str, str]
FAILURES = ("fail", "crash", "timeout")
KEPT_OUTPUT_CHARACTERS = 2500
NAMED_FAILURES = 30


def _read_rows(path: Path) -> list[list[str]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    rows = [line.split("\t") for line in data.decode().splitlines() if line.strip()]
    if any(len(row) < 3 for row in rows):
        raise SystemExit(f"{path}: each line should hold a profile, a test and a result, between tabs")
    return rows


def read_results(path: Path) -> Results:
    return {row[1]: row[2] for row in _read_rows(path)}


def update_results(path: Path, outcomes: list[Outcome]) -> None:
    """Tests that did not run this time keep their last result."""
    rows = {row[1]: row for row in _read_rows(path)} if path.exists() else {}
    for test, result, seconds, _ in outcomes:
        rows[test.name] = [test.profile, test.name, result, f"{seconds:.3f}"]
    path.write_text("".join("\t".join(row) + "\n" for _, row in sorted(rows.items())))


def write_log(path: Path, failures: list[Outcome], runner: Runner, launcher: str) -> None:
    with path.open("w") as log:
        for test, result, _, output in failures:
            settings = runner.settings(test)
            server = "xvfb-run -a " if settings.pop("DISPLAY", None) else ""
            command = [f"{name}={value}" for name, value in settings.items()] + list(test.command)
            if len(output) > KEPT_OUTPUT_CHARACTERS:
                half = KEPT_OUTPUT_CHARACTERS // 2
                output = f"{output[:half]}\n[...]\n{output[-half:]}"
            log.write(f"=== {result}: {test.name}\n$ {server}{launcher}env -C {PIGLIT} {shlex.join(command)}\n")
            log.write(f"{output.strip()}\n\n")


def group_of(name: str) -> str:
    parts = name.split("@")
    return parts[1] if parts[0] == "spec" else parts[0]


def print_groups(outcomes: list[Outcome], peer: Results | None) -> None:
    """The last column is the share of the peer's passes that are ours too."""
    groups: defaultdict[str, Counter[str]] = defaultdict(Counter)
    total: Counter[str] = Counter()
    for test, result, _, _ in outcomes:
        marks = ["tests", result]
        if peer and peer.get(test.name) == "pass":
            marks += ["peer", "both"] if result == "pass" else ["peer"]
        groups[group_of(test.name)].update(marks)
        total.update(marks)
    columns = ["tests", "pass", "warn", *FAILURES, "skip", *(["peer"] if peer else [])]
    print(f"{'group':44}" + "".join(f"{column:>8}" for column in columns) + (" of peer" if peer else ""))
    for name, counts in [*sorted(groups.items()), ("total", total)]:
        share = f"{counts['both'] / counts['peer']:8.1%}" if counts["peer"] else ""
        print(f"{name:44}" + "".join(f"{counts[column] or '.':>8}" for column in columns) + share)


def print_failures(failures: list[Outcome], log: Path) -> None:
    for outcome in failures[:NAMED_FAILURES]:
        print(f"{outcome.result}: {outcome.test.name}")
    if failures:
        print(f"The commands and output of all {len(failures)} are in {log}")
