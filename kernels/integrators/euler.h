/* Explicit Euler, with a linear interpolant. */
#ifndef PS_INTEGRATORS_EULER_H
#define PS_INTEGRATORS_EULER_H

#include "integrators/fixed_lanes.h"

#if PS_HAS_EULER

PS_INLINE void euler_lane_step(const ps_lanes *lanes, ps_lane_states *y, int l)
{
    double slopes[PS_STATES], end[PS_STATES];
    first_slopes(lanes, l, &y->now, slopes);
    PS_EACH_STATE (i)
        end[i] = fma(lanes->h[l], slopes[i], y->now.of[i][l]);
    move_lane(lanes, y, l, end);
}

PS_INLINE void euler_interpolate(const ps_lanes *lanes, int l, ps_segment *s)
{
    PS_EACH_STATE (i)
        s->y[i][1] = is_position(i) ? lanes->h[l] * s->start.y[i + PS_V] : s->end.y[i] - s->start.y[i];
}

PS_INLINE ps_matrix euler_linear_step(ps_jacobian j, double h)
{
    return taylor_flow(j, h, 1);
}

#endif

#endif
