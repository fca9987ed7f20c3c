-- Sketches for `smalti play`.
std = "lua54"
max_line_length = 130
globals = { "setup", "frame", "key", "pointer", "camera" }
read_globals = {
    "buffer", "clear", "has_extension", "limit", "load_image", "load_model", "mat", "program", "read_text", "renderer",
    "screen", "shape", "target", "texture", "vec",
}
