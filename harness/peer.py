"""Getting the newest llvmpipe, and comparing pictures with its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness import drivers


def newest_llvmpipe(build: Path) -> drivers.Driver:
    """From $SMALTI_MESA_PREFIX; else conda-forge's, installed under `build`; else the system's."""
    prefix = Path(os.environ.get("SMALTI_MESA_PREFIX") or build / "mesa").resolve()
    installer = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if installer and not prefix.exists():
        print(f"Installing conda-forge's mesalib into {prefix}", file=sys.stderr)
        command = [installer, "create", "-y", "-q", "-p", str(prefix), "--override-channels", "-c", "conda-forge"]
        subprocess.run([*command, "mesalib"], check=False, stdout=sys.stderr)
    if (prefix / "lib/libEGL_mesa.so.0").exists():
        return drivers.llvmpipe(prefix)
    print("Using the system's llvmpipe. The newest is conda-forge's, and needs micromamba or conda.", file=sys.stderr)
    return drivers.llvmpipe(None)


def compare_pictures(build: Path, ours: Path, theirs: Path) -> tuple[bool, str]:
    """Whether they agree, and by how much in words."""
    done = subprocess.run([build / "bin/compare_pictures", ours, theirs], capture_output=True, text=True, check=False)
    return done.returncode == 0, (done.stdout + done.stderr).strip()
