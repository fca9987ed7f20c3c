"""Headless Chromium's WebGL 2, through ANGLE on OpenGL ES and on desktop GL. The page checks its own results."""

from harness.bench import Figures, RunFailed
from harness.clients.client import FILES, Client, Trial

# It reads one local file, and can reach no host.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-crash-reporter",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
NO_BUSES = {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}
# The sandbox would keep the probe from writing its notes, and the last of these rules out Chromium's own rasteriser.
ON_THE_DRIVER = [
    "--no-sandbox",
    "--enable-gpu",
    "--ignore-gpu-blocklist",
    "--use-gl=angle",
    "--disable-software-rasterizer",
]


def chromium(name: str, backend: str, needs_es: bool) -> Client:
    def run(trial: Trial) -> Figures:
        command = ["chromium", "--headless", *OFFLINE, *ON_THE_DRIVER, f"--use-angle={backend}"]
        command += [f"--user-data-dir={trial.folder}/profile", "--enable-logging=stderr", "--hide-scrollbars"]
        command += ["--window-size=800,600", f"--screenshot={trial.picture}", (FILES / "webgl2.html").as_uri()]
        figures = trial.with_settings(**NO_BUSES).time_whole(command)
        verdicts = [line for line in trial.output().splitlines() if "WebGL 2 " in line]
        if not any("WebGL 2 passed" in line for line in verdicts):
            raise RunFailed(f"on {trial.driver.name}: {verdicts or trial.output()[-600:]}")
        return figures

    return Client(name, run, ("chromium",), needs_x=True, needs_es=needs_es)


CLIENTS = [chromium("chromium-egl", "gles-egl", needs_es=True), chromium("chromium-glx", "gl", needs_es=False)]
