/* What a lane holds of max_state_error, so that most steps need not leave it: the reference's last step, and
 * the errors of states at the macro points. See lanes/trace.h and lanes/reference.h. */
#ifndef PS_STUDIES_LANE_REFERENCE_H
#define PS_STUDIES_LANE_REFERENCE_H

#include "events/bounds.h"
#include "events/locate.h"
#include "studies/case.h"

/* With many states, that code would take longer to compile than it is likely to save. */
#define PS_TRACES_IN_LANES (PS_WITH_EXTRAS && !PS_IS_DIVIDED && PS_MODEL_STATES > 0 && PS_STATES <= 12)
#define PS_COMPARES_IN_LANES (PS_TRACES_IN_LANES && !PS_HAS_EXACT && PS_CLOCKS == 0)

/* Stepping the reference takes a copy of the model's series, which is slow to compile if it is long, or with
 * OpenCL. */
#ifdef __OPENCL_VERSION__
#define PS_STEPS_REFERENCE_IN_LANES 0
#else
#define PS_STEPS_REFERENCE_IN_LANES (PS_COMPARES_IN_LANES && PS_LANES > 1 && PS_SERIES_IS_SHORT)
#endif

#if PS_COMPARES_IN_LANES

typedef struct PS_ALIGNED {
    ps_lane_values worst, largest; /* since the lane was loaded */
    double series[PS_STATES][PS_ORDER + 1][PS_LANES];
    double since[PS_LANES], until[PS_LANES];
    double point[PS_LANES], lag[PS_LANES], shift[PS_LANES], dt[PS_LANES];
#if PS_STEPS_REFERENCE_IN_LANES
    ps_lane_values end;
    ps_lane_models models;
    ps_lane_bounds bounds;
    double steps[PS_LANES], most_steps[PS_LANES]; /* since the lane was loaded */
#endif
} ps_lane_references;

/* Of the next macro point to compare. */
PS_INLINE double compared_time(const ps_lane_references *references, int l)
{
    return ps_max(
        inner_point_time(references->point[l], references->lag[l], references->shift[l], references->dt[l]),
        0);
}

PS_INLINE void load_reference(ps_lane_references *references, int l, const ps_case *c)
{
    const ps_reference *reference = &c->reference;
    const ps_solver *solver = &reference->solver;
    PS_EACH_STATE (i) {
        references->worst.of[i][l] = references->largest.of[i][l] = 0;
        PS_UNROLL
        for (int k = 0; k <= PS_ORDER; k++)
            references->series[i][k][l] = reference->segment.y[i][k];
    }
    references->since[l] = reference->segment.start.t;
    references->until[l] = solver->body.at.t;
    references->point[l] = reference->is_lost ? PS_INFINITY : reference->point;
    references->lag[l] = c->solver.grid.lag;
    references->shift[l] = c->solver.grid.shift;
    references->dt[l] = c->solver.grid.dt;
#if PS_STEPS_REFERENCE_IN_LANES
    bool needs_scalar_code =
        reference->is_lost || solver->is_over || lies_still(solver) || screens_guards(solver, PS_ORDER);
    references->steps[l] = 0;
    references->most_steps[l] = needs_scalar_code ? 0 : c->solver.max_steps - solver->steps;
    set_lane(&references->end, l, solver->body.at.y);
    set_lane_model(&references->models, l, &solver->model);
    set_bounds(solver, &references->bounds, l);
#endif
}

PS_INLINE void idle_reference(ps_lane_references *references, int l)
{
    PS_EACH_STATE (i) {
        references->worst.of[i][l] = references->largest.of[i][l] = 0;
        PS_UNROLL
        for (int k = 0; k <= PS_ORDER; k++)
            references->series[i][k][l] = 0;
    }
    references->since[l] = references->until[l] = references->lag[l] = references->shift[l] = 0;
    references->point[l] = PS_INFINITY;
    references->dt[l] = 1;
#if PS_STEPS_REFERENCE_IN_LANES
    references->steps[l] = references->most_steps[l] = 0;
#endif
}

/* Of the reference's newest step, it copies only what compare_state reads. */
PS_INLINE void collect_reference_steps(const ps_lane_references *references, int l, ps_reference *reference)
{
#if PS_STEPS_REFERENCE_IN_LANES
    ps_segment *s = &reference->segment;
    if (references->steps[l] == 0)
        return;
    s->start.t = references->since[l];
    s->end.t = references->until[l];
    s->unit = 1;
    s->is_rest = false;
    get_lane(&references->end, l, s->end.y);
    PS_EACH_STATE (i) {
        for (int k = 0; k <= PS_ORDER; k++)
            s->y[i][k] = references->series[i][k][l];
    }
    reference->model = reference->solver.model;
    reference->solver.body.at = s->end;
    reference->solver.steps += references->steps[l];
#endif
}

PS_INLINE void collect_reference(const ps_launch *launch, const ps_lane_references *references, int l,
                                 ps_case *c)
{
    ps_reference *reference = &c->reference;
    for (int i = 0; i < launch->job->compared_count; i++) {
        PS_EACH_STATE (state) {
            if (state != launch->job->compared[i])
                continue;
            reference->worst[i] = ps_max(reference->worst[i], references->worst.of[state][l]);
            reference->largest[i] = ps_max(reference->largest[i], references->largest.of[state][l]);
        }
    }
    reference->point = references->point[l];
    collect_reference_steps(references, l, reference);
}

#else

#define load_reference(references, l, c) ((void)0)
#define idle_reference(references, l) ((void)0)
#define collect_reference(launch, references, l, c) ((void)0)

#endif

#endif
