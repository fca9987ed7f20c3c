"""Runs real programs on Smalti and on llvmpipe, compares their pictures, and prints times and memory."""

import argparse
import contextlib
import importlib
import pkgutil
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import clients, drivers, peer
from harness.bench import Figures, RunFailed, Table
from harness.clients.client import Client, Trial
from harness.drivers import Driver


def all_clients() -> list[Client]:
    names = [module.name for module in pkgutil.iter_modules(clients.__path__) if not module.name.startswith("_")]
    modules = [importlib.import_module(f"{clients.__name__}.{name}") for name in names]
    return [client for module in modules for client in getattr(module, "CLIENTS", [])]


def run_trial(client: Client, driver: Driver, picture: Path, arguments: argparse.Namespace) -> Figures:
    picture.unlink(missing_ok=True)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        trial = Trial(driver, arguments.build, folder, picture, arguments.quick)
        if client.needs_x:
            trial = trial.with_settings(DISPLAY=stack.enter_context(drivers.x_server()))
        return client.run(trial)


def compare(table: Table, client: Client, arguments: argparse.Namespace) -> None:
    build = arguments.build
    pair = [drivers.smalti(build), drivers.llvmpipe(None) if client.needs_es else peer.newest_llvmpipe(build)]
    pictures = [build / f"bench/{client.name}-{driver.name.lower()}.png" for driver in pair]
    ours, theirs = (run_trial(client, driver, path, arguments) for driver, path in zip(pair, pictures, strict=True))
    table.add(client.name, ours, theirs, peer.compare_pictures(build, *pictures))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m harness.clients", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", type=re.compile, help="a pattern for the clients' names")
    parser.add_argument("-q", "--quick", action="store_true", help="time only a few frames")
    parser.add_argument("--build", type=Path, default=drivers.ROOT / "build", metavar="FOLDER")
    arguments = parser.parse_args()
    arguments.build = arguments.build.resolve()
    chosen = [client for client in all_clients() if arguments.filter.search(client.name)]
    if not chosen:
        parser.error("no client matches")
    packages = [package for client in chosen for package in client.packages]
    subprocess.run([drivers.ROOT / "tools/install-packages", "--", *packages], check=True)
    table = Table()
    for client in chosen:
        try:
            compare(table, client, arguments)
        except RunFailed as failure:
            table.add_failure(client.name, failure)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
