/* What is recorded along the whole motion: samples, extremes and max_state_error. Tracing changes no step, so
 * it changes no other result. One step can hold any number of samples, so it is traced over as many launches
 * as that takes, while its case waits. */
#ifndef PS_STUDIES_TRACE_H
#define PS_STUDIES_TRACE_H

#include "studies/lane_trace.h"
#include "studies/samples.h"
#include "studies/state_error.h"

#if PS_WITH_EXTRAS

PS_INLINE void start_trace(ps_launch *launch, ps_case *c)
{
    ps_trace *trace = &c->trace;
    trace->has_extremes = false;
    trace->is_behind = trace->is_checkpoint = false;
    trace->is_on = launch->job->is_traced;
    if (!trace->is_on)
        return;
    trace->seen.sample = 0;
    for (int i = 0; i < PS_MODEL_QUANTITIES; i++) {
        trace->seen.extremes[i].lowest = PS_INFINITY;
        trace->seen.extremes[i].highest = -PS_INFINITY;
        trace->has_extremes |= records_extremes(launch, i);
    }
    if (is_recorded(launch, PS_OUT_MAX_STATE_ERROR))
        start_reference(launch, c);
}

/* A segment is traced from its start until just before `until`, where a reset may yet happen. */
PS_INLINE void queue_segment(ps_case *c, const ps_segment *s, double until)
{
    ps_trace *trace = &c->trace;
    if (!trace->is_on)
        return;
    PS_ASSERT(!trace->is_behind);
    trace->segment = *s;
    trace->model = c->solver.model;
    trace->until = until;
    trace->searched = trace->has_extremes ? 0 : PS_MODEL_QUANTITIES;
    trace->is_behind = true;
}

PS_INLINE void queue_last_state(ps_case *c)
{
    if (!c->trace.is_on || has_failed(&c->solver))
        return;
    ps_segment last;
    double t = c->solver.body.at.t;
    still_segment(&last, PS_DEGREE, c->solver.body.at, t, lies_still(&c->solver));
    queue_segment(c, &last, has_terminated(&c->solver) ? fma(0x1p-48, t, t) + 0x1p-1000 : PS_INFINITY);
}

PS_INLINE bool trace_is_behind(const ps_case *c)
{
    return c->trace.is_behind;
}

PS_INLINE void save_trace(ps_case *c)
{
    ps_trace *trace = &c->trace;
    trace->is_checkpoint = trace->is_behind;
    if (trace->is_on && !trace->is_behind)
        trace->seen_at_checkpoint = trace->seen;
}

PS_INLINE void restore_trace(ps_case *c)
{
    PS_ASSERT(!c->trace.is_behind);
    if (c->trace.is_on)
        c->trace.seen = c->trace.seen_at_checkpoint;
}

/* Traces the queued segment, as far as the budget goes. */
PS_CALLED void advance_trace(ps_launch *launch, ps_case *c)
{
    ps_trace *trace = &c->trace;
    if (!write_samples(launch, c))
        return;
    for (; trace->searched < PS_MODEL_QUANTITIES; trace->searched++) {
        if (!may_work(launch))
            return;
        if (records_extremes(launch, trace->searched) &&
            is_traced_in_turn(c, model_quantity_turns[trace->searched]))
            find_extremes(launch, &trace->model, &trace->segment, trace->searched,
                          &trace->seen.extremes[trace->searched]);
    }
    if (is_recorded(launch, PS_OUT_MAX_STATE_ERROR) && is_traced_at_one_time(c) && !compare_states(launch, c))
        return;
    trace->is_behind = false;
    if (trace->is_checkpoint)
        save_trace(c);
}

/* Steps that end before this time need not leave their lane to be traced. */
PS_INLINE double next_traced_time(ps_launch *launch, const ps_case *c, bool lane_keeps_extremes,
                                  bool lane_keeps_errors)
{
    if (!c->trace.is_on)
        return PS_INFINITY;
    bool needs_each_step = (c->trace.has_extremes && !lane_keeps_extremes) ||
                           (is_recorded(launch, PS_OUT_MAX_STATE_ERROR) && !lane_keeps_errors);
    return needs_each_step ? 0 : sample_time(launch, c);
}

PS_INLINE void pad_samples(ps_launch *launch, const ps_case *c)
{
    ps_int length = launch->job->samples;
    if (!c->trace.is_on)
        return;
    pad_row(launch, c, PS_OUT_IN_CONTACT, length, c->trace.seen.sample, length, 0);
    for (int i = 0; i < PS_MODEL_QUANTITIES; i++)
        pad_row(launch, c, PS_OUT_TRAJECTORY + i, length, c->trace.seen.sample, length, PS_NAN);
}

PS_INLINE void report_trace(ps_launch *launch, const ps_case *c)
{
    bool is_lost = has_failed(&c->solver);
    if (!c->trace.is_on)
        return;
    if (is_recorded(launch, PS_OUT_MAX_STATE_ERROR))
        put(launch, PS_OUT_MAX_STATE_ERROR, c->number, is_lost ? PS_NAN : max_state_error(launch, c));
    for (int i = 0; i < PS_MODEL_QUANTITIES; i++) {
        double lowest = is_lost ? PS_NAN : c->trace.seen.extremes[i].lowest;
        double highest = is_lost ? PS_NAN : c->trace.seen.extremes[i].highest;
        put(launch, PS_OUT_MIN + i, c->number, lowest);
        put(launch, PS_OUT_MAX + i, c->number, highest);
        put(launch, PS_OUT_SPAN + i, c->number, highest - lowest);
        put(launch, PS_OUT_PEAK + i, c->number, ps_max(highest, -lowest));
    }
}

#else

#define start_trace(launch, c) ((void)0)
#define queue_segment(c, s, until) ((void)0)
#define queue_last_state(c) ((void)0)
#define trace_is_behind(c) false
#define save_trace(c) ((void)0)
#define restore_trace(c) ((void)0)
#define advance_trace(launch, c) ((void)0)
#define next_traced_time(launch, c, lane_keeps_extremes, lane_keeps_errors) PS_INFINITY
#define pad_samples(launch, c) ((void)0)
#define report_trace(launch, c) ((void)0)

#endif

#endif
