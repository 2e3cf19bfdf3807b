/* What is recorded along the whole motion. Watching changes no step, so it changes no other result. */

#if PS_WITH_EXTRAS

#include "studies/quantities.h"
#include "studies/state_error.h"

PS_INLINE void start_watch(ps_pass pass, PS_GLOBAL ps_case *c)
{
    c->extremes = 0;
    c->is_watched = pass.job->is_watched;
    if (!c->is_watched)
        return;
    c->seen.sample = 0;
    for (int i = 0; i < PS_MAX_QUANTITIES; i++) {
        c->seen.lowest[i] = PS_INFINITY;
        c->seen.highest[i] = -PS_INFINITY;
        if (is_recorded(pass, PS_OUT_MIN + i) || is_recorded(pass, PS_OUT_MAX + i) ||
            is_recorded(pass, PS_OUT_SPAN + i) || is_recorded(pass, PS_OUT_PEAK + i))
            c->extremes |= 1U << i;
    }
    start_shadow(c);
}

/* A segment is watched from its start until just before its end, where a reset may yet happen. */
PS_CALLED void watch_until(ps_pass pass, PS_GLOBAL ps_case *c, const ps_segment *s, double until)
{
    write_samples(pass, c, s, until);
    for (int i = 0; i < PS_MAX_QUANTITIES; i++)
        if (c->extremes >> i & 1)
            find_extremes(c, s, i);
    if (is_recorded(pass, PS_OUT_MAX_STATE_ERROR))
        compare_states(c, s, until);
}

PS_INLINE void watch(ps_pass pass, PS_GLOBAL ps_case *c, const ps_segment *s)
{
    if (c->is_watched)
        watch_until(pass, c, s, s->end.t);
}

/* Steps that end before this time need not be watched. */
PS_INLINE double watch_alarm(ps_pass pass, PS_GLOBAL const ps_case *c)
{
    if (!c->is_watched)
        return PS_INFINITY;
    return c->extremes || is_recorded(pass, PS_OUT_MAX_STATE_ERROR) ? 0 : sample_time(pass, c);
}

PS_INLINE void keep_watch(PS_GLOBAL ps_case *c)
{
    if (c->is_watched)
        c->seen_at_anchor = c->seen;
}

PS_INLINE void take_back_watch(PS_GLOBAL ps_case *c)
{
    if (c->is_watched)
        c->seen = c->seen_at_anchor;
}

PS_INLINE void finish_watch(ps_pass pass, PS_GLOBAL ps_case *c)
{
    if (!c->is_watched)
        return;
    if (!has_failed(c)) {
        ps_segment last;
        segment_of_rest(&last, PS_DEGREE, c->body.at, c->body.at.t);
        last.v[0] = c->body.at.v;
        last.is_rest = c->body.at.t < c->body.rest_until;
        watch_until(pass, c, &last, PS_INFINITY);
    }
    put(pass, PS_OUT_MAX_STATE_ERROR, c->number, has_failed(c) ? PS_NAN : max_state_error(c));
    put_rest(pass, PS_OUT_IN_CONTACT, c->number, pass.job->samples, c->seen.sample, 0);
    for (int i = 0; i < PS_MAX_QUANTITIES; i++) {
        double lowest = has_failed(c) ? PS_NAN : c->seen.lowest[i];
        double highest = has_failed(c) ? PS_NAN : c->seen.highest[i];
        put(pass, PS_OUT_MIN + i, c->number, lowest);
        put(pass, PS_OUT_MAX + i, c->number, highest);
        put(pass, PS_OUT_SPAN + i, c->number, highest - lowest);
        put(pass, PS_OUT_PEAK + i, c->number, ps_max(highest, -lowest));
        put_rest(pass, PS_OUT_TRAJECTORY + i, c->number, pass.job->samples, c->seen.sample, PS_NAN);
    }
}

#else

#define start_watch(pass, c)
#define watch(pass, c, s)
#define watch_alarm(pass, c) PS_INFINITY
#define keep_watch(c)
#define take_back_watch(c)
#define finish_watch(pass, c)

#endif
