/* The basin study: which attractor a case ends on. */

#if PS_WITH_BASINS

#include "studies/equilibria.h"
#include "studies/sections.h"

PS_INLINE bool is_unsettled(ps_pass pass, PS_GLOBAL const ps_case *c)
{
    return pass.job->study == PS_BASIN && !c->is_settled;
}

PS_INLINE bool has_sections(PS_GLOBAL const ps_case *c)
{
    return c->basin.drive_period > 0;
}

/* A driven case gets a grid on which the sections are macro points. */
PS_INLINE void start_basin(ps_pass pass, PS_GLOBAL ps_case *c)
{
    double frequency = model_drive_frequency(c->model);
    c->basin.drive_period = c->basin.spin = 0;
    c->basin.sections = c->basin.section_count = 0;
    c->basin.well = PS_NAN;
    if (pass.job->study != PS_BASIN)
        return;
    if (frequency > 0) {
        double period = c->basin.drive_period = PS_TURN / frequency;
        double steps = period / c->grid.dt, periods = c->grid.t_end / period;
        c->basin.section_steps = c->has_dt ? ps_max(ceil(steps - quotient_slack(steps)), 1) : 1;
        c->grid = make_grid(period / c->basin.section_steps, 0, c->grid.t_end);
        periods = floor(periods + quotient_slack(periods) / c->basin.section_steps);
        c->basin.section_count = (ps_int)ps_min(periods, 0x1p52);
        c->basin.angle_cells = c->basin.velocity_cells = 0;
        return;
    }
    c->basin.well = model_well(c->model);
    c->basin.spin = c->has_wall && model_spin(c->model) != c->wall.outward ? 0 : model_spin(c->model);
    c->basin.turn = turns_passed(c, c->body.at.q);
    c->basin.at_turn = make_state(PS_NAN, PS_NAN, PS_NAN);
}

/* Once the start has been checked against the wall. */
PS_INLINE void basin_at_start(ps_pass pass, PS_GLOBAL ps_case *c)
{
    if (has_sections(c))
        keep_section(c);
    else
        look_for_well(pass, c, c->body.at);
}

PS_INLINE double next_section_point(PS_GLOBAL const ps_case *c)
{
    bool is_due = c->basin.sections < c->basin.section_count;
    return is_due ? (double)(c->basin.sections + 1) * c->basin.section_steps : PS_INFINITY;
}

PS_INLINE void basin_at_macro_point(ps_pass pass, PS_GLOBAL ps_case *c)
{
    if (c->macro == next_section_point(c))
        pass_section(pass, c);
}

PS_INLINE void basin_after_step(ps_pass pass, PS_GLOBAL ps_case *c, const ps_segment *s)
{
    if (is_unsettled(pass, c) && !has_sections(c))
        look_for_equilibria(pass, c, s);
}

/* Rest on the wall attracts if the forces press, which they do not on top of a hill. */
PS_INLINE void basin_at_rest(ps_pass pass, PS_GLOBAL ps_case *c)
{
    ps_wall nearby = c->wall;
    nearby.position += nearby.outward * pass.job->basin_tolerance;
    bool is_lossy = model_contraction(c->model) > 0 || c->wall.restitution < 1;
    if (is_unsettled(pass, c) && c->body.rest_until == PS_INFINITY && is_lossy &&
        !forces_pull_away(c->model, nearby, c->body.at.t))
        settle_at_rest(c, c->body.at.t, ps_wrap(c->wall.position), ps_turns(c->wall.position));
}

PS_INLINE void post_basin_sentries(ps_pass pass, PS_GLOBAL const ps_case *c, ps_lanes *lanes, int l)
{
    ps_sentries *sentries = &lanes->sentries;
    sentries->well[l] = c->is_settled ? PS_NAN : c->basin.well;
    lanes->needs.well |= !ps_is_nan(sentries->well[l]);
    if (c->basin.spin > 0 && !c->is_settled)
        sentries->high[l] = ps_min((c->basin.turn + 1) * PS_TURN, sentries->high[l]);
    if (c->basin.spin < 0 && !c->is_settled)
        sentries->low[l] = ps_max(-(c->basin.turn + 1) * PS_TURN, sentries->low[l]);
}

PS_INLINE void flag_lanes_near_wells(PS_GLOBAL const ps_job *job, ps_lanes *lanes)
{
    double radius = well_radius(job);
    if (lanes->needs.well) {
        PS_EACH_LANE {
            lanes->sentries.flagged[l] |=
                is_near_well(lanes->sentries.well[l], radius, lanes->track.q[l], lanes->track.v[l]);
        }
    }
}

PS_INLINE void report_basin(ps_pass pass, PS_GLOBAL ps_case *c)
{
    if (pass.job->study != PS_BASIN)
        return;
    if (!c->is_settled && !has_failed(c))
        look_for_chaos(pass, c);
    ps_verdict undecided = {PS_UNDECIDED, 0, 0, PS_NAN, PS_NAN, PS_NAN, PS_NAN, PS_NAN, PS_NAN, PS_NAN};
    ps_verdict verdict = c->is_settled ? c->basin.verdict : undecided;
    double turns = ps_min(ps_max(verdict.turns, -0x1p21), 0x1p21); /* the class has 32 bits */
    put(pass, PS_OUT_SIGNATURE_CLASS, c->number,
        verdict.kind + PS_CLASS_PERIOD * verdict.period + PS_CLASS_TURNS * turns);
    put(pass, PS_OUT_SIGNATURE_POSITION, c->number, verdict.q);
    put(pass, PS_OUT_SIGNATURE_VELOCITY, c->number, verdict.v);
    put(pass, PS_OUT_SIGNATURE_A, c->number, verdict.a);
    put(pass, PS_OUT_SIGNATURE_B, c->number, verdict.b);
    put(pass, PS_OUT_WINDING, c->number, verdict.winding);
    put(pass, PS_OUT_SETTLE_TIME, c->number, verdict.time);
    put(pass, PS_OUT_PERIOD, c->number, verdict.period > 0 ? verdict.period : PS_NAN);
    put(pass, PS_OUT_MEAN_VELOCITY, c->number, verdict.mean_velocity);
    put(pass, PS_OUT_DT_USED, c->number, c->grid.dt);
}

/* Sections are stored as they come, so a case's row is cleared first. */
PS_INLINE void clear_sections(ps_pass pass, PS_GLOBAL const ps_case *c)
{
    put_rest(pass, PS_OUT_SECTION_POSITION, c->number, pass.job->stored_sections, 0, PS_NAN);
    put_rest(pass, PS_OUT_SECTION_VELOCITY, c->number, pass.job->stored_sections, 0, PS_NAN);
}

#else

#define has_sections(c) false
#define start_basin(pass, c)
#define basin_at_start(pass, c)
#define next_section_point(c) PS_INFINITY
#define basin_at_macro_point(pass, c)
#define basin_after_step(pass, c, s)
#define basin_at_rest(pass, c)
#define post_basin_sentries(pass, c, lanes, l)
#define flag_lanes_near_wells(job, lanes)
#define report_basin(pass, c)
#define clear_sections(pass, c)

#endif
