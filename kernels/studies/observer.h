/* All that stepping knows of the studies: it says what happens to a case, and asks where to stop next. An
 * observer may choose a case's macro points before it starts, and may end it. It never changes a step. */
#ifndef PS_STUDIES_OBSERVER_H
#define PS_STUDIES_OBSERVER_H

#include "studies/basin.h"
#include "studies/contacts.h"
#include "studies/coupled.h"
#include "studies/exponent.h"
#include "studies/timing.h"
#include "studies/trace.h"

/* The solver is set up, and nothing has been checked yet. */
PS_INLINE void observe_start(ps_launch *launch, ps_case *c)
{
    c->is_settled = c->is_reported = false;
    c->padded = -1;
    start_contacts(c);
    start_matching(launch, c);
    start_past_notes(launch, c);
    start_basin(launch, c);
    start_exponent(launch, c, has_sections(c));
    start_trace(launch, c);
}

/* The case is valid, and has had its event at t = 0. */
PS_INLINE void observe_initial_state(ps_launch *launch, ps_case *c)
{
    seed_growth(launch, c);
    basin_at_start(launch, c);
}

/* A step or a rest, cut at its event. `bisect` may yet take back one that is tentative. */
PS_INLINE void observe_segment(ps_launch *launch, ps_case *c, const ps_segment *s, bool is_tentative)
{
    queue_segment(c, s, s->end.t);
    note_growth(launch, c, s);
    if (s->is_rest)
        return;
    follow_depth(launch, c, s);
    basin_within_step(launch, c, s);
    advance_tangents(launch, c, s);
    if (!is_tentative)
        basin_after_step(launch, c, s);
}

PS_INLINE bool observers_read_interpolant(const ps_launch *launch, const ps_case *c)
{
    return launch->job->is_traced || launch->job->study == PS_BASIN || measures_growth(c) ||
           has_soft_contacts();
}

/* In place of its segment. */
PS_INLINE void observe_rejected_step(ps_case *c)
{
    follow_lane(c);
}

/* An event is about to happen. */
PS_INLINE void observe_approach(ps_launch *launch, ps_case *c, const ps_encounter *encounter,
                                ps_new_contacts *contacts)
{
    enter_event(launch, c, encounter, &contacts->tangents);
    note_approach(c, encounter);
    look_at_depth(launch, c);
}

/* It has happened. */
PS_INLINE void observe_event(ps_launch *launch, ps_case *c, ps_state before, const ps_encounter *encounter,
                             const ps_new_contacts *contacts)
{
    if (!c->is_reported)
        record_contacts(launch, c, contacts);
    look_at_depth(launch, c);
    reset_tangents(c, before);
    note_impact(c, before);
    leave_event(c, &contacts->tangents);
    basin_after_event(launch, c, &before, encounter, contacts);
}

/* Before each stretch of a rest on the wall. */
PS_INLINE void observe_rest(ps_launch *launch, ps_case *c)
{
    basin_at_rest(launch, c);
}

PS_INLINE void observe_macro_point(ps_launch *launch, ps_case *c)
{
    basin_at_macro_point(launch, c);
}

PS_INLINE void observe_checkpoint(ps_case *c)
{
    save_trace(c);
    save_depth(c);
    save_tangents(c);
    save_basin(c);
    save_contact_record(c);
}

PS_INLINE void observe_rollback(ps_case *c)
{
    restore_trace(c);
    restore_depth(c);
    restore_tangents(c);
    restore_basin(c);
}

/* No step may pass this macro point. */
PS_INLINE double next_observed_point(const ps_case *c)
{
    return next_section_point(c);
}

/* Everything but what is recorded until t_end. A case of a basin study reports when it settles. */
PS_FUNCTION void report_outcome(ps_launch *launch, ps_case *c)
{
    ps_solver *solver = &c->solver;
    ps_end end;
    take_end(solver, &end);
    put(launch, PS_OUT_STEPS, c->number, solver->steps);
    put(launch, PS_OUT_END_TIME, c->number, has_failed(solver) ? PS_NAN : solver->body.at.t);
    for (int i = 0; i < PS_MODEL_QUANTITIES; i++)
        if (is_recorded(launch, PS_OUT_END + i))
            put(launch, PS_OUT_END + i, c->number, end_value(solver, &end, i));
    look_at_depth(launch, c);
    if (PS_MODEL_IS_COMPILED || solver->has_wall)
        report_contacts(launch, c);
    report_basin(launch, c);
    report_exponent(launch, c);
    if (is_compared(launch)) {
        raise_status(solver, (int)*reference_note(launch, c->physical, PS_NOTE_STATUS));
        report_timing(launch, c, &end);
    } else if (launch->job->notes >= 0) {
        note_end(launch, c, &end);
    }
    if (PS_MODEL_IS_COMPILED)
        report_coupling(launch, c);
    put(launch, PS_OUT_STATUS, c->number, solver->status);
    c->is_reported = true;
    if (!launch->job->is_traced && launch->job->stored_sections == 0 && !records_spectrum(launch))
        solver->is_over = true;
}

/* Whether report_outcome writes all, from nothing but a case's end. */
PS_INLINE bool observes_only_ends(const ps_launch *launch)
{
    PS_GLOBAL const ps_job *job = launch->job;
    return job->study != PS_BASIN && job->notes < 0 && !job->is_traced && job->stored_contacts == 0 &&
           job->stored_sections == 0 && !is_recorded(launch, PS_OUT_LYAPUNOV) && !records_spectrum(launch);
}

/* While they are, the case must not move. */
PS_INLINE bool observers_are_behind(const ps_case *c)
{
    return trace_is_behind(c) || matching_is_behind(c) ||
           (!c->is_reported && (c->is_settled || c->solver.is_over));
}

/* Does a bounded part of what they have left to do. */
PS_INLINE void advance_observers(ps_launch *launch, ps_case *c)
{
    if (trace_is_behind(c))
        advance_trace(launch, c);
    else if (matching_is_behind(c))
        advance_matching(launch, c);
    else
        report_outcome(launch, c);
}

/* For a case that is over, again and again until it is true: all results are written then. */
PS_INLINE bool observe_end(ps_launch *launch, ps_case *c)
{
    PS_ASSERT(c->is_reported);
    if (c->padded < 0) {
        c->padded = 0;
        report_spectrum(launch, c);
        queue_last_state(c);
        if (trace_is_behind(c))
            return false;
    }
    if (!order_sections(launch, c))
        return false;
    pad_contacts(launch, c);
    pad_sections(launch, c);
    pad_samples(launch, c);
    c->padded += PS_PADDING;
    if (c->padded < launch->job->stored_contacts || c->padded < launch->job->stored_sections ||
        c->padded < launch->job->samples)
        return false;
    report_trace(launch, c);
    return true;
}

/* What observers keep in lanes, where it is looked after at every step. */
typedef struct PS_ALIGNED {
    ps_lane_tangents tangents;
    ps_lane_basins basins;
    ps_lane_traces traces;
} ps_lane_observers;

/* The step that reaches this time must leave its lane. */
PS_INLINE double next_observed_time(ps_launch *launch, const ps_lane_observers *observers, const ps_case *c)
{
    double traced = next_traced_time(launch, c, lanes_keep_extremes(&observers->traces),
                                     lanes_keep_errors(&observers->traces));
    return watches_cycle(c) ? 0 : ps_min(ps_min(next_mark_time(c), next_basin_time(c)), traced);
}

PS_INLINE void start_lane_observers(const ps_launch *launch, ps_lane_observers *observers)
{
    start_lane_traces(launch, &observers->traces);
    observers->tangents.are_needed = observers->basins.are_needed = false;
}

/* They may narrow the lane's bounds. */
PS_INLINE void load_lane_observers(const ps_launch *launch, ps_lanes *lanes, ps_lane_observers *observers,
                                   int l, const ps_case *c)
{
    load_tangents(&observers->tangents, l, c);
    load_basin(launch, &lanes->bounds, &observers->basins, l, c);
    load_lane_trace(launch, &observers->traces, l, c);
}

PS_INLINE void idle_lane_observers(ps_lane_observers *observers, int l)
{
    idle_tangents(&observers->tangents, l);
    idle_basin(&observers->basins, l);
    idle_lane_trace(&observers->traces, l);
}

PS_INLINE bool observes_each_step(const ps_lane_observers *observers)
{
    return observers->tangents.are_needed || observers->basins.are_needed ||
           lanes_keep_traces(&observers->traces);
}

/* After each step of the lanes. They may flag some, unless this is false. */
PS_INLINE bool observe_lanes(PS_GLOBAL const ps_job *job, ps_lanes *lanes, ps_lane_observers *observers)
{
    step_tangents(lanes, &observers->tangents);
    flag_lanes_near_wells(job, lanes, &observers->basins);
    return !PS_MODEL_IS_COMPILED && (observers->tangents.are_needed || observers->basins.are_needed);
}

/* Brings the case up to the start of the lane's last step. */
PS_INLINE void collect_lane_observers(const ps_launch *launch, const ps_lanes *lanes,
                                      const ps_lane_observers *observers, int l, ps_case *c)
{
    collect_tangents(lanes, &observers->tangents, l, c);
    collect_basin(&observers->basins, l, c);
    collect_lane_trace(launch, &observers->traces, l, c);
}

#endif
