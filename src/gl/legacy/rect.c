/* glRect*, which stands for a glBegin, four vertices and a glEnd. */
#include "gl/context.h"

void gl_api_Rectf(gl_call *call, GLfloat x1, GLfloat y1, GLfloat x2, GLfloat y2) {
    gl_api_Begin(call, GL_POLYGON);
    if (!(call->ctx->gate & GL_GATE_BEGIN))
        return;
    gl_api_Vertex(call, (gl_vec4){x1, y1, 0, 1});
    gl_api_Vertex(call, (gl_vec4){x2, y1, 0, 1});
    gl_api_Vertex(call, (gl_vec4){x2, y2, 0, 1});
    gl_api_Vertex(call, (gl_vec4){x1, y2, 0, 1});
    gl_api_End(call);
}

void gl_api_Rectd(gl_call *call, GLdouble x1, GLdouble y1, GLdouble x2, GLdouble y2) {
    gl_api_Rectf(call, (float)x1, (float)y1, (float)x2, (float)y2);
}

void gl_api_Recti(gl_call *call, GLint x1, GLint y1, GLint x2, GLint y2) {
    gl_api_Rectd(call, x1, y1, x2, y2);
}

void gl_api_Rects(gl_call *call, GLshort x1, GLshort y1, GLshort x2, GLshort y2) {
    gl_api_Rectf(call, x1, y1, x2, y2);
}

void gl_api_Rectfv(gl_call *call, const GLfloat *from, const GLfloat *to) {
    gl_api_Rectf(call, from[0], from[1], to[0], to[1]);
}

void gl_api_Rectdv(gl_call *call, const GLdouble *from, const GLdouble *to) {
    gl_api_Rectd(call, from[0], from[1], to[0], to[1]);
}

void gl_api_Rectiv(gl_call *call, const GLint *from, const GLint *to) {
    gl_api_Recti(call, from[0], from[1], to[0], to[1]);
}

void gl_api_Rectsv(gl_call *call, const GLshort *from, const GLshort *to) {
    gl_api_Rects(call, from[0], from[1], to[0], to[1]);
}

void gl_save_Rectfv(gl_call *call, const GLfloat *from, const GLfloat *to) {
    gl_record_Rectf(call, from[0], from[1], to[0], to[1]);
}

void gl_save_Rectdv(gl_call *call, const GLdouble *from, const GLdouble *to) {
    gl_record_Rectd(call, from[0], from[1], to[0], to[1]);
}

void gl_save_Rectiv(gl_call *call, const GLint *from, const GLint *to) {
    gl_record_Recti(call, from[0], from[1], to[0], to[1]);
}

void gl_save_Rectsv(gl_call *call, const GLshort *from, const GLshort *to) {
    gl_record_Rects(call, from[0], from[1], to[0], to[1]);
}
