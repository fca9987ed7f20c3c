"""Runs each libFuzzer target in tests/fuzz for a while. A corpus starts from piglit's tests, and is kept."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from harness import drivers
from harness.fuzz import seeds


def write_dictionary(path: Path) -> None:
    """The words that the GLSL compiler knows, which a hash table hides from the fuzzer."""
    code = "".join(source.read_text() for source in (drivers.ROOT / "src/glsl").rglob("*.[ch]"))
    words = set(re.findall(r'(?<=")\w+(?=")|\b[a-z]+_?[A-Z]\w*', code))
    path.write_text("".join(f'"{word}"\n' for word in sorted(words)))


def fuzz(target: str, arguments: argparse.Namespace) -> bool:
    corpus = (arguments.corpus or arguments.build / "corpus") / target
    if not corpus.is_dir():
        seeds.write(target, corpus)
    options = [f"-max_total_time={arguments.seconds}", f"-max_len={seeds.LONGEST}", "-timeout=60"]
    options += ["-print_final_stats=1", "-verbosity=0", f"-artifact_prefix={arguments.build}/{target}-"]
    # With so much code, either of these would take most of the time. Leaks are still found, at exit.
    options += ["-entropic=0", "-detect_leaks=0"]
    if target == "glsl":
        write_dictionary(arguments.build / "glsl.dict")
        options.append(f"-dict={arguments.build}/glsl.dict")
    print(f"Fuzzing {target} for {arguments.seconds} s", flush=True)
    return subprocess.run([arguments.build / f"bin/fuzz_{target}", *options, corpus], check=False).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m harness.fuzz", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", type=re.compile, metavar="REGEX", help="of the targets' names")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--build", type=Path, default=drivers.ROOT / "build-fuzz", metavar="FOLDER")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="the default is `corpus` in the build's folder")
    arguments = parser.parse_args()
    targets = [target for target in seeds.MAKERS if arguments.filter.search(target)]
    if not targets:
        parser.error(f"the targets are {', '.join(seeds.MAKERS)}")
    failed = [target for target in targets if not fuzz(target, arguments)]
    if failed:
        sys.exit(f"Faults found by: {', '.join(failed)}. The inputs are in {arguments.build}.")


if __name__ == "__main__":
    main()
