/* A case from its number. */
#ifndef PS_LANES_START_H
#define PS_LANES_START_H

#include "lanes/master.h"

PS_INLINE double read_setting(ps_launch *launch, int setting, ps_int index)
{
    return read_input(launch, &launch->job->settings[setting], index);
}

/* The host marks a parameter as outside its domain by making it infinite. */
PS_INLINE bool is_in_domain(double parameter)
{
    return parameter != PS_INFINITY;
}

/* False for an invalid model. */
PS_FUNCTION bool begin_motion(const ps_launch *launch, ps_solver *solver, const double *parameters)
{
    bool is_valid =
        model_begin(parameters, launch->job->t_end, &solver->model, &solver->body.at, solver->walls);
    solver->has_wall = PS_WALLS > 0 && !ps_is_nan(solver->walls[0].position);
    return is_valid;
}

/* False for an invalid model. */
PS_INLINE bool read_case(ps_launch *launch, ps_case *c, ps_int number)
{
    ps_solver *solver = &c->solver;
    ps_int setting = (unsigned)number / (unsigned)launch->job->physical_count;
    c->number = number;
    c->physical = number - setting * launch->job->physical_count;

    double p[PS_MODEL_PARAMETERS + 1];
    bool is_allowed = true;
    PS_UNROLL
    for (int i = 0; i < PS_MODEL_PARAMETERS; i++) {
        p[i] = read_input(launch, &launch->job->parameters[i], c->physical);
        is_allowed &= is_in_domain(p[i]);
    }
    is_allowed &= begin_motion(launch, solver, p);

    double dt = read_setting(launch, PS_SET_DT, setting), t_end = launch->job->t_end;
    solver->has_dt = !ps_is_nan(dt);
    solver->grid = make_grid(solver->has_dt ? dt : t_end,
                             solver->has_dt ? read_setting(launch, PS_SET_STEP_PHASE, setting) : 0, t_end);
#if PS_GUARDS > 0
    bool has_guards = PS_FIRST_KINK > 0;
#else
    bool has_guards = solver->has_wall;
#endif
    solver->events = has_guards ? (int)read_setting(launch, PS_SET_EVENTS, setting) : PS_LOCATE;
    solver->substeps = PS_IS_ADAPTIVE ? 1 : read_setting(launch, PS_SET_SUBSTEPS, setting);
    solver->rtol = read_setting(launch, PS_SET_RTOL, setting);
    solver->atol = read_setting(launch, PS_SET_ATOL, setting);
    solver->event_tol = read_setting(launch, PS_SET_EVENT_TOL, setting);
    solver->rest_speed = read_setting(launch, PS_SET_REST_SPEED, setting);
#if PS_IS_DIVIDED
    set_scheme(solver, (int)read_setting(launch, PS_SET_MASTER, setting),
               (int)read_setting(launch, PS_SET_HOLD, setting),
               (int)read_setting(launch, PS_SET_FEEDTHROUGH, setting));
    set_subsystems(solver, (int)read_setting(launch, PS_SET_INTEGRATOR, setting),
                   read_setting(launch, PS_SET_SUBSTEPS, setting), launch->job->subsystems);
#endif
    return is_allowed;
}

/* Steps are counted in doubles, which are whole up to 2^53. */
PS_INLINE bool is_valid(const ps_solver *solver)
{
    bool is_outside = true;
    PS_EACH_WALL (w)
        is_outside &= !(gap_to_wall(solver, w, &solver->body.at) < 0);
    return is_outside && solver->grid.count * steps_in_macro_step(solver) < 0x1p52;
}

PS_FUNCTION void start_case(ps_launch *launch, ps_case *c, ps_int number)
{
    ps_solver *solver = &c->solver;
    PS_ASSERT(number >= launch->job->first_case &&
              number < launch->job->first_case + launch->job->case_count);
    bool is_allowed = read_case(launch, c, number);
    reset_solver(solver, launch->job->is_reference);
    observe_start(launch, c);
    solver->max_steps = launch->job->max_steps > 0
                            ? launch->job->max_steps
                            : ps_max(10 * solver->grid.count * steps_in_macro_step(solver), 1e6);

    if (!is_allowed || !is_valid(solver)) {
        raise_status(solver, PS_INVALID);
    } else if (!is_sound(&solver->body.at)) {
        raise_status(solver, PS_DIVERGED);
    } else {
        ps_encounter encounter;
        meet_start(solver, &encounter);
        if (encounter.is_event)
            undergo_event(launch, c, &encounter);
        observe_initial_state(launch, c);
#if PS_IS_DIVIDED
        start_master(c);
#else
        aim_at_macro_point(c, 1);
#endif
    }
}

#endif
