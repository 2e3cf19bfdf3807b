/* A model's sizes, its state and its walls. A compiled model defines its sizes before it includes this; those
 * here are of every built-in one. Include models/model.h, which keeps that order. */
#ifndef PS_MODELS_STATE_H
#define PS_MODELS_STATE_H

#include "math/matrix.h"

#ifndef PS_STATES
#define PS_MODEL_IS_COMPILED 0
#define PS_STATES 2
#define PS_MODEL_STATES 2
#define PS_PAIRS 1 /* of a position and its velocity; they come first among the states */
#define PS_WALLS 1
#define PS_CONTACTS 1
#define PS_GUARDS 0
#define PS_KINKS 0
#define PS_SLOPES_ARE_PLAIN 0
#define PS_SERIES_IS_SHORT 1
#define PS_CLOCKS 0
#define PS_LIMITS 0   /* see integrators/taylor.h */
#define PS_LATENESS 1 /* see integrators/symplectic_euler.h */
#define PS_MODEL_QUANTITIES 6
#endif

#ifndef PS_SUBSYSTEMS
#define PS_SUBSYSTEMS 0
#endif
#define PS_IS_DIVIDED (PS_SUBSYSTEMS > 0)

/* For a function that is short with a built-in model, and can be long with a compiled one. */
#if PS_MODEL_IS_COMPILED
#define PS_MODEL_SIZED PS_CALLED
#else
#define PS_MODEL_SIZED PS_INLINE
#endif

/* C has no empty arrays. */
#define PS_ROOM(count) ((count) + ((count) == 0))

/* PS_EACH_STATE is for code that may run in lanes, where arrays must become registers. */
#if PS_STATES > 4
#define PS_UNROLL_FEW PS_ROLLED
#elif defined(__clang__) || defined(__OPENCL_VERSION__)
#define PS_UNROLL_FEW _Pragma("unroll")
#else
#define PS_UNROLL_FEW _Pragma("GCC unroll 4")
#endif
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare */
#define PS_EACH_SCALAR_STATE(i) PS_UNROLL_FEW for (int i = 0; i < PS_STATES; i++)
#ifdef PS_GROUP_NAME
#define PS_EACH_STATE(i) PS_EACH_SCALAR_STATE (i)
#else
#define PS_EACH_STATE(i) PS_UNROLL for (int i = 0; i < PS_STATES; i++)
#endif
#define PS_EACH_WALL(w) for (int w = 0; w < PS_WALLS; w++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether a guard, a wall or the like is of a subsystem that stands still while another steps. */
#if PS_IS_DIVIDED
#define is_frozen(m, turns, index) (!is_turn_of((m)->word[PS_TURN_WORD], (turns)[index]))
#else
#define is_frozen(m, turns, index) false
#endif

/* Within a pair. */
enum { PS_Q, PS_V };

typedef struct {
    double t, y[PS_STATES];
} ps_state;

typedef struct {
    double position; /* NaN when a built-in model has no wall */
    double outward;  /* +1 or −1: the side on which the body is free */
    double restitution;
} ps_wall;

PS_INLINE bool is_position(int state)
{
    return state < 2 * PS_PAIRS && state % 2 == PS_Q;
}

PS_INLINE bool is_velocity(int state)
{
    return state < 2 * PS_PAIRS && state % 2 == PS_V;
}

PS_INLINE ps_wall make_wall(double position, double outward, double restitution)
{
    ps_wall wall = {position, outward, restitution};
    return wall;
}

/* Negative beyond the wall. */
PS_INLINE double wall_gap(ps_wall wall, double q)
{
    return wall.outward * (q - wall.position);
}

#if !PS_MODEL_IS_COMPILED

PS_INLINE ps_state make_state(double t, double q, double v)
{
    ps_state state = {t, {q, v}};
    return state;
}

#endif

#endif
