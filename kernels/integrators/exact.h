/* A Taylor series with steps as long as rounding error allows. They pass over macro points. */

#define PS_DEGREE PS_ORDER
#define PS_PASSES_MACRO_POINTS 1
#define PS_TRACK_ROWS (PS_ORDER + 1)
#include "integrators/adaptive_lanes.h"

PS_INLINE void expand(const ps_lanes *lanes, ps_track *y, bool is_driven)
{
    PS_EACH_LANE {
        double c[PS_ORDER + 1];
        taylor_series(lane_model(&lanes->models, l), is_driven, make_state(lanes->t0[l], y->q[l], y->v[l]),
                      c);
        PS_UNROLL
        for (int k = 0; k <= PS_ORDER; k++)
            y->rows[k][l] = c[k];
    }
}

PS_FUNCTION void integrate(ps_lanes *lanes, ps_track *y, bool chooses_step)
{
    if (lanes->needs.drive)
        expand(lanes, y, true);
    else
        expand(lanes, y, false);
    if (chooses_step) {
        PS_EACH_LANE {
            double c[PS_ORDER + 1];
            track_position(y, l, c);
            lane_aim(lanes, l, taylor_step_size(c));
        }
    }
    PS_INTERLEAVED (lanes) {
        double c[PS_ORDER + 1];
        track_position(y, l, c);
        ps_point end = polynomial_point(c, PS_ORDER, lanes->h[l]);
        track_move(y, l, end.value, end.slope);
    }
}

PS_INLINE double lane_span(const ps_lanes *lanes, int l)
{
    return lanes->h[l];
}

PS_INLINE void interpolate(const ps_lanes *lanes, int l, ps_segment *s)
{
    taylor_segment(s);
}
