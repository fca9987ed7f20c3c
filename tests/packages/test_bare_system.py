"""The packages, used by an ordinary user in a Debian root that has Python and little else. It stays in build/root."""

import os
import shutil
import sys
import unittest
from pathlib import Path

from support import (
    BUILD,
    DRAWS_ON_SMALTI,
    HERE,
    SOURCE,
    build_egl_program,
    build_osmesa_program,
    installed_bytes,
    package,
    run,
    unpack_tarball,
)

ROOT = BUILD / "root"
HOME = Path("/home/user")
FILES = ROOT / "home/user"
LIBRARIES = ("mujoco", "pyvista", "pyrender", "moderngl")
NOBODY = "65534:65534"


def enter(*command, **options):
    """With mounts and a network of its own, which end with the command."""
    prepare = 'mount -t proc proc "$0/proc" && mount -t tmpfs shm "$0/dev/shm" && ip link set lo up && exec chroot "$@"'
    return run("unshare", "--mount", "--net", "sh", "-c", prepare, ROOT, *command, **options)


def as_user(*command, **options):
    settings = [f"HOME={HOME}", f"PATH={HOME}/venv/bin:/usr/bin"]
    return enter(f"--userspec={NOBODY}", ROOT, "env", "-i", "-C", HOME, *settings, *command, **options)


def install_libraries():
    wanted = (HERE / "requirements.txt").read_text() + (SOURCE / "bench/clients/requirements.txt").read_text()
    stamp = ROOT / "opt/requirements.txt"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    pip = [BUILD / "pip/bin/pip", "install", "--upgrade", "--no-compile", "--target", ROOT / "opt/libraries"]
    pip += ["--python-version", "3.11", "--only-binary", ":all:"]
    run(*pip, "--requirement", HERE / "requirements.txt")
    run(*pip, "--no-deps", "pyrender==0.1.45")
    stamp.write_text(wanted)


def setUpModule():
    if os.getuid():
        sys.exit("Making a root and entering it needs the superuser")
    if not (ROOT / "opt/is-complete").exists():
        shutil.rmtree(ROOT, ignore_errors=True)
        run("debootstrap", "--variant=minbase", "--include=python3-venv", "bookworm", ROOT)
        (ROOT / "opt/is-complete").touch()
    install_libraries()
    enter(ROOT, "dpkg", "--purge", "smalti")
    shutil.rmtree(FILES, ignore_errors=True)
    prefix = unpack_tarball(FILES / "unpacked")
    build_egl_program(FILES / "egl")
    build_osmesa_program(FILES / "osmesa", prefix)
    for file in package("*.deb"), package("*.whl"), HERE / "draw_red.py", SOURCE / "examples/dask/render_frames.py":
        shutil.copy(file, FILES)
    run("chown", "-R", NOBODY, FILES)
    as_user("python3", "-m", "venv", "venv")
    as_user("pip", "install", "--no-index", package("*.whl").name)
    # Sorted before smalti.pth, as if they were installed beside it.
    (FILES / "venv/lib/python3.11/site-packages/libraries.pth").write_text("/opt/libraries\n")


class BareSystem(unittest.TestCase):
    def expect_working(self, smalti):
        self.assertRegex(as_user(smalti, "info"), "Renderer +Smalti")
        (FILES / "sketch.png").unlink(missing_ok=True)
        as_user(smalti, "play", "fountain", "--png", "sketch.png")
        self.assertGreater((FILES / "sketch.png").stat().st_size, 50_000)
        self.assertRegex(as_user(smalti, "run", "./egl"), DRAWS_ON_SMALTI)
        self.assertRegex(as_user(smalti, "run", "./osmesa"), DRAWS_ON_SMALTI)

    def test_the_root_has_no_graphics(self):
        self.assertNotRegex(as_user("/sbin/ldconfig", "-p"), "lib(E?GL|OpenGL|OSMesa|LLVM|X11|xcb)")
        self.assertIn("libEGL.so.1", as_user("./egl", status=127))

    def test_the_tarball_works_wherever_it_is(self):
        as_user("cp", "-a", "unpacked", "moved again")
        as_user("ln", "-s", "moved again/bin/smalti", "link")
        self.expect_working("./link")

    def test_the_deb_works_and_leaves_nothing_behind(self):
        listing = ["find", ROOT / "usr", ROOT / "etc", "-not", "-name", "*.pyc"]
        before = sorted(run(*listing).splitlines())
        enter(ROOT, "dpkg", "--install", HOME / package("*.deb").name)
        self.expect_working("/usr/bin/smalti")
        glvnd_alone = "LD_LIBRARY_PATH=/usr/lib/smalti/glvnd:/usr/lib/smalti/glvnd/no-x11"
        self.assertRegex(as_user(glvnd_alone, "./egl"), DRAWS_ON_SMALTI)
        enter(ROOT, "dpkg", "--purge", "smalti")
        self.assertEqual(sorted(run(*listing).splitlines()), before)

    def test_the_wheel_gives_the_command(self):
        self.expect_working("smalti")
        self.assertEqual(as_user("smalti", "run", "sh", "-c", "yes | head -1"), "y\n")  # SIGPIPE is not left ignored
        self.assertLess(installed_bytes(FILES / "venv/lib/python3.11/site-packages/smalti"), 6_000_000)

    def test_use_serves_this_process_and_its_children(self):
        for library in LIBRARIES:
            with self.subTest(library):
                child = f"subprocess.check_call([sys.executable, 'draw_red.py', '{library}'])"
                script = f"import draw_red, smalti, subprocess, sys; smalti.use(); draw_red.with_{library}(); {child}"
                as_user("python", "-c", script)

    def test_use_keeps_a_choice_of_osmesa(self):
        script = "import draw_red, os, smalti; smalti.use(); smalti.use(); draw_red.with_mujoco()"
        self.assertIn("osmesa", as_user("MUJOCO_GL=osmesa", "python", "-c", f"{script}; print(os.getenv('MUJOCO_GL'))"))

    def test_use_after_the_import_says_what_to_do(self):
        self.assertIn("before importing", as_user("python", "-c", "import mujoco, smalti; smalti.use()", status=1))

    def test_the_pytest_option_comes_before_conftest(self):
        (FILES / "conftest.py").write_text("import mujoco\n")
        (FILES / "test_user.py").write_text("from draw_red import with_mujoco as test_mujoco\n")
        self.assertIn("1 passed", as_user("python", "-m", "pytest", "--smalti", "test_user.py"))
        self.assertIn("1 failed", as_user("python", "-m", "pytest", "test_user.py", status=1))

    def test_a_dask_cluster_renders_what_one_process_does(self):
        self.assertIn("100% Completed", as_user("python", "render_frames.py", "frames", "--frames", "40"))
        alone = "import render_frames as r; open('alone', 'wb').writelines(r.render(r.make_poses(40)))"
        as_user("SMALTI_THREADS=3", "python", "-c", alone)
        frames = [path.read_bytes() for path in sorted((FILES / "frames").iterdir())]
        self.assertEqual(len(set(frames)), 40)
        self.assertTrue(b"".join(frames) == (FILES / "alone").read_bytes())
