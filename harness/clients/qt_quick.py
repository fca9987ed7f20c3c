"""Qt Quick's scene graph, through GLX and on its render thread."""

from harness.bench import Figures
from harness.clients.client import FILES, Client, Trial

PACKAGES = (
    "qml-qt6",
    "qml6-module-qtquick",
    "qml6-module-qtquick-shapes",
    "qml6-module-qtquick-window",
    "qml6-module-qtqml-workerscript",
    "qt6-qpa-plugins",
    "fonts-dejavu-core",
)


def run(trial: Trial) -> Figures:
    # Qt picks its loop by the driver's name, and waits between updates unless it is told not to.
    trial = trial.with_settings(QT_QPA_PLATFORM="xcb", QSG_RENDER_LOOP="threaded", QT_QPA_UPDATE_IDLE_TIME="0")
    return trial.watch_swaps(["/usr/lib/qt6/bin/qml", FILES / "dashboard.qml"], 10 if trial.is_quick else 200, 5)


CLIENTS = [Client("qt-quick", run, PACKAGES, needs_x=True)]
