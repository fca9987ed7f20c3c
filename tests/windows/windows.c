/* What the X server shows is read back with XGetImage. */
#define GLX_GLXEXT_PROTOTYPES
#include "support/render.h"

#include <GL/glx.h>
#include <X11/Xproto.h>

#include <GL/glxproto.h>

static Display *x11;
static int last_error;

static int record_error(Display *display, XErrorEvent *event) {
    last_error = event->error_code;
    return 0;
}

static int take_error(void) {
    XSync(x11, False);
    int error = last_error;
    last_error = Success;
    return error;
}

static void open_display(void) {
    x11 = XOpenDisplay(NULL);
    assert_non_null(x11);
    XSetErrorHandler(record_error);
}

static void close_display(void) {
    assert_int_equal(take_error(), Success);
    XCloseDisplay(x11);
}

static Window create_window(XVisualInfo *visual, int width, int height) {
    Window root = DefaultRootWindow(x11);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(x11, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(x11, root, 0, 0, width, height, 0, visual->depth, InputOutput, visual->visual,
                                  CWColormap | CWBorderPixel, &attributes);
    XMapWindow(x11, window);
    return window;
}

/* A window with a context current on it, as GLX 1.2 programs make them. */
static Window begin_old_style(int *wishes) {
    open_display();
    XVisualInfo *visual = glXChooseVisual(x11, DefaultScreen(x11), wishes);
    assert_non_null(visual);
    Window window = create_window(visual, 50, 40);
    assert_true(glXMakeCurrent(x11, window, glXCreateContext(x11, visual, NULL, True)));
    XFree(visual);
    return window;
}

static GLXFBConfig choose_config(const int *wishes) {
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(x11, DefaultScreen(x11), wishes, &count);
    assert_non_null(configs);
    GLXFBConfig config = configs[0];
    XFree(configs);
    return config;
}

static void draw_orange_below_blue(int bottom_rows) {
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1000, bottom_rows);
    glClearColor(1, 0.2f, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static void expect_shown(Drawable drawable, int width, int height, int bottom_rows) {
    XImage *image = XGetImage(x11, drawable, 0, 0, width, height, AllPlanes, ZPixmap);
    assert_non_null(image);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            assert_int_equal(XGetPixel(image, x, y) & 0xffffff, y < height - bottom_rows ? 0x0000ff : 0xff3300);
    XDestroyImage(image);
}

TEST(glx_a_swap_shows_the_back_buffer_upright) {
    Window window = begin_old_style((int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    for (int rows = 1; rows < 5; rows++) {
        draw_orange_below_blue(rows);
        glXSwapBuffers(x11, window);
        expect_shown(window, 50, 40, rows);
    }
    draw_orange_below_blue(20);
    glFinish();
    expect_shown(window, 50, 40, 4);
    close_display();
}

TEST(glx_a_flush_shows_a_single_buffer) {
    Window window = begin_old_style((int[]){GLX_RGBA, None});
    draw_orange_below_blue(7);
    glFlush();
    expect_shown(window, 50, 40, 7);
    close_display();
}

TEST(glx_a_multisampled_window_is_resolved) {
    Window window = begin_old_style((int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_SAMPLES, 4, None});
    GLint samples = 0;
    glGetIntegerv(GL_SAMPLES, &samples);
    assert_int_equal(samples, 4);
    draw_orange_below_blue(7);
    glXSwapBuffers(x11, window);
    expect_shown(window, 50, 40, 7);
    close_display();
}

TEST(glx_buffers_follow_the_window_from_the_next_viewport) {
    Window window = begin_old_style((int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    const int sizes[][2] = {{301, 203}, {17, 9}, {400, 300}};
    for (int i = 0; i < 3; i++) {
        XResizeWindow(x11, window, sizes[i][0], sizes[i][1]);
        XSync(x11, False);
        glViewport(0, 0, sizes[i][0], sizes[i][1]);
        draw_orange_below_blue(3);
        glXSwapBuffers(x11, window);
        expect_shown(window, sizes[i][0], sizes[i][1], 3);
    }
    close_display();
}

TEST(glx_a_window_destroyed_under_its_context_raises_nothing) {
    Window window = begin_old_style((int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    glXSwapBuffers(x11, window);
    XDestroyWindow(x11, window);
    draw_orange_below_blue(3);
    glXSwapBuffers(x11, window);
    glXDestroyContext(x11, glXGetCurrentContext());
    assert_true(glXMakeCurrent(x11, None, NULL));
    close_display();
}

TEST(glx_a_core_context_draws_to_a_pbuffer_and_a_pixmap) {
    open_display();
    GLXFBConfig config = choose_config((int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT | GLX_PIXMAP_BIT, None});
    PFNGLXCREATECONTEXTATTRIBSARBPROC create = (void *)glXGetProcAddress((const GLubyte *)"glXCreateContextAttribsARB");
    int version[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 3, None};
    GLXContext context = create(x11, config, NULL, True, version);
    GLXPbuffer pbuffer = glXCreatePbuffer(x11, config, (int[]){GLX_PBUFFER_WIDTH, 9, GLX_PBUFFER_HEIGHT, 6, None});
    assert_true(glXMakeContextCurrent(x11, pbuffer, pbuffer, context));
    unsigned int height = 0;
    glXQueryDrawable(x11, pbuffer, GLX_HEIGHT, &height);
    assert_int_equal(height, 6);
    draw_orange_below_blue(2);
    EXPECT_RECT(0, 2, 9, 4, 0, 0, 1, 1);

    Pixmap pixmap = XCreatePixmap(x11, DefaultRootWindow(x11), 12, 8, 24);
    assert_true(glXMakeCurrent(x11, glXCreatePixmap(x11, config, pixmap, NULL), context));
    draw_orange_below_blue(5);
    glXWaitGL();
    expect_shown(pixmap, 12, 8, 5);

    version[3] = 7;
    assert_null(create(x11, config, NULL, True, version));
    assert_int_equal(take_error(), BadMatch);
    int first_error, first_event;
    glXQueryExtension(x11, &first_error, &first_event);
    glXDestroyWindow(x11, pbuffer);
    assert_int_equal(take_error(), first_error + GLXBadWindow);
    close_display();
}

TEST(glx_front_back_stereo_and_auxiliary_buffers_are_all_distinct) {
    Window window = begin_old_style((int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_STEREO, GLX_AUX_BUFFERS, 4, None});
    const GLenum buffers[] = {GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT,
                              GL_AUX0,       GL_AUX1,        GL_AUX2,      GL_AUX3};
    for (int i = 0; i < 8; i++) {
        glDrawBuffer(buffers[i]);
        glClearColor((float)i / 8, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    for (int i = 0; i < 8; i++) {
        glReadBuffer(buffers[i]);
        EXPECT_RECT(0, 0, 50, 40, (float)i / 8, 0, 0, 1);
    }
    glDrawBuffer(GL_AUX2);
    draw_orange_below_blue(3);
    glReadBuffer(GL_AUX2);
    glDrawBuffer(GL_BACK);
    glBlitFramebuffer(0, 0, 25, 20, 0, 0, 50, 40, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glXSwapBuffers(x11, window);
    expect_shown(window, 50, 40, 6);
    glReadBuffer(GL_FRONT_RIGHT);
    EXPECT_RECT(0, 0, 50, 6, 1, 0.2f, 0, 1);
    EXPECT_NO_ERROR();
    close_display();
}

TEST(glx_an_x_font_draws_what_the_server_draws) {
    Window window = begin_old_style((int[]){GLX_RGBA, None});
    Font font = XLoadFont(x11, "fixed");
    glXUseXFont(font, 0, 128, 1000);
    glClear(GL_COLOR_BUFFER_BIT);
    glWindowPos2i(5, 10);
    glListBase(1000);
    glCallLists(5, GL_UNSIGNED_BYTE, "g L_7");
    glXWaitGL();
    XImage *by_gl = XGetImage(x11, window, 0, 0, 50, 40, 0xffffff, ZPixmap);

    GC graphics = XCreateGC(x11, window, GCFont | GCForeground, &(XGCValues){.font = font});
    XFillRectangle(x11, window, graphics, 0, 0, 50, 40);
    XSetForeground(x11, graphics, 0xffffff);
    XDrawString(x11, window, graphics, 5, 40 - 10, "g L_7", 5);
    XImage *by_x = XGetImage(x11, window, 0, 0, 50, 40, 0xffffff, ZPixmap);
    assert_memory_equal(by_gl->data, by_x->data, 40 * by_x->bytes_per_line);
    XDestroyImage(by_gl);
    XDestroyImage(by_x);
    XFreeGC(x11, graphics);
    close_display();
}

TEST(egl_shows_an_x11_window_and_follows_its_size) {
    open_display();
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x11, NULL);
    EGLConfig config;
    EGLint count = 0, visual_id = 0;
    assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    assert_true(
        eglChooseConfig(display, (EGLint[]){EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE}, &config, 1, &count));
    assert_true(eglGetConfigAttrib(display, config, EGL_NATIVE_VISUAL_ID, &visual_id));
    XVisualInfo *visual = XGetVisualInfo(x11, VisualIDMask, &(XVisualInfo){.visualid = visual_id}, &count);
    Window window = create_window(visual, 30, 20);
    XFree(visual);
    EGLSurface surface = eglCreatePlatformWindowSurface(display, config, &window, NULL);
    assert_null(eglCreateWindowSurface(display, config, window, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_ALLOC);
    assert_true(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL)));
    XResizeWindow(x11, window, 64, 70);
    XSync(x11, False);
    assert_true(eglSwapBuffers(display, surface));
    draw_orange_below_blue(11);
    assert_true(eglSwapBuffers(display, surface));
    expect_shown(window, 64, 70, 11);
    assert_true(eglTerminate(display));
    close_display();
    assert_true(eglReleaseThread());
}
