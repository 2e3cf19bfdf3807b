/* What all integrators hold in lanes: one array a value, one element a case. */
#ifndef PS_INTEGRATORS_LANES_H
#define PS_INTEGRATORS_LANES_H

#include "integrators/dormand_prince.h"
#include "integrators/kinds.h"
#include "integrators/segment.h"

enum { PS_MODEL_WORDS = sizeof(ps_model) / sizeof(double) };

typedef struct {
    double words[PS_MODEL_WORDS][PS_LANES];
} ps_lane_models;

typedef union {
    ps_model model;
    double words[PS_MODEL_WORDS];
} ps_model_words;

/* A value for each state. */
typedef struct PS_ALIGNED {
    double of[PS_STATES][PS_LANES];
} ps_lane_values;

/* RK4's interpolant needs the slopes of its first stage. A GPU would have to hold them in registers, and
 * plain equations are quicker to evaluate again than to store. */
#define PS_KEEPS_FIRST_STAGE (PS_HAS_RK4 && PS_LANES > 1 && !PS_SLOPES_ARE_PLAIN && !PS_IS_DIVIDED)

/* Before and after the last step. */
typedef struct PS_ALIGNED {
    ps_lane_values before, now;
#if PS_KEEPS_FIRST_STAGE
    ps_lane_values first_stage;
#endif
} ps_lane_states;

/* Work that at least one lane asks for. Doing it for the others changes none of their results. */
typedef struct {
    bool drive, hull, roots, macro_points;
    bool screen, screen_of_hull; /* of a compiled model's guards */
} ps_needs;

/* A lane is flagged once the position of a pair that has a wall leaves the open interval (low, high). */
typedef struct {
    double low[PS_ROOM(PS_PAIRS)][PS_LANES], high[PS_ROOM(PS_PAIRS)][PS_LANES];
} ps_lane_bounds;

/* What the last step's interpolant is made of. For `exact` those are the coefficients of each state but the
 * velocities, and of what limits its step. For `dopri5` they are the slopes of each state at its stages, and
 * then the coefficients, once prepare_interpolant has made them. */
typedef struct PS_ALIGNED {
    double of[PS_STATES + PS_HAS_EXACT * PS_LIMITS][PS_HAS_EXACT ? PS_ORDER + 1 : STAGES + PS_DEGREE + 1]
             [PS_LANES];
} ps_lane_series;

enum { PS_MAX_NODES_IN_STEP = 3 };

/* See lanes/roots.h. */
#define PS_FINDS_ROOTS_IN_LANES (PS_LANES > 1 && PS_HAS_EXACT && PS_WALLS > 0 && !PS_IS_DIVIDED)

typedef struct {
    double position[PS_ROOM(PS_WALLS)][PS_LANES];
    double outward[PS_ROOM(PS_WALLS)][PS_LANES]; /* 0 where no root is wanted */
    double root[PS_ROOM(PS_WALLS)][PS_LANES];    /* within the last step; NaN where it is not known */
    ps_lane_values at_root;                      /* the first of them */
} ps_lane_walls;

#if PS_IS_DIVIDED

/* What a lane needs to begin the turn of each subsystem by itself. */
typedef struct {
    double integrator[PS_SUBSYSTEMS][PS_LANES], substeps[PS_SUBSYSTEMS][PS_LANES], h[PS_SUBSYSTEMS][PS_LANES];
    double rtol[PS_SUBSYSTEMS][PS_LANES], atol[PS_SUBSYSTEMS][PS_LANES], proposal[PS_SUBSYSTEMS][PS_LANES];
    double until[PS_SUBSYSTEMS][PS_LANES]; /* a turn that ends then or later is the scalar code's to begin */
    double reach_in_steps[PS_LANES];
    /* As they were at the last macro point, for `bisect`. */
    double words[PS_WORDS - PS_START_WORD][PS_LANES];
    ps_lane_values states;
} ps_lane_turns;

#endif

typedef struct {
    ps_lane_states states;
#if PS_HAS_ADAPTIVE
    ps_lane_series series;
#endif
    ps_lane_models models;
    double h[PS_LANES];
#if PS_HAS_FIXED
    double origin[PS_LANES], n[PS_LANES];       /* step n starts at origin + n·h */
    double half_h[PS_LANES], sixth_h[PS_LANES]; /* a CPU loads them more cheaply than it multiplies */
    double last_n[PS_LANES];                    /* flagged on reaching it */
    double reach[PS_LANES];                     /* h/2 when the bounds watch the whole interpolant, else 0 */
    double forcing[PS_MAX_NODES_IN_STEP][PS_LANES];
#endif
#if PS_HAS_ADAPTIVE
    double t0[PS_LANES], t[PS_LANES]; /* of the last step; one that is rejected leaves t at t0 */
    double proposal[PS_LANES], rtol[PS_LANES], atol[PS_LANES];
    ps_int rejected[PS_LANES];
    double stop[PS_LANES];        /* no step passes it */
    double flag_time[PS_LANES];   /* flagged on reaching it */
    ps_int left_bounds[PS_LANES]; /* the step may have passed a bound */
#endif
#if PS_HAS_ADAPTIVE || PS_IS_DIVIDED
    /* Until `macro` is `last_macro`, a lane that reaches its stop goes on to the next macro point. */
    double macro[PS_LANES], last_macro[PS_LANES], dt[PS_LANES], shift[PS_LANES], lag[PS_LANES];
    double steps[PS_LANES], max_steps[PS_LANES]; /* flagged on reaching this count */
#endif
#if PS_IS_DIVIDED
    ps_lane_turns turns;
    double wanted[PS_LANES]; /* the integrator of its turn; the lane waits while another one steps */
#endif
#if PS_FINDS_ROOTS_IN_LANES
    ps_lane_walls walls;
#endif
    ps_lane_bounds bounds;
    ps_int flagged[PS_LANES]; /* its case needs the scalar code */
    short narrow[PS_LANES];   /* see PS_INTERLEAVED */
    ps_needs needs;
    bool are_as_stepped; /* no lane has been loaded since the last step */
    int lone;            /* the only lane that has a case, or −1 */
#if PS_IS_DIVIDED
    double stepping; /* the integrator of the last step */
#endif
} ps_lanes;

PS_INLINE int stepping_integrator(const ps_lanes *lanes)
{
#if PS_IS_DIVIDED && PS_IS_MIXED
    return (int)lanes->stepping;
#else
    return PS_LAST_INTEGRATOR;
#endif
}

PS_INLINE bool lane_waits(const ps_lanes *lanes, int l)
{
#if PS_IS_DIVIDED && PS_IS_MIXED
    return lanes->wanted[l] != lanes->stepping;
#else
    return false;
#endif
}

/* The compiler drops the words that go unread. */
PS_INLINE const ps_model *lane_model(const ps_lane_models *models, int l, ps_model_words *copy)
{
    PS_UNROLL
    for (int i = 0; i < PS_MODEL_WORDS; i++)
        copy->words[i] = models->words[i][l];
#if PS_IS_DIVIDED /* and the code for what cannot be */
    copy->words[PS_UNDIVIDED_WORD] = 0;
    if (!PS_WITH_RESOLVING)
        copy->words[PS_RESOLVED_WORD] = 0;
    if (!PS_HAS_TURNS) {
        copy->words[PS_SEQUENTIAL_WORD] = 0;
        copy->words[PS_TOGETHER_WORD] = 1;
        copy->words[PS_TURN_WORD] = PS_EVERY_TURN;
    }
#endif
    return &copy->model;
}

PS_INLINE void set_lane_model(ps_lane_models *models, int l, const ps_model *model)
{
    ps_model_words both = {*model};
    PS_UNROLL_TERMS
    for (int i = 0; i < PS_MODEL_WORDS; i++)
        models->words[i][l] = both.words[i];
}

PS_INLINE void get_lane(const ps_lane_values *values, int l, double *y)
{
    PS_EACH_STATE (i)
        y[i] = values->of[i][l];
}

PS_INLINE void set_lane(ps_lane_values *values, int l, const double *y)
{
    PS_EACH_STATE (i)
        values->of[i][l] = y[i];
}

/* False while it is the turn of another subsystem, or of another integrator. */
PS_INLINE bool state_moves(const ps_lanes *lanes, int l, int state)
{
#if PS_HAS_TURNS
    return is_turn_of(lanes->models.words[PS_TURN_WORD][l], model_state_turns[state]) & !lane_waits(lanes, l);
#else
    return true;
#endif
}

PS_INLINE void move_lane(const ps_lanes *lanes, ps_lane_states *states, int l, const double *y)
{
    PS_EACH_STATE (i) {
        states->before.of[i][l] = states->now.of[i][l];
        states->now.of[i][l] =
            PS_HAS_TURNS ? ps_blend(state_moves(lanes, l, i), y[i], states->now.of[i][l]) : y[i];
    }
}

PS_INLINE void lane_slopes(const ps_lane_models *models, int l, double forcing, const double *y,
                           double *slopes)
{
    ps_model_words copy;
    model_slopes(lane_model(models, l, &copy), forcing, y, slopes);
}

PS_INLINE double lane_forcing(const ps_lane_models *models, int l, bool is_driven, double t)
{
    ps_model_words copy;
    return model_forcing_at(lane_model(models, l, &copy), is_driven, t);
}

/* A compiled model may have no values where a lane without a case stands. */
PS_INLINE bool is_busy(const ps_lanes *lanes, int l)
{
#if PS_HAS_ADAPTIVE || PS_IS_DIVIDED
    return !PS_MODEL_IS_COMPILED || ((lanes->max_steps[l] < PS_INFINITY) & !lane_waits(lanes, l));
#else
    return !PS_MODEL_IS_COMPILED || lanes->last_n[l] < PS_INFINITY;
#endif
}

PS_INLINE bool is_rejected(const ps_lanes *lanes, int l)
{
#if PS_HAS_DOPRI5
    return lanes->rejected[l] != 0;
#else
    return false;
#endif
}

PS_INLINE bool is_any_set(const ps_int *flags)
{
    ps_int any = 0;
    PS_EACH_LANE {
        any |= flags[l];
    }
    return any != 0;
}

/* A bit for each lane. Going through its members takes fewer branches than asking each lane. */
typedef ps_bits ps_lane_set;
#define PS_ALL_LANES (((ps_lane_set)1 << PS_LANES) - 1)

PS_INLINE ps_lane_set lanes_set_in(const ps_int *flags)
{
    ps_lane_set set = 0;
    PS_UNROLL_TERMS
    for (int l = 0; l < PS_LANES; l++)
        set |= (ps_lane_set)(flags[l] != 0) << l;
    return set;
}

PS_INLINE int first_lane(ps_lane_set set)
{
    return PS_LANES == 1 ? 0 : ps_lowest_bit(set);
}

/* Takes up to `room` lanes out of a set that has some, and returns how many. Spare places repeat the last. */
PS_INLINE int take_lanes(ps_lane_set *set, int room, int *taken)
{
    int count = 0, l = 0;
    for (int j = 0; j < room; j++) {
        taken[j] = l = *set != 0 ? first_lane(*set) : l;
        count += *set != 0;
        *set &= *set - 1;
    }
    return count;
}

/* False for NaN. */
PS_INLINE bool is_within_bounds(const ps_lane_bounds *bounds, int position, int l, double q)
{
    return (q > bounds->low[position / 2][l]) & (q < bounds->high[position / 2][l]);
}

/* Also false for what is not sound. A built-in model's velocity cannot fail before its position. */
PS_INLINE bool state_is_within_bounds(const ps_lane_bounds *bounds, const ps_lane_values *y, int state, int l)
{
    if (model_is_walled[state])
        return is_within_bounds(bounds, state, l, y->of[state][l]);
    return !PS_MODEL_IS_COMPILED || fabs(y->of[state][l]) < PS_POSITION_LIMIT;
}

PS_INLINE bool states_are_within_bounds(const ps_lane_bounds *bounds, const ps_lane_values *y, int l)
{
    bool is_within = true;
    PS_EACH_STATE (i)
        is_within &= state_is_within_bounds(bounds, y, i, l);
    return is_within;
}

#endif
