/* What the built-in pendulum knows in closed form: rest in a well or on the wall, and running rotation. */
#ifndef PS_STUDIES_BASINS_WELLS_H
#define PS_STUDIES_BASINS_WELLS_H

#include "integrators/integrator.h"
#include "studies/basins/chaos.h"
#include "studies/basins/cycles.h"

#if PS_HAS_WELLS

/* The equilibrium that each lane is flagged near; NaN for none. */
typedef struct {
    double position[PS_LANES];
    bool are_needed; /* by any lane */
} ps_lane_basins;

PS_FUNCTION void settle_at_rest(ps_case *c, double t, double place, double winding)
{
    ps_verdict verdict = {.kind = PS_REST,
                          .point = {place},
                          .a = ps_sin(place),
                          .b = ps_cos(place),
                          .time = t,
                          .winding = winding};
    settle(c, verdict);
}

/* False when the well is NaN. */
PS_INLINE bool is_near_well(double well, double radius, double q, double v)
{
    double offset = ps_wrap(q - well);
    return fma(offset, offset, v * v) < radius * radius;
}

/* A long step can pass through the tolerance, so its end is compared with a wider radius first. */
PS_INLINE double well_radius(PS_GLOBAL const ps_job *job)
{
    return (PS_IS_ADAPTIVE ? 16 : 1) * job->basin_tolerance;
}

/* The largest exponent at a rest with damping. A fixed step changes it, and can make it positive. */
PS_INLINE double rest_exponent(const ps_solver *solver, double position)
{
    ps_jacobian j = model_jacobian(solver->model, position, 0);
#if PS_IS_ADAPTIVE
    double mean = j.by_v / 2, discriminant = fma(mean, mean, j.by_q);
    return discriminant < 0 ? mean : j.by_q / (sqrt(discriminant) - mean);
#else
    double h = solver->grid.dt / solver->substeps;
    return log_spectral_radius(linear_step(j, h)) / h;
#endif
}

/* A shallow well does not hold all that comes within the tolerance. */
PS_FUNCTION void try_well(ps_case *c, ps_state at)
{
    double well = c->basin.well;
    if (!model_is_trapped(c->solver.model, well, ps_wrap(at.y[PS_Q] - well), at.y[PS_V]))
        return;
    c->growth.exponent = rest_exponent(&c->solver, well);
    if (c->growth.exponent < 0)
        settle_at_rest(c, at.t, well, ps_turns(at.y[PS_Q] - well));
    else
        c->basin.well = PS_NAN;
}

PS_INLINE void look_for_well(ps_launch *launch, ps_case *c, ps_state at)
{
    if (is_near_well(c->basin.well, launch->job->basin_tolerance, at.y[PS_Q], at.y[PS_V]))
        try_well(c, at);
}

PS_INLINE double turns_passed(const ps_case *c, double q)
{
    double turns = ps_turns(c->basin.spin * q);
    return turns * PS_TURN > c->basin.spin * q ? turns - 1 : turns;
}

/* The speed closes in on the rotation's as fast as areas shrink. Over laps that last until they have shrunk
 * by e, the last change of the mean velocity is more than all that is left, and no step's error can hide it.
 * A body that is about to be caught takes ever longer over a turn, so the change must be a small share too.
 */
PS_INLINE void look_for_rotation(ps_launch *launch, ps_case *c, const ps_segment *s)
{
    ps_laps *laps = &c->basin.laps;
    double spin = c->basin.spin, turn = turns_passed(c, s->end.y[PS_Q]), left[PS_ORDER + 1];
    if (turn <= c->basin.turn)
        return;
    c->basin.turn = turn;
    if (model_contraction(c->solver.model) * (s->start.t - laps->t) < 1)
        return;
    polynomial_clearance(s->y[PS_Q], PS_DEGREE, spin * turn * PS_TURN, -spin, left);
    int rounds = 0;
    ps_state at = segment_state(s, PS_DEGREE, ps_min(first_root(left, PS_DEGREE, s->span, &rounds), s->span));
    charge(launch, rounds);
    double mean = spin * (turn - laps->turn) * PS_TURN / (at.t - laps->t);
    if (fabs(mean - laps->mean_velocity) < ps_min(launch->job->basin_tolerance / 2, fabs(mean) / 256)) {
        ps_verdict verdict = {.kind = PS_ROTATION,
                              .turns = spin,
                              .point = {0, at.y[PS_V]},
                              .time = at.t,
                              .winding = PS_NAN,
                              .mean_velocity = mean};
        c->growth.exponent = 0; /* that of a shift along the rotation */
        settle(c, verdict);
    }
    ps_laps next = {turn, at.t, mean};
    *laps = next;
}

PS_FUNCTION void look_for_equilibria(ps_launch *launch, ps_case *c, const ps_segment *s)
{
    if (is_near_well(c->basin.well, well_radius(launch->job), s->end.y[PS_Q], s->end.y[PS_V])) {
        charge(launch, 16);
        for (int i = 1; i < 16 && PS_IS_ADAPTIVE && !c->is_settled; i++)
            look_for_well(launch, c, segment_state(s, PS_DEGREE, s->span * i / 16));
        if (!c->is_settled)
            look_for_well(launch, c, s->end);
    }
    if (c->basin.spin != 0 && !c->is_settled)
        look_for_rotation(launch, c, s);
}

PS_INLINE double find_drive_period(const ps_case *c)
{
    double frequency = model_drive_frequency(c->solver.model);
    return frequency > 0 ? PS_TURN / frequency : 0;
}

PS_INLINE void start_wells(ps_launch *launch, ps_case *c)
{
    ps_cells none = {0, 0};
    c->basin.late_cells = c->basin.cells = c->basin.recent_cells = none;
    c->basin.spin = 0;
    c->basin.well = PS_NAN;
    if (launch->job->study != PS_BASIN || c->basin.drive_period > 0)
        return;
    c->basin.well = model_well(c->solver.model);
    c->basin.spin = c->solver.has_wall && model_spin(c->solver.model) != c->solver.walls[0].outward
                        ? 0
                        : model_spin(c->solver.model);
    c->basin.turn = turns_passed(c, c->solver.body.at.y[PS_Q]);
    c->basin.laps.turn = c->basin.laps.t = c->basin.laps.mean_velocity = PS_NAN;
}

/* Once the start has been checked against the wall. */
PS_INLINE void basin_at_start(ps_launch *launch, ps_case *c)
{
    if (c->basin.drive_period > 0)
        keep_section(c, &c->solver.body.at);
    else
        look_for_well(launch, c, c->solver.body.at);
}

PS_INLINE void meet_section(ps_launch *launch, ps_case *c, const ps_state *at, double x)
{
    pass_section(launch, c, at);
    if (c->is_settled)
        return;
    note_cells(c);
    /* What lies on the wall for good is a rest, or no attractor. */
    if (c->solver.body.rest_until < PS_INFINITY)
        look_for_cycle(launch, c, at, x);
}

PS_INLINE void basin_after_step(ps_launch *launch, ps_case *c, const ps_segment *s)
{
    if (c->basin.cycle.is_watched && !c->is_settled)
        note_near_misses(launch, c, s);
    else if (is_unsettled(launch, c) && c->basin.drive_period == 0)
        look_for_equilibria(launch, c, s);
}

PS_INLINE void idle_basin(ps_lane_basins *wells, int l)
{
    wells->position[l] = PS_NAN;
}

/* Rest on the wall attracts if the forces always press nearby too, which they do not on top of a hill. */
PS_INLINE void basin_at_rest(ps_launch *launch, ps_case *c)
{
    const ps_solver *solver = &c->solver;
    if (!is_unsettled(launch, c) || solver->body.rest_until < PS_INFINITY)
        return;
    double t = solver->body.at.t;
    ps_wall nearby = solver->walls[0];
    nearby.position += nearby.outward * launch->job->basin_tolerance;
    ps_wall opposite = make_wall(nearby.position, -nearby.outward, 1);
    bool is_lossy = model_contraction(solver->model) > 0 || solver->walls[0].restitution < 1;
    if (is_lossy && forces_pull_away(solver->model, opposite, t) &&
        model_release_time(solver->model, nearby, t) == PS_INFINITY) {
        c->growth.exponent = -PS_INFINITY;
        settle_at_rest(c, t, ps_wrap(solver->walls[0].position), ps_turns(solver->walls[0].position));
    }
}

/* Has the lane flagged near its well, and at its next whole turn. */
PS_INLINE void load_basin(const ps_launch *launch, ps_lane_bounds *bounds, ps_lane_basins *wells, int l,
                          const ps_case *c)
{
    wells->position[l] = c->is_settled ? PS_NAN : c->basin.well;
    wells->are_needed |= !ps_is_nan(wells->position[l]);
    if (c->basin.spin > 0 && !c->is_settled)
        bounds->high[0][l] = ps_min((c->basin.turn + 1) * PS_TURN, bounds->high[0][l]);
    if (c->basin.spin < 0 && !c->is_settled)
        bounds->low[0][l] = ps_max(-(c->basin.turn + 1) * PS_TURN, bounds->low[0][l]);
}

PS_INLINE void flag_lanes_near_wells(PS_GLOBAL const ps_job *job, ps_lanes *lanes,
                                     const ps_lane_basins *wells)
{
    double radius = well_radius(job);
    if (wells->are_needed) {
        PS_EACH_LANE {
            lanes->flagged[l] |= is_near_well(wells->position[l], radius, lanes->states.now.of[PS_Q][l],
                                              lanes->states.now.of[PS_V][l]);
        }
    }
}

#else

#define basin_after_step(launch, c, s) ((void)0)
#define note_impact(c, before) ((void)0)
#define basin_at_rest(launch, c) ((void)0)
#define flag_lanes_near_wells(job, lanes, wells) ((void)0)

#endif

#endif
