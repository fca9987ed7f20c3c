/* SPIR-V shaders, made from GLSL by glslang and spirv-opt, against that GLSL compiled directly. */
#include "support/render.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    uint32_t words[1 << 14];
    size_t count;
} module;

/* Optimising brings in phis, and inlines and merges control flow. */
static const module *assemble(const char *stage, const char *source, bool optimizes) {
    static module made;
    char folder[] = "/tmp/smalti-spirv-XXXXXX", command[512];
    assert_non_null(mkdtemp(folder));
    snprintf(command, sizeof command, "cd %s && glslangValidator -G --quiet --stdin -S %s -o m.spv %s", folder, stage,
             optimizes ? "&& spirv-opt -O m.spv -o m.spv" : "");
    FILE *compiler = popen(command, "w"); // NOLINT(cert-env33-c)
    assert_non_null(compiler);
    fputs(source, compiler);
    assert_int_equal(pclose(compiler), 0);
    snprintf(command, sizeof command, "%s/m.spv", folder);
    FILE *file = fopen(command, "rb");
    assert_non_null(file);
    made.count = fread(made.words, sizeof made.words[0], sizeof made.words / sizeof made.words[0], file);
    fclose(file);
    unlink(command);
    rmdir(folder);
    return &made;
}

static GLuint load(GLenum type, const module *m) {
    GLuint shader = glCreateShader(type);
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, m->words, (GLsizei)(m->count * sizeof m->words[0]));
    return shader;
}

static GLint shader_value(GLuint shader, GLenum name) {
    GLint value = -1;
    glGetShaderiv(shader, name, &value);
    return value;
}

static GLuint specialized(GLuint shader, GLuint count, const GLuint *ids, const GLuint *values) {
    glSpecializeShaderARB(shader, "main", count, ids, values);
    char log[2048] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!shader_value(shader, GL_COMPILE_STATUS))
        fail_msg("%s", log);
    return shader;
}

static void use(GLuint first, GLuint second) {
    GLuint program = glCreateProgram();
    glAttachShader(program, first);
    if (second)
        glAttachShader(program, second);
    render_link(program);
    glUseProgram(program);
}

static const char busy_shader[] = GLSL(
    450 core, layout(local_size_x = 32) in; struct Pair {
        ivec2 numbers;
        mat2 turn;
    };
    layout(std430, binding = 1) buffer Data {
        uint total;
        Pair pairs[32];
        uvec4 results[];
    };
    shared int neighbors[32];

    int walk(int n, inout int steps) {
        for (int i = 0; i < 20; i++) {
            switch (n % 5) {
            case 0:
                n += 7;
            case 1:
                n = n * 3 + 1;
                break;
            case 2:
                n += 6;
                continue;
            case 3:
                if (i > 4)
                    return -n;
            default:
                n = n / 2 + i;
            }
            if (++steps > 11 && n > 40)
                break;
        }
        return n;
    }

    void main() {
        uint id = gl_LocalInvocationIndex, carry;
        int steps = 0, table[3] = int[](4, 9, 2);
        neighbors[id] = walk(int(id) * 3, steps);
        barrier();
        do {
            table[steps % 3] += neighbors[(id + 5u) % 32u];
        } while (--steps > 6);
        pairs[id] = Pair(ivec2(table[id % 3u], findMSB(steps)), mat2(id, 1, 2, steps));
        vec2 turned = pairs[id].turn * vec2(2, -1);
        bvec2 flags = lessThan(turned, vec2(9));
        int exponent;
        float fraction = frexp(turned.x, exponent);
        uint sum = uaddCarry(id << 27, 0xc0000000u, carry);
        results[id] = uvec4(floatBitsToUint(fraction), any(flags) ? exponent : int(double(turned.y) * 3.0), sum + carry,
                            packHalf2x16(mix(turned, turned.yx, flags)) + uint(results.length()));
        atomicAdd(total, id);
    });

static void run_busy_shader(GLuint shader, uint32_t words[512]) {
    memset(words, 0, 512 * sizeof *words);
    use(shader, 0);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, render_buffer(GL_SHADER_STORAGE_BUFFER, 512 * sizeof *words, words));
    glDispatchCompute(1, 1, 1);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, 512 * sizeof *words, words);
    EXPECT_NO_ERROR();
}

TEST(spirv_computes_what_its_glsl_does) {
    render_begin(RENDER_CORE, 4, 4);
    uint32_t expected[512], actual[512];
    run_busy_shader(render_shader(GL_COMPUTE_SHADER, busy_shader), expected);
    assert_int_equal(expected[0], 31 * 32 / 2);
    for (int optimizes = 0; optimizes < 2; optimizes++) {
        GLuint shader = load(GL_COMPUTE_SHADER, assemble("comp", busy_shader, optimizes));
        run_busy_shader(specialized(shader, 0, NULL, NULL), actual);
        assert_memory_equal(actual, expected, sizeof expected);
    }
}

static const char vertex_shader[] = GLSL(
    450 core, layout(location = 0) in vec4 position; layout(location = 3) out vec2 one_name;
    layout(location = 5) uniform float scale; void main() {
        gl_Position = position;
        one_name = position.xy * scale + 0.5;
    });

static const char fragment_shader[] = GLSL(
    450 core, layout(location = 3) in vec2 another_name; layout(location = 0) out vec4 color;
    layout(binding = 2) uniform sampler2D picture; layout(constant_id = 7) const int count = 1;
    layout(constant_id = 8) const float blue = 0.0; void main() {
        float shades[count * 2];
        if (another_name.y > 0.5)
            discard;
        color = vec4(texture(picture, another_name).r, shades.length() / 8.0, blue, 1);
    });

TEST(spirv_stages_are_specialized_and_joined_by_location) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint vertex = specialized(load(GL_VERTEX_SHADER, assemble("vert", vertex_shader, false)), 0, NULL, NULL);
    GLuint fragment = load(GL_FRAGMENT_SHADER, assemble("frag", fragment_shader, false));
    use(vertex, specialized(fragment, 2, (GLuint[]){8, 7}, (GLuint[]){0x3f800000, 3}));
    glUniform1f(5, 0.5f);
    glActiveTexture(GL_TEXTURE2);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 2, 1, 0, GL_RED, GL_UNSIGNED_BYTE, (uint8_t[]){0, 255});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glClear(GL_COLOR_BUFFER_BIT);
    render_quad();
    EXPECT_RECT(0, 0, 2, 2, 0, 0.75f, 1, 1);
    EXPECT_RECT(2, 0, 2, 2, 1, 0.75f, 1, 1);
    EXPECT_RECT(0, 2, 4, 2, 0, 0, 0, 0);
}

TEST(spirv_calls_refuse_what_the_specification_says) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint shader = load(GL_FRAGMENT_SHADER, assemble("frag", fragment_shader, false));
    assert_true(shader_value(shader, GL_SPIR_V_BINARY));
    glCompileShader(shader);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glSpecializeShaderARB(shader, "other", 0, NULL, NULL);
    EXPECT_ERROR(GL_INVALID_VALUE);
    glSpecializeShaderARB(shader, "main", 1, (GLuint[]){9}, (GLuint[]){0});
    EXPECT_ERROR(GL_INVALID_VALUE);
    glSpecializeShaderARB(specialized(shader, 0, NULL, NULL), "main", 0, NULL, NULL);
    EXPECT_ERROR(GL_INVALID_OPERATION);

    GLuint program = glCreateProgram();
    glAttachShader(program, shader);
    glAttachShader(program, render_shader(GL_VERTEX_SHADER, vertex_shader));
    glLinkProgram(program);
    GLint linked = GL_TRUE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    assert_false(linked);
}

TEST(a_damaged_spirv_module_compiles_or_says_why_not) {
    render_begin(RENDER_CORE, 4, 4);
    static module whole, damaged;
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 1500; round++) {
        GLenum type = round < 1000 ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER;
        if (round % 500 == 0)
            whole = *(round < 1000 ? assemble("comp", busy_shader, round) : assemble("frag", fragment_shader, false));
        damaged = whole;
        for (uint32_t count = 1 + round % 3; count; count--) {
            uint32_t *word = &damaged.words[5 + test_random(&seed) % (whole.count - 5)];
            *word = round % 4 ? (*word & 0xffff0000) | test_random(&seed) % 400 : *word ^ 1u << test_random(&seed) % 32;
        }
        GLuint shader = load(type, &damaged);
        glSpecializeShaderARB(shader, "main", 0, NULL, NULL);
        assert_true(shader_value(shader, GL_COMPILE_STATUS) || shader_value(shader, GL_INFO_LOG_LENGTH) > 0);
        glDeleteShader(shader);
    }
}

static const struct {
    GLenum type;
    const char *stage, *source;
} five_stages[] = {
    {GL_VERTEX_SHADER, "vert",
     GLSL(460 core, layout(location = 0) in vec4 position; layout(location = 0) out Shade { vec3 color; } shade;
          void main() {
              gl_Position = position;
              shade.color = vec3(0.25 + gl_InstanceID + gl_DrawID, 0, 0);
          })},
    {GL_TESS_CONTROL_SHADER, "tesc",
     GLSL(460 core, layout(vertices = 3) out; layout(location = 0) in Shade { vec3 color; } shades[];
          layout(location = 0) out vec3 colors[]; layout(location = 1) patch out float green; void main() {
              gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
              colors[gl_InvocationID] = shades[gl_InvocationID].color;
              barrier();
              green = 0.5;
              gl_TessLevelOuter = float[](2, 2, 2, 2);
              gl_TessLevelInner[0] = 2;
          })},
    {GL_TESS_EVALUATION_SHADER, "tese",
     GLSL(460 core, layout(triangles) in; layout(location = 0) in vec3 colors[];
          layout(location = 1) patch in float green; layout(location = 0) out vec3 color; void main() {
              gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
              color = colors[1] + vec3(0, green, 0);
          })},
    {GL_GEOMETRY_SHADER, "geom",
     GLSL(460 core, layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
          layout(location = 0) in vec3 colors[]; layout(location = 0) flat out vec3 color; void main() {
              for (int i = 0; i < 3; i++) {
                  gl_Position = gl_in[i].gl_Position;
                  gl_ClipDistance[0] = 1;
                  gl_PrimitiveID = gl_PrimitiveIDIn + 1;
                  color = colors[i];
                  EmitVertex();
              }
          })},
    {GL_FRAGMENT_SHADER, "frag",
     GLSL(460 core, layout(origin_upper_left) in vec4 gl_FragCoord; layout(location = 0) flat in vec3 color;
          layout(location = 0) out vec4 result; layout(location = 0) uniform float weight;
          layout(binding = 0) uniform sampler2D plain; layout(binding = 1) uniform sampler2DShadow shadow;
          layout(binding = 2) uniform samplerCubeArrayShadow cubes; layout(binding = 3) uniform usampler2DMS samples;
          layout(binding = 4) uniform samplerBuffer texels; layout(binding = 5) uniform sampler1DShadow line;
          layout(binding = 0, r32ui) uniform uimage2DArray counts;
          layout(binding = 0) uniform atomic_uint counter;

          vec4 look_up(sampler2D picture, vec3 p) {
              return textureProjLodOffset(picture, p, 1, ivec2(1)) + textureGrad(picture, p.xy, p.yz, p.zx) +
                     textureGatherOffset(picture, p.xy, ivec2(p), 2) + texelFetch(picture, ivec2(p), 1) +
                     texture(picture, p.xy, 0.5) + textureQueryLod(picture, p.xy).xyxy +
                     vec4(textureSize(picture, 0), textureQueryLevels(picture), fwidth(p.x));
          }

          void main() {
              vec4 p = gl_FragCoord;
              vec4 sum = look_up(plain, p.xyz) + textureProj(shadow, p) + textureGather(shadow, p.xy, p.z) +
                         texture(cubes, p, 0.5) + texelFetch(samples, ivec2(p), textureSamples(samples)) +
                         texelFetch(texels, 3) + texture(line, p.xyz) + imageLoad(counts, ivec3(p)) +
                         imageAtomicCompSwap(counts, imageSize(counts), 1u, 2u) + atomicCounterDecrement(counter);
              imageStore(counts, ivec3(p), uvec4(7));
              gl_SampleMask[0] = gl_SampleMaskIn[0];
              result = weight > 0 ? sum : vec4(color.rg, gl_PrimitiveID, p.y < 2);
          })},
};

TEST(spirv_serves_every_graphics_stage_and_kind_of_image) {
    for (int optimizes = 0; optimizes < 2; optimizes++) {
        render_begin(RENDER_CORE, 4, 4);
        GLuint program = glCreateProgram();
        for (size_t i = 0; i < sizeof five_stages / sizeof five_stages[0]; i++) {
            GLuint shader = load(five_stages[i].type, assemble(five_stages[i].stage, five_stages[i].source, optimizes));
            glAttachShader(program, specialized(shader, 0, NULL, NULL));
        }
        render_link(program);
        glUseProgram(program);
        render_buffer(GL_ARRAY_BUFFER, 6 * sizeof(float), (float[]){-1, -1, 3, -1, -1, 3});
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(0);
        glDrawArrays(GL_PATCHES, 0, 3);
        EXPECT_NO_ERROR();
        EXPECT_RECT(0, 0, 4, 2, 0.25f, 0.5f, 1, 0);
        EXPECT_RECT(0, 2, 4, 2, 0.25f, 0.5f, 1, 1);
    }
}

TEST(spirv_shaders_print) {
    render_begin(RENDER_CORE, 1, 1);
    glEnable(GL_DEBUG_OUTPUT);
    const char *source = "#version 450\n#extension GL_EXT_debug_printf : require\nlayout(local_size_x = 1) in;\n"
                         "void main() { debugPrintfEXT(\"\\\"%v3u\\\" %.1f\\n\", gl_NumWorkGroups, 0.5); }\n";
    use(specialized(load(GL_COMPUTE_SHADER, assemble("comp", source, false)), 0, NULL, NULL), 0);
    glDispatchCompute(1, 1, 1);
    char text[256];
    assert_int_equal(glGetDebugMessageLog(1, sizeof text, NULL, NULL, NULL, NULL, NULL, text), 1);
    assert_non_null(strstr(text, ": \"1, 1, 1\" 0.5"));
}
