"""What a client is, and the three ways to measure one: as a script, at its swaps, or from start to exit."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness import drivers
from harness.bench import Figures, RunFailed, measure
from harness.drivers import Driver, Environment

FILES = drivers.ROOT / "bench/clients"  # the clients' scripts and scenes
PATIENCE_SECONDS = 300
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Trial:
    """One run of one client on one driver."""

    driver: Driver
    build: Path
    folder: Path  # empty, and the program's home
    picture: Path  # the PNG file that the run must leave
    is_quick: bool

    def with_settings(self, **variables: str) -> "Trial":
        return replace(self, driver=Driver(self.driver.name, self.driver.environment | variables))

    def run_script(self, script: str, *words: str) -> Figures:
        """For a Python script in FILES that calls `timing.report`."""
        python = _install_python_clients(self.build / "clients")
        seconds = "0" if self.is_quick else "2"
        return measure(self.driver, [str(python), "-B", str(FILES / script), *words, seconds, str(self.picture)])

    def watch_swaps(self, command: Command, frames: int, skipped: int = 1) -> Figures:
        """For a program with a window: lets `skipped` frames pass, times `frames`, saves the next, and stops it."""
        report = self.folder / "figures.json"
        settings = {"PROBE_SKIPPED": str(skipped), "PROBE_FRAMES": str(frames), "PROBE_FIGURES": str(report)}
        with self._probed(command, settings) as program:
            self._wait_until(lambda: report.exists() or program.poll() is not None)
            if not report.exists():
                raise self._failure(f"it ended with status {program.returncode} before frame {skipped + frames}")
        return Figures(*self._renderer(), **json.loads(report.read_text()))

    def time_whole(self, command: Command, frames: int = 1) -> Figures:
        """For a program that draws `frames`, writes `self.picture` and ends. Its start-up counts in the frame time."""
        start = time.monotonic()
        with self._probed(command, {}) as program:
            self._wait_until(lambda: bool(os.waitid(os.P_PID, program.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)))
            elapsed_ms = (time.monotonic() - start) * 1000
            _, status, usage = os.wait4(program.pid, 0)
        if status:
            raise self._failure(f"status {os.waitstatus_to_exitcode(status)}")
        return Figures(
            *self._renderer(),
            wall_ms=elapsed_ms / frames,
            cpu_ms=(usage.ru_utime + usage.ru_stime) * 1000 / frames,
            first_ms=elapsed_ms,
            peak_mb=usage.ru_maxrss / 1024,
        )

    def output(self) -> str:
        """What the last program that was watched or timed printed."""
        return (self.folder / "output.txt").read_text(errors="replace")

    @contextlib.contextmanager
    def _probed(self, command: Command, settings: Environment) -> Iterator[subprocess.Popen[bytes]]:
        """Runs the command with bench/probe.c between libglvnd and the driver."""
        environment = self.driver.environment
        egl_vendor = json.loads(Path(environment["__EGL_VENDOR_LIBRARY_FILENAMES"]).read_text())
        library_path = filter(None, [str(self.build / "bench"), environment.get("LD_LIBRARY_PATH")])
        probe = {
            "HOME": str(self.folder),
            "LD_LIBRARY_PATH": os.pathsep.join(library_path),
            "__EGL_VENDOR_LIBRARY_FILENAMES": str(drivers.ROOT / "bench/probe.json"),
            "__GLX_VENDOR_LIBRARY_NAME": "probe",
            "PROBE_EGL_DRIVER": egl_vendor["ICD"]["library_path"],
            "PROBE_GLX_DRIVER": f"libGLX_{environment['__GLX_VENDOR_LIBRARY_NAME']}.so.0",
            "PROBE_RENDERER": str(self.folder / "renderer.txt"),
            "PROBE_PICTURE": str(self.picture),
            "PROBE_START": str(time.monotonic()),
        }
        with (self.folder / "output.txt").open("w") as output:
            program = subprocess.Popen(
                command,
                env=environment | probe | settings,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            yield program
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(program.pid, signal.SIGKILL)
            program.wait()

    def _wait_until(self, is_over: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_over():
            if time.monotonic() > deadline:
                raise self._failure(f"it was not done after {PATIENCE_SECONDS} seconds")
            time.sleep(0.005)

    def _renderer(self) -> tuple[str, str]:
        """And its version."""
        noted = self.folder / "renderer.txt"
        renderer, version = noted.read_text().splitlines() if noted.exists() else ("no GL driver", "")
        if not renderer.startswith(self.driver.name):
            raise self._failure(f"it ran on {renderer}")
        return renderer, version

    def _failure(self, reason: str) -> RunFailed:
        return RunFailed(f"on {self.driver.name}, {reason}: {self.output().strip()[-600:]}")


@dataclass(frozen=True)
class Client:
    name: str
    run: Callable[[Trial], Figures]  # raises RunFailed if the program goes wrong
    packages: tuple[str, ...] = ()  # Debian's
    needs_x: bool = False  # each trial gets an X server of its own
    needs_es: bool = False  # then the peer is the system's llvmpipe, as conda-forge's has no OpenGL ES


def _install_python_clients(folder: Path) -> Path:
    """Returns a Python that has them."""
    requirements = FILES / "requirements.txt"
    installed = folder / "requirements.txt"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        print(f"Installing the clients from PyPI into {folder}", file=sys.stderr)
        venv.create(folder, with_pip=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "--requirement", requirements], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "--no-deps", "pyrender==0.1.45"], check=True)
        installed.write_text(requirements.read_text())
    return folder / "bin/python"
