import os
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SMALTI_BUILD"])
SANITIZED = "SMALTI_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()


class SupportPage(unittest.TestCase):
    @unittest.skipIf(SANITIZED, "Python cannot load a driver that was built with sanitizers")
    def test_the_page_says_what_the_driver_says(self):
        command = [BUILD / "bin/smalti", "run", sys.executable, "-Bm", "harness.support_table"]
        generated = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
        self.assertEqual((ROOT / "docs/support.md").read_text(), generated)
