import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ["SMALTI_BUILD"]).resolve()
DRAWS_ON_SMALTI = r"^Smalti .* draws 255 128 0\n"


def package(pattern):
    return max((BUILD / "packages").glob(pattern), key=os.path.getmtime)


def run(*command, status=0, cwd=None, **variables):
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | variables, timeout=900)
    output = done.stdout + done.stderr
    assert done.returncode == status, f"{command} ended with {done.returncode}:\n{output[-3000:]}"
    return output


def installed_bytes(folder):
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def unpack_tarball(folder):
    folder.mkdir(parents=True)
    run("tar", "xf", package("*.tar.gz"), "-C", folder, "--strip-components=1")
    return folder


def build_egl_program(path):
    run("cc", HERE / "triangle.c", "-o", path, "-lEGL", "-lGL")
    return path


def build_osmesa_program(path, prefix, compiler="cc"):
    folder = next(prefix.rglob("pkgconfig"))
    flags = run("pkg-config", "--cflags", "--libs", "smalti-osmesa", PKG_CONFIG_PATH=str(folder))
    run(compiler, "-Wall", "-Werror", "-DWITH_OSMESA", HERE / "triangle.c", "-o", path, *flags.split())
    return path


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
