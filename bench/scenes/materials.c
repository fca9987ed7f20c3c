/* Materials on a knot: drawing with them, and compiling them, from a trivial one to a generated giant. */
#include "kit.h"

#include <stdio.h>
#include <string.h>

BENCH_SHADERS("materials");

typedef struct {
    const char *fragment;
    int layers; /* how many to add at its line "// layers" */
} material;

static mesh knot;

/* Node editors write such code: a few statements for each node, each with constants of its own. */
static void write_layer(FILE *out, int index, uint32_t *seed) {
    const char *const forms[] = {
        "shade = mix(shade, texture(albedo_map, surface_uv * %f + shade.xy * 0.002).rgb, 0.2 * %f);\n",
        "shade += 0.1 * %f * fresnel(max(dot(normal, view), 0.0), shade) - 0.05 * %f;\n",
        "if (surface_uv.x > %f) shade = mix(shade, shade.gbr, 0.3 * smoothstep(0.0, 1.0, normal.y + %f));\n",
        "normal = normalize(normal + 0.02 * sin(world_position * 9.0 * %f + %f));\n",
        "shade = mix(shade, reflected(material, normal, view, normalize(vec3(%f, %f, 1))), 0.05);\n",
    };
    float first = random_between(seed, 0, 1), second = random_between(seed, 0, 1);
    fprintf(out, forms[index % COUNT_OF(forms)], first, second);
}

/* A constant changes with `serial`, so that no cache of code can answer. */
static void attach(GLuint program, const char *name, int layers, int serial) {
    char *pattern = shader_source(shaders, name), *source, digits[16];
    snprintf(digits, sizeof digits, "%04d", serial % 10000);
    memcpy(strstr(pattern, "1.000000") + 4, digits, 4);
    const char *rest = layers ? strstr(pattern, "// layers") : pattern;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    if (!out)
        die("out of memory");
    fwrite(pattern, 1, rest - pattern, out);
    uint32_t seed = 1;
    for (int i = 0; i < layers; i++)
        write_layer(out, i, &seed);
    fputs(rest, out);
    fclose(out);
    shader_attach(program, name, source);
    free(source);
    free(pattern);
}

static GLuint use_material(int serial) {
    const material *own = variant();
    GLuint program = glCreateProgram();
    attach(program, "mesh.vert", 0, serial);
    attach(program, own->fragment, amount(own->layers), serial);
    program_link(program);
    prepare_lit_program();
    const float lights[][3] = {{2, 2, 3}, {-3, 1, 2}, {0, -3, 2}, {1, 3, -2}};
    const float colors[][3] = {{30, 26, 22}, {6, 9, 16}, {8, 4, 3}, {20, 20, 20}};
    glUniform3fv(uniform("light_positions"), 4, lights[0]);
    glUniform3fv(uniform("light_colors"), 4, colors[0]);
    glUniform1i(uniform("normal_map"), 1);
    glUniform1i(uniform("surface_map"), 2);
    return program;
}

static void set_up_objects(void) {
    knot = mesh_upload(mesh_knot(12, 84));
    bind_patterns(3, 256);
}

static void set_up(void) {
    set_up_objects();
    use_material(0);
}

static void draw(int frame) {
    clear_window();
    draw_shape(&knot, GLMS_VEC3_ZERO, 1, angle_of(frame));
}

static void compile_and_draw(int frame) {
    static int serial;
    GLuint program = use_material(serial += 3);
    draw(frame);
    glUseProgram(0);
    glDeleteProgram(program);
}

BENCH(SHADING, "pbr", set_up, draw, HD, .core_version = 33, VARIANT(material, "pbr.frag"))
BENCH(SHADING, "node-material", set_up, draw, SIZED(800, 450), CORE, VARIANT(material, "layered.frag", 60))

#define COMPILING(kind, title, ...) \
    BENCH(kind, title, set_up_objects, compile_and_draw, SIZED(32, 32), .core_version = 33, \
          VARIANT(material, __VA_ARGS__))
COMPILING(COMPILE, "trivial-compile", "trivial.frag")
COMPILING(COMPILE, "pbr-compile", "pbr.frag")
COMPILING(COMPILE, "large-compile", "layered.frag", 50)
COMPILING(COMPILE, "huge-compile", "layered.frag", 250)
COMPILING(SCALING, "compiled-length-x1", "layered.frag", 200)
COMPILING(SCALING, "compiled-length-x10", "layered.frag", 2000)
BENCH(SCALING, "shader-length-x1", set_up, draw, SIZED(320, 180), CORE, VARIANT(material, "layered.frag", 100))
BENCH(SCALING, "shader-length-x10", set_up, draw, SIZED(320, 180), CORE, VARIANT(material, "layered.frag", 1000))
