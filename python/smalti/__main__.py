"""The `smalti` command of a wheel."""

import os
import signal
import sys

from smalti._loader import COMMAND


def main() -> None:
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(COMMAND, ["smalti", *sys.argv[1:]])


if __name__ == "__main__":
    main()
