/* osmesa/osmesa.h: the OSMesa interface, by which a program has GL draw into its own memory.
 * The driver defines these functions, and libOSMesa (osmesa/library.c) exports them beside every gl* name. */
#pragma once

#include <GL/gl.h>

/* Of the interface, which programs test for. */
#define OSMESA_MAJOR_VERSION 11
#define OSMESA_MINOR_VERSION 2
#define OSMESA_PATCH_VERSION 0

typedef struct osmesa_context *OSMesaContext;
typedef void (*OSMESAproc)(void);

enum {
    OSMESA_BGRA = 0x1,
    OSMESA_ARGB = 0x2,
    OSMESA_BGR = 0x4,
    OSMESA_RGB_565 = 0x5,
    OSMESA_RGB = GL_RGB,
    OSMESA_RGBA = GL_RGBA,

    OSMESA_ROW_LENGTH = 0x10,
    OSMESA_Y_UP = 0x11,
    OSMESA_WIDTH = 0x20,
    OSMESA_HEIGHT = 0x21,
    OSMESA_FORMAT = 0x22,
    OSMESA_TYPE = 0x23,
    OSMESA_MAX_WIDTH = 0x24,
    OSMESA_MAX_HEIGHT = 0x25,

    OSMESA_DEPTH_BITS = 0x30,
    OSMESA_STENCIL_BITS = 0x31,
    OSMESA_ACCUM_BITS = 0x32,
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_COMPAT_PROFILE = 0x35,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37,
};

#define OSMESA_FUNCTION_LIST(X) /* result, name, parameters */ \
    X(OSMesaContext, OSMesaCreateContext, (GLenum format, OSMesaContext share)) \
    X(OSMesaContext, OSMesaCreateContextExt, \
      (GLenum format, GLint depth_bits, GLint stencil_bits, GLint accum_bits, OSMesaContext share)) \
    X(OSMesaContext, OSMesaCreateContextAttribs, (const int *attributes, OSMesaContext share)) \
    X(void, OSMesaDestroyContext, (OSMesaContext context)) \
    X(GLboolean, OSMesaMakeCurrent, (OSMesaContext context, void *buffer, GLenum type, GLsizei width, GLsizei height)) \
    X(OSMesaContext, OSMesaGetCurrentContext, (void)) \
    X(void, OSMesaPixelStore, (GLint name, GLint value)) \
    X(void, OSMesaGetIntegerv, (GLint name, GLint * value)) \
    X(GLboolean, OSMesaGetColorBuffer, \
      (OSMesaContext context, GLint * width, GLint * height, GLint * format, void **buffer)) \
    X(GLboolean, OSMesaGetDepthBuffer, \
      (OSMesaContext context, GLint * width, GLint * height, GLint * value_bytes, void **buffer)) \
    X(void, OSMesaColorClamp, (GLboolean enable)) \
    X(OSMESAproc, OSMesaGetProcAddress, (const char *name))

#ifdef __cplusplus
#define OSMESA_DECLARE(result, name, parameters) extern "C" result name parameters;
#else
#define OSMESA_DECLARE(result, name, parameters) result name parameters;
#endif
OSMESA_FUNCTION_LIST(OSMESA_DECLARE)
