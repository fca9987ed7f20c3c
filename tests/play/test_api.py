"""The script API, against values worked out by hand."""

from support import FULL_SCREEN, InFolder, paint

COMPUTE = "#version 430\nlayout(local_size_x = 1) in;\n"


def numbers(words):
    return [round(float(word), 4) for word in words]


class Pipelines(InFolder):
    def test_vectors_and_matrices(self):
        script = """local turn = mat.translate(vec(1, 2, 3)) * mat.rotate(90, vec(0, 0, 1)) * mat.scale(2)
            local v = turn * vec(1, 0, 0)
            print(v.x, v.y, v.z, (turn:inverse() * v).x, (2 * v - vec(v.xy, 0)):length() ^ 2)
            print(vec(1, 0, 0):cross(vec(0, 1, 0)).z, v:dot(v.zyx), (camera.view * camera.eye):length())"""
        self.assertEqual(numbers(self.printed(script)), [1, 4, 3, 1, 53, 1, 22, 0])

    def test_uniforms_blocks_and_storage_by_name(self):
        source = """uniform ivec2 pairs[2]; uniform bool flag; uniform float unused;
            layout(std140) uniform Members { float list[2]; layout(row_major) mat3 turn; };
            layout(std140) uniform Whole { vec4 row; };
            layout(std430) buffer Out { float o[]; };
            void main() { o[0] = pairs[1].y; o[1] = float(flag); o[2] = list[1]; o[3] = turn[0][1]; o[4] = row.w; }"""
        script = f"""local p = program {{ compute = [[{COMPUTE}{source}]] }}
            p.pairs, p.flag, p.unused, p.list = {{ {{ 1, 2 }}, vec(3, 4) }}, true, 1, {{ 5, 6 }}
            p.turn, p.Whole, p.Out = mat.rotate(90, vec(0, 0, 1)), buffer("vec4", vec(0, 0, 0, 7)), buffer("float", 5)
            p:dispatch(1)
            print(table.unpack(p.Out:read()))"""
        self.assertEqual(numbers(self.printed(script)), [4, 1, 6, 1, 7])

    def test_feedback_counts_and_may_overwrite_its_input(self):
        script = """local p = program {
                vertex = "#version 150\\nin int n; out int m; void main() { m = n; }",
                geometry = [[#version 150
                    layout(points) in; layout(points, max_vertices = 1) out; in int m[]; out int half_n;
                    void main() { half_n = m[0] / 2; if (m[0] % 2 == 0) EmitVertex(); }]],
                capture = { n = "half_n" } }
            local mesh = { mode = "points", n = buffer("int", { 4, 5, 6, 8 }) }
            print(p:capture(mesh, mesh), p:capture(mesh, mesh), #mesh.n, table.unpack(mesh.n:read()))"""
        self.assertEqual(self.printed(script), ["3", "2", "2", "1", "2"])

    def test_instance_streams_old_matrices_and_bindable_uniforms(self):
        script = """local p = program { capture = { o = "o" }, vertex = [[
                #extension GL_EXT_bindable_uniform : require
                bindable uniform vec4 extra[2]; attribute mat4 shift; varying float o;
                void main() { gl_Position = gl_ModelViewMatrix * shift * gl_Vertex;
                    o = gl_Position.x + extra[1].x; }]] }
            p.extra = buffer("vec4", { 0, 0, 0, 0, 100, 0, 0, 0 })
            local into = { o = buffer("float", 9) }
            local instances = { shift = buffer("mat4", { mat.identity(), mat.translate(vec(2, 0, 0)) }) }
            local point = { mode = "points", position = buffer("vec3", vec(1, 0, 0)) }
            p:capture(point, into, { instances = instances, model = mat.scale(10) })
            print(table.unpack(into.o:read()))"""
        self.assertEqual(numbers(self.printed(script)), [110, 130])

    def test_tessellation(self):
        script = """local p = program { capture = { o = "o" }, vertex = "#version 400\\nvoid main() {}",
                control = [[#version 400
                    layout(vertices = 1) out; void main() { gl_TessLevelOuter = float[](1, 3, 0, 0); }]],
                evaluation = "#version 400\\nlayout(isolines) in; out float o; void main() { o = gl_TessCoord.x; }" }
            print(p:capture(2, { o = buffer("float", 99) }, { patch = 1 }))"""
        self.assertEqual(self.printed(script), ["12"])

    def test_several_attachments_blits_and_read_back(self):
        script = """local layers = target { "rgba32f", "r32ui", width = 2, height = 2 }
            layers:use()
            clear()
            program { vertex = "quad.vert", fragment = [[#version 330
                in vec2 uv; layout(location = 0) out vec4 a; layout(location = 1) out uint b;
                void main() { a = vec4(uv, 0, 1); b = 4000000000u; }]] }:draw(shape.quad())
            print(layers:read(0, 0, 2), layers:read(0, 0, "depth"), layers[1].width, layers:read(1, 0))
            layers:blit(screen, { x = 4, width = 2, height = 2 })
            print((screen:read(5, 0)) > 0 and 1 or 0, (screen:read(7, 0)))"""
        self.assertEqual(numbers(self.printed(script)), [4000000000, 0.5, 2, 0.5, -0.5, 0, 1, 1, 0])

    def test_images_and_texture_data(self):
        source = "layout(r32f) uniform image2D i; uniform sampler2D s;"
        source += "void main() { imageStore(i, ivec2(0), 2 * texelFetch(s, ivec2(1, 0), 0)); }"
        script = f"""local p, into = program {{ compute = [[{COMPUTE}{source}]] }}, target {{ "r32f" }}
            p.i, p.s = into[1], texture {{ width = 2, height = 1, format = "r32f", data = {{ 3, 4 }} }}
            p:dispatch(1)
            print(into:read(0, 0))"""
        self.assertEqual(self.printed(script), ["8.0"])

    def test_every_shape_faces_outward(self):
        script = """local p = program { vertex = "void main() { gl_Position = ftransform(); }",
                fragment = "void main() { gl_FragColor = vec4(gl_FrontFacing); }" }
            camera.yaw, camera.pitch, camera.distance = 20, 20, 2.5
            for _, make in pairs(shape) do clear() p:draw(make()) print((screen:read(4, 3))) end"""
        self.assertEqual(self.printed(script), ["1.0"] * 5)

    def test_queries(self):
        script = "print(has_extension 'GL_NV_mesh_shader', has_extension 'NV_mesh', limit 'GL_MAX_DRAW_BUFFERS')"
        self.assertEqual(self.printed(script), ["true", "false", "8"])


class Mistakes(InFolder):
    def test_each_names_its_line_and_its_cause(self):
        self.write("paint.frag", paint("1, 0, 0"))
        mistakes = {
            "p.strenght = 1": "no uniform or block 'strenght'; it has: strength",
            "p.strength = vec(1, 2)": "strength holds 1 of float, but got 2",
            "p.strength = 'much'": "not a string",
            "p.strength = buffer('float', 1)": "not a block or a bindable",
            "p:draw({})": "reads 'position'",
            "p:draw({ position = 1 })": "position must be a buffer",
            "p:draw({ position = buffer('int', 3) })": "of type int",
            "p:draw(shape.quad(), { blend = 'glow' })": "one of: none alpha add",
            "p:draw(shape.quad(), { instance = 2 })": "no option 'instance'",
            "p:draw(shape.quad(), { count = 7 })": "from 0 to 6",
            "p:dispatch(1)": "no compute stage",
            "p:capture(shape.quad(), {})": "without `capture`",
            "p:paint()": "a program has no 'paint'",
            "buffer('vec3', { 1, 2 })": "takes 3 numbers",
            "buffer('uint', { -1 })": "cannot hold -1",
            "buffer('mat4', 1 << 30)": "2 GiB",
            "buffer('float', 2):write({ 1, 2 }, 2)": "do not fit",
            "t = {} t[1] = t buffer('float', t)": "nested",
            "target { 'rgb' }": "one of: rgba8",
            "screen:read(8, 0)": "from 0 to 7",
            "x = vec(1, 2) + vec(1, 2, 3)": "2 components and the other 3",
            "camera.distanse = 2 x = camera.view": "no option 'distanse'",
            "program { vertex = 'absent.vert' }": "cannot read .*absent.vert",
            "program { vertex = '#version 330\\nvoid f() {}' }": "does not link",
        }
        for mistake, cause in mistakes.items():
            with self.subTest(mistake):
                script = f"local p = program {{ vertex = 'quad.vert', fragment = 'paint.frag' }}\n{mistake}"
                self.assertRegex(self.script(script, status=1).stderr, rf"sketch\.lua:2: .*{cause}")

    def test_no_arguments_of_any_type_crash_it(self):
        self.write("paint.frag", paint("1, 0, 0"))
        script = f"""local p = program {{ vertex = [[{FULL_SCREEN}]], fragment = 'paint.frag',
                capture = {{ uv = 'uv' }} }}
            local b, v, m = buffer("vec3", 3), vec(1, 2, 3), mat.identity()
            local values = {{ p, b, v, m, screen, screen[1], shape.quad(), {{}}, true, 0, 1, -1, 3, 0.5, 0 / 0, 1 << 40,
                "", "depth", "vec3", "rgba8", "quad.vert", "strength", print, vec(1, 2) }}
            local names = {{ 1, 2, "width", "height", "depth", "data", "format", "mode", "count", "instances", "model",
                "vertex", "capture", "position", "indices", "uv", "attachment" }}
            local calls = {{ buffer, texture, target, program, clear, vec, limit, has_extension, load_image, p.draw,
                p.capture, p.dispatch, p.has, b.read, b.write, v.dot, v.cross, m.inverse, screen.use, screen.read,
                screen.blit, mat.scale, mat.rotate, mat.look_at, shape.sphere, read_text,
                function(a, c, d) a[c] = d end, function(a, c) return a[c] end, function(a, c) return a * c end }}
            local function any(depth)
                if depth > 0 and math.random(3) == 1 then
                    local function name() return names[math.random(#names)] end
                    return {{ [name()] = any(depth - 1), [name()] = any(depth - 1) }}
                end
                return values[math.random(#values + 1)]
            end
            local accepted = 0
            for _ = 1, 40000 do
                local arguments = {{ math.random(2) == 1 and values[math.random(5)] or any(2), any(2), any(2), any(1) }}
                local is_accepted = pcall(calls[math.random(#calls)], table.unpack(arguments, 1, math.random(0, 4)))
                accepted = accepted + (is_accepted and 1 or 0)
            end
            print(accepted)"""
        self.assertGreater(int(self.printed(script)[-1]), 1000)
