/* The classical Runge-Kutta method, with a cubic Hermite interpolant.
 *
 * A pair is stepped in Nyström form. The position's slopes are the stages' velocities v, v + h/2·a1, v +
 * h/2·a2 and v + h·a3, so their weighted sum needs only accelerations:
 *
 *     q + h/6·(v1 + 2 v2 + 2 v3 + v4) = q + h·(v + h/6·(a1 + a2 + a3))
 *     v + h/6·(a1 + 2 a2 + 2 a3 + a4)
 *
 * The method is the same, in fewer operations; it rounds differently from the first-order form. */
#ifndef PS_INTEGRATORS_RK4_H
#define PS_INTEGRATORS_RK4_H

#include "integrators/fixed_lanes.h"

#if PS_HAS_RK4

/* y + reach·direction. The first direction has none for the positions: theirs are the velocities in y. */
PS_INLINE void stage_state(const ps_lane_values *y, int l, double reach, const ps_lane_values *direction,
                           bool is_first, double *stage)
{
    PS_EACH_STATE (i)
        stage[i] =
            fma(reach, is_first && is_position(i) ? y->of[i + PS_V][l] : direction->of[i][l], y->of[i][l]);
}

/* A position's slope is stored first, so that no register holds it through the model's equations. */
PS_INLINE void store_slopes(const ps_lanes *lanes, int l, int node, const double *stage, ps_lane_values *k)
{
    double slopes[PS_STATES];
    PS_EACH_STATE (i) {
        if (is_position(i) && node > 0)
            k->of[i][l] = stage[i + PS_V];
    }
    lane_slopes(&lanes->models, l, lanes->forcing[node][l], stage, slopes);
    PS_EACH_STATE (i) {
        if (!is_position(i))
            k->of[i][l] = slopes[i];
    }
}

typedef struct {
    ps_lane_values k1, k2, k3;
} rk4_slopes;

#if PS_KEEPS_FIRST_STAGE
#define first_stage(y, k) (&(y)->first_stage)
#else
#define first_stage(y, k) (&(k)->k1)
#endif

PS_INLINE void take_stage(const ps_lanes *lanes, ps_lane_states *y, int l, int number, rk4_slopes *k)
{
    double stage[PS_STATES];
    if (number == 1)
        get_lane(&y->now, l, stage);
    else
        stage_state(&y->now, l, lanes->half_h[l], number == 2 ? first_stage(y, k) : &k->k2, number == 2,
                    stage);
    store_slopes(lanes, l, number > 1, stage,
                 number == 1   ? first_stage(y, k)
                 : number == 2 ? &k->k2
                               : &k->k3);
}

PS_INLINE void take_last_stage(const ps_lanes *lanes, ps_lane_states *y, int l, const rk4_slopes *k)
{
    double h = lanes->h[l], sixth = lanes->sixth_h[l], stage[PS_STATES], k4[PS_STATES], end[PS_STATES];
    stage_state(&y->now, l, h, &k->k3, false, stage);
    lane_slopes(&lanes->models, l, lanes->forcing[2][l], stage, k4);
    PS_EACH_STATE (i) {
        int summed = is_position(i) ? i + PS_V : i;
        double middle = k->k2.of[summed][l] + k->k3.of[summed][l],
               first_three = first_stage(y, k)->of[summed][l] + middle;
        end[i] = is_position(i) ? fma(h, fma(sixth, first_three, y->now.of[summed][l]), y->now.of[i][l])
                                : fma(sixth, (first_three + middle) + k4[i], y->now.of[i][l]);
    }
    move_lane(lanes, y, l, end);
}

PS_INLINE void take_stages(const ps_lanes *lanes, ps_lane_states *y, int l, rk4_slopes *k)
{
    take_stage(lanes, y, l, 1, k);
    take_stage(lanes, y, l, 2, k);
    take_stage(lanes, y, l, 3, k);
    take_last_stage(lanes, y, l, k);
}

PS_INLINE void rk4_lane_step(const ps_lanes *lanes, ps_lane_states *y, int l)
{
    rk4_slopes k;
    take_stages(lanes, y, l, &k);
}

/* A few sums and products are bound by their loads and stores, so the whole step stays in registers.
 * Otherwise there is one loop a stage, since four interleaved vectors of a whole step would not fit them. */
PS_INLINE void rk4_step(ps_lanes *lanes, ps_lane_states *y)
{
    rk4_slopes k;
    PS_LANES_IN_MEMORY();
#if PS_SLOPES_ARE_PLAIN
    PS_EACH_LANE {
        take_stages(lanes, y, l, &k);
    }
#else
    PS_INTERLEAVED (lanes) {
        take_stage(lanes, y, l, 1, &k);
    }
    PS_INTERLEAVED (lanes) {
        take_stage(lanes, y, l, 2, &k);
    }
    PS_INTERLEAVED (lanes) {
        take_stage(lanes, y, l, 3, &k);
    }
    PS_INTERLEAVED (lanes) {
        take_last_stage(lanes, y, l, &k);
    }
#endif
}

PS_INLINE void hermite(double *c, double change, double first_slope, double last_slope)
{
    c[1] = first_slope;
    c[2] = 3 * change - 2 * first_slope - last_slope;
    c[3] = first_slope + last_slope - 2 * change;
}

PS_INLINE void rk4_interpolate(const ps_lanes *lanes, int l, ps_segment *s)
{
    double h = lanes->h[l], first[PS_STATES], last[PS_STATES];
#if PS_KEEPS_FIRST_STAGE
    PS_EACH_STATE (i)
        first[i] = is_position(i) ? s->start.y[i + PS_V] : lanes->states.first_stage.of[i][l];
#else
    lane_slopes(&lanes->models, l, lanes->forcing[0][l], s->start.y, first);
#endif
    lane_slopes(&lanes->models, l, lanes->forcing[2][l], s->end.y, last);
    PS_EACH_STATE (i)
        hermite(s->y[i], s->end.y[i] - s->start.y[i], h * first[i], h * last[i]);
}

PS_INLINE ps_matrix rk4_linear_step(ps_jacobian j, double h)
{
    return taylor_flow(j, h, 4);
}

#endif

#endif
