"""GTK 4, whose GL renderer draws every widget: a window of our own, redrawn at each frame."""

from harness.bench import Figures
from harness.clients.client import FILES, Client, Trial

SETTINGS = {"GSK_RENDERER": "gl", "GDK_BACKEND": "x11", "GTK_A11Y": "none", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}


def run(trial: Trial) -> Figures:
    command = ["/usr/bin/python3", "-B", str(FILES / "with_gtk.py")]  # Debian's Python has the bindings
    return trial.with_settings(**SETTINGS).watch_swaps(command, frames=5 if trial.is_quick else 100, skipped=5)


CLIENTS = [Client("gtk4", run, ("python3-gi", "gir1.2-gtk-4.0", "fonts-dejavu-core"), needs_x=True)]
