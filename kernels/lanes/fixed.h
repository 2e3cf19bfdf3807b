/* Drives a fixed-step integrator. A lane takes equal steps, over many macro points where it can, until it is
 * flagged; only then does the scalar code see its case. */
#ifndef PS_LANES_FIXED_H
#define PS_LANES_FIXED_H

#include "integrators/integrator.h"
#include "lanes/advance.h"

#if PS_HAS_FIXED

/* The way to the case's stop is divided into `substeps` equal parts. */
PS_INLINE double leg_start(const ps_solver *solver)
{
    if (PS_IS_DIVIDED)
        return solver->checkpoint.t;
    return solver->events == PS_BISECT ? solver->checkpoint.t : grid_time(solver->grid, solver->macro - 1);
}

PS_INLINE double part_time(const ps_solver *solver, double start, double part)
{
    if (part == 0 || part >= solver->substeps)
        return part == 0 ? start : solver->stop;
    return ps_min(fma(part, (solver->stop - start) / solver->substeps, start), solver->stop);
}

/* Most sweeps have one part, and a short case would wait for the divisions. */
PS_INLINE double per_part(const ps_solver *solver, double whole)
{
    return solver->substeps == 1 ? whole : whole / solver->substeps;
}

/* The part that the body is in. */
PS_INLINE double current_part(const ps_solver *solver, double start)
{
    if (solver->substeps == 1)
        return 0;
    double part = floor((solver->body.at.t - start) / (solver->stop - start) * solver->substeps);
    while (part_time(solver, start, part + 1) <= solver->body.at.t)
        part++;
    while (part_time(solver, start, part) > solver->body.at.t)
        part--;
    return part;
}

PS_INLINE bool watches_hull(const ps_solver *solver)
{
    return solver->has_wall && solver->events == PS_LOCATE && PS_DEGREE > 1;
}

/* The fields of the same names in ps_lanes. */
typedef struct {
    double origin, h, n, last_n, reach;
} ps_fixed_plan;

PS_INLINE ps_fixed_plan fixed_plan(ps_solver *solver, double flag_time)
{
    double start = leg_start(solver), part = current_part(solver, start), t = solver->body.at.t;
    double origin = start, h = per_part(solver, solver->stop - start), n = part, last_n = solver->substeps;
    double tick = next_tick(solver);
    if (t != part_time(solver, start, part) || (PS_CLOCKS > 0 && tick < part_time(solver, start, part + 1))) {
        origin = t;
        h = ps_min(tick, part_time(solver, start, part + 1)) - t;
        n = 0;
        last_n = 1;
    } else if (PS_IS_DIVIDED && is_whole_macro_step(solver, start)) {
        h = per_part(solver, solver->grid.dt);
    } else if (is_whole_macro_step(solver, start)) {
        /* A retry needs the state at the macro point, which a lane keeps for one step only. */
        double last = solver->events == PS_BISECT && solver->substeps > 1
                          ? solver->macro
                          : ps_min(solver->last_macro, solver->grid.count - 1);
        origin = solver->grid.shift * solver->grid.dt;
        h = per_part(solver, solver->grid.dt);
        n = fma(solver->macro - 1 - solver->grid.lag, solver->substeps, part);
        last_n = (last - solver->grid.lag) * solver->substeps;
    }
    if (PS_CLOCKS > 0 && tick < solver->stop) /* half a step short, whatever the rounding */
        last_n = ps_min(n + ps_max(floor((tick - t) / h - 0.5), 1), last_n);
    if (flag_time < PS_INFINITY)
        last_n = ps_min(ps_max(floor((flag_time - origin) / h), n + 1), last_n);
    PS_ASSERT(last_n > n && h >= 0);
    solver->planned_n = n;
    ps_fixed_plan plan = {origin, h, n, ps_min(last_n, n + steps_left(solver)),
                          watches_hull(solver) ? h / 2 : 0};
    return plan;
}

PS_INLINE void set_lane_plan(ps_lanes *lanes, int l, ps_fixed_plan plan)
{
    set_lane_step(lanes, l, plan.h);
    lanes->origin[l] = plan.origin;
    lanes->n[l] = plan.n;
    lanes->last_n[l] = plan.last_n;
    lanes->reach[l] = plan.reach;
}

/* A drive replaces these values at each step. */
PS_INLINE void load_forcing(const ps_solver *solver, ps_lanes *lanes, int l)
{
    PS_UNROLL_TERMS
    for (int i = 0; i < PS_NODE_COUNT; i++)
        lanes->forcing[i][l] = model_forcing_at(&solver->model, false, 0);
}

PS_INLINE void plan_fixed_steps(ps_solver *solver, ps_lanes *lanes, int l, double flag_time)
{
    set_lane_plan(lanes, l, fixed_plan(solver, flag_time));
    lanes->needs.hull |= watches_hull(solver);
    load_forcing(solver, lanes, l);
}

PS_INLINE void idle_fixed_lane(ps_lanes *lanes, int l)
{
    ps_fixed_plan idle = {0, 0, 0, PS_INFINITY, 0};
    set_lane_plan(lanes, l, idle);
    PS_UNROLL
    for (int i = 0; i < PS_NODE_COUNT; i++)
        lanes->forcing[i][l] = 0;
}

/* A quadratic or cubic lies within its Bézier points, and those lie between its ends and these two. */
PS_INLINE bool bezier_hull_is_within_bounds(const ps_lanes *lanes, int l)
{
    const ps_lane_states *y = &lanes->states;
    bool is_within = true;
    PS_EACH_STATE (i) {
        if (!model_is_walled[i])
            continue;
        double early = fma(lanes->reach[l], y->before.of[i + PS_V][l], y->before.of[i][l]);
        double late = fma(-lanes->reach[l], y->now.of[i + PS_V][l], y->now.of[i][l]);
        is_within &=
            is_within_bounds(&lanes->bounds, i, l, early) & is_within_bounds(&lanes->bounds, i, l, late);
    }
    return (lanes->reach[l] == 0) | is_within;
}

PS_INLINE void drive_lane(ps_lanes *lanes, int l, int node, int uncounted)
{
    double t = fma(lanes->n[l] + (uncounted + PS_NODE(node)), lanes->h[l], lanes->origin[l]);
    lanes->forcing[node][l] = lane_forcing(&lanes->models, l, true, t);
}

/* `uncounted` steps have been taken since `n` was counted. */
PS_INLINE void move_fixed_lanes(ps_lanes *lanes, int integrator, int uncounted)
{
    if (lanes->needs.drive) {
        PS_UNROLL
        for (int i = 0; i < PS_NODE_COUNT; i++) {
            if (i > 0 && integrator != PS_RK4)
                continue;
            PS_INTERLEAVED (lanes) {
                drive_lane(lanes, l, i, uncounted);
            }
        }
    }
    integrate_fixed(lanes, integrator, &lanes->states);
    PS_LANES_IN_MEMORY();
}

/* Also flags the lane, if it is due or has ended out of bounds. Those of a divided model that are only due
 * are left to lanes/turns.h. */
PS_INLINE void count_fixed_steps(ps_lanes *lanes, int l, int steps)
{
    lanes->n[l] += PS_IS_MIXED ? ps_blend(lane_waits(lanes, l), 0, steps) : steps;
    bool is_within = states_are_within_bounds(&lanes->bounds, &lanes->states.now, l);
    lanes->flagged[l] = !(is_within & (PS_IS_DIVIDED || lanes->n[l] < lanes->last_n[l])) & is_busy(lanes, l);
}

/* Returns whether any is flagged. */
PS_INLINE bool flag_fixed_lanes(ps_lanes *lanes, int uncounted)
{
    PS_EACH_LANE {
        count_fixed_steps(lanes, l, uncounted);
    }
    bool is_any_flagged = PS_IS_DIVIDED || is_any_set(lanes->flagged);
    PS_LANES_IN_MEMORY();
    if (PS_WALLS == 0 || !lanes->needs.hull)
        return is_any_flagged;
    PS_EACH_LANE {
        lanes->flagged[l] |= !bezier_hull_is_within_bounds(lanes, l) & !lane_waits(lanes, l);
    }
    return is_any_set(lanes->flagged);
}

PS_INLINE bool step_fixed_lanes(ps_lanes *lanes, int integrator)
{
    move_fixed_lanes(lanes, integrator, 0);
    return flag_fixed_lanes(lanes, 1);
}

/* The lane's last step, for `interpolate` to complete. Its times are right but for rounding. */
PS_INLINE void last_fixed_step(const ps_lanes *lanes, int l, ps_segment *s)
{
    s->start.t = fma(lanes->n[l] - 1, lanes->h[l], lanes->origin[l]);
    s->end.t = fma(lanes->n[l], lanes->h[l], lanes->origin[l]);
    get_lane(&lanes->states.before, l, s->start.y);
    get_lane(&lanes->states.now, l, s->end.y);
    s->span = 1;
    s->unit = lanes->h[l];
    s->is_rest = false;
    PS_EACH_STATE (i)
        s->y[i][0] = s->start.y[i];
}

/* Brings the case up to the lane's last step, and gives that step. */
PS_INLINE void collect_fixed_steps(ps_case *c, const ps_lanes *lanes, int l, ps_segment *s)
{
    ps_solver *solver = &c->solver;
    last_fixed_step(lanes, l, s);
    double last = lanes->n[l] - 1, start = leg_start(solver), t = solver->body.at.t;
    double part = current_part(solver, start) + (last - solver->planned_n);
    if (!PS_IS_DIVIDED)
        solver->steps += lanes->n[l] - solver->planned_n;
    if (part >= solver->substeps) { /* the lane has passed macro points */
        double points = floor(per_part(solver, part));
        part -= points * solver->substeps;
        solver->macro += points;
        solver->stop = grid_time(solver->grid, solver->macro);
        s->start.t = start = grid_time(solver->grid, solver->macro - 1);
        save_checkpoint(c, s->start);
    }
    s->start.t = last > solver->planned_n ? part_time(solver, start, part) : t;
    s->end.t = ps_min(next_tick(solver), part_time(solver, start, part + 1));
}

PS_INLINE bool fixed_step_left_bounds(const ps_lanes *lanes, int l)
{
    return !states_are_within_bounds(&lanes->bounds, &lanes->states.now, l) ||
           !bezier_hull_is_within_bounds(lanes, l);
}

#endif

#endif
