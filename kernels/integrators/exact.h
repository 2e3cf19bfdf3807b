/* A Taylor series with steps as long as rounding error allows. They pass over macro points. */
#ifndef PS_INTEGRATORS_EXACT_H
#define PS_INTEGRATORS_EXACT_H

#include "integrators/adaptive_lanes.h"
#include "integrators/taylor.h"

#if PS_HAS_EXACT

#define PS_EXACT_SAFE_STEP 3.0 /* errs by 3^20/20! = 1e-9 */

PS_INLINE void get_series(const ps_lane_series *rows, int l, ps_series *series)
{
    PS_UNROLL
    for (int i = 0; i < PS_STATES + PS_LIMITS; i++)
        if (!is_velocity(i))
            lane_series(rows, i, PS_ORDER, l, series->of[i]);
}

#if PS_MODEL_IS_COMPILED && !PS_SERIES_IS_SHORT && PS_LANES > 1

PS_INLINE void expand(const ps_lanes *lanes, const ps_lane_states *y, ps_lane_series *rows, bool is_driven)
{
    for (int i = 0; i < PS_STATES; i++) {
        PS_EACH_LANE {
            rows->of[i][0][l] = y->now.of[i][l];
        }
    }
    expand_lane_slopes(&lanes->models, lanes->t0, rows->of);
}

#else

PS_INLINE void expand(const ps_lanes *lanes, const ps_lane_states *y, ps_lane_series *rows, bool is_driven)
{
    PS_EACH_LANE {
        ps_model_words copy;
        ps_series series;
        double start[PS_STATES];
        get_lane(&y->now, l, start);
        taylor_series(lane_model(&lanes->models, l, &copy), is_driven, lanes->t0[l], start, &series);
        PS_UNROLL
        for (int i = 0; i < PS_STATES + PS_LIMITS; i++) {
            PS_UNROLL
            for (int k = 0; k <= PS_ORDER; k++)
                if (!is_velocity(i) && (i < PS_STATES || k <= PS_LIMIT_ORDER))
                    rows->of[i][k][l] = series.of[i][k];
        }
    }
}

#endif

#if PS_MODEL_IS_COMPILED

PS_FUNCTION void pass_singular_point(ps_lanes *lanes, const ps_lane_states *y, ps_lane_series *rows, int l)
{
    ps_model_words copy;
    const ps_model *m = lane_model(&lanes->models, l, &copy);
    double start[PS_STATES], slopes[PS_STATES];
    get_lane(&y->now, l, start);
    model_scalar_slopes(m, lanes->t0[l], start, slopes);
    PS_EACH_SCALAR_STATE (i) {
        PS_UNROLL
        for (int k = 0; k <= PS_ORDER; k++)
            rows->of[i][k][l] = first_order_coefficient(start, slopes, i, k);
    }
    aim_lane(lanes, l, least_step(m, lanes->t0[l]));
}

#endif

PS_INLINE void choose_steps(ps_lanes *lanes, const ps_lane_states *y, ps_lane_series *rows)
{
#if PS_MODEL_IS_COMPILED
    ps_int is_singular[PS_LANES];
#endif
    PS_EACH_LANE {
        ps_model_words copy;
        const ps_model *m = lane_model(&lanes->models, l, &copy);
        ps_series series;
        get_series(rows, l, &series);
        double h = taylor_step_size(m, lanes->t0[l], &series);
        aim_lane(lanes, l, h);
#if PS_MODEL_IS_COMPILED
        is_singular[l] = is_singular_step(m, lanes->t0[l], h) & (lanes->stop[l] < PS_INFINITY);
#endif
    }
#if PS_MODEL_IS_COMPILED
    if (is_any_set(is_singular))
        for (int l = 0; l < PS_LANES; l++)
            if (is_singular[l])
                pass_singular_point(lanes, y, rows, l);
#endif
}

PS_FUNCTION void exact_step(ps_lanes *lanes, ps_lane_states *y, ps_lane_series *rows, bool chooses_step)
{
    if (PS_MODEL_IS_COMPILED || lanes->needs.drive)
        expand(lanes, y, rows, true);
    else
        expand(lanes, y, rows, false);
    if (chooses_step)
        choose_steps(lanes, y, rows);
    PS_EACH_LANE {
        ps_series series;
        double end[PS_STATES];
        get_series(rows, l, &series);
        taylor_sum(&series, lanes->h[l], end);
        move_lane(lanes, y, l, end);
    }
}

PS_INLINE void exact_interpolate(const ps_lanes *lanes, int l, ps_segment *s)
{
    PS_EACH_STATE (i) {
        if (!is_velocity(i))
            lane_series(&lanes->series, i, PS_ORDER, l, s->y[i]);
    }
    taylor_segment(s);
}

#endif

#endif
