/* A lane that is the only one with a case, as in a replay, takes its fixed steps without the idle ones. */
#ifndef PS_LANES_LONE_H
#define PS_LANES_LONE_H

#include "lanes/driver.h"

/* With many states, another copy of the equations would take longer to compile than it is likely to save. */
#define PS_STEPS_LONE_LANES (PS_LANES > 1 && PS_HAS_FIXED && !PS_IS_DIVIDED && PS_STATES <= 12)

#if PS_STEPS_LONE_LANES

/* Until it is flagged, `most` times at most. Returns how often. */
PS_FUNCTION int step_lone_lane(ps_lanes *lanes, int most)
{
    int l = lanes->lone, steps = 0;
    for (int other = 0; other < PS_LANES; other++)
        lanes->flagged[other] = 0;
    while (steps < most && lanes->flagged[l] == 0) {
        for (int i = 0; i < PS_NODE_COUNT && lanes->needs.drive; i++)
            drive_lane(lanes, l, i, 0);
        integrate_fixed_lane(lanes, PS_LAST_INTEGRATOR, &lanes->states, l);
        count_fixed_steps(lanes, l, 1);
        if (PS_WALLS > 0 && lanes->needs.hull)
            lanes->flagged[l] |= !bezier_hull_is_within_bounds(lanes, l);
        steps++;
    }
    return steps;
}

#endif

#endif
