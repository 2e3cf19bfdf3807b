/* The lanes of an adaptive integrator. It defines PS_DEGREE (of its interpolant), PS_TRACK_ROWS (the first of
 * which are the position's coefficients) and PS_PASSES_MACRO_POINTS, and then `integrate`, `lane_span` and
 * `interpolate`. */

#define PS_IS_ADAPTIVE 1
#include "integrators/lanes.h"

/* The last step went from t0 to t, or was rejected and left t at t0. */
typedef struct {
    ps_track track;
    ps_models models;
    double t0[PS_LANES], t[PS_LANES], h[PS_LANES];
    double proposal[PS_LANES], rtol[PS_LANES], atol[PS_LANES];
    ps_int rejected[PS_LANES];
    double stop[PS_LANES]; /* no step passes it */
    /* Until `macro` is `last_macro`, a lane that reaches its stop goes on to the next macro point. */
    double macro[PS_LANES], last_macro[PS_LANES], dt[PS_LANES], shift[PS_LANES], lag[PS_LANES];
    double alarm[PS_LANES];                      /* flagged on reaching this time */
    double steps[PS_LANES], max_steps[PS_LANES]; /* or this count */
    ps_int strayed[PS_LANES];                    /* the step may have passed a sentry */
    ps_sentries sentries;
    ps_tangents tangents;
    short narrow[PS_LANES]; /* see PS_INTERLEAVED */
    ps_needs needs;
} ps_lanes;

/* The step is the difference of two representable times, so that no rounding adds up in t. */
PS_INLINE void lane_aim(ps_lanes *lanes, int l, double h)
{
    lanes->t[l] = ps_min(lanes->t0[l] + h, lanes->stop[l]);
    lanes->h[l] = lanes->t[l] - lanes->t0[l];
}

PS_INLINE void track_position(const ps_track *y, int l, double *c)
{
    PS_UNROLL
    for (int k = 0; k <= PS_DEGREE; k++)
        c[k] = y->rows[k][l];
}

/* At the fraction `node` of each lane's step. */
PS_FUNCTION void lanes_forcing(ps_lanes *lanes, double node, double *forcing)
{
    if (lanes->needs.drive) {
        PS_INTERLEAVED (lanes) {
            double t = fma(node, lanes->h[l], lanes->t0[l]);
            forcing[l] = model_forcing(lane_model(&lanes->models, l), true, t);
        }
    } else {
        PS_EACH_LANE {
            forcing[l] = model_forcing(lane_model(&lanes->models, l), false, 0);
        }
    }
}
