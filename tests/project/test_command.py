import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["SMALTI_BUILD"])


def smalti(*arguments, command=BUILD / "bin/smalti", **variables):
    return subprocess.run([command, *arguments], capture_output=True, text=True, env=os.environ | variables)


class Command(unittest.TestCase):
    def test_run_passes_arguments_unchanged(self):
        self.assertEqual(smalti("run", "printf", "%s|", "a b", "", "--help", "$x").stdout, "a b||--help|$x|")

    def test_run_passes_on_the_exit_status_and_signals(self):
        self.assertEqual(smalti("run", "sh", "-c", "exit 42").returncode, 42)
        self.assertEqual(smalti("run", "--", "sh", "-c", "kill -TERM $$").returncode, -signal.SIGTERM)

    def test_run_keeps_the_users_library_path(self):
        done = smalti("run", "printenv", "LD_LIBRARY_PATH", LD_LIBRARY_PATH="/opt/own")
        self.assertEqual(done.stdout, f"{BUILD.resolve()}/lib:/opt/own\n")

    def test_an_empty_library_path_does_not_become_the_working_folder(self):
        self.assertNotIn(":", smalti("run", "printenv", "LD_LIBRARY_PATH", LD_LIBRARY_PATH="").stdout)

    def test_a_missing_program_is_named(self):
        done = smalti("run", "no-such-program")
        self.assertEqual(done.returncode, 127)
        self.assertIn("no-such-program", done.stderr)

    def test_a_missing_driver_is_an_error(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "bin").mkdir()
            done = smalti("run", "true", command=shutil.copy(BUILD / "bin/smalti", Path(folder, "bin")))
        self.assertEqual(done.returncode, 125)
        self.assertIn("libsmalti", done.stderr)

    def test_wrong_usage_is_explained(self):
        for arguments in [], ["run"], ["run", "--"], ["draw"], ["info", "extra"]:
            done = smalti(*arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn("usage:", done.stderr)

    def test_info_shows_the_driver_and_its_threads(self):
        done = smalti("info", SMALTI_THREADS="3")
        self.assertEqual(done.returncode, 0, done.stderr)
        for pattern in r"Renderer +Smalti", r"Threads +3\n", r"Core +\d\.\d", r"GL_MAX_TEXTURE_SIZE +\d+":
            self.assertRegex(done.stdout, pattern)

    def test_run_twice_adds_its_folder_once(self):
        done = smalti("run", BUILD / "bin/smalti", "run", "printenv", "LD_LIBRARY_PATH", LD_LIBRARY_PATH="/opt/own")
        self.assertEqual(done.stdout, f"{BUILD.resolve()}/lib:/opt/own\n")

    def test_no_setting_for_a_screen_overrides_run(self):
        self.assertNotIn("FORCE_VENDOR", smalti("run", "env", **{"__GLX_FORCE_VENDOR_LIBRARY_0": "mesa"}).stdout)

    def test_env_quotes_what_it_prints(self):
        odd = "/a b/it's/$(echo no)/`x`\\\n\"é"
        script = smalti("env", LD_LIBRARY_PATH=odd).stdout
        done = subprocess.run(["sh", "-c", script + "printenv LD_LIBRARY_PATH"], capture_output=True, text=True)
        self.assertEqual(done.stdout, f"{BUILD.resolve()}/lib:{odd}\n")

    def test_llvmpipes_thread_setting_counts_where_ours_is_unset(self):
        for ours, theirs, count in ("", "5", 5), ("3", "5", 3), ("", "0", 1):
            done = smalti("info", SMALTI_THREADS=ours, LP_NUM_THREADS=theirs)
            self.assertRegex(done.stdout, rf"Threads +{count}\n")

    def test_threads_follow_the_affinity_mask(self):
        one = str(min(os.sched_getaffinity(0)))
        done = smalti("-c", one, BUILD / "bin/smalti", "info", command="taskset", SMALTI_THREADS="", LP_NUM_THREADS="")
        self.assertRegex(done.stdout, r"Threads +1\n")
