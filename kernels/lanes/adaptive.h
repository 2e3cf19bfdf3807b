/* Drives an adaptive integrator. A lane takes its own steps until it is flagged; only then does the scalar
 * code see its case. */
#ifndef PS_LANES_ADAPTIVE_H
#define PS_LANES_ADAPTIVE_H

#include "integrators/integrator.h"
#include "lanes/advance.h"

#if PS_HAS_ADAPTIVE

/* A lane of `dopri5` ends a step on each macro point, and goes on from it. */
#define PS_HALTS_AT_MACRO_POINTS (PS_HAS_DOPRI5 && !PS_IS_DIVIDED)

PS_INLINE void plan_adaptive_steps(ps_solver *solver, ps_lanes *lanes, int l, double flag_time)
{
    lanes->t[l] = solver->body.at.t;
    lanes->are_as_stepped = false;
    lanes->stop[l] = next_halt(solver);
    /* Any macro point could be the start of a retry. */
    lanes->flag_time[l] = solver->events == PS_BISECT && !PS_IS_DIVIDED ? 0 : flag_time;
    lanes->steps[l] = 0;
    lanes->max_steps[l] = steps_left(solver);
    lanes->needs.hull |= solver->has_wall;
    if (!PS_HALTS_AT_MACRO_POINTS)
        return;
    lanes->proposal[l] = solver->proposal;
    lanes->rtol[l] = solver->rtol;
    lanes->atol[l] = solver->atol;
    lanes->macro[l] = solver->macro;
    lanes->last_macro[l] = ps_min(solver->last_macro, solver->grid.count - 1);
    lanes->needs.macro_points |= lanes->macro[l] < lanes->last_macro[l];
    lanes->dt[l] = solver->grid.dt;
    lanes->shift[l] = solver->grid.shift;
    lanes->lag[l] = solver->grid.lag;
}

PS_INLINE void idle_adaptive_lane(ps_lanes *lanes, int l)
{
    lanes->t[l] = lanes->steps[l] = lanes->proposal[l] = lanes->macro[l] = lanes->last_macro[l] = 0;
    lanes->dt[l] = lanes->shift[l] = lanes->lag[l] = 0;
    lanes->rtol[l] = lanes->atol[l] = 1;
    lanes->stop[l] = lanes->flag_time[l] = lanes->max_steps[l] = PS_INFINITY;
    lanes->rejected[l] = 0;
    lanes->are_as_stepped = false;
}

PS_INLINE bool position_hull_is_within_bounds(const ps_lanes *lanes, int integrator, int position, int l)
{
    double c[PS_DEGREE + 1], span = integrator == PS_EXACT ? lanes->h[l] : 1;
    adaptive_interpolant(lanes, integrator, position, l, c);
    return keeps_between(c, PS_DEGREE_OF(integrator), span, lanes->states.now.of[position][l],
                         lanes->bounds.low[position / 2][l], lanes->bounds.high[position / 2][l]);
}

PS_INLINE bool hull_is_within_bounds(const ps_lanes *lanes, int integrator, int l)
{
    bool is_within = true;
    PS_EACH_STATE (i) {
        if (model_is_walled[i])
            is_within &= position_hull_is_within_bounds(lanes, integrator, i, l) | !state_moves(lanes, l, i);
    }
    return is_within;
}

PS_INLINE bool adaptive_lane_is_due(const ps_lanes *lanes, int l)
{
    bool must_halt = !PS_HALTS_AT_MACRO_POINTS || lanes->macro[l] >= lanes->last_macro[l];
    return ((lanes->t[l] >= lanes->stop[l]) & must_halt) | (lanes->t[l] >= lanes->flag_time[l]) |
           (lanes->steps[l] >= lanes->max_steps[l]);
}

/* Returns whether any is flagged. Those of a divided model that are only due are left to lanes/turns.h. */
PS_INLINE bool step_adaptive_lanes(ps_lanes *lanes, int integrator)
{
    PS_EACH_LANE {
        lanes->t0[l] = lanes->t[l];
    }
    if (PS_HALTS_AT_MACRO_POINTS && lanes->needs.macro_points) {
        PS_EACH_LANE {
            double macro = lanes->macro[l], stop = lanes->stop[l];
            double next = inner_point_time(macro + 1, lanes->lag[l], lanes->shift[l], lanes->dt[l]);
            lanes->macro[l] = lanes->t[l] < stop ? macro : macro + 1;
            lanes->stop[l] = lanes->t[l] < stop ? stop : next;
        }
    }
    integrate_adaptive(lanes, integrator, &lanes->states, &lanes->series, true);
    PS_EACH_LANE {
        lanes->left_bounds[l] = !states_are_within_bounds(&lanes->bounds, &lanes->states.now, l);
    }
    if (PS_WALLS > 0 && lanes->needs.hull) {
        PS_EACH_LANE {
            lanes->left_bounds[l] |= !hull_is_within_bounds(lanes, integrator, l);
        }
    }
    PS_EACH_LANE {
        if (!PS_IS_DIVIDED)
            lanes->steps[l] += 1;
        bool is_due = !PS_IS_DIVIDED && adaptive_lane_is_due(lanes, l);
        lanes->flagged[l] = (lanes->left_bounds[l] | is_due) & is_busy(lanes, l);
    }
    return is_any_set(lanes->flagged);
}

/* The lane's last step, for `interpolate` to complete. */
PS_INLINE void last_adaptive_step(const ps_lanes *lanes, int integrator, int l, ps_segment *s)
{
    s->start.t = lanes->t0[l];
    s->end.t = lanes->t[l];
    get_lane(&lanes->states.before, l, s->start.y);
    get_lane(&lanes->states.now, l, s->end.y);
    s->is_rest = false;
    s->span = integrator == PS_EXACT ? s->end.t - s->start.t : 1;
    s->unit = integrator == PS_EXACT ? 1 : lanes->h[l];
}

/* Brings the case up to the lane's last step, and gives that step. False if it was rejected. */
PS_INLINE bool collect_adaptive_steps(ps_case *c, const ps_lanes *lanes, int l, ps_segment *s)
{
    ps_solver *solver = &c->solver;
    last_adaptive_step(lanes, stepping_integrator(lanes), l, s);
    if (!PS_IS_DIVIDED)
        solver->steps += lanes->steps[l];
    if (stepping_integrator(lanes) == PS_EXACT)
        return true;
    solver->proposal = lanes->proposal[l];
    if (lanes->macro[l] != solver->macro) {
        solver->macro = lanes->macro[l];
        solver->stop = lanes->stop[l];
    }
    if (lanes->rejected[l])
        solver->body.at = s->start;
    return !lanes->rejected[l];
}

#endif

#endif
