/* winsys/config.h: the framebuffer configurations that EGL and GLX offer, and the one way of choosing among them.
 * The two APIs differ only in attribute names, defaults and priorities, which each states as a table of rules. */
#pragma once

#include "gl/gl.h"

enum { WINSYS_CONFIG_COUNT = 96 };

/* The first is what most programs want: double-buffered RGBA8 with depth and stencil. */
gl_visual winsys_config(uint32_t index);

static inline int32_t winsys_color_bits(const gl_visual *visual) {
    return visual->color_bits[0] + visual->color_bits[1] + visual->color_bits[2] + visual->color_bits[3];
}

enum { WINSYS_DONT_CARE = -1, WINSYS_MAX_RULES = 48 };

typedef enum { WINSYS_MATCH_ANY, WINSYS_MATCH_EXACT, WINSYS_MATCH_AT_LEAST, WINSYS_MATCH_MASK } winsys_match;

typedef enum {
    WINSYS_UNSORTED,
    WINSYS_SMALLER_FIRST,
    WINSYS_LARGER_IF_ASKED,    /* unsorted when nothing was asked for */
    WINSYS_LARGER_ELSE_SMALLER /* smaller first when nothing was asked for */
} winsys_order;

typedef struct {
    int32_t name, default_wish;
    winsys_match match;
    winsys_order order;
} winsys_rule;

/* The rules are in order of priority for sorting, and the first is the config's id, which overrides the others. */
typedef struct {
    const winsys_rule *rules;
    uint32_t rule_count;
    int32_t (*value)(const void *config, int32_t name);
    int32_t wishes[WINSYS_MAX_RULES];
} winsys_chooser;

void winsys_chooser_reset(winsys_chooser *chooser);
bool winsys_chooser_knows(const winsys_chooser *chooser, int32_t name);
bool winsys_chooser_wish(winsys_chooser *chooser, int32_t name, int32_t value); /* false for an unknown name */

/* Keeps the configs that match, best first, and returns how many those are. */
uint32_t winsys_choose(const winsys_chooser *chooser, void **configs, uint32_t count);
