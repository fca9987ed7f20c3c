/* `camera`: a plain table that the sketch fills in, from which its matrices are worked out on demand. */
#include "value.h"

/* Pushes the table. */
static int push_camera(lua_State *L) {
    if (lua_getglobal(L, "camera") != LUA_TTABLE)
        play_fail(L, "camera must stay a table");
    play_check_options(L, lua_gettop(L), "center distance yaw pitch fov near far");
    return lua_gettop(L);
}

static float distance_of(lua_State *L, int camera) {
    return (float)play_number_option(L, camera, "distance", 4) * exp2f(play_host.zoom);
}

static void find_eye(lua_State *L, vec3 eye, vec3 center) {
    int camera = push_camera(L);
    glm_vec3_zero(center);
    if (lua_getfield(L, camera, "center") != LUA_TNIL)
        play_to_vec3(L, -1, "camera.center", center);
    float yaw = glm_rad((float)play_number_option(L, camera, "yaw", 0) + play_host.yaw);
    float pitch = glm_rad(glm_clamp((float)play_number_option(L, camera, "pitch", 15) + play_host.pitch, -89, 89));
    glm_vec3_copy(center, eye);
    glm_vec3_muladds((vec3){sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)}, distance_of(L, camera),
                     eye);
    lua_pop(L, 2);
}

void play_camera_view(lua_State *L, mat4 view) {
    vec3 eye, center;
    find_eye(L, eye, center);
    glm_lookat(eye, center, (vec3){0, 1, 0}, view);
}

void play_camera_projection(lua_State *L, mat4 projection) {
    int camera = push_camera(L);
    float distance = distance_of(L, camera);
    float near = (float)play_number_option(L, camera, "near", distance / 50);
    float far = (float)play_number_option(L, camera, "far", distance * 50);
    float fov = glm_rad((float)play_number_option(L, camera, "fov", 45));
    glm_perspective(fov, (float)play_host.width / (float)play_host.height, near, far, projection);
    lua_pop(L, 1);
}

static int camera_index(lua_State *L) {
    const char *name = luaL_checkstring(L, 2);
    if (strcmp(name, "view") == 0) {
        play_camera_view(L, play_push_mat(L)->columns);
    } else if (strcmp(name, "projection") == 0) {
        play_camera_projection(L, play_push_mat(L)->columns);
    } else if (strcmp(name, "eye") == 0) {
        vec3 eye, center;
        find_eye(L, eye, center);
        play_push_vec(L, eye, 3);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

void play_open_camera(lua_State *L) {
    lua_newtable(L);
    play_define_type(L, "camera", (luaL_Reg[]){{"__index", camera_index}, {NULL}}, NULL);
    luaL_setmetatable(L, "camera");
    lua_setglobal(L, "camera");
}
