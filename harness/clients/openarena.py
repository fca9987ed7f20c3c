"""OpenArena: a stretch of the demo that comes with it, as a timedemo, with each of its two renderers."""

from harness.bench import Figures
from harness.clients.client import Client, Trial

SETTINGS = {
    "net_enabled": 0,
    "s_initsound": 0,
    "com_introplayed": 1,
    "com_maxfps": 0,
    "com_hunkMegs": 256,  # the second renderer runs out of the default
    "con_notifytime": -1,  # messages would otherwise leave the screen by the clock
    "cg_brassTime": 0,  # these three move at random, from a seed that is the time of day
    "com_blood": 0,
    "cg_draw3dIcons": 0,
    "r_fullscreen": 0,
    "r_mode": -1,
    "r_customwidth": 1280,
    "r_customheight": 720,
    "timedemo": 1,  # each frame is then 50 ms of the game, whatever the clock says
}
LOADING_FRAMES = 250  # the progress screens, and the first seconds of the demo


def openarena(renderer: str) -> Client:
    def run(trial: Trial) -> Figures:
        settings = SETTINGS | {"cl_renderer": renderer}
        words = [word for name, value in settings.items() for word in ("+set", name, str(value))]
        command = ["/usr/games/openarena", *words, "+demo", "demo088-test1"]
        return trial.watch_swaps(command, frames=5 if trial.is_quick else 150, skipped=LOADING_FRAMES)

    return Client(f"openarena-{renderer}", run, ("openarena",), needs_x=True)


CLIENTS = [openarena("opengl1"), openarena("opengl2")]
