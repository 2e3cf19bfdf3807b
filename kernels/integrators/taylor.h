/* One step of the Taylor method, after Jorba and Zou, Experimental Mathematics 14 (2005) 99. It serves
 * `exact`, and the reference that max_state_error runs beside any integrator.
 *
 * A series says how far it converges, but not where it stops being the model's: that of sqrt(x²) goes on
 * through 0, and that of tanh(x) is flat far from 0. So a compiled model has limits. Each is a series that
 * may move by no more than its coefficient 0 within a step. */
#ifndef PS_INTEGRATORS_TAYLOR_H
#define PS_INTEGRATORS_TAYLOR_H

#include "integrators/series.h"
#include "math/logarithm.h"

/* A row for each state, of which a velocity's may be left out, and for each limit. */
typedef struct {
    double of[PS_STATES + PS_LIMITS][PS_ORDER + 1];
} ps_series;

#define PS_LOG_OF_ANY_STEP 900

PS_INLINE void taylor_series(const ps_model *m, bool is_driven, double t, const double *y, ps_series *series)
{
#if PS_MODEL_IS_COMPILED
    PS_EACH_STATE (i)
        series->of[i][0] = y[i];
    expand_slopes(m, t, series->of);
#else
    PS_UNROLL
    for (int k = 0; k <= PS_ORDER; k++)
        series->of[PS_Q][k] = 0;
    model_series(*m, is_driven, make_state(t, y[PS_Q], y[PS_V]), series->of[PS_Q]);
#endif
}

/* Its size over that time, up to 1. */
PS_INLINE double log_of_motion(const double *c, double time)
{
    double size = ps_max(ps_max(fabs(c[0]), fabs(c[1]) * time), fabs(c[2]) * time * time);
    return rough_log2(ps_min(ps_max(size, 1e-30), 1));
}

/* 2^−2.8 of the radius of convergence, so that the first neglected term is 2^−59 of the motion's size. Four
 * coefficients estimate the radius, since at θ = π/2 and ω = 0 three in four of them vanish. */
PS_INLINE double log_of_series_step(const double *c, double log_of_excess)
{
    double log_size = log_of_motion(c, 1) + log_of_excess, log_step = PS_LOG_OF_ANY_STEP;
    PS_UNROLL
    for (int k = PS_ORDER - 3; k <= PS_ORDER; k++)
        log_step = ps_min(fma(log_size - rough_log2(c[k]), 1.0 / k, -2.8), log_step);
    return log_step;
}

#if PS_MODEL_IS_COMPILED

/* How far a state and its motion are both beyond 2^32. Such a one is followed in proportion, or its steps
 * would shrink for ever before it overflows. */
PS_INLINE double log_of_blow_up(const double *c)
{
    return ps_max(rough_log2(ps_min(fabs(c[0]), ps_max(fabs(c[1]), fabs(c[2])))) - 32, 0);
}

/* A step of microseconds moves far less than a second would, so what it may neglect is smaller too. That of a
 * position must also suit its velocity, however far from 0 the body is. Four bits are let go. */
PS_INLINE double log_of_scaled_step(const double *c, bool has_velocity)
{
    double log_step = log_of_series_step(c, log_of_blow_up(c));
    double time = rough_exp2(ps_min(ps_max(log_step, -PS_LOG_OF_ANY_STEP), 0));
    double lowest[] = {has_velocity ? c[0] * time : c[0], c[1], c[2]};
    double excess = ps_max(log_of_motion(c, 1) - log_of_motion(lowest, time) - 4, 0);
    return fma(excess, -1.0 / (PS_ORDER - 3), log_step);
}

/* 0 if the series has ended; not finite if there is none. */
PS_INLINE double series_tail(const double *c)
{
    return (fabs(c[PS_ORDER]) + fabs(c[PS_ORDER - 1])) + (fabs(c[PS_ORDER - 2]) + fabs(c[PS_ORDER - 3]));
}

/* Fujiwara's bound. One that is not finite is of a branch that does not count, or shows in a slope too. */
PS_INLINE double log_of_limit_step(const double *c)
{
    double log_step = PS_LOG_OF_ANY_STEP;
    PS_UNROLL
    for (int k = 1; k <= PS_LIMIT_ORDER; k++) {
        double bound = fma(rough_log2(c[0]) - rough_log2(c[k]), 1.0 / k, -1.1);
        log_step = ps_min(ps_blend((c[k] != 0) & (fabs(c[k]) < PS_INFINITY), bound, log_step), log_step);
    }
    return log_step;
}

/* Over this, a step of Euler's errs by rounding only. It leads past a point that has no series. */
PS_INLINE double least_step(const ps_model *m, double t)
{
    return ps_max(0x1p-48 * t, ps_min(0x1p-46, 0x1p-30 * m->word[PS_END_TIME_WORD]));
}

#define is_singular_step(m, t, h) ((h) < least_step(m, t))

/* Under least_step if the series is of no use. */
PS_INLINE double taylor_step_size(const ps_model *m, double t, const ps_series *series)
{
    double log_step = PS_LOG_OF_ANY_STEP, tails = 0;
    PS_EACH_STATE (i) {
        if (!is_velocity(i)) {
            log_step = ps_min(log_of_scaled_step(series->of[i], is_position(i)), log_step);
            tails += series_tail(series->of[i]);
        }
    }
    PS_UNROLL
    for (int i = PS_STATES; i < PS_STATES + PS_LIMITS; i++)
        log_step = ps_min(log_of_limit_step(series->of[i]), log_step);
    double step = rough_exp2(ps_max(log_step, -PS_LOG_OF_ANY_STEP));
    /* A series that seems to have ended may begin beyond its order, as that of t^25 does at 0. */
    double since_event = t - m->word[PS_EVENT_TIME_WORD];
    double cautious = ps_min(ps_max(8 * since_event, 0x1p-10 * m->word[PS_END_TIME_WORD]), step);
    return ps_blend(tails < PS_INFINITY, ps_blend((tails == 0) & (PS_SLOPE_PRODUCTS > 0), cautious, step), 0);
}

/* Coefficient k of a state in that step of Euler's. */
PS_INLINE double first_order_coefficient(const double *y, const double *slopes, int state, int k)
{
    if (k < 2)
        return k == 0 ? y[state] : slopes[state];
    return k == 2 && is_position(state) ? slopes[state + PS_V] / 2 : 0;
}

#else

#define is_singular_step(m, t, h) false

PS_INLINE double taylor_step_size(const ps_model *m, double t, const ps_series *series)
{
    const double *c = series->of[PS_Q];
    double log_step = log_of_series_step(c, 0);
    /* A few radians at most, which bounds the search of a step for extremes. */
    if (PS_MODEL_IS_ANGLE)
        log_step = ps_min(ps_min(2 - rough_log2(c[1]), (2 - rough_log2(c[2])) / 2), log_step);
    return rough_exp2(ps_max(log_step, -PS_LOG_OF_ANY_STEP));
}

#endif

/* The state after h. */
PS_INLINE void taylor_sum(const ps_series *series, double h, double *y)
{
    PS_EACH_STATE (i) {
        if (is_position(i)) {
            ps_point end = polynomial_point(series->of[i], PS_ORDER, h);
            y[i] = end.value;
            y[i + PS_V] = end.slope;
        } else if (!is_velocity(i)) {
            y[i] = polynomial_value(series->of[i], PS_ORDER, h);
        }
    }
}

/* Completes a segment that has its start, its end, and the series of all but its velocities. */
PS_INLINE void taylor_segment(ps_segment *s)
{
    s->span = s->end.t - s->start.t;
    s->unit = 1;
    PS_EACH_STATE (i) {
        if (!is_position(i))
            continue;
        PS_UNROLL_TERMS
        for (int k = 1; k <= PS_ORDER; k++)
            s->y[i + PS_V][k - 1] = k * s->y[i][k];
        s->y[i + PS_V][PS_ORDER] = 0;
    }
}

/* Completes a segment that has its start. */
PS_INLINE void follow_series(const ps_series *series, double until, ps_segment *s)
{
    s->end.t = until;
    s->is_rest = false;
    taylor_sum(series, until - s->start.t, s->end.y);
    PS_EACH_STATE (i) {
        PS_UNROLL
        for (int k = 0; k <= PS_ORDER; k++)
            if (!is_velocity(i))
                s->y[i][k] = series->of[i][k];
    }
    taylor_segment(s);
}

/* A whole step outside the lanes, with the bits that `exact` has in them. */
PS_INLINE void taylor_step(const ps_model *m, ps_state start, double stop, ps_segment *s)
{
    ps_series series;
    taylor_series(m, true, start.t, start.y, &series);
    double h = taylor_step_size(m, start.t, &series);
#if PS_MODEL_IS_COMPILED
    if (is_singular_step(m, start.t, h)) {
        double slopes[PS_STATES];
        model_scalar_slopes(m, start.t, start.y, slopes);
        for (int i = 0; i < PS_STATES; i++)
            for (int k = 0; k <= PS_ORDER; k++)
                series.of[i][k] = first_order_coefficient(start.y, slopes, i, k);
        h = least_step(m, start.t);
    }
#endif
    s->start = start;
    follow_series(&series, ps_min(start.t + h, stop), s);
}

#endif
