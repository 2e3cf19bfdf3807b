/* What an integrator hands to events and studies. */
#ifndef PS_INTEGRATORS_SEGMENT_H
#define PS_INTEGRATORS_SEGMENT_H

#include "math/ball.h"
#include "math/polynomial.h"
#include "models/model.h"

/* The motion over one step: a polynomial for each state, in x from 0 to `span`, at the time start.t + x·unit.
 */
typedef struct {
    ps_state start, end;
    double span, unit;
    double y[PS_STATES][PS_ORDER + 1];
    bool is_rest; /* a built-in model's, which takes no steps */
} ps_segment;

PS_INLINE double segment_x(const ps_segment *s, double t)
{
    return ps_max((t - s->start.t) / s->unit, 0);
}

PS_INLINE double segment_time(const ps_segment *s, double x)
{
    return ps_min(fma(x, s->unit, s->start.t), s->end.t);
}

PS_INLINE ps_state segment_state(const ps_segment *s, int degree, double x)
{
    ps_state at;
    at.t = segment_time(s, x);
    PS_EACH_SCALAR_STATE (i)
        at.y[i] = polynomial_value(s->y[i], degree, x);
    return at;
}

PS_INLINE void segment_cut(ps_segment *s, int degree, double x)
{
    if (x < s->span) {
        s->end = segment_state(s, degree, x);
        s->span = x;
    }
}

/* With M bounding its curvature, a state keeps within M·span²/8 of its chord. */
PS_INLINE ps_ball segment_ball(const ps_segment *s, int state, int degree)
{
    ps_ball chord = ball_between(s->start.y[state], s->end.y[state]);
    return make_ball(chord.centre,
                     fma(curvature_bound(s->y[state], degree, s->span), s->span * s->span / 8, chord.radius));
}

/* Nothing changes until that time. */
PS_INLINE void still_segment(ps_segment *s, int degree, ps_state start, double until, bool is_rest)
{
    s->start = s->end = start;
    s->end.t = until;
    s->span = until - start.t;
    s->unit = 1;
    s->is_rest = is_rest;
    PS_EACH_SCALAR_STATE (i) {
        PS_UNROLL
        for (int k = 0; k <= degree; k++)
            s->y[i][k] = k == 0 ? start.y[i] : 0;
    }
}

#endif
