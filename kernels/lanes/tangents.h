/* What the lanes of a compiled model do after each step, for exponents and basins. */
#ifndef PS_LANES_TANGENTS_H
#define PS_LANES_TANGENTS_H

#include "lanes/driver.h"

#if PS_MODEL_IS_LINEARISED

typedef struct PS_ALIGNED {
    double at[PS_TANGENT_NODES][PS_ROOM(PS_LINEAR_VALUES)][PS_LANES];
} ps_lane_linearisations;

/* The middle of RK4's interpolant is (y0 + y1)/2 + h (f0 − f1)/8. */
PS_INLINE void linearise_lane(const ps_lanes *lanes, int l, int part, int node, double *values)
{
    ps_model_words copy;
    const ps_model *m = lane_model(&lanes->models, l, &copy);
    ps_segment s;
    if (PS_IS_ADAPTIVE) {
        lane_segment(lanes, PS_LAST_INTEGRATOR, l, &s);
        linearise_at(m, &s, (part + tangent_node(node)) / PS_TANGENT_PARTS * s.span, values);
        return;
    }
    last_step(lanes, PS_LAST_INTEGRATOR, l, &s);
    double first[PS_STATES], last[PS_STATES], y[PS_STATES], h = lanes->h[l];
    model_slopes(m, s.start.t, s.start.y, first);
    model_slopes(m, s.end.t, s.end.y, last);
    PS_EACH_STATE (i) {
        double middle = fma(0.125 * h, first[i] - last[i], 0.5 * (s.start.y[i] + s.end.y[i]));
        y[i] = node == 0 ? s.start.y[i] : node == 1 ? middle : s.end.y[i];
    }
    model_linearise(m, fma(tangent_node(node), h, s.start.t), y, values);
}

PS_INLINE void linearise_lanes(const ps_lanes *lanes, int part, int node, ps_lane_linearisations *along)
{
    PS_EACH_LANE {
        double values[PS_ROOM(PS_LINEAR_VALUES)];
        linearise_lane(lanes, l, part, node, values);
        PS_UNROLL
        for (int i = 0; i < PS_LINEAR_VALUES; i++)
            along->at[node][i][l] = values[i];
    }
}

/* A few values for one tangent stay in registers. */
enum { PS_SHARES_LINEARISATION = PS_IS_ADAPTIVE || PS_TANGENTS > 1 || PS_LINEAR_VALUES > 4 };

PS_INLINE void step_lane_tangent(ps_lanes *lanes, const ps_lane_linearisations *along, int part, int k,
                                 ps_lane_tangents *tangents)
{
    ps_int bit = (ps_int)1 << set_of(k);
    PS_EACH_LANE {
        ps_model_words copy;
        ps_linearisation own;
        PS_UNROLL
        for (int node = 0; node < PS_TANGENT_NODES; node++) {
            if (!PS_SHARES_LINEARISATION)
                linearise_lane(lanes, l, part, node, own.at[node]);
            PS_UNROLL
            for (int i = 0; i < PS_LINEAR_VALUES * PS_SHARES_LINEARISATION; i++)
                own.at[node][i] = along->at[node][i][l];
        }
        ps_tangent start = lane_tangent(&tangents->after[k], l), x = start;
        double error = step_tangent(lane_model(&lanes->models, l, &copy), &own,
                                    lanes->h[l] * (1.0 / PS_TANGENT_PARTS), x.of);
#if PS_HAS_DOPRI5
        error = ps_blend(lanes->rejected[l], 0, error);
        PS_EACH_DIMENSION (i)
            x.of[i] = ps_blend(lanes->rejected[l], start.of[i], x.of[i]);
#endif
        if (PS_IS_ADAPTIVE)
            tangents->too_coarse[l] |= -(ps_int)(error > 1) & bit;
        if (part == PS_TANGENT_PARTS - 1)
            rescale_tangent(&x);
        set_lane_tangent(&tangents->after[k], l, &x);
    }
}

PS_INLINE void orthogonalise_lanes(ps_lane_tangent *set)
{
    PS_ROLLED
    for (int k = 1; k < PS_DIMENSIONS; k++) {
        PS_ROLLED
        for (int j = 0; j < k; j++) {
            PS_EACH_LANE {
                ps_tangent x = lane_tangent(&set[k], l), earlier = lane_tangent(&set[j], l);
                project_out(x.of, earlier.of);
                set_lane_tangent(&set[k], l, &x);
            }
        }
    }
}

PS_INLINE void flag_lanes_at_jumps(ps_lanes *lanes, const ps_lane_tangents *tangents)
{
    PS_EACH_LANE {
        ps_model_words copy;
        ps_segment s;
        int guard = 0;
        last_step(lanes, PS_LAST_INTEGRATOR, l, &s);
        bool jumps = jumps_between(lane_model(&lanes->models, l, &copy), s.start.t * (1 - PS_TIME_SLACK),
                                   s.start.y, s.end.t * (1 + PS_TIME_SLACK), s.end.y, &guard);
        lanes->flagged[l] |= jumps & (tangents->in_use[l] != 0);
    }
}

/* Returns whether it may have flagged any. */
PS_FUNCTION bool step_lane_tangents(ps_lanes *lanes, ps_lane_tangents *tangents)
{
    ps_int in_use = 0;
    ps_lane_linearisations along;
    if (!tangents->are_needed)
        return false;
    PS_EACH_LANE {
        in_use |= tangents->in_use[l];
        if (PS_IS_ADAPTIVE)
            tangents->too_coarse[l] = 0;
    }
    if (in_use == 0)
        return false;
    /* Apart from the step: where gcc 12 interleaves the two in one loop, it keeps a wrong value. */
    PS_ROLLED
    for (int k = 0; k < PS_TANGENTS; k++) {
        if (!(in_use >> set_of(k) & 1))
            continue;
        PS_EACH_LANE {
            ps_tangent start = lane_tangent(&tangents->after[k], l);
            set_lane_tangent(&tangents->before[k], l, &start);
        }
    }
    PS_UNROLL
    for (int part = 0; part < PS_TANGENT_PARTS; part++) {
#if PS_IS_ADAPTIVE
        PS_ROLLED
#else
        PS_UNROLL
#endif
        for (int node = 0; node < PS_TANGENT_NODES * PS_SHARES_LINEARISATION; node++)
            linearise_lanes(lanes, part, node, &along);
        PS_LANES_IN_MEMORY();
        PS_ROLLED
        for (int k = 0; k < PS_TANGENTS; k++)
            if (in_use >> set_of(k) & 1)
                step_lane_tangent(lanes, &along, part, k, tangents);
    }
    if (PS_HAS_SPECTRUM && in_use >> PS_SPECTRUM_SET & 1)
        orthogonalise_lanes(&tangents->after[first_of_set(PS_SPECTRUM_SET)]);
    if (PS_JUMPS > 0)
        flag_lanes_at_jumps(lanes, tangents);
    if (PS_IS_ADAPTIVE) {
        PS_EACH_LANE {
            lanes->flagged[l] |= (tangents->too_coarse[l] & tangents->in_use[l]) != 0;
        }
    }
    return PS_IS_ADAPTIVE || PS_JUMPS > 0;
}

#else

#define step_lane_tangents(lanes, tangents) false

#endif

#if PS_HAS_SEARCH

PS_INLINE void flag_lanes_at_surface(ps_lanes *lanes, ps_lane_basins *basins)
{
    double values[PS_SURFACE_LOOKS][PS_LANES];
    PS_ROLLED
    for (int j = 0; j < PS_SURFACE_LOOKS - 1; j++) {
        PS_EACH_LANE {
            ps_model_words copy;
            ps_segment s;
            lane_segment(lanes, PS_LAST_INTEGRATOR, l, &s);
            values[j][l] = surface_within(lane_model(&lanes->models, l, &copy), &s,
                                          s.span * ((j + 1.0) / PS_SURFACE_LOOKS));
        }
    }
    PS_EACH_LANE {
        ps_model_words copy;
        ps_segment s;
        double own[PS_SURFACE_LOOKS];
        last_step(lanes, PS_LAST_INTEGRATOR, l, &s);
        double end = surface_value(lane_model(&lanes->models, l, &copy),
                                   PS_IS_ADAPTIVE ? s.end.t : s.end.t * (1 + PS_TIME_SLACK), s.end.y);
        ps_int was_past = basins->is_past[l], is_past = was_past, crosses = 0, has_moved = 1;
        PS_UNROLL
        for (int j = 0; j < PS_SURFACE_LOOKS; j++) {
            own[j] = j < PS_SURFACE_LOOKS - 1 ? values[j][l] : end;
            crosses |= (ps_int)(own[j] >= 0) & ~is_past;
            is_past = own[j] >= 0;
        }
#if PS_HAS_DOPRI5
        has_moved = lanes->rejected[l] ^ 1;
#endif
        lanes->flagged[l] |= (crosses | (ps_int)may_touch_surface(own)) & has_moved & basins->has_surface[l];
        basins->was_past[l] = was_past;
        basins->is_past[l] = (has_moved & is_past) | (~has_moved & was_past);
    }
}

/* Returns whether it may have flagged any. */
PS_INLINE bool watch_lanes(PS_GLOBAL const ps_job *job, ps_lanes *lanes, ps_lane_basins *basins)
{
    double escape = job->basin_escape;
    if (!basins->are_needed)
        return false;
    PS_EACH_LANE {
        ps_model_words copy;
        ps_segment s;
        lane_segment(lanes, PS_LAST_INTEGRATOR, l, &s);
        lanes->flagged[l] |= (is_beyond(escape, s.end.y) |
                              is_calm(lane_model(&lanes->models, l, &copy), &s, basins->calm[l])) &
                             is_busy(lanes, l);
    }
    if (!PS_HAS_CONTACT_SECTIONS && is_any_set(basins->has_surface))
        flag_lanes_at_surface(lanes, basins);
    return true;
}

#else

#define watch_lanes(job, lanes, basins) false

#endif

#endif
