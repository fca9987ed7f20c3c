import os
import platform
import subprocess
import unittest
from pathlib import Path

BUILD = Path(os.environ["SMALTI_BUILD"])


def draw(scene, *emulator):
    command = [BUILD / "bin/smalti", "run", *emulator, BUILD / "bin/bench_scenes", scene, "miniature"]
    return subprocess.run(command, capture_output=True, check=True, timeout=300)


@unittest.skipUnless(platform.machine() == "x86_64", "only x86-64 processors lack a back end")
@unittest.skipUnless(
    "SMALTI_SANITIZE:STRING=\n" in (BUILD / "CMakeCache.txt").read_text(), "sanitizers cannot be emulated"
)
class OldProcessor(unittest.TestCase):
    def test_without_avx2_the_picture_is_the_same_and_the_slowness_is_explained_once(self):
        for processor, scene in ("qemu64", "mesh-2k"), ("Nehalem", "texture-srgb"):
            with self.subTest(processor):
                here, there = draw(scene), draw(scene, "qemu-x86_64", "-cpu", processor)
                self.assertGreater(len(set(here.stdout)), 50)
                self.assertTrue(here.stdout == there.stdout, "the pictures differ")
                self.assertEqual(there.stderr.count(b"lacks AVX2"), 1)
