/* Mixing levels and anisotropic probes (GL 4.6 §8.14.3). Each is a loop, so that the code for a level is there once. */
#include "kernel/texture_stages.h"

/* Where one of the two filters is nearest and the other linear, the linear code serves both. */
static ir_value lanes_taking_nearest(const kernel_lookup *lookup, const kernel_lod *lod) {
    const kernel_texture_key *key = lookup->key;
    if (key->min_filter == key->mag_filter)
        return IR_NONE;
    return key->min_filter == KERNEL_FILTER_NEAREST ? lod->is_minified : ir_inot(lookup->b, lod->is_minified);
}

static kernel_mixture filter_level(const kernel_lookup *lookup, const kernel_lod *lod, ir_value index,
                                   kernel_level_sharing sharing) {
    kernel_lane_level level = kernel_emit_level(lookup, index, sharing);
    return kernel_emit_level_mixture(lookup, &level, lanes_taking_nearest(lookup, lod));
}

static kernel_mixture choose(ir_builder *b, ir_value condition, kernel_mixture chosen, kernel_mixture otherwise) {
    for (uint32_t part = 0; part < 4; part++)
        if (chosen.parts[part] != IR_NONE)
            chosen.parts[part] = ir_select(b, condition, chosen.parts[part], otherwise.parts[part]);
    return chosen;
}

static bool mixes_levels(const kernel_lookup *lookup) {
    return lookup->key->mip_filter == KERNEL_FILTER_LINEAR;
}

/* The last level that has any weight. */
static ir_value last_level(const kernel_lookup *lookup, const kernel_lod *lod) {
    ir_builder *b = lookup->b;
    if (!mixes_levels(lookup))
        return lod->level;
    ir_value raised = ir_iadd(b, lod->weight, ir_u32(b, (1 << KERNEL_SUBTEXEL_BITS) - 1));
    return ir_ushr(b, raised, ir_u32(b, KERNEL_SUBTEXEL_BITS));
}

/* Each lane samples its own two levels. The second round is skipped when no lane gives that any weight. */
static kernel_mixture filter_own_levels(const kernel_lookup *lookup, const kernel_lod *lod) {
    ir_builder *b = lookup->b;
    ir_value zero = ir_u32(b, 0), has_second = ir_sgt(b, last_level(lookup, lod), lod->level);
    ir_value needs_second = ir_any(b, has_second);
    kernel_mixture_var result = kernel_new_mixture_var(lookup);
    ir_var round = kernel_new_var_holding(b, zero);
    ir_label loop = ir_begin_loop(b);
    ir_value step = ir_get(b, round);
    kernel_mixture value = filter_level(lookup, lod, ir_iadd(b, lod->level, step), lod->sharing);
    ir_begin_if(b, ir_ine(b, step, zero));
    kernel_mixture first = kernel_get_mixture(b, &result), mixed = kernel_emit_mix(lookup, first, value, lod->weight);
    /* An infinity would show through a weight of zero. */
    kernel_set_mixture(b, &result, kernel_mixes_in_fixed_point(lookup) ? mixed : choose(b, has_second, mixed, first));
    ir_leave(b, loop);
    ir_end_if(b);
    kernel_set_mixture(b, &result, value);
    ir_set(b, round, ir_u32(b, 1));
    ir_leave_if(b, ir_inot(b, needs_second), loop);
    ir_end_loop(b);
    return kernel_get_mixture(b, &result);
}

/* Counting up to it makes it depend on branches and not on data. The processor predicts them, and fetches texels while
 * it is still working out the level of detail. */
static ir_value lowest_level(ir_builder *b, ir_value levels) {
    ir_var lowest = kernel_new_var_holding(b, ir_u32(b, 0));
    ir_label loop = ir_begin_loop(b);
    ir_value level = ir_get(b, lowest);
    ir_leave_if(b, ir_inot(b, ir_all(b, ir_sgt(b, levels, level))), loop);
    ir_set(b, lowest, ir_iadd(b, level, ir_u32(b, 1)));
    ir_end_loop(b);
    return ir_get(b, lowest);
}

/* Moves on to the next level that some lane has as its `first` or `last`. There is one. */
static void advance_level(ir_builder *b, ir_var current, ir_value first, ir_value last) {
    ir_label loop = ir_begin_loop(b);
    ir_value level = ir_get(b, current);
    level = ir_iadd(b, level, ir_u32(b, 1));
    ir_set(b, current, level);
    ir_value is_first = ir_ieq(b, first, level);
    ir_leave_if(b, ir_any(b, ir_ior(b, is_first, ir_ieq(b, last, level))), loop);
    ir_end_loop(b);
}

/* The pixels of a span want only one or two levels among them. So all lanes sample each of those in turn, with its size
 * and address in scalars, and keep what they need. */
static kernel_mixture filter_shared_levels(const kernel_lookup *lookup, const kernel_lod *lod) {
    ir_builder *b = lookup->b;
    ir_value last = last_level(lookup, lod), lowest = lowest_level(b, lod->level);
    kernel_mixture_var result = kernel_new_mixture_var(lookup);
    ir_var current = kernel_new_var_holding(b, lowest);
    ir_label loop = ir_begin_loop(b);
    ir_value level = ir_get(b, current);
    kernel_mixture value = filter_level(lookup, lod, level, KERNEL_LEVEL_UNIFORM);

    ir_begin_if(b, ir_ieq(b, level, lowest));
    kernel_set_mixture(b, &result, value);
    ir_begin_else(b);
    kernel_mixture earlier = kernel_get_mixture(b, &result);
    if (mixes_levels(lookup)) {
        kernel_mixture mixed = kernel_emit_mix(lookup, earlier, value, lod->weight);
        earlier = choose(b, ir_slt(b, last, level), earlier, mixed);
    }
    kernel_set_mixture(b, &result, choose(b, ir_slt(b, lod->level, level), earlier, value));
    ir_end_if(b);

    ir_leave_if(b, ir_inot(b, ir_any(b, ir_sgt(b, last, level))), loop);
    advance_level(b, current, lod->level, last);
    ir_end_loop(b);
    return kernel_get_mixture(b, &result);
}

static kernel_mixture filter_levels(const kernel_lookup *lookup, const kernel_lod *lod) {
    if (lookup->key->mip_filter == KERNEL_FILTER_NONE)
        return filter_level(lookup, lod, ir_u32(lookup->b, 0), KERNEL_LEVEL_UNIFORM);
    if (lod->follows_derivatives && ir_expects_rows(lookup->b))
        return filter_shared_levels(lookup, lod);
    return mixes_levels(lookup) ? filter_own_levels(lookup, lod) : filter_level(lookup, lod, lod->level, lod->sharing);
}

static kernel_mixture filter_probe(const kernel_lookup *lookup, const kernel_lod *lod) {
    return kernel_emit_as_floats(lookup, filter_levels(lookup, lod));
}

/* Each lane averages only its own number of probes, so its result does not depend on the lanes beside it. */
static kernel_mixture filter_probes(const kernel_lookup *lookup, const kernel_lod *lod) {
    ir_builder *b = lookup->b;
    ir_value zero = ir_f32(b, 0), one = ir_f32(b, 1);
    ir_value gaps = ir_fsub(b, lod->probes, one);
    ir_value middle = ir_fmul(b, gaps, ir_f32(b, 0.5f));
    ir_value spacing = ir_fdiv(b, one, ir_fmax(b, gaps, one));

    kernel_mixture_var total = kernel_new_floats_var(lookup);
    ir_var counter = kernel_new_var_holding(b, zero);
    ir_label loop = ir_begin_loop(b);
    ir_value index = ir_get(b, counter);
    ir_value along = ir_fmul(b, ir_fsub(b, index, middle), spacing);
    kernel_lookup probe = *lookup;
    for (uint32_t axis = 0; axis < 2; axis++)
        probe.coords[axis] = ir_ffma(b, lod->spread[axis], along, lookup->coords[axis]);
    kernel_mixture value = filter_probe(&probe, lod), sum = kernel_get_mixture(b, &total);
    ir_value counts = ir_fle(b, index, gaps);
    UTIL_FOR_EACH_BIT(c, total.present) {
        sum.parts[c] = ir_fadd(b, sum.parts[c], ir_select(b, counts, value.parts[c], zero));
    }
    kernel_set_mixture(b, &total, sum);
    ir_set(b, counter, ir_fadd(b, index, one));
    ir_leave_if(b, ir_inot(b, ir_any(b, ir_flt(b, index, gaps))), loop);
    ir_end_loop(b);

    kernel_mixture mean = kernel_get_mixture(b, &total);
    UTIL_FOR_EACH_BIT(c, total.present) {
        mean.parts[c] = ir_fdiv(b, mean.parts[c], lod->probes);
    }
    return mean;
}

void kernel_emit_filtered_value(const kernel_lookup *lookup, ir_value rgba[4]) {
    kernel_lod lod = {IR_NONE};
    if (kernel_texture_needs_lod(lookup->key))
        lod = kernel_emit_lod(lookup);
    kernel_emit_components(lookup, lod.probes != IR_NONE ? filter_probes(lookup, &lod) : filter_probe(lookup, &lod),
                           rgba);
}
