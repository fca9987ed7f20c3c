"""OpenSCAD: its preview, which does constructive solid geometry in the depth and stencil buffers."""

from harness.bench import Figures
from harness.clients.client import FILES, Client, Trial


def run(trial: Trial) -> Figures:
    model = FILES / "bearing.scad"
    return trial.time_whole(
        ["openscad", "--preview", "--imgsize=1280,720", "--view=axes,scales", "-o", trial.picture, model]
    )


CLIENTS = [Client("openscad", run, ("openscad",), needs_x=True)]
