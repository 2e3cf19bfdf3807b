/* Traces the steps that are plain enough for lanes, with the bits that studies/trace.h would give, and flags
 * the others. A flagged step is left whole to the scalar code, since an event may yet cut it. */
#ifndef PS_LANES_TRACE_H
#define PS_LANES_TRACE_H

#include "lanes/driver.h"
#include "lanes/reference.h"

#if PS_TRACES_IN_LANES

/* Whether find_extremes would find none within the step but its `ends`: the state stays within those that
 * have been seen, or is so steep throughout that no rounding makes it seem to turn. */
PS_INLINE bool has_no_inner_extreme(const ps_segment *s, int state, ps_extremes ends, ps_extremes seen)
{
    const double *c = s->y[state];
    double rise = fabs(c[1]) * s->span, bend = curvature_bound(c, PS_DEGREE, s->span) * s->span * s->span;
    double size = fabs(c[0]) + (rise + bend);
    double margin = fma(0.125, bend, ps_min(0x1p-46 * size, 3 * (rise + bend)));
    bool is_inside = (ends.lowest - margin >= seen.lowest) & (ends.highest + margin <= seen.highest);
    return is_inside | (fma(-1.01, bend, rise) > 0x1p-46 / PS_NUDGE * searched_state_parts(s) * size);
}

PS_INLINE void follow_lane_extremes(ps_lanes *lanes, ps_lane_traces *traces, bool only_positions)
{
    PS_EACH_LANE {
        ps_segment s;
        ps_extremes ends[PS_STATES], seen[PS_STATES];
        bool is_plain = true, counts = is_busy(lanes, l) & !is_rejected(lanes, l);
        lane_segment(lanes, PS_LAST_INTEGRATOR, l, &s);
        PS_EACH_STATE (i) {
            if (only_positions && !is_position(i))
                continue;
            double end = polynomial_value(s.y[i], PS_DEGREE, s.span);
            ends[i].lowest = ps_min(s.y[i][0], end);
            ends[i].highest = ps_max(s.y[i][0], end);
            seen[i].lowest = traces->lowest.of[i][l];
            seen[i].highest = traces->highest.of[i][l];
            is_plain &= has_no_inner_extreme(&s, i, ends[i], seen[i]);
        }
        lanes->flagged[l] |= !is_plain & counts;
        counts &= lanes->flagged[l] == 0;
        PS_EACH_STATE (i) {
            if (only_positions && !is_position(i))
                continue;
            traces->lowest.of[i][l] =
                ps_blend(counts, ps_min(ends[i].lowest, seen[i].lowest), seen[i].lowest);
            traces->highest.of[i][l] =
                ps_blend(counts, ps_max(ends[i].highest, seen[i].highest), seen[i].highest);
        }
    }
}

#if PS_COMPARES_IN_LANES

PS_INLINE bool is_compared_state(PS_GLOBAL const ps_job *job, int state)
{
    bool is_compared = false;
    for (int i = 0; i < job->compared_count; i++)
        is_compared |= job->compared[i] == state;
    return is_compared;
}

/* No step passes a macro point, so the next to compare is at the start of the step, or not before its end. No
 * event changes that start. A point with an error that is not finite is compared again by the scalar code. */
PS_INLINE void compare_lanes(PS_GLOBAL const ps_job *job, ps_lanes *lanes, ps_lane_references *references)
{
    double x[PS_LANES];
    ps_int counts[PS_LANES];
    PS_EACH_LANE {
        ps_segment s;
        last_step(lanes, PS_LAST_INTEGRATOR, l, &s);
        double t = compared_time(references, l);
        bool is_due = t < fma(0.5, lanes->h[l], s.start.t);
        lanes->flagged[l] |= is_due & !(t < references->until[l]);
        counts[l] = is_due & (lanes->flagged[l] == 0) & !is_rejected(lanes, l);
        x[l] = ps_max(t - references->since[l], 0);
    }
    PS_EACH_STATE (i) {
        if (!is_compared_state(job, i))
            continue;
        PS_EACH_LANE {
            double c[PS_ORDER + 1];
            PS_UNROLL
            for (int k = 0; k <= PS_ORDER; k++)
                c[k] = references->series[i][k][l];
            double expected = polynomial_value(c, PS_ORDER, x[l]);
            double error = fabs(lanes->states.before.of[i][l] - expected);
            references->worst.of[i][l] = ps_max(references->worst.of[i][l], ps_blend(counts[l], error, 0));
            references->largest.of[i][l] =
                ps_max(references->largest.of[i][l], ps_blend(counts[l], fabs(expected), 0));
            lanes->flagged[l] |= counts[l] & !(error < PS_INFINITY);
        }
    }
    PS_EACH_LANE {
        references->point[l] += ps_blend(counts[l] & (lanes->flagged[l] == 0), 1, 0);
    }
    advance_lane_references(job, references);
}

#else

#define compare_lanes(job, lanes, references) ((void)0)

#endif

/* After all else that flags lanes. Returns whether it may have flagged any. */
PS_INLINE bool trace_lanes(PS_GLOBAL const ps_job *job, ps_lanes *lanes, ps_lane_traces *traces)
{
    if (traces->has_reference)
        compare_lanes(job, lanes, &traces->references);
    /* Only the interpolants of RK4's other states need the model's equations. */
    if (traces->has_extremes && PS_HAS_RK4 && PS_PAIRS > 0 && traces->has_only_positions)
        follow_lane_extremes(lanes, traces, true);
    else if (traces->has_extremes)
        follow_lane_extremes(lanes, traces, false);
    return lanes_keep_traces(traces);
}

#else

#define trace_lanes(job, lanes, traces) false

#endif

#endif
