"""A robot's 84x84 observation from MuJoCo, at its default quality: shadows, reflections and 4x multisampling.

A frame is colour and then depth, for each of which MuJoCo draws the scene. The picture has them side by side.
"""

import contextlib
import importlib
import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from timing import report

MODEL = """<mujoco>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".4 .6 .8" rgb2="0 0 0" width="64" height="64"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1=".2 .3 .4" rgb2=".3 .4 .5" width="128" height="128"/>
    <material name="floor" texture="tiles" texrepeat="4 4" reflectance=".2"/>
  </asset>
  <worldbody>
    <light pos="1 -1 3" dir="-1 1 -3"/>
    <camera name="front" pos="0 -2 1.3" xyaxes="1 0 0 0 .45 1"/>
    <geom type="plane" size="2 2 .1" material="floor"/>
    <geom type="box" size=".15 .15 .15" pos=".45 -.3 .15" euler="0 0 30" rgba=".9 .2 .1 1"/>
    <geom type="sphere" size=".18" pos="-.05 -.45 .18" rgba=".2 .8 .3 1"/>
    <geom type="cylinder" size=".2 .08" pos="-.45 .1 .08"/>
    <geom type="capsule" size=".07" fromto="-.45 .1 .1 -.25 .1 .8" rgba=".9 .7 .2 1"/>
    <geom type="capsule" size=".06" fromto="-.25 .1 .8 .35 -.1 .65" rgba=".9 .7 .2 1"/>
  </worldbody>
</mujoco>"""


@contextlib.contextmanager
def observer() -> Iterator[Callable[[], Any]]:
    os.environ.setdefault("MUJOCO_GL", "egl")  # read when the module loads
    mujoco = importlib.import_module("mujoco")
    model = mujoco.MjModel.from_xml_string(MODEL)
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    with mujoco.Renderer(model, 84, 84) as renderer:

        def draw() -> Any:
            renderer.update_scene(data, "front")
            renderer.disable_depth_rendering()
            color = renderer.render()
            renderer.enable_depth_rendering()
            nearness = (255 / np.maximum(renderer.render(), 1)).astype("u1")
            return np.hstack([color, np.dstack([nearness] * 3)])

        yield draw


if __name__ == "__main__":
    with observer() as draw_frame:
        report(draw_frame)
