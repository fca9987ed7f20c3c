/* texture and load_image. */
#include "files.h"
#include "objects.h"

#include <stb_image.h>

static const play_format formats[] = {
    {"rgba8", GL_RGBA8, GL_RGBA, GL_FLOAT_VEC4},
    {"srgb8_alpha8", GL_SRGB8_ALPHA8, GL_RGBA, GL_FLOAT_VEC4},
    {"rgb10_a2", GL_RGB10_A2, GL_RGBA, GL_FLOAT_VEC4},
    {"r8", GL_R8, GL_RED, GL_FLOAT},
    {"r16f", GL_R16F, GL_RED, GL_FLOAT},
    {"rg16f", GL_RG16F, GL_RG, GL_FLOAT_VEC2},
    {"rgba16f", GL_RGBA16F, GL_RGBA, GL_FLOAT_VEC4},
    {"r32f", GL_R32F, GL_RED, GL_FLOAT},
    {"rg32f", GL_RG32F, GL_RG, GL_FLOAT_VEC2},
    {"rgba32f", GL_RGBA32F, GL_RGBA, GL_FLOAT_VEC4},
    {"r32i", GL_R32I, GL_RED_INTEGER, GL_INT},
    {"r32ui", GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    {"rgba32ui", GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_VEC4},
    {"depth", GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_FLOAT},
};

static const play_format *check_format(lua_State *L, int index) {
    play_choice choices[COUNT(formats) + 1] = {0};
    for (size_t i = 0; i < COUNT(formats); i++)
        choices[i] = (play_choice){formats[i].name, (GLenum)i};
    return &formats[lua_isnil(L, index) ? 0 : play_choose(L, index, "the format", choices)];
}

static bool is_integer(const play_texture *texture) {
    return play_find_type(texture->format->element)->scalar != GL_FLOAT;
}

static void specify(const play_texture *texture) {
    const play_format *format = texture->format;
    GLenum scalar = play_find_type(format->element)->scalar;
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format->internal_format, texture->width, texture->height, 0, format->channels,
                 scalar, NULL);
    const float farthest = 1;
    glClearTexImage(texture->name, 0, format->channels, scalar,
                    format->channels == GL_DEPTH_COMPONENT ? &farthest : NULL);
}

void play_fit_texture(play_texture *texture) {
    if (!texture->follows_screen || (texture->width == play_host.width && texture->height == play_host.height))
        return;
    texture->width = play_host.width;
    texture->height = play_host.height;
    specify(texture);
}

static void set_sampling(const play_texture *texture, GLenum filter, GLenum wrap) {
    filter = is_integer(texture) ? GL_NEAREST : filter;
    GLenum with_mipmaps = filter == GL_LINEAR ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST;
    glTextureParameteri(texture->name, GL_TEXTURE_MIN_FILTER, (GLint)(texture->has_mipmaps ? with_mipmaps : filter));
    glTextureParameteri(texture->name, GL_TEXTURE_MAG_FILTER, (GLint)filter);
    glTextureParameteri(texture->name, GL_TEXTURE_WRAP_S, (GLint)wrap);
    glTextureParameteri(texture->name, GL_TEXTURE_WRAP_T, (GLint)wrap);
}

play_texture *play_push_texture(lua_State *L, int format, int width, int height) {
    if (!width != !height)
        play_fail(L, "give both width and height, or neither for the screen's size");
    const play_format *chosen = check_format(L, format);
    play_texture *texture = play_new_object(L, "texture", sizeof *texture, 0);
    *texture = (play_texture){0, chosen, width ? width : play_host.width, height ? height : play_host.height, !width};
    glCreateTextures(GL_TEXTURE_2D, 1, &texture->name);
    specify(texture);
    set_sampling(texture, GL_LINEAR, GL_CLAMP_TO_EDGE);
    play_check_gl(L);
    play_note_memory(L, (size_t)texture->width * texture->height * sizeof(uint32_t));
    return texture;
}

int play_size_option(lua_State *L, int table, const char *name) {
    GLint most;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    return play_integer_option(L, table, name, 1, most, 0);
}

static void apply_sampling_options(lua_State *L, int options, const play_texture *texture) {
    static const play_choice filters[] = {{"linear", GL_LINEAR}, {"nearest", GL_NEAREST}, {NULL}};
    static const play_choice wraps[] = {
        {"repeat", GL_REPEAT}, {"clamp", GL_CLAMP_TO_EDGE}, {"mirror", GL_MIRRORED_REPEAT}, {NULL}};
    GLenum filter = play_choice_option(L, options, "filter", filters);
    set_sampling(texture, filter, play_choice_option(L, options, "wrap", wraps));
    play_check_gl(L);
}

static void fill_texture(lua_State *L, int data, const play_texture *texture) {
    const play_type *type = play_find_type(texture->format->element);
    play_values texels = play_flatten(L, data, type, "a texel");
    if (texels.count != (size_t)texture->width * texture->height)
        play_fail(L, "the texture is %dx%d, but its data has %zu texels", texture->width, texture->height,
                  texels.count);
    glTextureSubImage2D(texture->name, 0, 0, 0, texture->width, texture->height, texture->format->channels,
                        type->scalar, texels.words);
    lua_pop(L, 1);
}

static int new_texture(lua_State *L) {
    play_check_options(L, 1, "width height format data filter wrap");
    lua_settop(L, 1);
    int width = play_size_option(L, 1, "width"), height = play_size_option(L, 1, "height");
    lua_getfield(L, 1, "format");
    lua_getfield(L, 1, "data");
    play_texture *texture = play_push_texture(L, 2, width, height);
    if (!lua_isnil(L, 3))
        fill_texture(L, 3, texture);
    apply_sampling_options(L, 1, texture);
    return 1;
}

/* The picture's top row is at v = 1. */
static int load_image(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    play_check_options(L, 2, "format filter wrap");
    const char *path = play_push_path(L, name, PLAY_OTHER_FILE);
    int width, height, channels;
    if (!stbi_info(path, &width, &height, &channels))
        play_fail(L, "cannot read the image %s: %s", path, stbi_failure_reason());
    bool is_float = stbi_is_hdr(path);
    if (lua_getfield(L, 2, "format") == LUA_TNIL)
        lua_pushstring(L, is_float ? "rgba16f" : "rgba8");
    play_texture *texture = play_push_texture(L, lua_gettop(L), width, height);

    stbi_set_flip_vertically_on_load(true);
    void *pixels = is_float ? (void *)stbi_loadf(path, &width, &height, &channels, 4)
                            : (void *)stbi_load(path, &width, &height, &channels, 4);
    if (!pixels)
        play_fail(L, "cannot read the image %s: %s", path, stbi_failure_reason());
    glTextureSubImage2D(texture->name, 0, 0, 0, width, height, GL_RGBA, is_float ? GL_FLOAT : GL_UNSIGNED_BYTE, pixels);
    stbi_image_free(pixels);
    glGenerateTextureMipmap(texture->name);
    texture->has_mipmaps = true;
    apply_sampling_options(L, 2, texture);
    return 1;
}

static int texture_index(lua_State *L) {
    play_texture *texture = luaL_checkudata(L, 1, "texture");
    play_fit_texture(texture);
    static const play_choice fields[] = {{"width", 0}, {"height", 1}, {NULL}};
    lua_pushinteger(L, play_choose(L, 2, "the texture's field", fields) ? texture->height : texture->width);
    return 1;
}

static int texture_collect(lua_State *L) {
    play_texture *texture = luaL_checkudata(L, 1, "texture");
    glDeleteTextures(1, &texture->name);
    texture->name = 0;
    return 0;
}

void play_open_textures(lua_State *L) {
    play_define_type(L, "texture", (luaL_Reg[]){{"__index", texture_index}, {"__gc", texture_collect}, {NULL}}, NULL);
    play_set_globals(L, (luaL_Reg[]){{"texture", new_texture}, {"load_image", load_image}, {NULL}});
}
