"""piglit's list of tests, and its rules for skipping those that a driver cannot run."""

import ast
import gzip
import marshal
import os
import re
import subprocess
import sysconfig
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from harness.drivers import Environment

PIGLIT = Path(os.environ.get("PIGLIT_SOURCE_DIR", f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit"))
PROFILES = ("glslparser", "quick_shader", "quick_gl")


class Test(NamedTuple):
    name: str
    profile: str
    command: tuple[str, ...]  # relative to piglit's folder
    needs_x11: bool  # it tests GLX or EGL itself
    uses_window: bool  # it draws to the default framebuffer, which may be a pbuffer
    api: str
    api_version: float
    shader_version: float
    extensions: tuple[str, ...]


def _read_test(profile: str, element: ElementTree.Element) -> Test:
    options = {option.attrib["name"]: ast.literal_eval(option.attrib["value"]) for option in element.iter("option")}
    kind = element.attrib["type"]
    command = options.get("command") or ["asmparsertest", options["type_"], options["filename"]]
    uses_window = kind == "gl" and not options["run_concurrent"]
    if kind == "gl_builtin":
        command[1] = f"tests/{command[1]}"
    if kind in ("gl", "shader"):
        command += ["-auto"] if uses_window else ["-auto", "-fbo"]
    return Test(
        name=element.attrib["name"],
        profile=profile,
        command=(f"bin/{command[0]}", *command[1:]),
        needs_x11="require_platforms" in options or "exclude_platforms" in options,
        uses_window=uses_window,
        api=options.get("api") or "",
        api_version=options.get("api_version") or 0,
        shader_version=options.get("shader_version") or 0,
        extensions=tuple(sorted(options.get("extensions", ()))),
    )


def load_tests(folder: Path) -> list[Test]:
    """Parsing the lists takes seconds, so the result is kept in `folder`."""
    lists = {profile: PIGLIT / f"tests/{profile}.xml.gz" for profile in PROFILES}
    if not all(path.exists() for path in lists.values()):
        raise SystemExit(f"piglit is not in {PIGLIT}: install it, or set PIGLIT_SOURCE_DIR")
    cache = folder / "tests.cache"
    newest_input = max(path.stat().st_ctime for path in [*lists.values(), Path(__file__)])
    if not cache.exists() or cache.stat().st_mtime < newest_input:
        tests: list[Test] = []
        for profile, path in lists.items():
            root = ElementTree.fromstring(gzip.decompress(path.read_bytes()))
            tests += (_read_test(profile, element) for element in root)
        partial = cache.with_suffix(f".{os.getpid()}")
        partial.write_bytes(marshal.dumps(sorted(map(tuple, tests))))
        partial.replace(cache)
    return list(map(Test._make, marshal.loads(cache.read_bytes())))


class Capabilities(NamedTuple):
    """Of one API. All are empty if the driver lacks it."""

    renderer: str
    version: float
    shader_version: float
    extensions: frozenset[str]


def _ask_driver(environment: Environment, *api: str) -> Capabilities:
    command = ["wflinfo", "--platform", "surfaceless_egl", "--verbose", "--api", *api]
    report = subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout

    def find(pattern: str) -> str:
        match = re.search(pattern, report)
        return match[1] if match else ""

    return Capabilities(
        renderer=find(r"renderer string: (.*)"),
        version=float(find(r"OpenGL version string: \D*(\d\.\d)") or 0),
        shader_version=float(find(r"language version string: \D*(\d\.\d+)") or 0),
        extensions=frozenset(find(r"extensions: (.*)").split()),
    )


def ask_driver(environment: Environment) -> dict[str, Capabilities]:
    """By the names that piglit's lists give to the APIs."""
    es = _ask_driver(environment, "gles2")
    return {
        "compat": _ask_driver(environment, "gl"),
        "core": _ask_driver(environment, "gl", "--profile", "core", "--version", "3.2"),
        "gles2": es,
        "gles3": es,
    }


def can_run(test: Test, driver: dict[str, Capabilities]) -> bool:
    """A test that is ruled out here would start up only to skip. The lists' desktop profiles are only a guess."""
    if test.api not in driver:
        return True
    apis = [test.api] if test.api.startswith("gles") else ["compat", "core"]
    return any(
        test.api_version <= driver[api].version
        and test.shader_version <= driver[api].shader_version
        and driver[api].extensions.issuperset(test.extensions)
        for api in apis
    )
