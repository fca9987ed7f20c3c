"""Renders a data set of robot poses to PNG files, on Dask's distributed scheduler.

Every machine needs `pip install mujoco pillow distributed` and Smalti's wheel. Any of them gives the same bits.
"""

import argparse
import importlib
import io
from pathlib import Path
from typing import Any

import numpy as np
from distributed import Client, as_completed, progress
from PIL import Image

import smalti

FRAMES_PER_TASK = 16
MODEL = """<mujoco>
  <worldbody>
    <light pos="1 -1 3" dir="-1 1 -3"/>
    <camera name="front" pos="0 -2 1.3" xyaxes="1 0 0 0 .45 1"/>
    <geom type="plane" size="2 2 .1" rgba=".3 .4 .5 1"/>
    <body pos="0 0 .1">
      <joint axis="0 0 1"/>
      <joint axis="0 1 0"/>
      <geom type="capsule" size=".07" fromto="0 0 0 0 0 .6" rgba=".9 .7 .2 1"/>
      <body pos="0 0 .6">
        <joint axis="0 1 0"/>
        <geom type="capsule" size=".06" fromto="0 0 0 0 0 .5" rgba=".9 .3 .2 1"/>
      </body>
    </body>
  </worldbody>
</mujoco>"""


def make_poses(count: int) -> Any:
    """A row of joint angles for each frame."""
    return np.random.default_rng(1).uniform(-1, 1, (count, 3))


def render(poses: Any) -> list[bytes]:
    """One task. It has a context of its own, so a worker may run it on any thread."""
    smalti.use()
    mujoco = importlib.import_module("mujoco")
    model = mujoco.MjModel.from_xml_string(MODEL)
    data = mujoco.MjData(model)
    files = []
    with mujoco.Renderer(model, 240, 320) as renderer:
        for pose in poses:
            data.qpos[:] = pose
            mujoco.mj_forward(model, data)
            renderer.update_scene(data, "front")
            file = io.BytesIO()
            Image.fromarray(renderer.render()).save(file, "PNG")
            files.append(file.getvalue())
    return files


def render_on_cluster(client: Client, poses: Any, folder: Path) -> None:
    starts = range(0, len(poses), FRAMES_PER_TASK)
    tasks = {client.submit(render, poses[start : start + FRAMES_PER_TASK]): start for start in starts}
    progress(list(tasks))
    for task in as_completed(tasks):
        for number, file in enumerate(task.result(), tasks[task]):
            (folder / f"{number:06}.png").write_bytes(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the pictures go")
    parser.add_argument("--frames", type=int, default=256)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="of a running cluster; without it, a local one is made")
    arguments = parser.parse_args()
    if arguments.frames < 1:
        parser.error("--frames must be at least 1")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    local = {"threads_per_worker": 1, "dashboard_address": None, "env": {"SMALTI_THREADS": "1"}}
    with Client(arguments.scheduler) if arguments.scheduler else Client(**local) as client:
        render_on_cluster(client, make_poses(arguments.frames), arguments.folder)


if __name__ == "__main__":
    main()
