"""First inputs for the targets in tests/fuzz, made from piglit's tests."""

import re
import struct
import subprocess
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from harness.piglit.catalogue import PIGLIT


class Stage(NamedTuple):
    name: str
    suffix: str
    gl_type: int


STAGES = [  # in the order of fuzz_stages
    Stage("vertex", "vert", 0x8B31),
    Stage("tessellation control", "tesc", 0x8E88),
    Stage("tessellation evaluation", "tese", 0x8E87),
    Stage("geometry", "geom", 0x8DD9),
    Stage("fragment", "frag", 0x8B30),
    Stage("compute", "comp", 0x91B9),
]
LONGEST = 8192
Shaders = list[tuple[Stage, str]]


def sample(pattern: str, per_folder: int) -> Iterator[Path]:
    """Tests in one folder are much alike."""
    folders = defaultdict(list)
    for path in PIGLIT.rglob(pattern):
        folders[path.parent].append(path)
    for paths in folders.values():
        yield from sorted(paths, key=lambda path: zlib.crc32(path.name.encode()))[:per_folder]


def read_code(path: Path) -> str:
    return re.sub(r"//.*|/\*[\s\S]*?\*/", "", path.read_text("latin-1"))


def sections(test: str, suffix: str = "") -> Shaders:
    return [
        (stage, text.lstrip())
        for stage in STAGES
        for text in re.findall(rf"^\[{stage.name} shader{suffix}\]\n(.*?)(?=^\[|\Z)", test, re.MULTILINE | re.DOTALL)
    ]


def programs(per_folder: int) -> Iterator[Shaders]:
    for path in sample("*.shader_test", per_folder):
        test = read_code(path)
        needed = re.search(r"GLSL( ES)? >= (\d)\.(\d\d)", test)
        es, major, minor = needed.groups("") if needed else ("", "1", "10")
        version = f"#version {major}{minor}{es.lower() if major == '3' else ''}\n"
        yield [(stage, text if "#version" in text else version + text) for stage, text in sections(test)]
    for stage in STAGES:
        yield from ([(stage, read_code(path).lstrip())] for path in sample(f"*.{stage.suffix}", per_folder // 2))


def glsl() -> Iterator[bytes]:
    for shaders in programs(8):
        text = "".join(f"[{stage.name} shader]\n{text}" for stage, text in shaders)
        options = " es" * bool(re.search(r"#version (100|\d+ es)", text)) + " separable" * (len(shaders) == 1)
        yield f"{options}\n{text}".encode()


def translate(command: list[str], text: str) -> bytes:
    with tempfile.NamedTemporaryFile() as module:
        subprocess.run([*command, "-o", module.name], input=text.encode(), capture_output=True, check=False)
        return Path(module.name).read_bytes()


def spirv_programs() -> Iterator[list[tuple[Stage, bytes]]]:
    for path in (PIGLIT / "tests/spec/arb_gl_spirv").rglob("*.shader_test"):
        shaders = sections(path.read_text("latin-1"), " spirv")
        yield [(stage, translate(["spirv-as", "--target-env", "opengl4.5"], text)) for stage, text in shaders]
    glslang = ["glslangValidator", "-G", "--auto-map-locations", "--auto-map-bindings", "--stdin", "-S"]
    for shaders in programs(1):
        newer = [(stage, re.sub(r"#version.*", "#version 450", text)) for stage, text in shaders]
        yield [(stage, translate([*glslang, stage.suffix], text)) for stage, text in newer]


def spirv() -> Iterator[bytes]:
    for modules in spirv_programs():
        yield b"".join(m[:8] + struct.pack("<I", STAGES.index(stage)) + m[12:] for stage, m in modules if m)


def binary() -> Iterator[bytes]:
    """The steps are those of gl/program/recipe.h."""
    parameter, attribute, output, captured, source, string = 0, 1, 2, 3, 5, 6

    def step(kind: int, first: int = 0, second: int = 0, text: str = "") -> bytes:
        return struct.pack("<4I", kind, first, second, len(text.encode())) + text.encode() + b"\0"

    settings = step(parameter, 0x8258, 1) + step(attribute, 0, 0, "piglit_vertex") + step(output, 0, 0, "color")
    for shaders in programs(1):
        body = b"".join(step(source, stage.gl_type) + step(string, text=text) for stage, text in shaders)
        yield settings + step(captured, text="gl_Position") * (len(body) % 2) + body


def assembly() -> Iterator[bytes]:
    for path in (PIGLIT / "tests/asmparsertest").rglob("*.txt"):
        yield path.read_bytes()
    for path in (PIGLIT / "tests/spec").glob("arb_*_program*/**/*.shader_test"):
        yield from re.findall(rb"^!!ARB.*?^END", path.read_bytes(), re.MULTILINE | re.DOTALL)


def calls() -> Iterator[bytes]:
    for seed in range(64):
        yield b"".join(struct.pack("<I", zlib.crc32(f"{seed} {word}".encode())) for word in range(256))


MAKERS: dict[str, Callable[[], Iterator[bytes]]] = {
    maker.__name__: maker for maker in (assembly, binary, calls, glsl, spirv)
}


def write(target: str, folder: Path) -> None:
    seeds = [seed for seed in MAKERS[target]() if 0 < len(seed) <= LONGEST]
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed-{number}").write_bytes(seed)
