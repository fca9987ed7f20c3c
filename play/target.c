/* target: a framebuffer and its textures. The screen is one too, so a frame that fails is never shown. */
#include "objects.h"

enum { MOST_COLORS = 8, DEPTH = MOST_COLORS, ATTACHMENTS };

typedef struct {
    GLuint name;
    int color_count;
    play_texture *textures[ATTACHMENTS]; /* kept alive as the user values of the same numbers, from 1 */
} target;

static const char SCREEN[] = "the screen", CHOSEN[] = "the chosen target";

static target *check_target(lua_State *L, int index) {
    target *t = luaL_checkudata(L, index, "target");
    for (int i = 0; i < ATTACHMENTS; i++)
        if (t->textures[i])
            play_fit_texture(t->textures[i]);
    return t;
}

static const play_texture *any_texture(const target *t) {
    return t->textures[t->color_count ? 0 : DEPTH];
}

/* Takes a texture or a format from the stack. The target is below it, and its options are argument 1. */
static void attach(lua_State *L, target *t, int slot) {
    if (!luaL_testudata(L, -1, "texture")) {
        int width = play_size_option(L, 1, "width");
        play_push_texture(L, lua_gettop(L), width, play_size_option(L, 1, "height"));
        lua_remove(L, -2);
    }
    play_texture *texture = t->textures[slot] = lua_touserdata(L, -1);
    lua_setiuservalue(L, -2, slot + 1);
    if ((texture->format->channels == GL_DEPTH_COMPONENT) != (slot == DEPTH))
        play_fail(L, "a %s attachment cannot be of format %s", slot == DEPTH ? "depth" : "colour",
                  texture->format->name);
    glNamedFramebufferTexture(t->name, slot == DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + slot, texture->name,
                              0);
}

static void attach_depth(lua_State *L, target *t) {
    if (lua_getfield(L, 1, "depth") == LUA_TUSERDATA) {
        attach(L, t, DEPTH);
        return;
    }
    lua_pop(L, 1);
    if (!play_flag_option(L, 1, "depth", true))
        return;
    lua_pushstring(L, "depth");
    attach(L, t, DEPTH);
}

static int new_target(lua_State *L) {
    play_check_options(L, 1, "width height depth");
    if (lua_rawlen(L, 1) > MOST_COLORS)
        play_fail(L, "a target has at most %d colour attachments", MOST_COLORS);
    target *t = play_new_object(L, "target", sizeof *t, ATTACHMENTS);
    glCreateFramebuffers(1, &t->name);
    GLenum buffers[MOST_COLORS] = {GL_NONE};
    for (; t->color_count < MOST_COLORS && t->color_count < (int)lua_rawlen(L, 1); t->color_count++) {
        lua_rawgeti(L, 1, t->color_count + 1);
        attach(L, t, t->color_count);
        buffers[t->color_count] = GL_COLOR_ATTACHMENT0 + t->color_count;
    }
    attach_depth(L, t);
    glNamedFramebufferDrawBuffers(t->name, t->color_count, buffers);
    glNamedFramebufferReadBuffer(t->name, buffers[0]);
    if (!any_texture(t))
        play_fail(L, "a target needs an attachment");
    if (glCheckNamedFramebufferStatus(t->name, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        play_fail(L, "the driver cannot draw to these attachments");
    play_check_gl(L);
    return 1;
}

static int target_use(lua_State *L) {
    check_target(L, 1);
    lua_settop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, CHOSEN);
    return 0;
}

static target *registered_target(lua_State *L, const char *key) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, key);
    target *t = check_target(L, -1);
    lua_pop(L, 1);
    return t;
}

static void clear_depth(const target *t) {
    glDepthMask(GL_TRUE);
    glClearNamedFramebufferfv(t->name, GL_DEPTH, 0, (GLfloat[]){1});
}

void play_begin_frame(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, SCREEN);
    lua_rawsetp(L, LUA_REGISTRYINDEX, CHOSEN);
    clear_depth(registered_target(L, SCREEN));
}

GLuint play_screen_framebuffer(lua_State *L) {
    const target *screen = registered_target(L, SCREEN);
    glNamedFramebufferReadBuffer(screen->name, GL_COLOR_ATTACHMENT0);
    return screen->name;
}

void play_bind_target(lua_State *L) {
    const target *t = registered_target(L, CHOSEN);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, t->name);
    glViewport(0, 0, any_texture(t)->width, any_texture(t)->height);
}

/* Integer attachments get zeros. */
static int clear(lua_State *L) {
    const target *t = registered_target(L, CHOSEN);
    float color[4];
    for (int i = 0; i < 4; i++)
        color[i] = (float)luaL_optnumber(L, i + 1, i == 3);
    for (int i = 0; i < t->color_count; i++) {
        GLenum scalar = play_find_type(t->textures[i]->format->element)->scalar;
        if (scalar == GL_FLOAT)
            glClearNamedFramebufferfv(t->name, GL_COLOR, i, color);
        else if (scalar == GL_INT)
            glClearNamedFramebufferiv(t->name, GL_COLOR, i, (GLint[4]){0});
        else
            glClearNamedFramebufferuiv(t->name, GL_COLOR, i, (GLuint[4]){0});
    }
    clear_depth(t);
    play_check_gl(L);
    return 0;
}

/* The value is a number from 1, or "depth". */
static int check_slot(lua_State *L, int index, const target *t) {
    if (lua_type(L, index) == LUA_TSTRING && strcmp(lua_tostring(L, index), "depth") == 0 && t->textures[DEPTH])
        return DEPTH;
    if (!lua_isnoneornil(L, index))
        return play_to_integer(L, index, "the attachment", 1, t->color_count) - 1;
    return t->color_count ? 0 : DEPTH;
}

static const play_texture *choose_source(lua_State *L, int index, const target *t) {
    int slot = check_slot(L, index, t);
    if (slot != DEPTH)
        glNamedFramebufferReadBuffer(t->name, GL_COLOR_ATTACHMENT0 + slot);
    return t->textures[slot];
}

static int target_read(lua_State *L) {
    const target *t = check_target(L, 1);
    const play_texture *texture = choose_source(L, 4, t);
    int x = play_to_integer(L, 2, "x", 0, texture->width - 1), y = play_to_integer(L, 3, "y", 0, texture->height - 1);
    const play_type *type = play_find_type(texture->format->element);
    play_word texel[4];
    glBindFramebuffer(GL_READ_FRAMEBUFFER, t->name);
    glReadPixels(x, y, 1, 1, texture->format->channels, type->scalar, texel);
    play_check_gl(L);
    for (int i = 0; i < type->rows; i++)
        play_push_word(L, texel[i], type->scalar);
    return type->rows;
}

static int target_blit(lua_State *L) {
    enum { FARTHEST = 1 << 20 };
    const target *from = check_target(L, 1), *to = check_target(L, 2);
    play_check_options(L, 3, "attachment x y width height");
    int x = play_integer_option(L, 3, "x", -FARTHEST, FARTHEST, 0);
    int y = play_integer_option(L, 3, "y", -FARTHEST, FARTHEST, 0);
    int width = play_integer_option(L, 3, "width", 0, FARTHEST, any_texture(to)->width);
    int height = play_integer_option(L, 3, "height", 0, FARTHEST, any_texture(to)->height);
    lua_getfield(L, 3, "attachment");
    const play_texture *source = choose_source(L, -1, from);
    bool is_depth = source == from->textures[DEPTH];
    bool filters = !is_depth && play_find_type(source->format->element)->scalar == GL_FLOAT;
    glBlitNamedFramebuffer(from->name, to->name, 0, 0, source->width, source->height, x, y, x + width, y + height,
                           is_depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, filters ? GL_LINEAR : GL_NEAREST);
    play_check_gl(L);
    return 0;
}

static int target_index(lua_State *L) {
    const target *t = check_target(L, 1);
    const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : NULL;
    if (!name || (strcmp(name, "depth") == 0 && t->textures[DEPTH]))
        lua_getiuservalue(L, 1, check_slot(L, 2, t) + 1);
    else if (strcmp(name, "width") == 0)
        lua_pushinteger(L, any_texture(t)->width);
    else if (strcmp(name, "height") == 0)
        lua_pushinteger(L, any_texture(t)->height);
    else
        play_find_method(L);
    return 1;
}

static int target_collect(lua_State *L) {
    target *t = luaL_checkudata(L, 1, "target");
    glDeleteFramebuffers(1, &t->name);
    t->name = 0;
    return 0;
}

void play_open_targets(lua_State *L) {
    static const luaL_Reg methods[] = {{"use", target_use}, {"read", target_read}, {"blit", target_blit}, {NULL}};
    play_define_type(L, "target", (luaL_Reg[]){{"__index", target_index}, {"__gc", target_collect}, {NULL}}, methods);
    play_set_globals(L, (luaL_Reg[]){{"target", new_target}, {"clear", clear}, {NULL}});
    if (luaL_dostring(L, "screen = target{'rgba8'}; return screen"))
        lua_error(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, SCREEN);
    play_begin_frame(L);
}
