/* The lanes of a fixed-step integrator. It defines PS_DEGREE (of its interpolant), and PS_NODE_COUNT and
 * PS_NODE(i) (where in a step it needs the forcing), and then `integrate` and `interpolate`. */

#define PS_IS_ADAPTIVE 0
#define PS_PASSES_MACRO_POINTS 0
#include "integrators/lanes.h"

/* Step n of a lane starts at origin + n·h. */
typedef struct {
    ps_track track;
    ps_models models;
    double h[PS_LANES], origin[PS_LANES], n[PS_LANES];
    double last_n[PS_LANES]; /* flagged on reaching it */
    double reach[PS_LANES];  /* h/2 when the sentries watch the whole interpolant, else 0 */
    double forcing[PS_NODE_COUNT][PS_LANES];
    ps_sentries sentries;
    ps_tangents tangents;
    short narrow[PS_LANES]; /* see PS_INTERLEAVED */
    ps_needs needs;
} ps_lanes;

PS_INLINE double lane_acceleration(const ps_lanes *lanes, int l, int node, double q, double v)
{
    return model_acceleration(lane_model(&lanes->models, l), lanes->forcing[node][l], q, v);
}
