/* The scalar code of one case: what follows a step and a macro point. */
#ifndef PS_LANES_ADVANCE_H
#define PS_LANES_ADVANCE_H

#include "coupling/turns.h"
#include "events/bisect.h"
#include "events/event.h"
#include "events/locate.h"
#include "events/skip.h"
#include "events/step_end.h"
#include "studies/observer.h"

PS_INLINE void save_checkpoint(ps_case *c, ps_state at)
{
    c->solver.checkpoint = at;
#if PS_MODEL_IS_COMPILED
    c->solver.burst_at_checkpoint = c->solver.burst;
#endif
    observe_checkpoint(c);
}

PS_INLINE void aim_at_macro_point(ps_case *c, double macro)
{
    ps_solver *solver = &c->solver;
    solver->last_macro = ps_min(next_observed_point(c), solver->grid.count);
    if (next_tick(solver) < PS_INFINITY)
        solver->last_macro =
            ps_min(ps_max(grid_point_until(solver->grid, next_tick(solver)), macro), solver->last_macro);
    solver->macro = PS_PASSES_MACRO_POINTS ? solver->last_macro : macro;
    solver->stop = grid_time(solver->grid, solver->macro);
    PS_ASSERT(solver->macro <= solver->last_macro && solver->body.at.t <= solver->stop);
    save_checkpoint(c, solver->body.at);
}

PS_MODEL_SIZED void undergo_event(ps_launch *launch, ps_case *c, const ps_encounter *encounter)
{
    ps_state before = c->solver.body.at;
    ps_new_contacts contacts = {0};
    observe_approach(launch, c, encounter, &contacts);
    apply_event(&c->solver, encounter, &contacts);
    observe_event(launch, c, before, encounter, &contacts);
}

/* Whether follow_step reads more of a step than its ends. */
PS_INLINE bool reads_interpolant(const ps_launch *launch, const ps_case *c, const ps_wall_findings *findings)
{
    const ps_solver *solver = &c->solver;
    bool is_searched =
        solver->events == PS_LOCATE ? locate_reads_interpolant(solver, findings) : PS_HAS_EXACT;
    return PS_IS_DIVIDED || is_searched || observers_read_interpolant(launch, c);
}

/* Moves the case over a step, or up to the first event in it. False if the search for events has paused, and
 * the case has not moved. */
PS_INLINE bool follow_step(ps_launch *launch, ps_case *c, ps_segment *s, const ps_wall_findings *findings,
                           ps_search *search)
{
    ps_solver *solver = &c->solver;
    if (!is_sound(&s->end)) {
        solver->body.at = s->start;
        raise_status(solver, PS_DIVERGED);
        return true;
    }
    PS_ASSERT(s->start.t <= s->end.t && s->end.t <= next_halt(solver));
    ps_encounter encounter;
    clear_encounter(&encounter);
    if (solver->events == PS_LOCATE)
        locate(solver, s, PS_DEGREE_OF(integrator_of(solver)), findings, &encounter, &launch->budget);
    else if (PS_HAS_EXACT && integrator_of(solver) == PS_EXACT &&
             !cut_at_macro_point(solver, s, findings->left_bounds, &encounter, search, &launch->budget))
        return false;
    observe_segment(launch, c, s,
                    solver->bisection.stage != PS_FIRST_TRY ||
                        (solver->events == PS_BISECT && walls_in_contact(solver, &s->end)));
    solver->body.at = s->end;
    if (encounter.is_event)
        undergo_event(launch, c, &encounter);
    else
        pass_kinks(solver, &encounter);
    return true;
}

/* The event of a macro point or a tick, if it has one. */
PS_INLINE void meet_halt(ps_launch *launch, ps_case *c, bool is_bracketed)
{
    ps_solver *solver = &c->solver;
    const ps_state *at = &solver->body.at;
    ps_encounter encounter;
    clear_encounter(&encounter);
    if (solver->events == PS_STEP_END) {
        encounter.hits = step_end_fires(solver, at);
        step_end_passes(solver, at, encounter.hits);
        encounter.is_event = encounter.hits != 0 || guards_have_changed(&solver->model, at);
    } else if (is_bracketed) {
        encounter.hits = PS_MODEL_IS_COMPILED ? walls_in_contact(solver, at) : 1;
        encounter.is_event = true;
    }
    if (encounter.is_event || at->t >= next_tick(solver))
        undergo_event(launch, c, &encounter);
}

PS_INLINE void pass_macro_point(ps_launch *launch, ps_case *c)
{
    ps_solver *solver = &c->solver;
    observe_macro_point(launch, c);
    if (solver->macro < solver->grid.count)
        aim_at_macro_point(c, solver->macro + 1);
    else
        solver->is_over = true;
}

/* At a macro point or a tick, or at the end of a retry. */
PS_INLINE void reach_halt(ps_launch *launch, ps_case *c)
{
    ps_solver *solver = &c->solver;
    const ps_state *at = &solver->body.at;
    ps_trial trial = solver->events == PS_BISECT
                         ? bisect_judges(solver, solver->bisection.stage == PS_CLOSING || has_touched(solver))
                         : PS_STEP_STANDS;
    if (trial == PS_STEP_RETRIED) {
        observe_rollback(c);
        return;
    }
    meet_halt(launch, c, trial == PS_EVENT_BRACKETED);
    if (trial == PS_EVENT_BRACKETED)
        bisect_resumes(solver);
    if (trial == PS_EVENT_BRACKETED || at->t < solver->stop) {
        save_checkpoint(c, *at);
        return;
    }
    pass_macro_point(launch, c);
}

#endif
