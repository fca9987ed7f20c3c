/* What the X server shows is read back with XGetImage. */
#define GLX_GLXEXT_PROTOTYPES
#include "support/render.h"

#include <GL/glx.h>
#include <X11/Xproto.h>
#include <X11/extensions/Xrandr.h>
#include <time.h>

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

/* Tiles that were only cleared are not copied to the server's memory twice. */
TEST(glx_a_cleared_frame_replaces_whatever_was_shown) {
    Window window = begin_old_style((int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    static const int orange_rows[] = {0, 0, 9, 0, 40, 40, 0};
    for (size_t frame = 0; frame < sizeof orange_rows / sizeof *orange_rows; frame++) {
        draw_orange_below_blue(orange_rows[frame]);
        glXSwapBuffers(x11, window);
        expect_shown(window, 50, 40, orange_rows[frame]);
        XFillRectangle(x11, window, DefaultGC(x11, DefaultScreen(x11)), 0, 0, 50, 40);
    }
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
    GLint buffer = (GLint)render_buffer(GL_PIXEL_UNPACK_BUFFER, 4, NULL), still_bound = 0;
    glXUseXFont(font, 0, 128, 1000);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &still_bound);
    assert_int_equal(still_bound, buffer);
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

TEST(glx_the_front_buffer_holds_what_was_last_swapped) {
    for (int samples = 0; samples <= 4; samples += 4) {
        Window window = begin_old_style((int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_SAMPLES, samples, None});
        glReadBuffer(GL_FRONT);
        for (int rows = 3; rows < 6; rows++) {
            draw_orange_below_blue(rows);
            glXSwapBuffers(x11, window);
            draw_orange_below_blue(30);
            EXPECT_RECT(0, 0, 50, rows, 1, 0.2f, 0, 1);
            EXPECT_RECT(0, rows, 50, 40 - rows, 0, 0, 1, 1);
        }
        close_display();
    }
}

TEST(glx_an_srgb_window_shows_encoded_values) {
    Window window = begin_old_style((int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, True, None});
    glEnable(GL_FRAMEBUFFER_SRGB);
    glClearColor(0.2159f, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glXSwapBuffers(x11, window);
    XImage *image = XGetImage(x11, window, 0, 0, 1, 1, 0xffffff, ZPixmap);
    assert_int_equal(XGetPixel(image, 0, 0), 0x8000ff);
    XDestroyImage(image);
    close_display();
}

static void fill_with_x(Drawable drawable, unsigned long rgb, int y, int height) {
    GC graphics = XCreateGC(x11, drawable, GCForeground, &(XGCValues){.foreground = rgb});
    XFillRectangle(x11, drawable, graphics, 0, y, 1000, height);
    XFreeGC(x11, graphics);
}

TEST(glx_and_x_take_turns_on_a_pixmap) {
    open_display();
    GLXFBConfig config = choose_config((int[]){GLX_DRAWABLE_TYPE, GLX_PIXMAP_BIT, None});
    Pixmap pixmap = XCreatePixmap(x11, DefaultRootWindow(x11), 12, 8, 24);
    fill_with_x(pixmap, 0x00ff00, 0, 8);
    GLXContext context = glXCreateNewContext(x11, config, GLX_RGBA_TYPE, NULL, True);
    assert_true(glXMakeCurrent(x11, glXCreatePixmap(x11, config, pixmap, NULL), context));
    EXPECT_RECT(0, 0, 12, 8, 0, 1, 0, 1);
    draw_orange_below_blue(5);
    glXWaitGL();
    fill_with_x(pixmap, 0x0000ff, 3, 2);
    glXWaitX();
    EXPECT_RECT(0, 0, 12, 3, 1, 0.2f, 0, 1);
    EXPECT_RECT(0, 3, 12, 5, 0, 0, 1, 1);
    close_display();
}

TEST(glx_copies_the_chosen_groups_to_another_context) {
    Window window = begin_old_style((int[]){GLX_RGBA, None});
    GLXContext first = glXGetCurrentContext();
    GLXContext second = glXCreateNewContext(x11, choose_config(NULL), GLX_RGBA_TYPE, NULL, True);
    glDepthFunc(GL_GREATER);
    glLineWidth(3);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
    glBindTexture(GL_TEXTURE_2D, 7);
    glXCopyContext(x11, second, first, GL_ALL_ATTRIB_BITS);
    assert_int_equal(take_error(), BadAccess);
    glXCopyContext(x11, first, second, GL_DEPTH_BUFFER_BIT | GL_TEXTURE_BIT);
    assert_true(glXMakeCurrent(x11, window, second));
    GLint function, width, texture, wrap;
    glGetIntegerv(GL_DEPTH_FUNC, &function);
    glGetIntegerv(GL_LINE_WIDTH, &width);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &wrap);
    assert_true(function == GL_GREATER && width == 1 && texture == 0 && wrap == GL_CLAMP);
    close_display();
}

TEST(glx_a_pbuffer_can_be_used_through_another_connection) {
    open_display();
    Display *other = XOpenDisplay(NULL);
    GLXFBConfig config = choose_config((int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None});
    GLXPbuffer pbuffer = glXCreatePbuffer(x11, config, (int[]){GLX_PBUFFER_WIDTH, 9, GLX_PBUFFER_HEIGHT, 6, None});
    assert_true(glXMakeCurrent(x11, pbuffer, glXCreateNewContext(x11, config, GLX_RGBA_TYPE, NULL, True)));
    draw_orange_below_blue(2);
    assert_true(glXMakeCurrent(other, pbuffer, glXGetCurrentContext()));
    EXPECT_RECT(0, 2, 9, 4, 0, 0, 1, 1);
    assert_true(glXMakeCurrent(other, None, NULL));
    XCloseDisplay(other);
    close_display();
}

static unsigned int swap_interval_of(Window window) {
    unsigned int interval = 99;
    glXQueryDrawable(x11, window, GLX_SWAP_INTERVAL_EXT, &interval);
    return interval;
}

static void set_mode(const XRRScreenResources *screen, RRMode mode) {
    XRRSetCrtcConfig(x11, (XRRScreenResources *)screen, screen->crtcs[0], CurrentTime, 0, 0, mode, RR_Rotate_0,
                     screen->outputs, 1);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Only the least time is checked, which no load on the machine can shorten. */
TEST(glx_swaps_keep_to_the_refresh_rate_if_there_is_one) {
    Window unpaced = begin_old_style((int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    assert_int_equal(swap_interval_of(unpaced), 0);
    XRRScreenResources *screen = XRRGetScreenResources(x11, DefaultRootWindow(x11));
    XRRModeInfo fast = {.width = 640,
                        .height = 480,
                        .dotClock = 200 * 700 * 500,
                        .hTotal = 700,
                        .vTotal = 500,
                        .name = "200 Hz",
                        .nameLength = 6};
    RRMode mode = XRRCreateMode(x11, DefaultRootWindow(x11), &fast);
    XRRAddOutputMode(x11, screen->outputs[0], mode);
    set_mode(screen, mode);

    XVisualInfo *visual = glXGetVisualFromFBConfig(x11, choose_config(NULL));
    Window window = create_window(visual, 20, 20);
    XFree(visual);
    assert_true(glXMakeCurrent(x11, window, glXGetCurrentContext()));
    assert_int_equal(swap_interval_of(window), 1);
    ((PFNGLXSWAPINTERVALEXTPROC)glXGetProcAddress((const GLubyte *)"glXSwapIntervalEXT"))(x11, window, 2);
    double start = seconds_now();
    for (int frame = 0; frame <= 5; frame++)
        glXSwapBuffers(x11, window);
    assert_true(seconds_now() - start >= 5 * 2 / 200.0);
    set_mode(screen, screen->modes[0].id);
    XRRFreeScreenResources(screen);
    close_display();
}

static struct {
    EGLDisplay display;
    EGLConfig config;
    EGLSurface surface;
} egl;

static Window begin_egl(int width, int height) {
    open_display();
    egl.display = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x11, NULL);
    EGLint count = 0, visual_id = 0, wishes[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    assert_true(eglInitialize(egl.display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    assert_true(eglChooseConfig(egl.display, wishes, &egl.config, 1, &count));
    assert_true(eglGetConfigAttrib(egl.display, egl.config, EGL_NATIVE_VISUAL_ID, &visual_id));
    XVisualInfo *visual = XGetVisualInfo(x11, VisualIDMask, &(XVisualInfo){.visualid = visual_id}, &count);
    Window window = create_window(visual, width, height);
    XFree(visual);
    egl.surface = eglCreatePlatformWindowSurface(egl.display, egl.config, &window, NULL);
    EGLContext context = eglCreateContext(egl.display, egl.config, NULL, NULL);
    assert_true(eglMakeCurrent(egl.display, egl.surface, egl.surface, context));
    return window;
}

static void end_egl(void) {
    assert_true(eglTerminate(egl.display));
    close_display();
    assert_true(eglReleaseThread());
}

TEST(egl_shows_an_x11_window_and_follows_its_size) {
    Window window = begin_egl(30, 20);
    assert_null(eglCreateWindowSurface(egl.display, egl.config, window, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_ALLOC);
    XResizeWindow(x11, window, 64, 70);
    XSync(x11, False);
    assert_true(eglSwapBuffers(egl.display, egl.surface));
    draw_orange_below_blue(11);
    assert_true(eglSwapBuffers(egl.display, egl.surface));
    expect_shown(window, 64, 70, 11);
    end_egl();
}

static EGLint buffer_age(void) {
    EGLint age = -1;
    assert_true(eglQuerySurface(egl.display, egl.surface, EGL_BUFFER_AGE_EXT, &age));
    return age;
}

TEST(egl_a_damaged_swap_updates_the_last_frame) {
    Window window = begin_egl(30, 20);
    PFNEGLSWAPBUFFERSWITHDAMAGEEXTPROC swap = (void *)eglGetProcAddress("eglSwapBuffersWithDamageEXT");
    assert_int_equal(buffer_age(), 0);
    draw_orange_below_blue(3);
    assert_true(swap(egl.display, egl.surface, (EGLint[]){0, 0, 1, 1}, 1));
    expect_shown(window, 30, 20, 3);
    assert_int_equal(buffer_age(), 1);
    draw_orange_below_blue(8);
    assert_true(swap(egl.display, egl.surface, (EGLint[]){-5, 3, 15, 5, 10, 3, INT32_MAX, 5}, 2));
    expect_shown(window, 30, 20, 8);
    assert_false(swap(egl.display, egl.surface, NULL, 1));
    XResizeWindow(x11, window, 31, 20);
    XSync(x11, False);
    assert_int_equal(buffer_age(), 0);
    end_egl();
}

TEST(egl_copies_a_surface_to_a_pixmap_of_its_size) {
    Window window = begin_egl(30, 20);
    Pixmap pixmap = XCreatePixmap(x11, window, 30, 20, 24);
    draw_orange_below_blue(6);
    assert_true(eglCopyBuffers(egl.display, egl.surface, pixmap));
    expect_shown(pixmap, 30, 20, 6);
    assert_false(eglCopyBuffers(egl.display, egl.surface, XCreatePixmap(x11, window, 30, 21, 24)));
    assert_int_equal(eglGetError(), EGL_BAD_MATCH);
    assert_false(eglCopyBuffers(egl.display, egl.surface, window));
    assert_int_equal(eglGetError(), EGL_BAD_NATIVE_PIXMAP);
    end_egl();
}

static GLint texture_width(GLint level) {
    GLint width = -1;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, level, GL_TEXTURE_WIDTH, &width);
    return width;
}

TEST(egl_a_pbuffer_is_a_texture_until_it_is_released_or_replaced) {
    begin_egl(30, 20);
    EGLint attributes[] = {EGL_WIDTH,
                           4,
                           EGL_HEIGHT,
                           2,
                           EGL_TEXTURE_FORMAT,
                           EGL_TEXTURE_RGB,
                           EGL_TEXTURE_TARGET,
                           EGL_TEXTURE_2D,
                           EGL_MIPMAP_TEXTURE,
                           EGL_TRUE,
                           EGL_NONE};
    EGLSurface pbuffer = eglCreatePbufferSurface(egl.display, egl.config, attributes);
    assert_true(eglMakeCurrent(egl.display, pbuffer, pbuffer, eglGetCurrentContext()));
    draw_orange_below_blue(1);
    assert_true(eglBindTexImage(egl.display, pbuffer, EGL_BACK_BUFFER));
    uint32_t texels[2][4];
    glGetTexImage(GL_TEXTURE_2D, 0, GL_BGRA, GL_UNSIGNED_BYTE, texels);
    assert_true(texels[0][3] == 0xffff3300 && texels[1][0] == 0xff0000ff && texture_width(1) == 2);
    assert_false(eglBindTexImage(egl.display, pbuffer, EGL_BACK_BUFFER));
    assert_int_equal(eglGetError(), EGL_BAD_ACCESS);
    assert_true(eglReleaseTexImage(egl.display, pbuffer, EGL_BACK_BUFFER));
    assert_int_equal(texture_width(0), 0);

    assert_true(eglBindTexImage(egl.display, pbuffer, EGL_BACK_BUFFER));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 4, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    assert_true(eglReleaseTexImage(egl.display, pbuffer, EGL_BACK_BUFFER));
    assert_int_equal(texture_width(0), 4);
    assert_false(eglBindTexImage(egl.display, egl.surface, EGL_BACK_BUFFER));
    assert_int_equal(eglGetError(), EGL_BAD_SURFACE);
    EXPECT_NO_ERROR();
    end_egl();
}
