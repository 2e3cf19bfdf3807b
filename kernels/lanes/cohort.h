/* Most of the time of a short case would go into starting it, planning its steps and reporting it. But cases
 * of one solver setting that can have no event, and that nothing observes, all take the same steps. So they
 * go through the lanes as a cohort, for which one case does that planning. */
#ifndef PS_LANES_COHORT_H
#define PS_LANES_COHORT_H

#include "lanes/hot_loop.h"
#include "lanes/load.h"
#include "lanes/start.h"

#if PS_MODEL_IS_COMPILED
#define PS_CAN_BE_UNEVENTFUL (!PS_MODEL_HAS_EVENTS && PS_GUARDS == 0 && !PS_IS_DIVIDED)
#else
#define PS_CAN_BE_UNEVENTFUL 1
#endif
#define PS_HAS_COHORTS (PS_LANES > 1 && PS_HAS_FIXED && PS_CAN_BE_UNEVENTFUL)

#if PS_HAS_COHORTS

/* A cohort ends with its setting, and leaves lanes unused there. */
enum { PS_FEWEST_COHORTS_IN_SETTING = 16 };

PS_INLINE bool suits_cohorts(const ps_launch *launch)
{
    return launch->job->physical_count >= (ps_int)PS_FEWEST_COHORTS_IN_SETTING * PS_LANES &&
           observes_only_ends(launch);
}

/* For a case that has just started. NaN if it cannot lead a cohort. */
PS_INLINE double cohort_steps(const ps_case *leader)
{
    const ps_solver *solver = &leader->solver;
    double steps = solver->grid.count * solver->substeps;
    return solver->is_over || steps >= solver->max_steps ? PS_NAN : steps;
}

/* The leader's solver takes each member's model in turn. Spare lanes repeat the last member. */
PS_INLINE bool load_cohort(ps_launch *launch, ps_case *leader, int size, ps_lanes *lanes)
{
    ps_solver *solver = &leader->solver;
    double p[PS_MODEL_PARAMETERS + 1];
    int axes[PS_MODEL_PARAMETERS + 1], axis_count = 0;
    for (int i = 0; i < PS_MODEL_PARAMETERS; i++) {
        p[i] = read_input(launch, &launch->job->parameters[i], leader->physical);
        axes[axis_count] = i;
        axis_count += launch->job->parameters[i].count > 1;
    }
    bool is_plain = true;
    for (int l = 0; l < PS_LANES; l++) {
        for (int i = 0; i < axis_count && l < size; i++) {
            p[axes[i]] = read_input(launch, &launch->job->parameters[axes[i]], leader->physical + l);
            is_plain &= is_in_domain(p[axes[i]]);
        }
        is_plain &= begin_motion(launch, solver, p) && !solver->has_wall && is_sound(&solver->body.at);
        load_motion(solver, lanes, l);
        load_forcing(solver, lanes, l);
    }
    return is_plain;
}

PS_INLINE void plan_cohort(ps_solver *solver, ps_lanes *lanes)
{
    ps_fixed_plan plan = fixed_plan(solver, PS_INFINITY);
    PS_EACH_LANE {
        set_lane_plan(lanes, l, plan);
    }
}

/* Brings the leader up to the lanes. False if a member has diverged. */
PS_INLINE bool collect_cohort(ps_launch *launch, ps_case *leader, const ps_lanes *lanes)
{
    ps_segment s;
    bool are_sound = true;
    for (int l = 0; l < PS_LANES; l++) {
        get_lane(&lanes->states.now, l, s.end.y);
        are_sound &= is_sound(&s.end);
    }
    collect_fixed_steps(leader, lanes, 0, &s);
    leader->solver.body.at = s.end;
    if (s.end.t >= next_halt(&leader->solver))
        pass_macro_point(launch, leader);
    return are_sound;
}

PS_INLINE void report_cohort(ps_launch *launch, ps_case *leader, int size, const ps_lanes *lanes)
{
    for (int l = 0; l < size; l++) {
        ps_model_words copy;
        leader->solver.model = *lane_model(&lanes->models, l, &copy);
        leader->solver.status = PS_OK;
        get_lane(&lanes->states.now, l, leader->solver.body.at.y);
        report_outcome(launch, leader);
        leader->number++;
        leader->physical++;
    }
}

/* Runs the leader and the `size` − 1 cases after it to their end. False if one is not as plain as that: none
 * has then been reported. */
PS_INLINE bool run_cohort(ps_launch *launch, ps_case *leader, int size, ps_lanes *lanes,
                          ps_lane_observers *observers, ps_hot_loop hot_loop)
{
    if (!load_cohort(launch, leader, size, lanes))
        return false;
    while (!leader->solver.is_over) {
        plan_cohort(&leader->solver, lanes);
        step_for_launch(launch, lanes, observers, hot_loop);
        if (!collect_cohort(launch, leader, lanes))
            return false;
    }
    report_cohort(launch, leader, size, lanes);
    return true;
}

#endif

#endif
