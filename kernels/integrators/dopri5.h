/* Steps by the pair of Dormand and Prince, with its dense output. */
#ifndef PS_INTEGRATORS_DOPRI5_H
#define PS_INTEGRATORS_DOPRI5_H

#include "integrators/adaptive_lanes.h"
#include "integrators/dormand_prince.h"
#include "math/logarithm.h"

#if PS_HAS_DOPRI5

#define PS_DOPRI5_SAFE_STEP 0.75 /* errs by 0.75^6/3600 = 5e-5 */

/* A stage that is not finite shows in the error, which alone therefore takes the weights of 0. */
PS_INLINE double weighted_slope(const ps_lane_series *k, int state, int l, int row)
{
    double sum = 0;
    PS_UNROLL_TERMS
    for (int j = 0; j < STAGES; j++)
        if (j < row && (row == ERROR_ROW || tableau[row][j] != 0))
            sum = fma(tableau[row][j], k->of[state][j][l], sum);
    return sum;
}

/* Of the lane's last step. */
PS_INLINE void dense_output(const ps_lanes *lanes, int state, int l, double *c)
{
    const ps_lane_series *k = &lanes->series;
    double h = lanes->h[l];
    double change = h * weighted_slope(k, state, l, STAGES - 1),
           bulge = h * weighted_slope(k, state, l, DENSE_ROW);
    double first = h * k->of[state][0][l], last = h * k->of[state][STAGES - 1][l];
    c[0] = lanes->states.before.of[state][l];
    c[1] = first;
    c[2] = 3 * change - 2 * first - last + bulge;
    c[3] = first + last - 2 * change - 2 * bulge;
    c[4] = bulge;
}

PS_INLINE double scaled_error(const ps_lanes *lanes, const ps_lane_series *k, int state, int l, double start,
                              double end)
{
    double tolerance = fma(lanes->rtol[l], ps_max(fabs(start), fabs(end)), lanes->atol[l]);
    double error = lanes->h[l] * weighted_slope(k, state, l, ERROR_ROW) / tolerance;
    return PS_HAS_TURNS ? ps_blend(state_moves(lanes, l, state), error, 0) : error;
}

/* A subsystem's error is judged on its own states. */
PS_INLINE double moving_states(const ps_lanes *lanes, int l)
{
    double count = 0;
    PS_EACH_STATE (i)
        count += ps_blend(state_moves(lanes, l, i), 1, 0);
    return PS_HAS_TURNS ? ps_max(count, 1) : PS_STATES;
}

PS_INLINE double mean_square_error(const ps_lanes *lanes, const ps_lane_series *k, int l,
                                   const ps_lane_values *start, const ps_lane_values *end)
{
    double squares = 0;
    PS_UNROLL
    for (int i = PS_STATES - 1; i >= 0; i--) {
        double error = scaled_error(lanes, k, i, l, start->of[i][l], end->of[i][l]);
        squares = i == PS_STATES - 1 ? error * error : fma(error, error, squares);
    }
    return squares / moving_states(lanes, l);
}

/* The next step is 0.9·error^(−1/5) times this one, within a factor of 5. */
PS_INLINE void judge(ps_lanes *lanes, int l, double mean_square)
{
    double h = lanes->h[l];
    double next = h * ps_min(ps_max(0.9 * rough_exp2(-0.1 * rough_log2(mean_square)), 0.2), 5);
    /* A step of no length cannot be retried; whatever is wrong with it shows in the state. */
    bool accepted = (mean_square <= 1) | (h == 0);
    bool was_clipped = lanes->t[l] == lanes->stop[l];
    next = accepted & was_clipped ? ps_max(next, lanes->proposal[l]) : next;
    lanes->proposal[l] = PS_IS_MIXED ? ps_blend(lane_waits(lanes, l), lanes->proposal[l], next) : next;
    lanes->rejected[l] = !accepted;
    lanes->t[l] = accepted ? lanes->t[l] : lanes->t0[l];
}

PS_INLINE void take_dopri5_stage(ps_lanes *lanes, const ps_lane_values *start, int stage, ps_lane_series *k,
                                 ps_lane_values *end)
{
    double forcing[PS_LANES];
    if (!PS_MODEL_IS_COMPILED) /* whose forcing is the time */
        lanes_forcing(lanes, nodes[stage], forcing);
    PS_EACH_LANE {
        double at[PS_STATES], slopes[PS_STATES];
        get_lane(start, l, at);
        PS_EACH_STATE (i) {
            if (stage > 0) /* adding 0 would lose the sign of −0, which a reused stage has seen */
                at[i] = fma(lanes->h[l], weighted_slope(k, i, l, stage), at[i]);
        }
        if (stage == STAGES - 1)
            set_lane(end, l, at);
        lane_slopes(&lanes->models, l,
                    PS_MODEL_IS_COMPILED ? fma(nodes[stage], lanes->h[l], lanes->t0[l]) : forcing[l], at,
                    slopes);
        PS_EACH_STATE (i)
            k->of[i][stage][l] = slopes[i];
    }
    PS_LANES_IN_MEMORY();
}

/* The last stage of a step is the first of the next, unless a lane has been loaded or its inputs exchanged.
 * With a drive, their times could differ by a rounding. */
PS_INLINE bool knows_first_stage(const ps_lanes *lanes)
{
    return !PS_IS_DIVIDED && lanes->are_as_stepped && !lanes->needs.drive;
}

PS_FUNCTION void dopri5_step(ps_lanes *lanes, ps_lane_states *y, ps_lane_series *k, bool chooses_step)
{
    ps_lane_values end;
    if (chooses_step) {
        PS_EACH_LANE {
            aim_lane(lanes, l, lanes->proposal[l]);
        }
    }
    if (chooses_step && knows_first_stage(lanes)) {
        PS_EACH_LANE {
            PS_EACH_STATE (i)
                k->of[i][0][l] = ps_blend(lanes->rejected[l], k->of[i][0][l], k->of[i][STAGES - 1][l]);
        }
    } else {
        take_dopri5_stage(lanes, &y->now, 0, k, &end);
    }
    PS_UNROLL
    for (int stage = 1; stage < STAGES; stage++)
        take_dopri5_stage(lanes, &y->now, stage, k, &end);
    if (chooses_step) {
        double mean_squares[PS_LANES];
        PS_EACH_LANE {
            mean_squares[l] = mean_square_error(lanes, k, l, &y->now, &end);
        }
        PS_LANES_IN_MEMORY();
        PS_EACH_LANE {
            judge(lanes, l, mean_squares[l]);
        }
        PS_LANES_IN_MEMORY();
        lanes->are_as_stepped = true;
    }
    PS_EACH_LANE {
        double kept[PS_STATES];
        PS_EACH_STATE (i)
            kept[i] = ps_blend(lanes->rejected[l], y->now.of[i][l], end.of[i][l]);
        move_lane(lanes, y, l, kept);
    }
}

PS_INLINE void keep_dense_output(ps_lanes *lanes, int l)
{
    PS_EACH_STATE (i) {
        double c[PS_DEGREE_OF(PS_DOPRI5) + 1];
        dense_output(lanes, i, l, c);
        PS_UNROLL_TERMS
        for (int k = 0; k <= PS_DEGREE_OF(PS_DOPRI5); k++)
            lanes->series.of[i][STAGES + k][l] = c[k];
    }
}

PS_INLINE void dopri5_interpolate(const ps_lanes *lanes, int l, ps_segment *s)
{
    PS_EACH_STATE (i) {
        PS_UNROLL_TERMS
        for (int k = 0; k <= PS_DEGREE_OF(PS_DOPRI5); k++)
            s->y[i][k] = lanes->series.of[i][STAGES + k][l];
    }
}

#endif

#endif
