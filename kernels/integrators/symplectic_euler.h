/* Euler with the velocity first. Its interpolant is a shorter step: q + τ(v + τa), v + τa.
 *
 * A state whose slope is another state, its source, moves after that one and with its new value. Its
 * lateness is one more than its source's; that of any other state is 0. */
#ifndef PS_INTEGRATORS_SYMPLECTIC_EULER_H
#define PS_INTEGRATORS_SYMPLECTIC_EULER_H

#include "integrators/fixed_lanes.h"

#if PS_HAS_SYMPLECTIC_EULER

PS_INLINE void symplectic_euler_lane_step(const ps_lanes *lanes, ps_lane_states *y, int l)
{
    double slopes[PS_STATES], end[PS_STATES];
    first_slopes(lanes, l, &y->now, slopes);
    get_lane(&y->now, l, end);
    PS_UNROLL
    for (int turn = 0; turn <= PS_LATENESS; turn++) {
        PS_EACH_STATE (i) {
            if (model_lateness[i] == turn)
                end[i] = fma(lanes->h[l], turn > 0 ? end[model_sources[i]] : slopes[i], end[i]);
        }
    }
    move_lane(lanes, y, l, end);
}

PS_INLINE void symplectic_euler_interpolate(const ps_lanes *lanes, int l, ps_segment *s)
{
    PS_EACH_STATE (i) {
        int source = model_sources[i];
        bool is_late = model_lateness[i] > 0;
        s->y[i][1] = is_late ? lanes->h[l] * s->start.y[source] : s->end.y[i] - s->start.y[i];
        s->y[i][2] = is_late ? lanes->h[l] * (s->end.y[source] - s->start.y[source]) : 0;
    }
}

PS_INLINE ps_matrix symplectic_euler_linear_step(ps_jacobian j, double h)
{
    double vq = h * j.by_q, vv = fma(h, j.by_v, 1.0);
    ps_matrix m = {fma(h, vq, 1.0), h * vv, vq, vv, 0};
    return m;
}

#endif

#endif
