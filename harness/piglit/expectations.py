"""The file of expected results, in which everything but a pass has its reason."""

import re
from pathlib import Path

from harness import drivers
from harness.piglit.report import Results
from harness.piglit.runner import Outcome

PATH = drivers.ROOT / "tests/piglit-expected.txt"
LINE = re.compile(r"(?P<result>pass|warn|skip|fail)\s+(?P<name>.+?)(\s+#\s*(?P<reason>.*))?")


def read(path: Path) -> Results:
    expected: Results = {}
    for number, line in enumerate(map(str.strip, path.read_text("utf-8-sig").splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        found = LINE.fullmatch(line)
        if not found:
            raise SystemExit(f"{path}:{number}: expected pass, warn, skip or fail, and then a test's name")
        if found["result"] != "pass" and not found["reason"]:
            raise SystemExit(f"{path}:{number}: give the reason for this {found['result']} after ' # '")
        expected[found["name"]] = found["result"]
    return expected


def report_unexplained(outcomes: list[Outcome], peer: Results, listing: Path) -> None:
    """Lists what only the peer passes and the file has no reason for, as lines that are ready for one."""
    expected = read(PATH)
    lines = [
        f"{result} {test.name} # \n"
        for test, result, _, _ in outcomes
        if peer.get(test.name) == "pass" and result not in ("pass", expected.get(test.name))
    ]
    listing.write_text("".join(lines))
    if lines:
        print(f"{len(lines)} that only the peer passes have no reason in {PATH.name}: see {listing}")
