"""The command, and the files that it reads."""

import codecs

from support import BLUE, GREEN, RED, SKETCH, SKETCHES, InFolder, paint, png, read_png


class Command(InFolder):
    def test_each_bundled_sketch_is_short_and_draws_the_same_varied_picture_twice(self):
        names = sorted(path.stem for path in SKETCHES.glob("*.lua"))
        self.assertEqual(names, ["culling", "fountain", "storage", "targets", "triangle"])
        for name in names:
            with self.subTest(name):
                self.assertLess(len((SKETCHES / f"{name}.lua").read_text().splitlines()), 60)
                rows = self.picture(name, "160x90", frames=2)
                self.assertGreater(len({pixel for row in rows for pixel in row}), 200)
                self.assertEqual(rows, self.picture(name, "160x90", frames=2))

    def test_a_lone_shader_gets_the_size_and_a_fixed_clock(self):
        body = "c = vec4(p.x > iResolution.x / 2.0, p.y > 1.0, iTime * 60.0 * iFrame / 255.0, 0);"
        shader = self.write("toy.frag", f"void mainImage(out vec4 c, vec2 p) {{ {body} }}")
        self.assertEqual(self.picture(shader, "2x2", 4), [[(0, 255, 9), (255, 255, 9)], [(0, 0, 9), (255, 0, 9)]])

    def test_a_lone_shader_may_have_a_main_of_its_own(self):
        shader = self.write("whole.frag", "void main() { gl_FragColor = vec4(0, 1, 0, 1); }")
        self.assertEqual(self.picture(shader, "1x1"), [[GREEN]])

    def test_an_error_in_a_lone_shader_names_its_own_line(self):
        shader = self.write("toy.frag", "void mainImage(out vec4 c, vec2 p) {\n\n    c = missing;\n}")
        self.assertRegex(self.play(shader, "--frames", "1", status=1).stderr, r"toy\.frag:3\b.*missing")

    def test_marks_in_the_name_save_every_frame(self):
        sketch = self.write("fade.lua", "function frame(time) clear(time * 60 / 255) end")
        self.play(sketch, "--size", "1x1", "--frames", "3", "--png", self.folder / "%s-##.png")
        self.assertEqual([read_png(self.folder / f"%s-0{n}.png")[0][0][0] for n in range(3)], [0, 1, 2])

    def test_wrong_usage_is_explained(self):
        for options in ["--size", "8"], ["--size", "0x8"], ["--size", "8x99999"], ["--frames", "-1"], ["--what"], ["b"]:
            self.assertIn("usage:", self.play("triangle", *options, status=2).stderr)
        self.assertIn("absent.lua", self.play("absent.lua", "--frames", "1", status=1).stderr)
        self.assertIn("cannot write /dev/full", self.play("triangle", "--png", "/dev/full", status=1).stderr)


class Files(InFolder):
    def test_files_as_people_save_them(self):
        for start, newline in (b"", b"\n"), (codecs.BOM_UTF8, b"\r\n"), (codecs.BOM_UTF8, b"\r"):
            self.write("paint.frag", start + paint("0, 1, 0 /* é */").encode().replace(b"\n", newline).rstrip())
            sketch = self.write("SKETCH.LUA", start + f"-- é\n{SKETCH}".encode().replace(b"\n", newline))
            self.assertEqual(self.picture(sketch, "1x1"), [[GREEN]])
            self.write("paint.frag", start + paint("oops").encode().replace(b"\n", newline))
            self.assertRegex(self.play(sketch, "--frames", "1", status=1).stderr, r"paint\.frag:4\b")

    def test_utf16_is_named(self):
        sketch = self.write("sketch.lua", SKETCH.encode("utf-16"))
        self.assertIn("UTF-16", self.play(sketch, "--frames", "1", status=1).stderr)

    def test_an_error_in_a_string_names_the_line_of_the_script(self):
        done = self.script("\nprogram { vertex = { '#version 330', [[\nvoid main() {\n  oops;\n}]] } }", status=1)
        self.assertRegex(done.stderr, r"sketch\.lua:4\b.*oops")

    def test_scripts_are_required_from_the_sketchs_folder(self):
        self.write("parts/count.lua", "loads = (loads or 0) + 1 return 7")
        self.assertEqual(self.printed("print(require 'parts.count', require 'parts.count', loads)"), ["7", "7", "1"])

    def test_an_image_keeps_its_way_up(self):
        self.write("pictures/é 1.png", png([[RED, GREEN], [BLUE, RED]]))
        shader = (
            "#version 330\nin vec2 uv; uniform sampler2D s; out vec4 c; void main() { c = texture(s, uv / 2 + 0.5); }"
        )
        sketch = f"""local show = program {{ vertex = "quad.vert", fragment = [[{shader}]] }}
            show.s = load_image("pictures/é 1.png", {{ filter = "nearest" }})
            function frame() show:draw(shape.quad()) end"""
        self.assertEqual(self.picture(self.write("image.lua", sketch), "2x2"), [[RED, GREEN], [BLUE, RED]])

    def test_a_model_is_triangulated_and_fitted(self):
        for start, newline in ("", "\n"), ("\ufeff", "\r\n"):
            self.write("é square.obj", start + newline.join(["v 2 2 0", "v 6 2 0", "v 6 6 0", "v 2 6 0", "f 1 2 3 4"]))
            script = "m = load_model('é square.obj') print(#m.indices, m.position:read()[1], m.normal:read()[3])"
            self.assertEqual(self.printed(script), ["6", "-1.0", "1.0"])

    def test_damaged_images_and_models_are_named(self):
        self.write("cut.png", png([[RED] * 9] * 9)[:50])
        self.write("noise.obj", "f 1 2 3")
        for call in "load_image 'cut.png'", "load_image 'absent.png'", "load_model 'noise.obj'", "load_model 'no.obj'":
            self.assertRegex(self.script(call, status=1).stderr, r"sketch\.lua:1: .*" + call.split("'")[1])


class Sandbox(InFolder):
    def test_nothing_reaches_outside(self):
        self.assertEqual(set(self.printed("print(os, io, package, debug, load, loadfile, dofile)")), {"nil"})
        self.assertIn("os.lua", self.script("require 'os'", status=1).stderr)
        self.assertEqual(self.printed("print(getmetatable(screen))"), ["target"])

    def test_compiled_chunks_are_refused(self):
        self.write("compiled.lua", b"\x1bLua")
        self.assertIn("binary chunk", self.script("require 'compiled'", status=1).stderr)
