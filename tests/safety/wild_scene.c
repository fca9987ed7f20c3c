#include "safety/wild_scene.h"

enum { VOLUME = 2, CUBE, LAYERS, LINE, BUFFER_TEXTURE, MULTISAMPLED }; /* names of textures; the first is flat */

static GLenum any_format(void) {
    return PICK(GLenum, GL_RGBA8, GL_RGBA8, GL_RGBA8, GL_R32F, GL_RGB565, GL_SRGB8_ALPHA8, GL_RGBA16F, GL_RG8UI,
                GL_DEPTH24_STENCIL8, GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,
                GL_COMPRESSED_RGB8_ETC2, GL_COMPRESSED_RGBA_ASTC_5x4_KHR);
}

static void fill_if_compressed(const float *noise) {
    GLint is_compressed = 0, format = 0;
    GL(GetTexLevelParameteriv)(GL_TEXTURE_2D_ARRAY, 0, GL_TEXTURE_COMPRESSED, &is_compressed);
    GL(GetTexLevelParameteriv)(GL_TEXTURE_2D_ARRAY, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
    GLsizei size = 4 * 2 * (format == GL_COMPRESSED_RGB8_ETC2 ? 8 : 16);
    if (is_compressed)
        GL(CompressedTexSubImage3D)(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, 16, 8, 1, format, size, noise);
}

/* Each is bound to unit 0, and to the unit that has its name. */
static void bind_texture(GLenum target, GLuint name) {
    GL(ActiveTexture)(GL_TEXTURE0 + name);
    GL(BindTexture)(target, name);
    GL(ActiveTexture)(GL_TEXTURE0);
    GL(BindTexture)(target, name);
}

static void make_textures(gl_profile profile, const float *noise) {
    GLint border = profile == GL_PROFILE_COMPATIBILITY && wild_next() % 8 == 0;
    bind_texture(GL_TEXTURE_2D, 1);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, 16, 16, border, GL_RGBA, GL_UNSIGNED_BYTE, noise);
    GL(GenerateMipmap)(GL_TEXTURE_2D);
    bind_texture(GL_TEXTURE_3D, VOLUME);
    GL(TexStorage3D)(GL_TEXTURE_3D, 3, any_format(), 16, 8, 4);
    bind_texture(GL_TEXTURE_CUBE_MAP, CUBE);
    GL(TexStorage2D)(GL_TEXTURE_CUBE_MAP, 3, any_format(), 8, 8);
    bind_texture(GL_TEXTURE_2D_ARRAY, LAYERS);
    GL(TexStorage3D)(GL_TEXTURE_2D_ARRAY, 3, any_format(), 16, 8, 4);
    fill_if_compressed(noise);
    bind_texture(GL_TEXTURE_BUFFER, BUFFER_TEXTURE);
    GL(TexBuffer)(GL_TEXTURE_BUFFER, GL_R32F, 4);
    bind_texture(GL_TEXTURE_2D_MULTISAMPLE, MULTISAMPLED);
    GL(TexStorage2DMultisample)(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, 16, 16, GL_TRUE);
    GL(BindImageTexture)(0, LAYERS, 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32F);
    GL(BindImageTexture)(1, BUFFER_TEXTURE, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    if (profile == GL_PROFILE_COMPATIBILITY) {
        bind_texture(GL_TEXTURE_1D, LINE);
        GL(TexImage1D)(GL_TEXTURE_1D, 0, GL_RGBA8, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise);
        GL(Enable)(GL_TEXTURE_2D);
    }
}

static void make_buffers(const float *noise) {
    uint32_t counts[256];
    for (size_t i = 0; i < UTIL_COUNT(counts); i++)
        counts[i] = i % 7;
    for (GLuint name = 1; name <= 5; name++) {
        GL(BindBuffer)(GL_ARRAY_BUFFER, name < 5 ? name : WILD_COMMAND_BUFFER);
        GL(BufferData)(GL_ARRAY_BUFFER, sizeof counts, name < 4 ? (const void *)noise : counts, GL_STATIC_DRAW);
    }
    GL(BindBuffer)(GL_ARRAY_BUFFER, 1);
    GL(VertexAttribPointer)(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    GL(EnableVertexAttribArray)(0);
    GL(BindBufferBase)(GL_UNIFORM_BUFFER, 0, 2);
    GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 3);
    GL(BindBufferBase)(GL_SHADER_STORAGE_BUFFER, 0, 4);
    GL(BindBufferBase)(GL_ATOMIC_COUNTER_BUFFER, 0, 4);
    GL(BindBuffer)(GL_PARAMETER_BUFFER, 4);
}

static void make_framebuffers(void) {
    GL(BindFramebuffer)(GL_FRAMEBUFFER, 2);
    GL(FramebufferTexture)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, PICK(GLuint, MULTISAMPLED, LAYERS, VOLUME, CUBE), 0);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, 1);
    GL(RenderbufferStorage)(GL_RENDERBUFFER, PICK(GLenum, GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8), 16, 16);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, 1);
    GL(FramebufferTexture2D)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 1);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, 1 + wild_next() % 2);
}

static void generate_names(void) {
    GLuint names[3];
    GL(GenVertexArrays)(3, names);
    GL(GenQueries)(3, names);
    GL(GenSamplers)(3, names);
    GL(GenProgramPipelines)(3, names);
    GL(GenTransformFeedbacks)(3, names);
}

/* Most state has no effect while its switch is off, and a wild call seldom finds the one that matters. */
static void throw_switches(void) {
    static const GLenum switches[] = {GL_BLEND,
                                      GL_DEPTH_TEST,
                                      GL_STENCIL_TEST,
                                      GL_SCISSOR_TEST,
                                      GL_POLYGON_OFFSET_FILL,
                                      GL_DEPTH_CLAMP,
                                      GL_CLIP_DISTANCE0,
                                      GL_SAMPLE_SHADING,
                                      GL_SAMPLE_ALPHA_TO_COVERAGE,
                                      GL_PRIMITIVE_RESTART,
                                      GL_PROGRAM_POINT_SIZE,
                                      GL_POINT_SPRITE,
                                      GL_POINT_SMOOTH,
                                      GL_LINE_SMOOTH,
                                      GL_POLYGON_SMOOTH,
                                      GL_LINE_STIPPLE,
                                      GL_POLYGON_STIPPLE,
                                      GL_COLOR_LOGIC_OP,
                                      GL_LIGHTING,
                                      GL_LIGHT0,
                                      GL_FOG,
                                      GL_TEXTURE_GEN_S,
                                      GL_TEXTURE_CUBE_MAP,
                                      GL_MAP2_VERTEX_3};
    for (size_t i = 0; i < UTIL_COUNT(switches); i++) {
        if (wild_next() % 4 == 0)
            GL(Enable)(switches[i]);
    }
    GL(BlendFunc)(GL_SRC_ALPHA, PICK(GLenum, GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_CONSTANT_COLOR));
    GL(PolygonMode)(GL_FRONT_AND_BACK, PICK(GLenum, GL_FILL, GL_FILL, GL_FILL, GL_LINE, GL_POINT));
}

wild_program_kind wild_make_scene(gl_profile profile, const float *noise) {
    wild_program_kind kind = wild_next() % (profile == GL_PROFILE_ES ? WILD_ES_KIND_COUNT : WILD_KIND_COUNT);
    make_buffers(noise);
    make_textures(profile, noise);
    make_framebuffers();
    generate_names();
    throw_switches();
    wild_make_program(kind);
    if (wild_next() % 8 == 0)
        GL(BeginTransformFeedback)(GL_TRIANGLES);
    return kind;
}
