"""In a window on an X server of its own, while its files are edited."""

import struct
import subprocess
import time

from support import BLUE, GREEN, RED, SKETCH, SMALTI, InFolder, paint

from harness.drivers import x_server

PATIENCE_SECONDS = 30


class Window(InFolder):
    def setUp(self):
        super().setUp()
        self.on_display = ["env", f"DISPLAY={self.enterContext(x_server())}"]
        self.log = self.folder / "log"

    def start(self, sketch):
        with self.log.open("w") as log:
            command = [*self.on_display, SMALTI, "play", "--size", "64x64", self.write("sketch.lua", sketch)]
            self.player = self.enterContext(subprocess.Popen(command, stdout=log, stderr=log))
        self.addCleanup(self.player.kill)

    def pixel(self):
        dump = subprocess.check_output([*self.on_display, "xwd", "-root", "-silent"])
        height, pixel_bits, row_bytes = struct.unpack_from(">20xI20xII", dump)
        at = len(dump) - (height - 32) * row_bytes + 32 * pixel_bits // 8
        return tuple(dump[at : at + 3][::-1])

    def wait_for(self, holds):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            self.assertIsNone(self.player.poll(), self.log.read_text())
            self.assertLess(time.monotonic(), deadline, self.log.read_text())
            time.sleep(0.02)

    def expect(self, color):
        self.wait_for(lambda: self.pixel() == color)

    def expect_said(self, text):
        self.wait_for(lambda: text in self.log.read_text())

    def send(self, *words):
        subprocess.run([*self.on_display, "xdotool", *words], check=True)

    def test_saves_show_and_mistakes_leave_the_last_good_version(self):
        self.write("paint.frag", paint("1, 0, 0"))
        self.start(f"print('started')\n{SKETCH}")
        self.expect(RED)
        self.write("paint.frag", paint("0, 1, 0"))
        self.expect(GREEN)
        self.write("paint.frag", paint("oops"))
        self.expect_said("paint.frag:4")
        self.assertEqual(self.pixel(), GREEN)
        self.write("saved.tmp", paint("0, 0, 1")).replace(self.folder / "paint.frag")
        self.expect(BLUE)
        self.assertEqual(self.log.read_text().count("started"), 1)

        for line, mistake in enumerate(["function frame(", "function frame() clear(1) x.y = 1 end", "error('no')"], 2):
            self.write("sketch.lua", "\n" * (line - 1) + mistake)
            self.expect_said(f"sketch.lua:{line}:")
            self.assertEqual(self.pixel(), BLUE)
        self.write("paint.frag", paint("0, 1, 0"))
        self.write("saved.tmp", SKETCH).replace(self.folder / "sketch.lua")
        self.expect(GREEN)

    def test_shaders_reload_while_the_script_is_broken(self):
        self.write("paint.frag", paint("1, 0, 0"))
        self.start(SKETCH)
        self.expect(RED)
        self.write("sketch.lua", "oops")
        self.expect_said("sketch.lua:1:")
        self.write("paint.frag", paint("0, 1, 0"))
        self.expect(GREEN)

    def test_a_version_that_fails_later_gives_way_to_the_one_before(self):
        self.start("function frame() clear(0, 1, 0) end")
        self.expect(GREEN)
        self.write("sketch.lua", "n = 0 function frame() n = n + 1 clear(1) assert(n < 5) end")
        self.expect_said("sketch.lua:1: assertion")
        self.expect(GREEN)

    def test_it_waits_for_a_first_good_version(self):
        self.start(SKETCH)
        self.expect_said("cannot read")
        self.write("paint.frag", paint("1, 0, 0"))
        self.expect(RED)

    def test_an_endless_loop_is_stopped(self):
        self.start("function frame() clear(0, 1, 0) end")
        self.expect(GREEN)
        self.write("sketch.lua", "\nwhile true do end")
        self.expect_said("sketch.lua:2: the script is still running")

    def test_input_reaches_the_sketch_and_the_camera(self):
        self.start("""function key(name, is_down) print(name, is_down) end
            function pointer(x, y, is_down) print(x, y, is_down) end
            function frame() if camera.eye.x < -0.1 then clear(1) else clear(0, 0, 1) end end""")
        self.expect(BLUE)
        self.send("mousemove", "10", "20", "key", "Up", "mousedown", "1")
        self.expect_said("up\ttrue\nup\tfalse")
        self.expect_said("10.0\t44.0\ttrue")
        self.send("mousemove", "50", "20")
        self.expect(RED)
        self.send("key", "Escape")
        self.assertEqual(self.player.wait(PATIENCE_SECONDS), 0)
