/* The bounds that tell a lane of its case's walls. */
#ifndef PS_EVENTS_BOUNDS_H
#define PS_EVENTS_BOUNDS_H

#include "events/walls.h"
#include "integrators/lanes.h"

/* Around the positions at which a step needs nothing from the scalar code. */
PS_INLINE void set_bounds(const ps_solver *solver, ps_lane_bounds *bounds, int l)
{
    PS_UNROLL
    for (int pair = 0; pair < PS_PAIRS; pair++) {
        double low = -PS_POSITION_LIMIT, high = PS_POSITION_LIMIT;
        PS_EACH_WALL (w) {
            if (model_wall_positions[w] != 2 * pair || !solver->has_wall || rests_on(solver, w))
                continue;
            ps_wall wall = solver->walls[w];
            double inner = wall.position, outer = wall.outward * PS_POSITION_LIMIT;
            if (!solver->is_armed[w]) {
                /* In the wall, each macro point could show it sinking; after that, only a new depth or
                 * leaving. */
                outer = wall.position;
                inner = solver->status == PS_SANK ? solver->deepest[w] : outer;
            }
            low = ps_max(wall.outward > 0 ? inner : outer, low);
            high = ps_min(wall.outward > 0 ? outer : inner, high);
        }
        bounds->low[pair][l] = low;
        bounds->high[pair][l] = high;
    }
}

#endif
