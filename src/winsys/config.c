#include "winsys/config.h"

#include <stdlib.h>

static const uint8_t colors[][4] = {{8, 8, 8, 8}, {8, 8, 8, 0}, {5, 6, 5, 0}};
static const uint8_t depth_stencils[][2] = {{24, 8}, {24, 0}, {16, 0}, {0, 0}};
static const struct {
    uint8_t samples;
    bool double_buffered, stereo;
} bufferings[] = {{0, true, false}, {0, false, false}, {4, true, false}, {8, true, false},
                  {2, true, false}, {4, false, false}, {0, true, true},  {0, false, true}};

_Static_assert(UTIL_COUNT(colors) * UTIL_COUNT(depth_stencils) * UTIL_COUNT(bufferings) == WINSYS_CONFIG_COUNT,
               "the table is every combination");

gl_visual winsys_config(uint32_t index) {
    size_t depth_stencil = index % UTIL_COUNT(depth_stencils);
    size_t color = index / UTIL_COUNT(depth_stencils) % UTIL_COUNT(colors);
    size_t buffering = index / UTIL_COUNT(depth_stencils) / UTIL_COUNT(colors);
    gl_visual visual = {
        .depth_bits = depth_stencils[depth_stencil][0],
        .stencil_bits = depth_stencils[depth_stencil][1],
        .samples = bufferings[buffering].samples,
        .double_buffered = bufferings[buffering].double_buffered,
        .stereo = bufferings[buffering].stereo,
        .srgb_capable = colors[color][0] == 8,
    };
    memcpy(visual.color_bits, colors[color], sizeof visual.color_bits);
    return visual;
}

void winsys_chooser_reset(winsys_chooser *chooser) {
    for (uint32_t i = 0; i < chooser->rule_count; i++)
        chooser->wishes[i] = chooser->rules[i].default_wish;
}

static int find_rule(const winsys_chooser *chooser, int32_t name) {
    for (uint32_t i = 0; i < chooser->rule_count; i++)
        if (chooser->rules[i].name == name)
            return (int)i;
    return -1;
}

bool winsys_chooser_knows(const winsys_chooser *chooser, int32_t name) {
    return find_rule(chooser, name) >= 0;
}

bool winsys_chooser_wish(winsys_chooser *chooser, int32_t name, int32_t value) {
    int rule = find_rule(chooser, name);
    if (rule >= 0)
        chooser->wishes[rule] = value;
    return rule >= 0;
}

static bool grants(winsys_match match, int32_t wish, int32_t value) {
    switch (wish == WINSYS_DONT_CARE ? WINSYS_MATCH_ANY : match) {
    case WINSYS_MATCH_EXACT:
        return value == wish;
    case WINSYS_MATCH_AT_LEAST:
        return value >= wish;
    case WINSYS_MATCH_MASK:
        return (value & wish) == wish;
    default:
        return true;
    }
}

static bool matches(const winsys_chooser *chooser, const void *config) {
    uint32_t rule_count = chooser->wishes[0] == WINSYS_DONT_CARE ? chooser->rule_count : 1;
    for (uint32_t i = 0; i < rule_count; i++) {
        const winsys_rule *rule = &chooser->rules[i];
        if (!grants(rule->match, chooser->wishes[i], chooser->value(config, rule->name)))
            return false;
    }
    return true;
}

/* 1 if smaller values come first, -1 if larger ones do, 0 if the rule does not sort. */
static int direction(winsys_order order, int32_t wish) {
    switch (order) {
    case WINSYS_SMALLER_FIRST:
        return 1;
    case WINSYS_LARGER_IF_ASKED:
        return wish > 0 ? -1 : 0;
    case WINSYS_LARGER_ELSE_SMALLER:
        return wish > 0 ? -1 : 1;
    default:
        return 0;
    }
}

/* The specifications sort by the sum of the colour bits asked for. In our table no channel shrinks as another grows,
 * so sorting channel by channel gives the same order. */
static int compare(const void *first, const void *second, void *context) {
    const winsys_chooser *chooser = context;
    const void *a = *(void *const *)first;
    const void *b = *(void *const *)second;
    for (uint32_t i = 1; i < chooser->rule_count; i++) {
        const winsys_rule *rule = &chooser->rules[i];
        int sign = direction(rule->order, chooser->wishes[i]);
        int difference = sign ? chooser->value(a, rule->name) - chooser->value(b, rule->name) : 0;
        if (difference)
            return sign * difference;
    }
    return chooser->value(a, chooser->rules[0].name) - chooser->value(b, chooser->rules[0].name);
}

uint32_t winsys_choose(const winsys_chooser *chooser, void **configs, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (matches(chooser, configs[i]))
            configs[kept++] = configs[i];
    qsort_r(configs, kept, sizeof *configs, compare, (void *)chooser);
    return kept;
}
