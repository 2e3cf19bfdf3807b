/* Calls the integrators of this kernel; see integrators/kinds.h. The file of each defines:
 *
 *   NAME_step            one step of every lane, from the states that it is given
 *   NAME_lane_step       if its step is fixed: that of one lane; Euler's two have only this
 *   NAME_interpolate     completes the segment of a lane's last step
 *   NAME_linear_step     if its step is fixed: the matrix of one step on a linear equation
 *   PS_NAME_SAFE_STEP    if it is adaptive: times 1/model_rate, a step that suits every solution nearby
 *
 * In loops over lanes, `integrator` is a constant. */
#ifndef PS_INTEGRATORS_INTEGRATOR_H
#define PS_INTEGRATORS_INTEGRATOR_H

#include "integrators/dopri5.h"
#include "integrators/euler.h"
#include "integrators/exact.h"
#include "integrators/rk4.h"
#include "integrators/symplectic_euler.h"

#if PS_HAS_FIXED

PS_INLINE void integrate_fixed_lane(const ps_lanes *lanes, int integrator, ps_lane_states *y, int l)
{
#if PS_HAS_EULER
    if (integrator == PS_EULER)
        euler_lane_step(lanes, y, l);
#endif
#if PS_HAS_SYMPLECTIC_EULER
    if (integrator == PS_SYMPLECTIC_EULER)
        symplectic_euler_lane_step(lanes, y, l);
#endif
#if PS_HAS_RK4
    if (integrator == PS_RK4)
        rk4_lane_step(lanes, y, l);
#endif
}

PS_INLINE void integrate_fixed(ps_lanes *lanes, int integrator, ps_lane_states *y)
{
#if PS_HAS_RK4
    if (integrator == PS_RK4) {
        rk4_step(lanes, y);
        return;
    }
#endif
    PS_INTERLEAVED (lanes) {
        integrate_fixed_lane(lanes, integrator, y, l);
    }
}

#if PS_HAS_RK4
#define linear_step rk4_linear_step
#elif PS_HAS_SYMPLECTIC_EULER
#define linear_step symplectic_euler_linear_step
#else
#define linear_step euler_linear_step
#endif

#endif

#if PS_HAS_ADAPTIVE

PS_INLINE void integrate_adaptive(ps_lanes *lanes, int integrator, ps_lane_states *y, ps_lane_series *series,
                                  bool chooses_step)
{
#if PS_HAS_DOPRI5
    if (integrator == PS_DOPRI5)
        dopri5_step(lanes, y, series, chooses_step);
#endif
#if PS_HAS_EXACT
    if (integrator == PS_EXACT)
        exact_step(lanes, y, series, chooses_step);
#endif
}

/* The coefficients of a state that is no velocity, over the lane's last step. */
PS_INLINE void adaptive_interpolant(const ps_lanes *lanes, int integrator, int state, int l, double *c)
{
#if PS_HAS_DOPRI5
    if (integrator == PS_DOPRI5)
        dense_output(lanes, state, l, c);
#endif
#if PS_HAS_EXACT
    if (integrator == PS_EXACT)
        lane_series(&lanes->series, state, PS_ORDER, l, c);
#endif
}

#if PS_HAS_EXACT
#define PS_SAFE_STEP PS_EXACT_SAFE_STEP
#else
#define PS_SAFE_STEP PS_DOPRI5_SAFE_STEP
#endif

#endif

/* Takes each lane's last step again, from other states. */
PS_INLINE void repeat_step(ps_lanes *lanes, ps_lane_states *states)
{
#if PS_IS_ADAPTIVE
    ps_lane_series series;
    integrate_adaptive(lanes, PS_LAST_INTEGRATOR, states, &series, false);
#else
    integrate_fixed(lanes, PS_LAST_INTEGRATOR, states);
#endif
}

/* A state that has not moved has no more than its value. */
PS_INLINE void fill_segment(const ps_lanes *lanes, int integrator, int l, ps_segment *s)
{
    PS_EACH_STATE (i) {
        bool moves = state_moves(lanes, l, i);
        s->y[i][0] = ps_blend(moves, s->y[i][0], s->start.y[i]);
        PS_UNROLL
        for (int k = 1; k <= PS_DEGREE; k++)
            s->y[i][k] = k <= PS_DEGREE_OF(integrator) ? ps_blend(moves, s->y[i][k], 0) : 0;
    }
}

/* Before `interpolate`. Most steps of `dopri5` never need their dense output. */
PS_INLINE void prepare_interpolant(ps_lanes *lanes, int integrator, int l)
{
#if PS_HAS_DOPRI5
    if (integrator == PS_DOPRI5)
        keep_dense_output(lanes, l);
#endif
}

PS_INLINE void interpolate(const ps_lanes *lanes, int integrator, int l, ps_segment *s)
{
#if PS_HAS_EULER
    if (integrator == PS_EULER)
        euler_interpolate(lanes, l, s);
#endif
#if PS_HAS_SYMPLECTIC_EULER
    if (integrator == PS_SYMPLECTIC_EULER)
        symplectic_euler_interpolate(lanes, l, s);
#endif
#if PS_HAS_RK4
    if (integrator == PS_RK4)
        rk4_interpolate(lanes, l, s);
#endif
#if PS_HAS_DOPRI5
    if (integrator == PS_DOPRI5)
        dopri5_interpolate(lanes, l, s);
#endif
#if PS_HAS_EXACT
    if (integrator == PS_EXACT)
        exact_interpolate(lanes, l, s);
#endif
    if (PS_HAS_TURNS)
        fill_segment(lanes, integrator, l, s);
}

#endif
