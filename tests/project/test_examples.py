import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["SMALTI_BUILD"])


class Examples(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def render(self, scene, threads):
        path = self.folder / f"{scene}-{threads}.png"
        command = [BUILD / "bin/smalti", "run", BUILD / "bin/bench_scenes", scene, "picture", path]
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            env=os.environ | {"SMALTI_THREADS": str(threads)},
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return path

    def expect_same_picture(self, first, second):
        done = subprocess.run([BUILD / "bin/compare_pictures", first, second], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertTrue(first.read_bytes() == second.read_bytes(), done.stdout)

    def test_both_spellings_give_one_picture(self):
        for first, second in ("spheres", "spheres-core"), ("sprites", "sprites-core"), ("meshlets-nv", "meshlets-ext"):
            with self.subTest(first):
                self.expect_same_picture(self.render(first, 2), self.render(second, 3))
