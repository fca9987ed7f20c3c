"""glmark2: its own check of every scene's pixels, then one scene whose picture does not depend on the clock."""

import re
import subprocess

from harness.bench import Figures, RunFailed
from harness.clients.client import Client, Trial

STILL_SCENE = "effect2d:kernel=1,1,1,1,1;1,1,1,1,1;1,1,1,1,1;:duration=600"


def validate(trial: Trial, program: str) -> None:
    command = [program, "--validate"]
    done = subprocess.run(command, env=trial.driver.environment, capture_output=True, text=True, check=False)
    failures = re.findall(r"^(.*): Validation: Failure", done.stdout, re.MULTILINE)
    if done.returncode or failures or "Validation: Success" not in done.stdout:
        raise RunFailed(f"on {trial.driver.name}, status {done.returncode}: {failures or done.stderr.strip()[-600:]}")


def glmark2(program: str, needs_es: bool) -> Client:
    def run(trial: Trial) -> Figures:
        validate(trial, program)
        return trial.watch_swaps([program, "--benchmark", STILL_SCENE], frames=5 if trial.is_quick else 100)

    return Client(program, run, (f"{program}-x11",), needs_x=True, needs_es=needs_es)


CLIENTS = [glmark2("glmark2", needs_es=False), glmark2("glmark2-es2", needs_es=True)]
