"""The packages on this machine, where Mesa stands in for a GPU's driver."""

import shutil
import sys
from pathlib import Path

from support import (
    BUILD,
    DRAWS_ON_SMALTI,
    SOURCE,
    InFolder,
    build_egl_program,
    build_osmesa_program,
    installed_bytes,
    package,
    run,
    unpack_tarball,
)

MESA = Path("/usr/share/glvnd/egl_vendor.d/50_mesa.json")
ASK_GLX = ["wflinfo", "--platform", "glx", "--api", "gl"]


class BesideMesa(InFolder):
    def test_any_other_driver_comes_first(self):
        run("dpkg", "--extract", package("*.deb"), self.folder)
        vendors = self.folder / "usr/share/glvnd/egl_vendor.d"
        system = {"__EGL_VENDOR_LIBRARY_DIRS": str(vendors), "LD_LIBRARY_PATH": str(self.folder / "usr/lib")}
        program = build_egl_program(self.folder / "egl")
        self.assertRegex(run(program, **system), DRAWS_ON_SMALTI)
        for name in "10_nvidia.json", "50_mesa.json", "99_late.json", "vivante.json":
            shutil.copy(MESA, vendors / name)
            self.assertNotIn("Smalti", run(program, **system))
            (vendors / name).unlink()
        self.assertNotIn("Smalti", run("xvfb-run", "-a", *ASK_GLX, **system))

    def test_every_file_has_our_name_in_its_path(self):
        run("dpkg", "--extract", package("*.deb"), self.folder)
        files = [str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if not path.is_dir()]
        self.assertEqual([file for file in files if "smalti" not in file], [])
        self.assertLess(installed_bytes(self.folder), 6_000_000)

    def test_run_overrides_what_selects_mesa(self):
        smalti = unpack_tarball(self.folder / "it's a földer") / "bin/smalti"
        mesa = {
            "__EGL_VENDOR_LIBRARY_FILENAMES": str(MESA),
            "__GLX_VENDOR_LIBRARY_NAME": "mesa",
            "__GLX_FORCE_VENDOR_LIBRARY_0": "mesa",
        }
        self.assertRegex(run(smalti, "run", build_egl_program(self.folder / "egl"), **mesa), DRAWS_ON_SMALTI)
        self.assertIn("renderer string: Smalti", run(smalti, "run", "xvfb-run", "-a", *ASK_GLX, **mesa))

    def test_a_damaged_installation_runs_nothing(self):
        for name in "libsmalti.so.0", "libGLX_smalti.so.0", "libOSMesa.so.8", "zz_smalti.json":
            prefix = unpack_tarball(self.folder / f"without-{name[:6]}")
            for path in list(prefix.rglob(name)):
                path.unlink()
            self.assertIn(name, run(prefix / "bin/smalti", "run", "true", status=125))

    def test_cmake_installs_what_a_build_needs(self):
        prefix = self.folder / "prefix"
        run("cmake", "--install", BUILD, "--prefix", prefix, "--strip")
        for compiler in "cc", "c++":
            self.assertRegex(run(build_osmesa_program(self.folder / "osmesa", prefix, compiler)), DRAWS_ON_SMALTI)
        self.assertIn(f"{prefix}/lib", run(prefix / "bin/smalti", "info"))

    def test_the_manual_and_the_completions_know_every_verb(self):
        share = unpack_tarball(self.folder / "prefix") / "share"
        usage = run(share / "../bin/smalti", "--help").replace("usage:", "").splitlines()
        verbs = {line.split()[1] for line in usage if line.split()[:1] == ["smalti"]}
        ask = '. "$0"; COMP_WORDS=(smalti ""); COMP_CWORD=1; _smalti; echo "${COMPREPLY[@]}"'
        self.assertLessEqual(verbs, set(run("bash", "-c", ask, share / "bash-completion/completions/smalti").split()))
        for verb in verbs:
            self.assertIn(f"smalti {verb}", (share / "man/man1/smalti.1").read_text().replace("\\", ""))
            self.assertIn(verb, (share / "zsh/vendor-completions/_smalti").read_text())

    def test_pip_builds_from_git_and_use_will_not_follow_mesa(self):
        run(sys.executable, "-m", "venv", self.folder)
        python = self.folder / "bin/python"
        quickly = "--config-settings=cmake.build-type=Debug"
        run(python, "-m", "pip", "install", quickly, f"git+{SOURCE.as_uri()}", cwd=self.folder)
        self.assertRegex(run(self.folder / "bin/smalti", "info"), "Renderer +Smalti")
        egl = "ctypes.CDLL('libEGL.so.1')"
        ask = f"{egl}.eglQueryString(None, 0x3055)"  # which makes libglvnd load its vendors
        loaded = "print(*{word for word in open('/proc/self/maps').read().split() if 'libEGL' in word})"
        in_time = run(python, "-c", f"import ctypes, smalti; {egl}; smalti.use(); {ask}; {loaded}")
        self.assertNotIn("mesa", in_time)
        self.assertEqual(in_time.count("libEGL.so.1"), 1)
        too_late = run(python, "-c", f"import ctypes, smalti; {ask}; smalti.use()", status=1)
        self.assertRegex(too_late, "already loaded: .*libEGL_mesa.*smalti run")
