/* Text as people save it, the preprocessor, messages and limits. */
#include "expect.h"

#include <stdio.h>
#include <stdlib.h>

static const char clean[] = "#version 330\n#define SUM(a, b) \\\n ((a) + (b))\n// note\n"
                            "uniform int u = SUM(100, __LINE__); /* note */\nvoid main() {}";

static uint32_t value_of(shader_outcome outcome) {
    EXPECT_VALID(outcome);
    return outcome.value[0];
}

static size_t replace(char *out, const char *text, const char *old, const char *new, size_t new_size) {
    size_t size = 0;
    while (*text) {
        bool found = strncmp(text, old, strlen(old)) == 0;
        memcpy(out + size, found ? new : text, found ? new_size : 1);
        size += found ? new_size : 1;
        text += found ? strlen(old) : 1;
    }
    return size;
}

TEST(a_shader_means_the_same_however_it_was_saved) {
#define CHANGE(old, new) \
    { old, new, sizeof(new) - 1 }
    static const struct {
        const char *old, *new;
        size_t size;
    } changes[] = {
        CHANGE("\n", "\n"),
        CHANGE("\n", "\r\n"),
        CHANGE("\n", "\r"),
        CHANGE("#version", "\xef\xbb\xbf#version"),
        CHANGE("note", "\xff\xfe\0 \xe4\xb8\xad '\"$"),
        CHANGE("{}", "{}\n\0"),
    };
    for (size_t i = 0; i < UTIL_COUNT(changes); i++) {
        char saved[256];
        size_t size = replace(saved, clean, changes[i].old, changes[i].new, changes[i].size);
        assert_int_equal(value_of(build_bytes(IR_STAGE_VERTEX, saved, size)), 105);
    }
}

TEST(a_shader_may_be_split_into_strings_anywhere) {
    const char text[] = "#version 330\r\n#define N \\\r\n 12 /* x */\r\nuniform int u = N >> 1;\r\nvoid main() {}";
    for (size_t cut = 0; cut < sizeof text; cut++) {
        glsl_source source = {2, (const char *[]){text, text + cut}, (size_t[]){cut, sizeof text - 1 - cut}};
        assert_int_equal(value_of(build_units(IR_STAGE_VERTEX, &source, 1)), 6);
    }
}

TEST(an_error_gives_its_string_line_and_column_and_shows_the_line) {
    const char *first = "#version 330\n", *second = "void main() {\n\tfloat x = y;\n}";
    glsl_source source = {2, (const char *[]){first, second}, (size_t[]){strlen(first), strlen(second)}};
    assert_string_equal(build_units(IR_STAGE_VERTEX, &source, 1).log,
                        "1:2(12): error: `y` is not declared\n float x = y;\n           ^\n");
    REFUSES(VERTEX, "#version 330\n#line 40 7\n\nnonsense", "7:41(1)");
    REFUSES(VERTEX, "#version 150\n#line 40 7\n\nnonsense", "7:42(1)");
    REFUSES(VERTEX, "#define BAD nothing\nfloat x =\n  BAD;", "0:3(3)");
}

TEST(a_missing_feature_is_named_with_what_would_bring_it) {
    REFUSES(VERTEX, "#version 120\nuint x;", "does not have `uint`; use GLSL 1.30 or GL_EXT_gpu_shader4");
    REFUSES(VERTEX, "#version 330\nvoid main() { gl_Position = gl_Vertex; }", "use the compatibility profile");
    REFUSES(VERTEX, "void main() { dFdx(1.0); }", "a vertex shader cannot call `dFdx`");
    REFUSES(VERTEX, "#version 470\n", "no version 470");
}

static uint32_t expand(const char *directives, const char *expression) {
    char text[512];
    snprintf(text, sizeof text, "#version 330\n%s\nuniform int u = %s;\nvoid main() {}", directives, expression);
    return value_of(build_text(IR_STAGE_VERTEX, text));
}

TEST(macros_expand_as_in_c) {
    assert_int_equal(expand("#define F(x) x * 2\n#define G F", "G(G(3))"), 12);
    assert_int_equal(expand("const int a = 5;\n#define a a + 1", "a"), 6);
    assert_int_equal(expand("const int F = 7;\n#define F(x) x", "F + F(1)"), 8);
    assert_int_equal(
        expand("#define JOIN(a, b) a ## b\n#define A 4\n#define A2 9", "JOIN(A, 2) + JOIN(, 1) + JOIN(1, 0)"), 20);
    assert_int_equal(expand("#define PICK(a, b) b", "PICK((1, 2),\n 3)"), 3);
    assert_int_equal(expand("#define flat 8", "flat"), 8);
    REFUSES(VERTEX, "#define F(x) x\nint a = F(1, 2);", "takes 1 arguments, not 2");
    REFUSES(VERTEX, "#define A 1\n#define A 2", "already defined");
}

TEST(conditionals_choose_one_group_and_ignore_the_rest) {
    assert_int_equal(expand("#if 0\n#if 1 / 0\n#nonsense '\n#endif\n#elif defined GL_ARB_gpu_shader5 && !defined(B)\n"
                            "#define R 1\n#elif 1 / 0\n#else\n#define R 2\n#endif",
                            "R"),
                     1);
    assert_int_equal(expand("#if 1 || 1 / 0\n#define R (__VERSION__ + GL_core_profile)\n#endif", "R"), 331);
    REFUSES(VERTEX, "#if 1\n", "`#endif` is missing");
    REFUSES(VERTEX, "#error out of range\n", "#error out of range");
}

/* `before`, then `opening` and `closing` each `count` times around `middle`, then `after`. */
static shader_outcome build_repeated(const char *before, const char *opening, const char *middle, const char *closing,
                                     const char *after, int count) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs(before, stream);
    for (int i = 0; i < count; i++)
        fprintf(stream, opening, i + 1, i, i);
    fputs(middle, stream);
    for (int i = 0; i < count; i++)
        fputs(closing, stream);
    fputs(after, stream);
    fclose(stream);
    shader_outcome outcome = build_bytes(IR_STAGE_VERTEX, text, size);
    free(text);
    return outcome;
}

TEST(what_is_past_a_limit_is_refused_and_what_is_within_it_is_not) {
    EXPECT_VALID(build_repeated("void main() { gl_PointSize = ", "(", "1.0", ")", "; }", 400));
    EXPECT_REFUSAL(build_repeated("void main() { gl_PointSize = ", "(", "1.0", ")", "; }", 100000), "nested more than");
    EXPECT_REFUSAL(build_repeated("void main() ", "{", "", "}", "", 100000), "nested more than");
    EXPECT_VALID(build_repeated("uniform float u; void main() { gl_PointSize = ", "u + ", "u", "", "; }", 2000));
    EXPECT_REFUSAL(build_repeated("uniform float u; float x = ", "u + ", "u", "", ";", 100000), "operators deep");
    EXPECT_REFUSAL(build_repeated("#define F(x) x\nint a = ", "F(", "1", ")", ";", 200), "nested more than");
    EXPECT_REFUSAL(build_repeated("#define A0 ;\n", "#define A%d A%d A%d\n", "A40", "", "", 40), "expand to more than");
    EXPECT_REFUSAL(build_repeated("void f0() {}", "void f%d() { f%d(); f%d(); }", "void main() { f40(); }", "", "", 40),
                   "more than");
    EXPECT_REFUSAL(build_repeated("struct s0 { int a; };", "struct s%d { s%d a; s%d b; };", "", "", "", 30),
                   "members in all");
    REFUSES(VERTEX, "void main() { vec4 a[100000]; }", "components");
}

TEST(a_literal_is_the_nearest_float) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        char literal[64], text[128];
        uint32_t whole = test_random(&seed) >> (8 + i % 24), fraction = test_random(&seed) >> (i % 32);
        snprintf(literal, sizeof literal, i % 5 ? "%u.%0*u" : "%u.%0*ue-7", whole, i % 11, fraction);
        snprintf(text, sizeof text, "#version 330\nuniform float u = %s; void main() {}", literal);
        assert_int_equal(value_of(build_text(IR_STAGE_VERTEX, text)), util_float_bits(strtof(literal, NULL)));
    }
}
