/* `step_end` and `bisect` on a step that passes over macro points. Only the points at which something can
 * happen are looked at, so the cost does not grow as dt shrinks. */
#ifndef PS_EVENTS_SKIP_H
#define PS_EVENTS_SKIP_H

#include "events/locate.h"
#include "events/step_end.h"
#include "integrators/integrator.h"

/* For how long from x no macro point but the last can show anything new. Outside the wall, that is until the
 * body could reach it. Inside, it is until the body could leave it or turn round. */
PS_INLINE double uneventful_time(const double *gap, double bound, double x)
{
    ps_point p = polynomial_point(gap, PS_DEGREE, x);
    if (p.value > 0)
        return safe_advance(p, bound);
    ps_point depth = {-p.value, -p.slope};
    return ps_min(fabs(p.slope) / bound, safe_advance(depth, bound));
}

/* How far the search of one step has come. */
typedef struct {
    double point; /* the next to look at; 0 before the search */
    double stop;  /* the point to stop at, as far as is known; 0 for none */
} ps_search;

/* Cuts the segment at the macro point up to `until` that needs a stop, if it has one: where a wall fires or
 * a guard may have changed, or, under `bisect`, the last one from which a retry could start. No guard changes
 * before `guard_time`. False if the budget ran out first; the same call then goes on from there. */
PS_FUNCTION bool skip_macro_points(ps_solver *solver, ps_segment *s, double until, double guard_time,
                                   ps_search *search, ps_budget *budget)
{
    ps_grid grid = solver->grid;
    bool bisects = solver->events == PS_BISECT;
    double first = grid_point_until(grid, s->start.t) + 1, last = grid_point_until(grid, until);
    double guarded =
        PS_GUARDS > 0 && guard_time <= until ? grid_point_until(grid, guard_time) + 1 : PS_INFINITY;
    double gaps[PS_ROOM(PS_WALLS)][PS_ORDER + 1], bounds[PS_ROOM(PS_WALLS)], stop = search->stop;
    PS_EACH_WALL (w) {
        ps_wall wall = solver->walls[w];
        polynomial_clearance(s->y[model_wall_positions[w]], PS_DEGREE, wall.position, wall.outward, gaps[w]);
        bounds[w] = curvature_bound(gaps[w], PS_DEGREE, s->span);
    }
    for (double k = ps_max(search->point, first); k <= last;) {
        if (budget->work <= 0) {
            search->point = k;
            search->stop = stop;
            return false;
        }
        budget->work -= 1 + PS_STATES;
        double t = grid_time(grid, k), x = segment_x(s, t), next = until;
        ps_state at = segment_state(s, PS_DEGREE, x);
        if (k >= guarded || (bisects ? walls_in_contact(solver, &at) : step_end_fires(solver, &at))) {
            stop = bisects ? ps_max(k - 1, first) : k;
            break;
        }
        if (bisects)
            stop = k;
        else
            step_end_passes(solver, &at, 0);
        PS_EACH_WALL (w)
            next = rests_on(solver, w) ? next : ps_min(t + uneventful_time(gaps[w], bounds[w], x), next);
        k = ps_max(ps_min(grid_point_until(grid, next), guarded), k + 1);
    }
    search->point = search->stop = 0;
    if (stop > 0) {
        solver->macro = stop;
        solver->stop = grid_time(grid, stop);
        segment_cut(s, PS_DEGREE, segment_x(s, solver->stop));
        s->end.t = solver->stop;
    }
    return true;
}

/* Cuts the segment at the macro point that needs a stop, or at a kink before that. False if it has paused. */
PS_INLINE bool cut_at_macro_point(ps_solver *solver, ps_segment *s, bool left_bounds, ps_encounter *encounter,
                                  ps_search *search, ps_budget *budget)
{
    double kink = PS_INFINITY, until = s->end.t, guard_time = PS_INFINITY;
    bool has_no_points = PS_IS_DIVIDED || solver->bisection.stage != PS_FIRST_TRY;
    /* The guards are searched again after a pause. Were that paid for first, it could use up every launch. */
    ps_budget owed = {0};
#if PS_GUARDS > 0
    ps_model *m = &solver->model;
    ps_model_balls balls;
    ps_guard_search guards = {.span = s->span};
    screen_segment(m, s, PS_DEGREE, &balls);
    bool is_near_guard = !has_no_points && watch_guards(&guards, m, &balls, PS_EVENT_GUARD, left_bounds);
    if (is_near_guard)
        look_at_kinks(m, &s->start);
    if (watch_guards(&guards, m, &balls, is_near_guard ? PS_SLOPE_KINK | PS_GUARD_KINK : PS_SLOPE_KINK,
                     false)) {
        kink = first_crossing(m, s, PS_DEGREE, &guards, encounter->crossings, &owed);
        until = ps_min(s->start.t + kink, until);
        encounter->has_crossings = true;
    }
    if (is_near_guard && grid_point_until(solver->grid, until) > grid_point_until(solver->grid, s->start.t)) {
        signed char crossings[PS_GUARDS];
        watch_guards(&guards, m, &balls, PS_EVENT_GUARD, left_bounds);
        guards.span = ps_min(kink, s->span);
        guards.takes_end = guards.takes_touches = true;
        double root = s->start.t + first_crossing(m, s, PS_DEGREE, &guards, crossings, &owed);
        /* Early enough for a macro point that is on the root but for rounding. */
        guard_time = ps_max(root * (1 - 0x1p-40), 0);
    }
#endif
    bool may_stop = left_bounds || solver->events == PS_BISECT || guard_time < PS_INFINITY;
    bool has_paused =
        !has_no_points && may_stop && !skip_macro_points(solver, s, until, guard_time, search, budget);
    budget->work += owed.work;
    if (has_paused)
        return false;
    if (kink <= s->span)
        segment_cut(s, PS_DEGREE, kink);
    for (int g = 0; g < PS_GUARDS && kink > s->span; g++)
        encounter->crossings[g] = 0;
    return true;
}

#endif
