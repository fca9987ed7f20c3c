/* A stage's text is made of parts, each a file or a string. The driver's log is rewritten to name their lines. */
#include "files.h"
#include "program.h"
#include "sketch.h"

#include <stdlib.h>

enum { MOST_PARTS = 16 };

typedef struct {
    const char *file;
    long first_line;         /* in that file */
    long first_line_in_text; /* of the whole stage */
} part;

typedef struct {
    part parts[MOST_PARTS];
    int count;
    long next_line;
} stage_text;

static long count_lines(const char *text, const char *end) {
    long lines = 0;
    for (; text < end; text++)
        lines += *text == '\n';
    return lines;
}

/* A string that stands in a script word for word is known by its place there. */
static void locate_string(lua_State *L, const char *text, part *found) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, PLAY_SCRIPTS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const char *script = lua_tostring(L, -1), *place = strstr(script, text);
        if (place)
            *found = (part){lua_tostring(L, -2), 1 + count_lines(script, place), found->first_line_in_text};
    }
    lua_pop(L, 1);
}

/* Appends to the text that is on top of the stack. A part's name is left below that, to keep it alive. */
static void add_part(lua_State *L, stage_text *stage, int value, const char *stage_name) {
    if (lua_type(L, value) != LUA_TSTRING || stage->count == MOST_PARTS)
        play_fail(L, "%s must be a file name, GLSL text, or a list of up to %d of those", stage_name, MOST_PARTS);
    const char *text = lua_tostring(L, value);
    part *added = &stage->parts[stage->count++];
    *added = (part){stage_name, 1, stage->next_line};
    if (strpbrk(text, "\n{;") || *text == '#') {
        locate_string(L, text, added);
        lua_pushstring(L, text);
    } else {
        added->file = play_push_path(L, text, PLAY_SHADER_FILE);
        lua_insert(L, -2);
        text = play_push_text(L, added->file);
    }
    stage->next_line += 1 + count_lines(text, text + strlen(text));
    lua_pushstring(L, "\n");
    lua_concat(L, 3);
}

/* Drivers begin a message with "0:12" or "0(12)", some after "ERROR: ". Gives what follows that, or NULL. */
static const char *parse_line_number(const char *message, long *line) {
    message += strspn(message, "ERORWANIG: ");
    if (message[0] != '0' || (message[1] != ':' && message[1] != '('))
        return NULL;
    char *end;
    *line = strtol(message + 2, &end, 10);
    return end + (*end == ')');
}

static void push_located_log(lua_State *L, const stage_text *stage, char *log) {
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    for (char *message; (message = strsep(&log, "\n"));) {
        long line;
        const char *rest = parse_line_number(message, &line);
        if (luaL_bufflen(&out) && *message)
            luaL_addchar(&out, '\n');
        if (rest) {
            const part *in = &stage->parts[stage->count - 1];
            while (in > stage->parts && in->first_line_in_text > line)
                in--;
            lua_pushfstring(L, "%s:%d", in->file, (int)(line - in->first_line_in_text + in->first_line));
            luaL_addvalue(&out);
        }
        luaL_addstring(&out, rest ? rest : message);
    }
    luaL_pushresult(&out);
}

static void compile(lua_State *L, GLuint program, GLenum kind, const stage_text *stage, const char *text) {
    GLuint shader = glCreateShader(kind);
    if (glGetError() != GL_NO_ERROR)
        play_fail(L, "the driver does not have the stage of %s", stage->parts[0].file);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader); /* it lasts as long as the program */
    GLint is_compiled, log_size;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderiv(shader, GL_INFO_LOG_LENGTH, &log_size);
    if (is_compiled)
        return;
    char *log = lua_newuserdatauv(L, (size_t)log_size + 1, 0);
    glGetShaderInfoLog(shader, log_size + 1, NULL, log);
    push_located_log(L, stage, log);
    lua_error(L);
}

void play_attach_stage(lua_State *L, GLuint program, GLenum stage, const char *stage_name) {
    int value = lua_gettop(L);
    luaL_checkstack(L, 2 * MOST_PARTS + LUA_MINSTACK, NULL);
    stage_text text = {.next_line = 1};
    int part_count = lua_istable(L, value) && lua_rawlen(L, value) ? (int)lua_rawlen(L, value) : 0;
    lua_pushstring(L, "");
    if (!part_count)
        add_part(L, &text, value, stage_name);
    for (int i = 1; i <= part_count; i++) {
        lua_rawgeti(L, value, i);
        lua_insert(L, -2);
        add_part(L, &text, lua_gettop(L) - 1, stage_name);
    }
    compile(L, program, stage, &text, lua_tostring(L, -1));
    lua_replace(L, value);
    lua_settop(L, value);
}
