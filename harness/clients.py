"""Runs real programs on Smalti and on llvmpipe, compares their pictures, and prints times and memory."""

import argparse
import re
import subprocess
import sys
import venv
from pathlib import Path

from harness import drivers, peer
from harness.bench import RunFailed, Table, measure
from harness.drivers import Driver

CLIENTS = {  # a name, and the arguments for its script in bench/clients/
    "moderngl": ["with_moderngl"],
    "vtk-surface": ["with_vtk", "surface"],
    "vtk-volume": ["with_vtk", "volume"],
    "vtk-points": ["with_vtk", "points"],
    "vtk-peeling": ["with_vtk", "peeling"],
    "vtk-osmesa": ["with_vtk", "peeling"],
    "mujoco": ["with_mujoco"],
    "mujoco-osmesa": ["with_mujoco"],
    "pyrender": ["with_pyrender"],
    "vispy": ["with_vispy"],
}
OUR_SETTINGS = {  # llvmpipe has no OSMesa, and stays on EGL
    "vtk-osmesa": {"VTK_DEFAULT_OPENGL_WINDOW": "vtkOSOpenGLRenderWindow"},
    "mujoco-osmesa": {"MUJOCO_GL": "osmesa"},
}


def install_clients(folder: Path) -> Path:
    """Returns a Python that has them."""
    requirements = drivers.ROOT / "bench/clients/requirements.txt"
    installed = folder / "requirements.txt"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        print(f"Installing the clients from PyPI into {folder}", file=sys.stderr)
        venv.create(folder, with_pip=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "--requirement", requirements], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "--no-deps", "pyrender==0.1.45"], check=True)
        installed.write_text(requirements.read_text())
    return folder / "bin/python"


def run_client(table: Table, name: str, pair: list[Driver], build: Path, seconds: float) -> None:
    python = install_clients(build / "clients")
    pair = [Driver(pair[0].name, pair[0].environment | OUR_SETTINGS.get(name, {})), pair[1]]
    script, *words = CLIENTS[name]
    pictures = [build / f"bench/{name}-{driver.name.lower()}.png" for driver in pair]
    command = [str(python), "-B", str(drivers.ROOT / f"bench/clients/{script}.py"), *words, str(seconds)]
    ours, theirs = (measure(driver, [*command, str(path)]) for driver, path in zip(pair, pictures, strict=True))
    table.add(name, ours, theirs, peer.compare_pictures(build, *pictures))


def validate_glmark2(driver: Driver, display: str) -> set[str]:
    """The scenes whose pixels glmark2 finds right."""
    environment = driver.environment | {"DISPLAY": display}
    done = subprocess.run(["glmark2", "--validate"], env=environment, capture_output=True, text=True, check=False)
    if done.returncode or not re.search(rf"GL_RENDERER: +{driver.name}", done.stdout):
        raise RunFailed(f"on {driver.name}, status {done.returncode}: {(done.stdout + done.stderr).strip()[-600:]}")
    return set(re.findall(r"^(.*): Validation: Success", done.stdout, re.MULTILINE))


def run_glmark2(pair: list[Driver]) -> None:
    with drivers.x_server() as display:
        ours, theirs = (validate_glmark2(driver, display) for driver in pair)
    if theirs - ours:
        raise RunFailed(f"only llvmpipe validates {', '.join(sorted(theirs - ours))}")
    print(f"{'glmark2':20}validates {len(ours)} scenes, and {len(theirs)} on llvmpipe")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m harness.clients", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", type=re.compile, help="a pattern for the clients' names")
    parser.add_argument("-q", "--quick", action="store_true", help="time only a few frames")
    parser.add_argument("--build", type=Path, default=drivers.ROOT / "build", metavar="FOLDER")
    arguments = parser.parse_args()
    names = list(filter(arguments.filter.search, [*CLIENTS, "glmark2"]))
    if not names:
        parser.error("no client matches")
    pair = [drivers.smalti(arguments.build), peer.newest_llvmpipe(arguments.build)]
    table = Table()
    for name in names:
        try:
            if name == "glmark2":
                run_glmark2(pair)
            else:
                run_client(table, name, pair, arguments.build, 0 if arguments.quick else 2)
        except RunFailed as failure:
            table.add_failure(name, failure)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
