import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SMALTI = Path(os.environ["SMALTI_BUILD"]).resolve() / "bin/smalti"
SKETCHES = Path(__file__).resolve().parents[2] / "play/sketches"
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)

FULL_SCREEN = "#version 330\nin vec3 position; out vec2 uv; void main() { gl_Position = vec4(uv = position.xy, 0, 1); }"
SKETCH = """local paint = program { vertex = "quad.vert", fragment = "paint.frag" }
local quad = shape.quad()
function frame()
    paint.strength = 1
    paint:draw(quad)
end
"""


def paint(color):
    body = f"color = vec4({color}, 1) * strength;"
    return f"#version 330\nuniform float strength;\nout vec4 color;\nvoid main() {{ {body} }}\n"


def png(rows):
    """The file for rows of RGB pixels, top first."""
    pixels = bytes(value for row in rows for pixel in row for value in pixel)
    return subprocess.check_output(["pnmtopng"], input=b"P6 %d %d 255 " % (len(rows[0]), len(rows)) + pixels)


def read_png(path):
    """Rows of RGB pixels, top first."""
    _, size, _, pixels = subprocess.check_output(["pngtopnm", path]).split(b"\n", 3)
    width = int(size.split()[0])
    triples = [tuple(pixels[at : at + 3]) for at in range(0, len(pixels), 3)]
    return [triples[at : at + width] for at in range(0, len(triples), width)]


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(suffix=" café d'été")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("quad.vert", FULL_SCREEN)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def play(self, *arguments, status=0):
        done = subprocess.run(
            [SMALTI, "play", *arguments], capture_output=True, text=True, errors="replace", timeout=120
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def picture(self, sketch, size="4x4", frames=1):
        self.play(sketch, "--size", size, "--frames", str(frames), "--png", self.folder / "out.png")
        return read_png(self.folder / "out.png")

    def script(self, text, status=0):
        """Runs it as the body of `frame`, from line 1 of its file."""
        sketch = self.write("sketch.lua", f"function frame() {text}\nend")
        return self.play(sketch, "--size", "8x8", "--frames", "1", status=status)

    def printed(self, text):
        return self.script(text).stdout.split()
