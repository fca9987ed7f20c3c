/* load_model: everything in a model file, as one mesh of triangles. */
#include "files.h"
#include "library.h"
#include "model_files.h"
#include "objects.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#define ASSIMP_FUNCTIONS(X) X(aiImportFileEx) X(aiReleaseImport) X(aiGetErrorString) X(aiGetMaterialColor)

typedef struct {
    ASSIMP_FUNCTIONS(PLAY_FUNCTION_POINTER)
} assimp_functions;

static assimp_functions assimp;

static void load_assimp(lua_State *L) {
    void *library = dlopen("libassimp.so.5", RTLD_LAZY);
    if (!library)
        play_fail(L, "models need the Assimp library (Debian's libassimp5): %s", dlerror());
    assimp = (assimp_functions){ASSIMP_FUNCTIONS(PLAY_FIND_FUNCTION)};
}

typedef struct {
    vec3 *positions, *normals;
    vec2 *uvs;
    vec4 *colors;
    uint32_t *indices;
    size_t vertex_count, index_count;
} geometry;

/* A mesh without colours of its own has its material's. */
static void append_vertices(geometry *all, const struct aiMesh *mesh, const struct aiMaterial *material) {
    struct aiColor4D diffuse = {1, 1, 1, 1};
    assimp.aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &diffuse);
    for (unsigned i = 0; i < mesh->mNumVertices; i++, all->vertex_count++) {
        memcpy(all->positions[all->vertex_count], &mesh->mVertices[i], sizeof(vec3));
        memcpy(all->colors[all->vertex_count], mesh->mColors[0] ? &mesh->mColors[0][i] : &diffuse, sizeof(vec4));
        if (mesh->mNormals)
            memcpy(all->normals[all->vertex_count], &mesh->mNormals[i], sizeof(vec3));
        if (mesh->mTextureCoords[0])
            memcpy(all->uvs[all->vertex_count], &mesh->mTextureCoords[0][i], sizeof(vec2));
    }
}

static void append_triangles(geometry *all, const struct aiMesh *mesh) {
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++)
        for (unsigned corner = 0; face->mNumIndices == 3 && corner < 3; corner++)
            all->indices[all->index_count++] = (uint32_t)all->vertex_count + face->mIndices[corner];
}

static void *push_zeros(lua_State *L, size_t size) {
    return memset(lua_newuserdatauv(L, size, 0), 0, size);
}

static geometry gather(lua_State *L, const struct aiScene *scene) {
    size_t vertices = 0, faces = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        vertices += scene->mMeshes[i]->mNumVertices;
        faces += scene->mMeshes[i]->mNumFaces;
    }
    geometry all = {0};
    all.positions = push_zeros(L, vertices * sizeof(vec3));
    all.normals = push_zeros(L, vertices * sizeof(vec3));
    all.uvs = push_zeros(L, vertices * sizeof(vec2));
    all.colors = push_zeros(L, vertices * sizeof(vec4));
    all.indices = push_zeros(L, faces * sizeof(uint32_t[3]));
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        append_triangles(&all, scene->mMeshes[i]);
        append_vertices(&all, scene->mMeshes[i], scene->mMaterials[scene->mMeshes[i]->mMaterialIndex]);
    }
    return all;
}

/* Centres it, and makes its longest side reach from -1 to 1. */
static void fit(const geometry *all) {
    vec3 box[2], center, size;
    glm_aabb_invalidate(box);
    for (size_t i = 0; i < all->vertex_count; i++) {
        glm_vec3_minv(box[0], all->positions[i], box[0]);
        glm_vec3_maxv(box[1], all->positions[i], box[1]);
    }
    glm_aabb_center(box, center);
    glm_vec3_sub(box[1], box[0], size);
    for (size_t i = 0; i < all->vertex_count && glm_vec3_max(size) > 0; i++) {
        glm_vec3_sub(all->positions[i], center, all->positions[i]);
        glm_vec3_scale(all->positions[i], 2 / glm_vec3_max(size), all->positions[i]);
    }
}

static int release_scene(lua_State *L) {
    const struct aiScene **scene = lua_touserdata(L, 1);
    assimp.aiReleaseImport(*scene);
    return 0;
}

static int load_model(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    play_check_options(L, 2, "fit");
    const char *path = play_push_path(L, name, PLAY_OTHER_FILE);
    load_assimp(L);
    const struct aiScene **scene = play_new_object(L, "scene", sizeof *scene, 0);
    lua_toclose(L, -1);
    unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GenSmoothNormals |
                     aiProcess_JoinIdenticalVertices | aiProcess_PreTransformVertices;
    *scene = assimp.aiImportFileEx(path, steps, &play_model_files);
    if (!*scene)
        play_fail(L, "cannot read the model %s: %s", path, assimp.aiGetErrorString());
    geometry all = gather(L, *scene);
    if (!all.vertex_count)
        play_fail(L, "the model %s has no vertices", path);
    if (play_flag_option(L, 2, "fit", true))
        fit(&all);
    lua_newtable(L);
    play_add_stream(L, "position", GL_FLOAT_VEC3, all.vertex_count, all.positions);
    play_add_stream(L, "normal", GL_FLOAT_VEC3, all.vertex_count, all.normals);
    play_add_stream(L, "uv", GL_FLOAT_VEC2, all.vertex_count, all.uvs);
    play_add_stream(L, "color", GL_FLOAT_VEC4, all.vertex_count, all.colors);
    if (all.index_count) {
        play_add_stream(L, "indices", GL_UNSIGNED_INT, all.index_count, all.indices);
    } else {
        lua_pushstring(L, "points");
        lua_setfield(L, -2, "mode");
    }
    return 1;
}

void play_open_models(lua_State *L) {
    play_define_type(L, "scene", (luaL_Reg[]){{"__close", release_scene}, {NULL}}, NULL);
    lua_register(L, "load_model", load_model);
}
