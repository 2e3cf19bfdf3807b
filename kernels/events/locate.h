/* `locate`: the first root of any wall or guard on a step's interpolant. */
#ifndef PS_EVENTS_LOCATE_H
#define PS_EVENTS_LOCATE_H

#include "events/crossing.h"
#include "events/walls.h"

/* What is known of a step and the walls before `locate` looks at it. */
typedef struct {
    bool left_bounds;                /* false if it has kept clear of them */
    double roots[PS_ROOM(PS_WALLS)]; /* what wall_root would find, or NaN */
#if PS_FINDS_ROOTS_IN_LANES
    bool is_complete;          /* no root is NaN, */
    double at_root[PS_STATES]; /* and this is the state at the first */
#endif
} ps_wall_findings;

PS_INLINE ps_wall_findings no_findings(void)
{
    ps_wall_findings findings = {.left_bounds = true};
    PS_EACH_WALL (w)
        findings.roots[w] = PS_NAN;
    return findings;
}

#if PS_FINDS_ROOTS_IN_LANES
#define knows_first_root(findings) ((findings)->is_complete)
#else
#define knows_first_root(findings) false
#endif

PS_INLINE void cut_at_root(ps_segment *s, int degree, double x, const ps_wall_findings *findings)
{
#if PS_FINDS_ROOTS_IN_LANES
    if (findings->is_complete && x < s->span) {
        s->end.t = segment_time(s, x);
        PS_EACH_SCALAR_STATE (i)
            s->end.y[i] = findings->at_root[i];
        s->span = x;
    }
#endif
    segment_cut(s, degree, x);
}

/* Just after a rest, an interpolant may dip into the wall by its own error. That is no root. */
PS_INLINE double wall_root(const ps_solver *solver, int w, const ps_segment *s, int degree, bool *dips,
                           ps_budget *budget)
{
    double gap[PS_ORDER + 1];
    ps_wall wall = solver->walls[w];
    polynomial_clearance(s->y[model_wall_positions[w]], degree, wall.position, wall.outward, gap);
    bool starts_on_wall = gap[0] == 0 && !(PS_MODEL_IS_COMPILED && gap[1] < 0);
    /* The pull that has ended a rest is 0 but for rounding. */
    if (PS_MODEL_IS_COMPILED && degree == PS_ORDER && starts_on_wall && gap[1] == 0)
        gap[2] = ps_max(gap[2], 0);
    int rounds = 0;
    double x = first_root(gap, degree, s->span, &rounds);
    budget->work -= rounds;
    *dips = starts_on_wall && x == 0;
    return *dips ? PS_INFINITY : x;
}

/* Cuts the segment at the first root, and gives the walls that have theirs there. */
PS_INLINE unsigned cut_at_walls(const ps_solver *solver, ps_segment *s, int degree,
                                const ps_wall_findings *findings, unsigned *dipped, ps_budget *budget)
{
    double roots[PS_ROOM(PS_WALLS)], first = PS_INFINITY;
    PS_EACH_WALL (w) {
        bool dips = false;
        roots[w] = rests_on(solver, w) || wall_is_frozen(solver, w) ? PS_INFINITY : findings->roots[w];
        if (ps_is_nan(roots[w]))
            roots[w] = wall_root(solver, w, s, degree, &dips, budget);
        first = ps_min(roots[w], first);
        *dipped |= (unsigned)dips << w;
    }
    if (!(first <= s->span))
        return 0;
    unsigned hits = 0;
    PS_EACH_WALL (w)
        hits |=
            (unsigned)(PS_WALLS == 1 || roots[w] <= fma(PS_SAME_INSTANT, first + s->start.t / s->unit, first))
            << w;
    cut_at_root(s, degree, first, findings);
    return hits;
}

#if PS_GUARDS > 0

/* Those that are screened at every step. Only a series needs to know the kinks of the slopes. */
PS_INLINE int screened_roles(int degree)
{
    return PS_EVENT_GUARD | (degree == PS_ORDER ? PS_SLOPE_KINK : 0);
}

#define screens_guards(solver, degree) needs_screen(&(solver)->model, screened_roles(degree))

/* Cuts the segment at a guard that comes before the walls that it has hit. False if it was not searched. */
PS_INLINE bool cut_at_guards(ps_solver *solver, ps_segment *s, int degree, ps_encounter *encounter,
                             ps_budget *budget)
{
    ps_model *m = &solver->model;
    ps_model_balls balls;
    int roles = screened_roles(degree);
    if (!needs_screen(m, roles) || s->span == 0)
        return false;
    screen_segment(m, s, degree, &balls);
    if (!any_may_change(m, &balls, roles))
        return false;
    look_at_kinks(m, &s->start);
    ps_guard_search search = {.span = s->span, .takes_end = encounter->hits != 0};
    watch_guards(&search, m, &balls,
                 any_may_change(m, &balls, PS_EVENT_GUARD) ? roles | PS_GUARD_KINK : roles, false);
    double x = first_crossing(m, s, degree, &search, encounter->crossings, budget);
    encounter->has_crossings = true;
    if (encounter->hits == 0 || x < s->span - PS_SAME_INSTANT * (s->span + s->start.t / s->unit)) {
        segment_cut(s, degree, x);
        encounter->hits = 0;
    }
    return true;
}

PS_INLINE bool crosses_event_guard(const ps_solver *solver, const ps_state *at, const ps_encounter *encounter)
{
    for (int g = 0; g < PS_FIRST_KINK; g++)
        if (encounter->crossings[g] != 0)
            return true;
    return guards_have_changed(&solver->model, at);
}

#else

#define screens_guards(solver, degree) false
#define cut_at_guards(solver, s, degree, encounter, budget) false
#define crosses_event_guard(solver, at, encounter) false

#endif

PS_INLINE bool locate_reads_interpolant(const ps_solver *solver, const ps_wall_findings *findings)
{
    return screens_guards(solver, PS_DEGREE) ||
           (solver->has_wall && findings->left_bounds && !knows_first_root(findings));
}

/* Cuts the segment at its first event or kink. A step that has dipped into a wall and ends in it is held
 * there. */
PS_INLINE void locate(ps_solver *solver, ps_segment *s, int degree, const ps_wall_findings *findings,
                      ps_encounter *encounter, ps_budget *budget)
{
    unsigned dipped = 0;
    bool looks_at_walls = solver->has_wall && findings->left_bounds;
    if (looks_at_walls)
        encounter->hits = cut_at_walls(solver, s, degree, findings, &dipped, budget);
    bool is_searched = cut_at_guards(solver, s, degree, encounter, budget);
    if (looks_at_walls) {
        unsigned touched = walls_in_contact(solver, &s->end);
        encounter->hits |= touched & ~dipped;
        encounter->holds = touched & dipped;
    }
    PS_EACH_WALL (w) {
        if ((encounter->hits | encounter->holds) >> w & 1)
            s->end.y[model_wall_positions[w]] = solver->walls[w].position;
        if (encounter->holds >> w & 1)
            s->end.y[model_wall_positions[w] + PS_V] = 0;
    }
    encounter->is_event = (encounter->hits | encounter->holds) != 0 ||
                          (is_searched && crosses_event_guard(solver, &s->end, encounter));
}

#endif
