"""glmark2's own scenes, one by one."""

import re
import subprocess

from harness.bench import RunFailed
from harness.drivers import Driver

FrameTimes = dict[str, tuple[float, float]]  # by scene: Smalti's and llvmpipe's, in milliseconds


def frame_times(driver: Driver, seconds: float) -> dict[str, float]:
    command = ["glmark2", "--benchmark", f":duration={seconds}"]
    done = subprocess.run(command, env=driver.environment, capture_output=True, text=True, check=False)
    if "glmark2 Score" not in done.stdout or not re.search(rf"GL_RENDERER: +{driver.name}", done.stdout):
        raise RunFailed(f"on {driver.name}: {(done.stdout + done.stderr).strip()[-600:]}")
    found = re.findall(r"^(\[\w+\] .*): FPS: \d+ FrameTime: ([\d.]+) ms", done.stdout, re.MULTILINE)
    return {scene: float(frame_ms) for scene, frame_ms in found}


def compare(smalti: Driver, llvmpipe: Driver, seconds: float) -> FrameTimes:
    ours, theirs = frame_times(smalti, seconds), frame_times(llvmpipe, seconds)
    if missing := theirs.keys() - ours.keys():
        raise RunFailed(f"{len(missing)} scenes did not run on Smalti")
    return {scene: (ours[scene], their_ms) for scene, their_ms in theirs.items()}
