/* Findings about buffers and textures. */
#include "capture.h"

static const float zeros[256];

static GLuint bind_storage(size_t size_bytes) {
    GLuint buffer = render_buffer(GL_SHADER_STORAGE_BUFFER, size_bytes, zeros);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    return buffer;
}

static void dispatch(const char *statement) {
    RENDER_PROGRAM(.compute = LINES("layout(local_size_x = 8) in; layout(std430) buffer Data { uint data[]; };",
                                    "layout(r32f) uniform image2D picture;",
                                    "void main() { int i = int(gl_GlobalInvocationID.x);", statement, "}"));
    glDispatchCompute(4, 1, 1);
}

static GLuint make_texture(int levels) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, GL_R32F, 4, 4);
    return texture;
}

static void sample(const char *expression) {
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = LINES("uniform sampler2D albedo; uniform bool is_used; in vec2 uv; out vec4 color;",
                                     "void main() { color =", expression, "; }"));
    render_quad();
}

TEST(a_write_past_a_storage_buffer_names_the_invocation) {
    capture_begin(RENDER_CORE);
    bind_storage(27 * sizeof(GLuint));
    dispatch("if (i < data.length()) data[i] = 1;");
    EXPECT_SILENCE();
    dispatch("data[i] = 1;");
    EXPECT_FINDING("element 27 in `Data` is written, at byte 108, but binding 0 has 108 bytes", "line 5 of the compute",
                   "invocation (3, 0, 0) of group (3, 0, 0)", "draw 2, glDispatchCompute of 4x1x1 groups");
}

TEST(a_uniform_buffer_need_hold_only_what_is_read) {
    capture_begin(RENDER_CORE);
    GLuint buffer = render_buffer(GL_UNIFORM_BUFFER, sizeof(float[8][4]), zeros);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    RENDER_PROGRAM(.vertex = LINES("layout(std140) uniform Places { vec4 places[100]; };",
                                   "void main() { gl_Position = places[gl_VertexID]; }"));
    glDrawArrays(GL_POINTS, 0, 8);
    EXPECT_SILENCE();
    glDrawArrays(GL_POINTS, 0, 12);
    EXPECT_FINDING("`Places` is read at byte 128, but binding 0 has 128 bytes", "vertex 8");
}

TEST(attributes_and_indices_must_lie_in_their_buffers) {
    capture_begin(RENDER_CORE);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader);
    render_buffer(GL_ARRAY_BUFFER, sizeof(float[6][4]), zeros);
    glVertexAttribPointer(0, 4, GL_FLOAT, false, 0, NULL);
    glEnableVertexAttribArray(0);
    render_buffer(GL_ELEMENT_ARRAY_BUFFER, 6, (GLubyte[]){0, 5, 2, 1, 9, 6});
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL);
    EXPECT_SILENCE();
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, NULL);
    EXPECT_FINDING("`position` is read at byte 96 of a buffer that has 96", "vertex 6");
    glDrawElements(GL_TRIANGLES, 9, GL_UNSIGNED_BYTE, NULL);
    EXPECT_FINDING("9 indices from byte 0 on do not fit");
}

TEST(a_fetch_outside_a_texture_is_reported) {
    capture_begin(RENDER_CORE);
    make_texture(3);
    sample("texelFetch(albedo, ivec2(uv * 2), 1)");
    EXPECT_SILENCE();
    sample("texelFetchOffset(albedo, ivec2(uv * 2), 1, ivec2(0, 1))");
    EXPECT_FINDING("texel (0, 2, 0) is fetched from `albedo`, whose size is 2x2x1", "pixel (0, 4)");
    sample("texelFetch(albedo, ivec2(0), 3)");
    EXPECT_FINDING("level 3 is fetched from `albedo`, which has 3");
}

TEST(an_incomplete_texture_is_reported_only_if_it_is_sampled) {
    capture_begin(RENDER_CORE);
    sample("is_used ? texture(albedo, uv) : vec4(0)");
    EXPECT_SILENCE();
    sample("texture(albedo, uv.yx)");
    EXPECT_FINDING("incomplete-texture: `albedo` samples unit 0, which has no GL_TEXTURE_2D bound");
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    sample("texture(albedo, uv)");
    EXPECT_FINDING("`albedo` samples texture 1 on unit 0, but GL_TEXTURE_MIN_FILTER asks for mipmaps", "line 3 of");
}

TEST(an_incomplete_texture_on_a_fixed_function_unit_is_reported) {
    capture_begin(RENDER_COMPATIBILITY);
    glEnable(GL_TEXTURE_2D);
    glRectf(0, 0, 1, 1);
    glBindTexture(GL_TEXTURE_2D, 7);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    EXPECT_SILENCE();
    glRectf(0, 0, 1, 1);
    glFinish();
    EXPECT_FINDING("unit 0 is enabled, but texture 7 is incomplete");
}

TEST(only_the_level_that_is_drawn_to_makes_a_feedback_loop) {
    capture_begin(RENDER_CORE);
    render_framebuffer(2, 2, GL_RGBA8, GL_NONE, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, make_texture(3), 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    sample("texture(albedo, uv / 2)");
    EXPECT_SILENCE();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
    render_quad();
    EXPECT_FINDING("feedback-loop: `albedo` samples texture 1 on unit 0, which is also being drawn to", "draw 2");
    glTextureBarrier();
    sample("texelFetch(albedo, ivec2(gl_FragCoord), 1)");
    EXPECT_SILENCE();
}

TEST(reading_what_a_shader_wrote_needs_the_right_barrier) {
    capture_begin(RENDER_CORE);
    bind_storage(sizeof zeros);
    dispatch("data[i] = 2;");
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    dispatch("data[i] += 1;");
    EXPECT_SILENCE();
    glMemoryBarrier(GL_UNIFORM_BARRIER_BIT);
    dispatch("data[i + 32] = data[i + 20];");
    EXPECT_FINDING("missing-barrier: `Data` reads what a shader wrote in draw 2", "GL_SHADER_STORAGE_BARRIER_BIT",
                   "invocation (0, 0, 0) of group (0, 0, 0)");
    GLuint word;
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof word, &word);
    EXPECT_FINDING("glGetBufferSubData reads what a shader wrote in draw 2", "GL_BUFFER_UPDATE_BARRIER_BIT");
}

TEST(draws_that_keep_apart_or_only_use_atomics_need_no_barrier) {
    capture_begin(RENDER_CORE);
    bind_storage(sizeof zeros);
    dispatch("data[2 * i] += 1; atomicAdd(data[100], 1);");
    dispatch("data[2 * i + 1] += 1; atomicAdd(data[100], 1);");
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof zeros, zeros, GL_STREAM_DRAW);
    dispatch("data[i] += 3;");
    EXPECT_SILENCE();
}

TEST(attributes_and_commands_that_a_shader_wrote_need_their_barriers) {
    capture_begin(RENDER_CORE);
    GLuint buffer = bind_storage(sizeof zeros);
    dispatch("data[i] = i < 2 ? 1 : 0;");
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
    glDrawArraysIndirect(GL_POINTS, NULL);
    EXPECT_FINDING("glDrawArraysIndirect reads", "GL_COMMAND_BARRIER_BIT");
    glVertexAttribPointer(0, 4, GL_FLOAT, false, 0, NULL);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_POINTS, 0, 1);
    EXPECT_FINDING("`position` reads", "GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT");
}

TEST(a_stored_image_needs_a_barrier_before_it_is_sampled) {
    capture_begin(RENDER_CORE);
    glBindImageTexture(0, make_texture(1), 0, false, 0, GL_READ_WRITE, GL_R32F);
    dispatch("imageStore(picture, ivec2(i, 0), vec4(1));");
    dispatch("imageStore(picture, ivec2(i, 1), imageLoad(picture, ivec2(i, 2)));");
    EXPECT_SILENCE();
    dispatch("imageStore(picture, ivec2(i, 3), imageLoad(picture, ivec2(i, 0)));");
    EXPECT_FINDING("`picture` reads what a shader wrote in draw 1", "GL_SHADER_IMAGE_ACCESS_BARRIER_BIT");
    sample("texture(albedo, uv * 3)");
    EXPECT_FINDING("`albedo` reads what a shader wrote in draw 3", "GL_TEXTURE_FETCH_BARRIER_BIT");
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    sample("texture(albedo, uv * 4)");
    EXPECT_SILENCE();
}

#define BINDLESS "#extension GL_ARB_bindless_texture : require"
#define ARB(name, NAME) ((PFNGL##NAME##ARBPROC)eglGetProcAddress("gl" #name "ARB"))

static void sample_by_handle(GLuint64 handle, const char *expression) {
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = LINES(BINDLESS, "layout(location = 0) uniform uvec2 handle; in vec2 uv; out vec4 color;",
                                     "void main() { sampler2D albedo = sampler2D(handle); color =", expression, "; }"));
    glUniform2ui(0, (GLuint)handle, (GLuint)(handle >> 32));
    render_quad();
}

TEST(a_texture_handle_must_be_resident_and_is_checked_like_a_unit) {
    capture_begin(RENDER_CORE);
    GLuint texture = make_texture(1);
    GLuint64 handle = ARB(GetTextureHandle, GETTEXTUREHANDLE)(texture);
    sample_by_handle(handle, "texture(albedo, uv)");
    EXPECT_FINDING("incomplete-texture: no texture handle that ends in 0x80000001 is resident", "line 4 of");
    ARB(MakeTextureHandleResident, MAKETEXTUREHANDLERESIDENT)(handle);
    sample_by_handle(handle, "texture(albedo, uv)");
    EXPECT_SILENCE();
    sample_by_handle(handle, "texelFetch(albedo, ivec2(gl_FragCoord), 0)");
    EXPECT_FINDING("texel (4, 0, 0) is fetched from `(a texture handle)`, whose size is 4x4x1");
    render_framebuffer(4, 4, GL_RGBA8, GL_NONE, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    sample_by_handle(handle, "texture(albedo, uv)");
    EXPECT_FINDING("feedback-loop: a texture that is sampled by handle");
}

TEST(an_image_that_is_stored_by_handle_needs_a_barrier) {
    capture_begin(RENDER_CORE);
    GLuint64 handle = ARB(GetImageHandle, GETIMAGEHANDLE)(make_texture(1), 0, false, 0, GL_R32F);
    ARB(MakeImageHandleResident, MAKEIMAGEHANDLERESIDENT)(handle, GL_READ_WRITE);
    RENDER_PROGRAM(.compute = LINES(BINDLESS, "layout(local_size_x = 1) in;",
                                    "layout(location = 0, r32f, bindless_image) uniform image2D picture; void main() {",
                                    "imageStore(picture, ivec2(0), imageLoad(picture, ivec2(0)) + 1); }"));
    ARB(UniformHandleui64, UNIFORMHANDLEUI64)(0, handle);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glDispatchCompute(1, 1, 1);
    EXPECT_SILENCE();
    glDispatchCompute(1, 1, 1);
    EXPECT_FINDING("missing-barrier: `(an image handle)` reads what a shader wrote in draw 2", "line 5 of");
}

TEST(a_bindless_sampler_that_names_a_unit_is_checked_as_that_unit) {
    capture_begin(RENDER_CORE);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = LINES(BINDLESS, "layout(location = 0, bindless_sampler) uniform sampler2D albedo;",
                                     "in vec2 uv; out vec4 color; void main() { color = texture(albedo, uv); }"));
    glUniform1i(0, 3);
    render_quad();
    EXPECT_FINDING("samples unit 3, which has no GL_TEXTURE_2D bound");
    glActiveTexture(GL_TEXTURE3);
    make_texture(1);
    render_quad();
    EXPECT_SILENCE();
}
