/* A shader grows from a grammar of patterns, in which `$` and a letter stand for a random pattern of that rule. */
#include "differential/generator.h"

#include "support/test.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The first `simple_count` patterns bring a growth to its end. */
typedef struct {
    uint32_t simple_count;
    const char *patterns[56];
} rule;

/* clang-format off */
static const rule rules[128] = {
    /* What can be assigned to: a float, an int and a vec3. */
    ['F'] = {6, {"x", "y", "z", "v.y", "table[2]", "pair.weight", "table[$i & 3]", "w[$u % 3u]", "m[$i & 1].x"}},
    ['I'] = {4, {"i", "j", "k", "pair.cells.y", "pair.cells[$i & 1]", "counts[$u % 5u]"}},
    ['V'] = {4, {"v", "w", "v.zxy", "pair.points[1]", "pair.points[$i & 1]"}},

    ['f'] = {11, {"$F", "$F", "$F", "0.0", "1.0", "-1.0", "0.5", "$n.$n", "scale", "-0.0", "1e-20",
        "($f + $f)", "($f - $f)", "($f * $f)", "($f / $f)", "($f * $f + $f)", "(- $f)", "abs($f)", "min($f, $f)",
        "max($f, $f)", "clamp($f, 0.0, 1.0)", "mix($f, $f, $f)", "floor($f)", "fract($f)", "round($f)", "sign($f)",
        "sqrt(abs($f))", "sin($f)", "exp2($f)", "log2($f)", "pow(abs($f), 2.0)", "atan($f, $f)", "mod($f, 3.0)",
        "step($f, $f)", "smoothstep(0.0, 4.0, $f)", "float($i)", "float($u)", "float($b)", "float($d)", "dot($v, $v)",
        "length($v)", "$v.z", "($b ? $f : $f)", "inputs[$i & 255]", "determinant(m)", "ldexp($f, $i % 9)",
        "unpackUnorm4x8($u).y", "weights[$i & 3]"}},
    ['i'] = {10, {"$I", "$I", "$I", "0", "1", "-1", "$n", "id", "steps", "0x7fffffff",
        "($i + $i)", "($i - $i)", "($i * $i)", "($i / $i)", "($i % 7)", "($i / 4)", "($i & $i)", "($i | $i)",
        "($i ^ $i)", "(~$i)", "(- $i)", "($i << ($i & 31))", "($i >> ($i & 31))", "abs($i)", "min($i, $i)",
        "clamp($i, -9, 99)", "int($f)", "int($u)", "int($b)", "int($l)", "($b ? $i : $i)", "findMSB($i)", "findLSB($u)",
        "bitCount($u)", "bitfieldExtract($i, 3, 9)", "$I++", "($I += $i)", "int[](3, 1, 4, 1)[$i & 3]"}},
    ['u'] = {4, {"u", "$nu", "uint(id)", "0xffffffffu",
        "uint($i)", "($u + $u)", "($u * $u)", "($u / $u)", "($u % 8u)", "($u / 10u)", "($u >> $nu)", "($u & 255u)",
        "max($u, $u)", "bits($f)", "uint(abs($f))", "bitfieldReverse($u)", "packUnorm4x8(vec4($v, $f))"}},
    ['b'] = {4, {"flag", "(id % 3 == 1)", "(steps > 2)", "(id < 16)",
        "($f < $f)", "($f >= $f)", "($f == $f)", "($f != $f)", "($i < $i)", "($i == $i)", "($u >= $u)", "($d > $d)",
        "($b && $b)", "($b || $b)", "($b ^^ $b)", "(!$b)", "any(lessThan($v, $v))", "($v == $v)", "isnan($f)"}},
    ['v'] = {3, {"$V", "$V", "vec3(1, 2, 3)",
        "vec3($f)", "vec3($f, $f, $f)", "($v + $v)", "($v * $f)", "($v * $v - $v)", "cross($v, $v)", "normalize($v)",
        "$v.yzx", "vec3(m * $v.xy, $f)", "mix($v, $v, lessThan($v, $v))", "reflect($v, $v)", "($b ? $v : $v)"}},
    ['d'] = {2, {"d", "0.1lf", "double($f)", "double($i)", "($d * $d + $d)", "($d / $d)", "floor($d)", "max($d, $d)"}},
    ['l'] = {2, {"wide", "-3l", "int64_t($i)", "($l * $l)", "($l + $l)", "($l >> ($i & 63))", "($l / 5l)", "min($l, $l)"}},

    /* Statements: anywhere, in a loop, and several. Each loop has a counter that nothing else assigns to. */
    ['s'] = {12, {"$F = $f;", "$F = $f;", "$F += $f;", "$I = $i;", "$I ^= $i;", "$V = $v;", "u = u * 31u + $u;",
        "flag = $b;", "d = $d;", "wide = $l;", "m = m * mat2($f, 1, 0, $f);", "results[id][15] += $u;",
        "if ($b) {$S}", "if ($b) {$S} else {$S}", "if ($b) { $s return; }",
        "for (int n = 0; n < 3; n++) { k += n; $L}", "for (int n = id & 3; n >= 0; n--) { x += table[n]; $L}",
        "for (int n = 0; n < steps; n++) { j -= n; $L}", "{ int n = 0; while (n++ < 4 && $b) {$L} }",
        "{ int n = 0; do {$L} while (++n < 5 && $b); }",
        "switch ($i & 3) { case 0: $s case 1: $s break; default: $s if ($b) break; case 2: $s }",
        "{ float x = $f, y = x * $f; $S z -= x + y; }", "{ Pair saved = pair; $S if ($b) pair = saved; }"}},
    ['t'] = {3, {"if ($b) break;", "if ($b) continue;", "$s", "$s", "if ($b) { $s break; } else { $t }"}},
    ['S'] = {1, {"\n$s\n", "\n$s\n$s\n", "\n$s\n$s\n$s\n"}},
    ['L'] = {1, {"\n$s\n$t\n", "\n$t\n$s\n", "\n$s\n$t\n$s\n", "$S"}},
};

static const char shader[] =
    "#version 450\n#extension GL_ARB_gpu_shader_int64 : require\n"
    "layout(std430, binding = 0) readonly buffer Inputs { float inputs[256]; };\n"
    "layout(std430, binding = 1) buffer Results { uint results[][16]; };\n"
    "uniform float scale = 1.75, weights[4] = {0.25, -3, 10, 0}; uniform int steps = 3;\n"
    "struct Pair { float weight; ivec2 cells; vec3 points[2]; } pair;\n"
    "float x, y, z, table[4]; vec3 v, w; mat2 m = mat2(1); double d; int64_t wide = 7l;\n"
    "int id, i, j, k, counts[5]; uint u; bool flag;\n"
    "uint bits(float value) { return isnan(value) ? 1u : floatBitsToUint(value); }\n"
    "void inner(inout float x, int i) {$S$S}\n"
    "void outer(out vec3 v, inout int j) { v = w; $S inner($F, $i); $S}\n"
    "void run(int invocation) {\n"
    "id = i = invocation; x = inputs[id]; y = inputs[id + 64]; j = int(x * 3); u = uint(id) * 2654435761u; d = y;\n"
    "v = vec3(inputs[id + 128], x, scale); w = v.zxy * y; table = float[](x, 2, y, w.x); pair.weight = v.x;\n"
    "outer($V, $I);\nif ($b) inner(y, $i);\n"
    "for (int n = 0; n < steps; n++) if ($b) outer(w, k);\n"
    "results[id] = uint[](bits(x), bits(y), bits(z), bits(v.x + v.y + v.z), bits(w.x + w.y + w.z), i, j, k, u,\n"
    "    uint(flag), bits(float(d)), uint(wide ^ wide >> 32), bits(table[id & 3] + determinant(m)),\n"
    "    counts[id % 5] + pair.cells.x - pair.cells.y, bits(pair.weight + pair.points[id & 1].x), results[id][15]);\n"
    "}\n";
/* clang-format on */

enum { STATEMENT_DEPTH = 3, EXPRESSION_DEPTH = 3 };

typedef struct {
    int statements, expressions;
} depths;

static const char *choose(uint64_t *seed, const rule *from, bool ends) {
    uint32_t count = from->simple_count;
    while (!ends && from->patterns[count])
        count++;
    return from->patterns[test_random(seed) % count];
}

static void grow(FILE *out, uint64_t *seed, const char *pattern, depths left) {
    for (; *pattern; pattern++) {
        if (*pattern != '$') {
            fputc(*pattern, out);
            continue;
        }
        int letter = (unsigned char)*++pattern;
        if (letter == 'n') {
            fprintf(out, "%u", test_random(seed) % 20);
            continue;
        }
        depths inner = left;
        int *depth = strchr("stSL", letter) ? &inner.statements : &inner.expressions;
        bool ends = *depth <= 0;
        *depth -= !strchr("SL", letter);
        grow(out, seed, choose(seed, &rules[letter], ends), inner);
    }
}

char *random_shader(uint64_t seed) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    grow(out, &seed, shader, (depths){STATEMENT_DEPTH, EXPRESSION_DEPTH});
    fclose(out);
    return text;
}
