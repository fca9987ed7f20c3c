/* The matrix and texture environment commands of EXT_direct_state_access. Each sets the selector that
 * it stands in for, runs the plain command, and puts the selector back. */
#include "gl/legacy/legacy.h"

typedef struct {
    GLenum matrix_mode;
    uint32_t active_unit;
} selectors;

static bool select_unit(gl_call *call, GLenum unit) {
    if (unit - GL_TEXTURE0 >= GL_LIMIT_TEXTURE_UNITS)
        return gl_reject_enum(call, "texture unit", unit);
    call->ctx->texture.active_unit = unit - GL_TEXTURE0;
    return true;
}

static bool select_matrix(gl_call *call, GLenum mode) {
    bool is_unit = mode - GL_TEXTURE0 < GL_LIMIT_TEXTURE_COORDS;
    call->ctx->legacy.transform.matrix_mode = GL_NONE;
    gl_api_MatrixMode(call, is_unit && select_unit(call, mode) ? GL_TEXTURE : mode);
    return call->ctx->legacy.transform.matrix_mode != GL_NONE;
}

#define WITH(selection, command) \
    do { \
        selectors previous = {call->ctx->legacy.transform.matrix_mode, call->ctx->texture.active_unit}; \
        if (selection) \
            (command); \
        call->ctx->legacy.transform.matrix_mode = previous.matrix_mode; \
        call->ctx->texture.active_unit = previous.active_unit; \
    } while (0)

void gl_api_MatrixLoadIdentityEXT(gl_call *call, GLenum mode) {
    WITH(select_matrix(call, mode), gl_api_LoadIdentity(call));
}

void gl_api_MatrixPushEXT(gl_call *call, GLenum mode) {
    WITH(select_matrix(call, mode), gl_api_PushMatrix(call));
}

void gl_api_MatrixPopEXT(gl_call *call, GLenum mode) {
    WITH(select_matrix(call, mode), gl_api_PopMatrix(call));
}

void gl_api_MatrixOrthoEXT(gl_call *call, GLenum mode, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top,
                           GLdouble near, GLdouble far) {
    WITH(select_matrix(call, mode), gl_api_Ortho(call, left, right, bottom, top, near, far));
}

void gl_api_MatrixFrustumEXT(gl_call *call, GLenum mode, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top,
                             GLdouble near, GLdouble far) {
    WITH(select_matrix(call, mode), gl_api_Frustum(call, left, right, bottom, top, near, far));
}

void gl_api_MatrixLoadfEXT(gl_call *call, GLenum mode, const GLfloat *m) {
    WITH(select_matrix(call, mode), gl_api_LoadMatrixf(call, m));
}

void gl_api_MatrixMultfEXT(gl_call *call, GLenum mode, const GLfloat *m) {
    WITH(select_matrix(call, mode), gl_api_MultMatrixf(call, m));
}

void gl_api_MatrixLoadTransposefEXT(gl_call *call, GLenum mode, const GLfloat *m) {
    WITH(select_matrix(call, mode), gl_api_LoadTransposeMatrixf(call, m));
}

void gl_api_MatrixMultTransposefEXT(gl_call *call, GLenum mode, const GLfloat *m) {
    WITH(select_matrix(call, mode), gl_api_MultTransposeMatrixf(call, m));
}

void gl_api_MatrixRotatefEXT(gl_call *call, GLenum mode, GLfloat degrees, GLfloat x, GLfloat y, GLfloat z) {
    WITH(select_matrix(call, mode), gl_api_Rotatef(call, degrees, x, y, z));
}

void gl_api_MatrixScalefEXT(gl_call *call, GLenum mode, GLfloat x, GLfloat y, GLfloat z) {
    WITH(select_matrix(call, mode), gl_api_Scalef(call, x, y, z));
}

void gl_api_MatrixTranslatefEXT(gl_call *call, GLenum mode, GLfloat x, GLfloat y, GLfloat z) {
    WITH(select_matrix(call, mode), gl_api_Translatef(call, x, y, z));
}

void gl_api_MatrixLoaddEXT(gl_call *call, GLenum mode, const GLdouble *m) {
    WITH(select_matrix(call, mode), gl_api_LoadMatrixd(call, m));
}

void gl_api_MatrixMultdEXT(gl_call *call, GLenum mode, const GLdouble *m) {
    WITH(select_matrix(call, mode), gl_api_MultMatrixd(call, m));
}

void gl_api_MatrixLoadTransposedEXT(gl_call *call, GLenum mode, const GLdouble *m) {
    WITH(select_matrix(call, mode), gl_api_LoadTransposeMatrixd(call, m));
}

void gl_api_MatrixMultTransposedEXT(gl_call *call, GLenum mode, const GLdouble *m) {
    WITH(select_matrix(call, mode), gl_api_MultTransposeMatrixd(call, m));
}

void gl_api_MatrixRotatedEXT(gl_call *call, GLenum mode, GLdouble degrees, GLdouble x, GLdouble y, GLdouble z) {
    WITH(select_matrix(call, mode), gl_api_Rotated(call, degrees, x, y, z));
}

void gl_api_MatrixScaledEXT(gl_call *call, GLenum mode, GLdouble x, GLdouble y, GLdouble z) {
    WITH(select_matrix(call, mode), gl_api_Scaled(call, x, y, z));
}

void gl_api_MatrixTranslatedEXT(gl_call *call, GLenum mode, GLdouble x, GLdouble y, GLdouble z) {
    WITH(select_matrix(call, mode), gl_api_Translated(call, x, y, z));
}

void gl_api_MultiTexEnvfEXT(gl_call *call, GLenum unit, GLenum target, GLenum pname, GLfloat value) {
    WITH(select_unit(call, unit), gl_api_TexEnvf(call, target, pname, value));
}

void gl_api_MultiTexEnvfvEXT(gl_call *call, GLenum unit, GLenum target, GLenum pname, const GLfloat *values) {
    WITH(select_unit(call, unit), gl_api_TexEnvfv(call, target, pname, values));
}

void gl_api_GetMultiTexEnvfvEXT(gl_call *call, GLenum unit, GLenum target, GLenum pname, GLfloat *values) {
    WITH(select_unit(call, unit), gl_api_GetTexEnvfv(call, target, pname, values));
}

void gl_api_MultiTexEnviEXT(gl_call *call, GLenum unit, GLenum target, GLenum pname, GLint value) {
    WITH(select_unit(call, unit), gl_api_TexEnvi(call, target, pname, value));
}

void gl_api_MultiTexEnvivEXT(gl_call *call, GLenum unit, GLenum target, GLenum pname, const GLint *values) {
    WITH(select_unit(call, unit), gl_api_TexEnviv(call, target, pname, values));
}

void gl_api_GetMultiTexEnvivEXT(gl_call *call, GLenum unit, GLenum target, GLenum pname, GLint *values) {
    WITH(select_unit(call, unit), gl_api_GetTexEnviv(call, target, pname, values));
}

void gl_api_MultiTexGenfEXT(gl_call *call, GLenum unit, GLenum coordinate, GLenum pname, GLfloat value) {
    WITH(select_unit(call, unit), gl_api_TexGenf(call, coordinate, pname, value));
}

void gl_api_MultiTexGenfvEXT(gl_call *call, GLenum unit, GLenum coordinate, GLenum pname, const GLfloat *values) {
    WITH(select_unit(call, unit), gl_api_TexGenfv(call, coordinate, pname, values));
}

void gl_api_GetMultiTexGenfvEXT(gl_call *call, GLenum unit, GLenum coordinate, GLenum pname, GLfloat *values) {
    WITH(select_unit(call, unit), gl_api_GetTexGenfv(call, coordinate, pname, values));
}

void gl_api_MultiTexGeniEXT(gl_call *call, GLenum unit, GLenum coordinate, GLenum pname, GLint value) {
    WITH(select_unit(call, unit), gl_api_TexGeni(call, coordinate, pname, value));
}

void gl_api_MultiTexGenivEXT(gl_call *call, GLenum unit, GLenum coordinate, GLenum pname, const GLint *values) {
    WITH(select_unit(call, unit), gl_api_TexGeniv(call, coordinate, pname, values));
}

void gl_api_GetMultiTexGenivEXT(gl_call *call, GLenum unit, GLenum coordinate, GLenum pname, GLint *values) {
    WITH(select_unit(call, unit), gl_api_GetTexGeniv(call, coordinate, pname, values));
}

void gl_api_MultiTexGendEXT(gl_call *call, GLenum unit, GLenum coordinate, GLenum pname, GLdouble value) {
    WITH(select_unit(call, unit), gl_api_TexGend(call, coordinate, pname, value));
}

void gl_api_MultiTexGendvEXT(gl_call *call, GLenum unit, GLenum coordinate, GLenum pname, const GLdouble *values) {
    WITH(select_unit(call, unit), gl_api_TexGendv(call, coordinate, pname, values));
}

void gl_api_GetMultiTexGendvEXT(gl_call *call, GLenum unit, GLenum coordinate, GLenum pname, GLdouble *values) {
    WITH(select_unit(call, unit), gl_api_GetTexGendv(call, coordinate, pname, values));
}
