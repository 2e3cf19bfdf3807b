/* The checks after a short step take up to half as long again. With no guard to screen and no observer, all
 * that they can find is a lane that is due, which is known beforehand, a position out of its bounds, or
 * another state that is not finite, which stays so. So such steps are taken in runs, which look only at the
 * positions, and a run in which another state was lost is taken back. */
#ifndef PS_LANES_RUNS_H
#define PS_LANES_RUNS_H

#include "lanes/driver.h"

#define PS_HAS_RUNS (PS_LANES > 1 && PS_HAS_FIXED && !PS_IS_DIVIDED)

#if PS_HAS_RUNS

enum { PS_LONGEST_RUN = PS_MODEL_IS_COMPILED ? 32 : 1 << 20 };

PS_INLINE int steps_until_due(const ps_lanes *lanes, int most)
{
    double least[PS_LANES];
    PS_EACH_LANE {
        least[l] = lanes->last_n[l] - lanes->n[l];
    }
    PS_UNROLL
    for (int width = PS_LANES / 2; width > 0; width /= 2) {
        PS_EACH_OF (l, width) {
            least[l] = ps_min(least[l], least[l + width]);
        }
    }
    return (int)ps_min(least[0], most);
}

PS_INLINE bool any_position_is_out(const ps_lanes *lanes, bool with_hull)
{
    ps_int is_out = 0;
    PS_EACH_LANE {
        bool is_within = !with_hull || bezier_hull_is_within_bounds(lanes, l);
        PS_EACH_STATE (i) {
            if (is_position(i))
                is_within &= state_is_within_bounds(&lanes->bounds, &lanes->states.now, i, l);
        }
        is_out |= (!is_within) & is_busy(lanes, l);
    }
    return is_out != 0;
}

PS_INLINE bool any_state_is_lost(const ps_lanes *lanes)
{
    ps_int is_lost = 0;
    PS_EACH_LANE {
        PS_EACH_STATE (i) {
            if (!is_position(i))
                is_lost |=
                    (!state_is_within_bounds(&lanes->bounds, &lanes->states.now, i, l)) & is_busy(lanes, l);
        }
    }
    return is_lost != 0;
}

/* Returns the steps that it has taken, or 0 if they are taken back. */
PS_INLINE int take_run(ps_lanes *lanes, int most, bool *is_out)
{
    ps_lane_values start;
    if (PS_MODEL_IS_COMPILED)
        start = lanes->states.now;
    int steps = 0;
    while (steps < most && !*is_out) {
        move_fixed_lanes(lanes, PS_LAST_INTEGRATOR, steps++);
        *is_out = PS_WALLS > 0 && lanes->needs.hull ? any_position_is_out(lanes, true)
                                                    : any_position_is_out(lanes, false);
    }
    if (PS_MODEL_IS_COMPILED && any_state_is_lost(lanes)) {
        lanes->states.now = start;
        return 0;
    }
    PS_EACH_LANE {
        lanes->n[l] += steps;
    }
    return steps;
}

/* Steps until a lane is flagged, `most` times at most, and returns how often. It may stop before either, if
 * the steps that follow need all checks. */
PS_FUNCTION int step_in_runs(ps_lanes *lanes, int most, bool *is_any_flagged)
{
    int taken = 0, allowed = steps_until_due(lanes, most);
    bool is_out = false;
    *is_any_flagged = false;
    while (taken < allowed && !is_out) {
        int steps =
            take_run(lanes, allowed - taken < PS_LONGEST_RUN ? allowed - taken : PS_LONGEST_RUN, &is_out);
        if (steps == 0)
            return taken;
        taken += steps;
    }
    *is_any_flagged = flag_fixed_lanes(lanes, 0);
    return taken;
}

#endif

#endif
