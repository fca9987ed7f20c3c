#include "safety/workloads.h"

#include "safety/driver.h"

#include <string.h>

static const uint32_t GREEN = 0xFF00FF00;
static const float corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};

static GLuint make_buffer(GLenum target, size_t size_bytes, const void *data) {
    GLuint buffer = 0;
    GL(GenBuffers)(1, &buffer);
    GL(BindBuffer)(target, buffer);
    GL(BufferData)(target, (GLsizeiptr)size_bytes, data, GL_DYNAMIC_DRAW);
    return buffer;
}

static GLuint make_texture(void) {
    GLuint texture = 0;
    GL(GenTextures)(1, &texture);
    GL(BindTexture)(GL_TEXTURE_2D, texture);
    return texture;
}

static uint32_t word_at(GLenum target, GLintptr offset) {
    uint32_t word = 0;
    GL(GetBufferSubData)(target, offset, sizeof word, &word);
    return word;
}

static bool is_green(GLint x, GLint y) {
    uint32_t pixel = 0;
    GL(ReadPixels)(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    return pixel == GREEN;
}

bool workload_buffers(void) {
    make_buffer(GL_COPY_READ_BUFFER, 4096, NULL);
    make_buffer(GL_COPY_WRITE_BUFFER, 8 << 20, NULL);
    GL(ClearBufferData)(GL_COPY_READ_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, &(uint8_t){7});
    GL(CopyBufferSubData)(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, 4096);
    GL(BufferSubData)(GL_COPY_READ_BUFFER, 0, 4, &(uint32_t){8});
    uint32_t *mapped = GL(MapBufferRange)(GL_COPY_READ_BUFFER, 4, 4, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
    if (mapped)
        *mapped = 9;
    GL(UnmapBuffer)(GL_COPY_READ_BUFFER);
    return word_at(GL_COPY_WRITE_BUFFER, 0) == 7 && word_at(GL_COPY_READ_BUFFER, 0) == 8 &&
           word_at(GL_COPY_READ_BUFFER, 4) == 9;
}

static bool level_is_green(GLuint texture, GLint level) {
    uint32_t texel = 0;
    GL(GetTextureSubImage)(texture, level, 0, 0, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof texel, &texel);
    return texel == GREEN;
}

bool workload_textures(void) {
    float yellows[16][3];
    for (int i = 0; i < 16; i++)
        memcpy(yellows[i], (float[]){1, 1, 0}, sizeof yellows[i]);
    GLuint plain = make_texture();
    GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    GL(PixelTransferf)(GL_RED_SCALE, 0);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGB, GL_FLOAT, yellows);
    GL(PixelTransferf)(GL_RED_SCALE, 1);
    GL(GenerateMipmap)(GL_TEXTURE_2D);

    GLuint compressed = make_texture(), view = 0;
    GL(ClearColor)(0, 1, 0, 1);
    GL(Clear)(GL_COLOR_BUFFER_BIT);
    GL(TexStorage2D)(GL_TEXTURE_2D, 2, GL_COMPRESSED_RG_RGTC2, 8, 8);
    GL(CopyTexSubImage2D)(GL_TEXTURE_2D, 1, 0, 0, 0, 0, 4, 4);
    GL(GenTextures)(1, &view);
    GL(TextureView)(view, GL_TEXTURE_2D, compressed, GL_COMPRESSED_RG_RGTC2, 1, 1, 0, 1);

    GLuint copy = make_texture();
    GL(TexStorage2D)(GL_TEXTURE_2D, 1, GL_RGBA8, 1024, 1024);
    GL(ClearTexImage)(copy, 0, GL_RGB, GL_FLOAT, yellows);
    GL(CopyImageSubData)(plain, GL_TEXTURE_2D, 1, 0, 0, 0, copy, GL_TEXTURE_2D, 0, 0, 0, 0, 2, 2, 1);
    return level_is_green(plain, 2) && level_is_green(view, 0) && level_is_green(copy, 0);
}

static void draw_to_multisampled(void) {
    GLuint framebuffer = 0, renderbuffers[2] = {0};
    GL(GenFramebuffers)(1, &framebuffer);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(CreateRenderbuffers)(2, renderbuffers);
    GL(NamedRenderbufferStorageMultisample)(renderbuffers[0], 4, GL_RGBA8, 128, 128);
    GL(NamedRenderbufferStorageMultisample)(renderbuffers[1], 4, GL_DEPTH24_STENCIL8, 128, 128);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffers[0]);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, renderbuffers[1]);
    GL(Viewport)(0, 0, 128, 128);
    GL(Clear)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

bool workload_drawing(void) {
    draw_to_multisampled();
    driver_program((driver_sources) {
        .vertex = GLSL(420, in vec4 position; void main() { gl_Position = position; }),
                       .fragment = GLSL(420, uniform sampler2D image; uniform Block { vec4 tint; }; out vec4 color;
                         void main() { color = texture(image, gl_FragCoord.xy) * tint; })
    });
    make_texture();
    GL(CompressedTexImage2D)(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 1, 1, 0, 8, (uint8_t[8]){0xFF, 0xFF});
    GL(BindBufferBase)(GL_UNIFORM_BUFFER, 0, make_buffer(GL_UNIFORM_BUFFER, 16, (float[]){0, 1, 0, 1}));
    GL(VertexAttribPointer)(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    GL(EnableVertexAttribArray)(0);
    GL(Enable)(GL_DEPTH_TEST);

    GLuint query = 0, samples = 0;
    GL(GenQueries)(1, &query);
    GL(BeginQuery)(GL_SAMPLES_PASSED, query);
    GL(DrawElements)(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, (uint8_t[]){0, 1, 2, 3});
    GL(EndQuery)(GL_SAMPLES_PASSED);
    GL(BindFramebuffer)(GL_DRAW_FRAMEBUFFER, 0);
    GL(BlitFramebuffer)(0, 0, 32, 32, 0, 0, 32, 32, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, 0);
    GL(GetQueryObjectuiv)(query, GL_QUERY_RESULT, &samples);
    return is_green(5, 5) && samples == 128 * 128 * 4;
}

bool workload_geometry_stages(void) {
    driver_program((driver_sources) {
        .vertex = GLSL(400, void main(){}),
        .control = GLSL(400, layout(vertices = 1) out; void main() {
            gl_TessLevelOuter = float[](2, 2, 2, 2);
            gl_TessLevelInner = float[](2, 2);
        }),
        .evaluation = GLSL(400, layout(quads) in; void main() { gl_Position = vec4(gl_TessCoord * 2 - 1, 1); }),
        .geometry = GLSL(400, layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; flat out int mark;
                         void main() {
                             for (int i = 0; i < 3; i++) {
                                 gl_Position = vec4(gl_in[i].gl_Position.xy, 0, 1);
                                 mark = 5;
                                 EmitVertex();
                             }
                         }),
        .fragment = GLSL(400, out vec4 color; void main() { color = vec4(0, 1, 0, 1); }),
        .captured = "mark"
    });
    GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 96, NULL));
    GL(BeginTransformFeedback)(GL_TRIANGLES);
    GL(DrawArrays)(GL_PATCHES, 0, 3);
    GL(EndTransformFeedback)();
    return is_green(3, 20) && word_at(GL_TRANSFORM_FEEDBACK_BUFFER, 92) == 5;
}

/* After small patches, large ones outgrow their pass, so the last are tessellated while it is drawn. One is green. */
bool workload_leaping_patches(void) {
    driver_program((driver_sources) {
        .vertex = GLSL(400, out int id; void main() { id = gl_VertexID; }),
        .control = GLSL(400, layout(vertices = 1) out; in int id[]; patch out float is_last; void main() {
            float level = id[0] < 64 ? 64 : 1;
            gl_TessLevelOuter = float[](level, level, level, level);
            gl_TessLevelInner = float[](level, level);
            is_last = float(id[0] == 63);
        }),
        .evaluation = GLSL(400, layout(quads, point_mode) in; patch in float is_last; out float green; void main() {
            gl_Position = vec4(gl_TessCoord * 2 - 1, 1);
            green = is_last;
        }),
        .fragment = GLSL(400, in float green; out vec4 color; void main() { color = vec4(0, green, 0, 1); })
    });
    GL(PatchParameteri)(GL_PATCH_VERTICES, 1);
    for (int i = 0; i < 32; i++)
        GL(DrawArrays)(GL_PATCHES, 64, 1);
    GL(Finish)();
    GL(DrawArrays)(GL_PATCHES, 0, 64);
    return is_green(3, 20);
}

/* Their bins outgrow the pass, so the last lines are binned while it is drawn. The very last is green. */
bool workload_many_dashes(void) {
    driver_program((driver_sources) {
        .vertex = GLSL(400, flat out int id; void main() {
            id = gl_VertexID;
            gl_Position = vec4(id % 2 * 2 - 1, 0.03, 0, 1);
        }),
        .fragment = GLSL(400, flat in int id; out vec4 color; void main() { color = vec4(0, id == 39999, 0, 1); })
    });
    GL(Enable)(GL_LINE_STIPPLE);
    GL(LineStipple)(1, 0x5555);
    GL(DrawArrays)(GL_LINES, 0, 40000);
    return is_green(2, 16);
}

bool workload_compute(void) {
    driver_program((driver_sources) {
        .compute = GLSL(430, layout(local_size_x = 64) in; shared uint values[64]; buffer Block { uint total; };
                        void main() {
                            values[gl_LocalInvocationIndex] = 1u;
                            barrier();
                            atomicAdd(total, values[63u - gl_LocalInvocationIndex]);
                        })
    });
    GL(BindBufferBase)(GL_SHADER_STORAGE_BUFFER, 0, make_buffer(GL_SHADER_STORAGE_BUFFER, 4, NULL));
    make_buffer(GL_DISPATCH_INDIRECT_BUFFER, 12, (uint32_t[]){2, 1, 1});
    GL(DispatchComputeIndirect)(0);
    return word_at(GL_SHADER_STORAGE_BUFFER, 0) == 128;
}

static GLuint compile_lit_square(void) {
    GLuint list = GL(GenLists)(1);
    GL(NewList)(list, GL_COMPILE);
    GL(PushAttrib)(GL_ALL_ATTRIB_BITS);
    GL(Enable)(GL_LIGHTING);
    GL(Materialfv)(GL_FRONT, GL_EMISSION, (float[]){0, 1, 0, 1});
    GL(Materialfv)(GL_FRONT, GL_AMBIENT, (float[4]){0});
    GL(Begin)(GL_TRIANGLE_STRIP);
    for (size_t i = 0; i < 4; i++)
        GL(Vertex2f)(corners[2 * i] / 2, corners[2 * i + 1] / 2);
    GL(End)();
    GL(PopAttrib)();
    GL(EndList)();
    return list;
}

static GLint count_hits(GLuint list) {
    static GLuint hits[16];
    GL(SelectBuffer)(16, hits);
    GL(RenderMode)(GL_SELECT);
    GL(CallList)(list);
    return GL(RenderMode)(GL_RENDER);
}

bool workload_legacy(void) {
    GLuint list = compile_lit_square();
    GL(CallList)(list);
    GL(Color3f)(0, 1, 0);
    GL(WindowPos2i)(0, 0);
    GL(Bitmap)(1, 1, 0, 0, 1, 0, (uint8_t[4]){0x80});
    GL(DrawPixels)(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &GREEN);
    GLint hits = count_hits(list);

    const char *text = "!!ARBfp1.0 MOV result.color, {0, 1, 0, 1}; END";
    GL(ProgramStringARB)(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(text), text);
    GL(Enable)(GL_FRAGMENT_PROGRAM_ARB);
    GL(Map1f)(GL_MAP1_VERTEX_3, 0, 1, 3, 2, (float[]){-1, 0.9f, 0, 1, 0.9f, 0});
    GL(Enable)(GL_MAP1_VERTEX_3);
    GL(EvalMesh1)(GL_LINE, 0, 1);
    return is_green(16, 16) && is_green(0, 0) && is_green(1, 0) && is_green(16, 30) && hits == 1;
}

static GLint link_with_an_include(void) {
    const char *source = "#version 430\n#extension GL_ARB_shading_language_include : require\n#include \"/main\"\n";
    GL(NamedStringARB)(GL_SHADER_INCLUDE_ARB, -1, "/main", -1, "void main() { gl_Position = vec4(1); }");
    GLuint program = GL(CreateShaderProgramv)(GL_VERTEX_SHADER, 1, &source), pipeline = 0;
    GL(CreateProgramPipelines)(1, &pipeline);
    GL(UseProgramStages)(pipeline, GL_VERTEX_SHADER_BIT, program);
    GLint linked = GL_FALSE;
    GL(GetProgramiv)(program, GL_LINK_STATUS, &linked);
    return linked;
}

bool workload_small_objects(void) {
    GLuint sampler = 0, array = 0;
    GL(GenSamplers)(1, &sampler);
    GL(CreateVertexArrays)(1, &array);
    GL(DebugMessageControl)(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_LOW, 0, NULL, GL_TRUE);
    GL(PushDebugGroup)(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "group");
    GL(PushClientAttrib)(GL_CLIENT_ALL_ATTRIB_BITS);
    GL(ObjectLabel)(GL_SAMPLER, sampler, -1, "label");
    char label[8] = "";
    GL(GetObjectLabel)(GL_SAMPLER, sampler, sizeof label, NULL, label);
    GLenum waited = GL(ClientWaitSync)(GL(FenceSync)(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), 0, UINT64_MAX);
    return link_with_an_include() && strcmp(label, "label") == 0 && waited != GL_WAIT_FAILED &&
           GL(IsVertexArray)(array) && GL(GetString)(GL_EXTENSIONS);
}

static GLuint copy_through_binary(GLuint program) {
    static uint8_t binary[1 << 16];
    GLsizei size = 0;
    GLenum format = 0;
    GL(GetProgramBinary)(program, sizeof binary, &size, &format, binary);
    GLuint copy = GL(CreateProgram)();
    GL(ProgramBinary)(copy, format, binary, size);
    return copy;
}

bool workload_binaries_and_handles(void) {
    GLuint program = copy_through_binary(driver_program((driver_sources) {
        .vertex = GLSL(400, in vec4 position; void main() { gl_Position = position; }),
                       .fragment = "#version 400\n#extension GL_ARB_bindless_texture : require\n"
                                   "layout(bindless_sampler) uniform sampler2D image; out vec4 color;"
                                   "void main() { color = texture(image, vec2(0)); }"
    }));
    GL(UseProgram)(program);
    GLuint texture = make_texture();
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &GREEN);
    GLuint64 handle = GL(GetTextureHandleARB)(texture);
    GL(MakeTextureHandleResidentARB)(handle);
    GL(UniformHandleui64ARB)(GL(GetUniformLocation)(program, "image"), handle);
    GL(Recti)(-1, -1, 1, 1);
    return is_green(5, 5);
}
