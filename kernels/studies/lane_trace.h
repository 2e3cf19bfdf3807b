/* The part of a case's trace that its lane keeps up, so that most steps need not leave it: the extremes of
 * states, and their errors. See lanes/trace.h. */
#ifndef PS_STUDIES_LANE_TRACE_H
#define PS_STUDIES_LANE_TRACE_H

#include "studies/extremes.h"
#include "studies/lane_reference.h"

#if PS_TRACES_IN_LANES

typedef struct PS_ALIGNED {
    ps_lane_values lowest, highest; /* infinite where they are not recorded, so that no step passes them */
#if PS_COMPARES_IN_LANES
    ps_lane_references references;
#endif
    bool has_extremes, has_only_positions, has_reference;
} ps_lane_traces;

/* The cases of a pass all record the same. One quantity that is no state, and so comes after them, takes
 * every step to the scalar code. */
PS_INLINE void start_lane_traces(const ps_launch *launch, ps_lane_traces *traces)
{
    PS_GLOBAL const ps_job *job = launch->job;
    traces->has_extremes = false;
    traces->has_only_positions = true;
    traces->has_reference = PS_COMPARES_IN_LANES && is_recorded(launch, PS_OUT_MAX_STATE_ERROR);
    for (int i = 0; i < PS_MODEL_QUANTITIES && job->is_traced; i++) {
        if (!records_extremes(launch, i))
            continue;
        traces->has_extremes = i < PS_MODEL_STATES;
        traces->has_only_positions &= is_position(i);
    }
    for (int i = 0; i < job->compared_count && traces->has_reference; i++)
        traces->has_reference = job->compared[i] < PS_MODEL_STATES;
}

#define lanes_keep_traces(traces) ((traces)->has_extremes || (traces)->has_reference)
#define lanes_keep_extremes(traces) ((traces)->has_extremes)
#define lanes_keep_errors(traces) ((traces)->has_reference)

PS_INLINE void load_lane_trace(const ps_launch *launch, ps_lane_traces *traces, int l, const ps_case *c)
{
    if (traces->has_extremes) {
        PS_EACH_STATE (i) {
            bool is_wanted = records_extremes(launch, i);
            traces->lowest.of[i][l] = is_wanted ? c->trace.seen.extremes[i].lowest : -PS_INFINITY;
            traces->highest.of[i][l] = is_wanted ? c->trace.seen.extremes[i].highest : PS_INFINITY;
        }
    }
    if (traces->has_reference)
        load_reference(&traces->references, l, c);
}

PS_INLINE void idle_lane_trace(ps_lane_traces *traces, int l)
{
    PS_EACH_STATE (i) {
        traces->lowest.of[i][l] = -PS_INFINITY;
        traces->highest.of[i][l] = PS_INFINITY;
    }
    if (traces->has_reference)
        idle_reference(&traces->references, l);
}

PS_INLINE void collect_lane_trace(const ps_launch *launch, const ps_lane_traces *traces, int l, ps_case *c)
{
    if (traces->has_extremes) {
        PS_EACH_STATE (i) {
            c->trace.seen.extremes[i].lowest = traces->lowest.of[i][l];
            c->trace.seen.extremes[i].highest = traces->highest.of[i][l];
        }
    }
    if (traces->has_reference)
        collect_reference(launch, &traces->references, l, c);
}

#else

typedef bool ps_lane_traces;

#define start_lane_traces(launch, traces) ((void)0)
#define lanes_keep_traces(traces) false
#define lanes_keep_extremes(traces) false
#define lanes_keep_errors(traces) false
#define load_lane_trace(launch, traces, l, c) ((void)0)
#define idle_lane_trace(traces, l) ((void)0)
#define collect_lane_trace(launch, traces, l, c) ((void)0)

#endif

#endif
