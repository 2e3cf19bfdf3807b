/* Searches the Taylor steps that may have reached a wall for its first root. One search is a long chain of
 * operations that wait for each other, so those of a step's few flagged lanes are gathered and go side by
 * side. What is unusual or slow is left to the scalar code, whose rounds these are. */
#ifndef PS_LANES_ROOTS_H
#define PS_LANES_ROOTS_H

#include "lanes/driver.h"

#if PS_FINDS_ROOTS_IN_LANES

enum { PS_SEARCHES = 8, PS_MOST_ROUNDS_IN_LANES = 12 };

typedef struct PS_ALIGNED {
    double gaps[PS_ORDER + 1][PS_SEARCHES], span[PS_SEARCHES];
    double bound[PS_SEARCHES], x[PS_SEARCHES], root[PS_SEARCHES];
    int lane[PS_SEARCHES];
} ps_searches;

PS_INLINE void load_walls(const ps_solver *solver, ps_lanes *lanes, int l)
{
    bool is_located = solver->has_wall && solver->events == PS_LOCATE;
    lanes->needs.roots |= is_located;
    PS_EACH_WALL (w) {
        lanes->walls.position[w][l] = solver->walls[w].position;
        lanes->walls.outward[w][l] = is_located && !rests_on(solver, w) ? solver->walls[w].outward : 0;
        lanes->walls.root[w][l] = PS_NAN;
    }
}

PS_INLINE void idle_walls(ps_lanes *lanes, int l)
{
    PS_EACH_WALL (w)
        lanes->walls.position[w][l] = lanes->walls.outward[w][l] = lanes->walls.root[w][l] = 0;
}

PS_INLINE void get_gap(const ps_searches *searches, int j, double *gap)
{
    PS_UNROLL
    for (int k = 0; k <= PS_ORDER; k++)
        gap[k] = searches->gaps[k][j];
}

/* The first `count` are in use. */
PS_FUNCTION void search_side_by_side(ps_searches *searches, int count, double *roots)
{
    PS_EACH_OF (j, PS_SEARCHES) {
        double gap[PS_ORDER + 1], x = 0;
        get_gap(searches, j, gap);
        ps_point start = {gap[0], gap[1]};
        double bound = curvature_bound(gap, PS_ORDER, searches->span[j]);
        searches->root[j] = advance_to_root(start, bound, searches->span[j], &x);
        searches->bound[j] = bound;
        searches->x[j] = x;
    }
    for (int round = 1; round < PS_MOST_ROUNDS_IN_LANES; round++) {
        bool is_any_open = false;
        for (int j = 0; j < count; j++)
            is_any_open |= ps_is_nan(searches->root[j]);
        if (!is_any_open)
            break;
        PS_EACH_OF (j, PS_SEARCHES) {
            double gap[PS_ORDER + 1], x = searches->x[j];
            get_gap(searches, j, gap);
            double root = advance_to_root(polynomial_point(gap, PS_ORDER, x), searches->bound[j],
                                          searches->span[j], &x);
            bool is_open = ps_is_nan(searches->root[j]);
            searches->x[j] = ps_blend(is_open, x, searches->x[j]);
            searches->root[j] = ps_blend(is_open, root, searches->root[j]);
        }
    }
    for (int j = 0; j < count; j++)
        roots[searches->lane[j]] = searches->root[j];
}

PS_INLINE void gather_search(const ps_lanes *lanes, int w, ps_searches *searches, int j)
{
    int l = searches->lane[j], position = model_wall_positions[w];
    double motion[PS_ORDER + 1], gap[PS_ORDER + 1];
    lane_series(&lanes->series, position, PS_ORDER, l, motion);
    polynomial_clearance(motion, PS_ORDER, lanes->walls.position[w][l], lanes->walls.outward[w][l], gap);
    searches->span[j] = lanes->h[l];
    PS_UNROLL
    for (int k = 0; k <= PS_ORDER; k++)
        searches->gaps[k][j] = gap[k];
}

/* Returns whether it has searched any. */
PS_INLINE bool find_roots_of_wall(ps_lanes *lanes, int w)
{
    ps_int is_candidate[PS_LANES];
    PS_EACH_LANE {
        double start = lanes->series.of[model_wall_positions[w]][0][l] - lanes->walls.position[w][l];
        is_candidate[l] = (lanes->left_bounds[l] != 0) & (lanes->walls.outward[w][l] * start > 0);
    }
    ps_lane_set candidates = lanes_set_in(is_candidate);
    for (ps_lane_set waiting = candidates; waiting != 0;) {
        ps_searches searches;
        int count = take_lanes(&waiting, PS_SEARCHES, searches.lane);
        PS_ROLLED
        for (int j = 0; j < PS_SEARCHES; j++)
            gather_search(lanes, w, &searches, j);
        search_side_by_side(&searches, count, lanes->walls.root[w]);
    }
    return candidates != 0;
}

PS_INLINE void find_states_at_roots(ps_lanes *lanes)
{
    PS_EACH_LANE {
        ps_segment s;
        lane_segment(lanes, PS_EXACT, l, &s);
        double x = s.span;
        PS_UNROLL
        for (int w = 0; w < PS_WALLS; w++)
            x = ps_blend(lanes->walls.root[w][l] < x, lanes->walls.root[w][l], x);
        PS_EACH_STATE (i)
            lanes->walls.at_root.of[i][l] = polynomial_value(s.y[i], PS_ORDER, x);
    }
}

/* After a step that has flagged a lane. */
PS_INLINE void find_roots(ps_lanes *lanes)
{
    if (!lanes->needs.roots)
        return;
    bool is_any_searched = false;
    PS_ROLLED
    for (int w = 0; w < PS_WALLS; w++)
        is_any_searched |= find_roots_of_wall(lanes, w);
    if (is_any_searched)
        find_states_at_roots(lanes);
}

/* For a lane that has left its bounds. */
PS_INLINE void collect_roots(const ps_lanes *lanes, int l, ps_wall_findings *findings)
{
    findings->is_complete = true;
    PS_EACH_WALL (w) {
        findings->roots[w] = lanes->walls.root[w][l];
        findings->is_complete &= !ps_is_nan(findings->roots[w]);
    }
    if (findings->is_complete)
        get_lane(&lanes->walls.at_root, l, findings->at_root);
}

#else

#define load_walls(solver, lanes, l) ((void)0)
#define idle_walls(lanes, l) ((void)0)
#define find_roots(lanes) ((void)0)
#define collect_roots(lanes, l, findings) ((void)0)

#endif

#endif
