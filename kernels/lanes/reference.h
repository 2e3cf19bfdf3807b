/* Takes the uneventful steps of max_state_error's reference, with the bits that step_reference would give.
 * Only a few lanes need one at a time, so those are gathered into one vector. */
#ifndef PS_LANES_REFERENCE_H
#define PS_LANES_REFERENCE_H

#include "lanes/driver.h"

#if PS_STEPS_REFERENCE_IN_LANES

typedef struct PS_ALIGNED {
    double words[PS_MODEL_WORDS][PS_VECTOR_LANES], start[PS_STATES][PS_VECTOR_LANES];
    double since[PS_VECTOR_LANES], until[PS_VECTOR_LANES], end[PS_STATES][PS_VECTOR_LANES];
    double series[PS_STATES][PS_ORDER + 1][PS_VECTOR_LANES];
    double low[PS_ROOM(PS_PAIRS)][PS_VECTOR_LANES], high[PS_ROOM(PS_PAIRS)][PS_VECTOR_LANES];
    ps_int is_uneventful[PS_VECTOR_LANES];
} ps_reference_steps;

PS_INLINE void gather_reference(const ps_lane_references *references, int l, ps_reference_steps *steps, int j)
{
    PS_UNROLL
    for (int i = 0; i < PS_MODEL_WORDS; i++)
        steps->words[i][j] = references->models.words[i][l];
    steps->since[j] = references->until[l];
    PS_EACH_STATE (i) {
        steps->start[i][j] = references->end.of[i][l];
        if (model_is_walled[i]) {
            steps->low[i / 2][j] = references->bounds.low[i / 2][l];
            steps->high[i / 2][j] = references->bounds.high[i / 2][l];
        }
    }
}

/* The step that reaches t_end is left to the scalar code. */
PS_FUNCTION void step_references(ps_reference_steps *steps, double t_end)
{
    PS_EACH_OF (j, PS_VECTOR_LANES) {
        ps_model_words copy;
        ps_series series;
        ps_segment s;
        PS_UNROLL
        for (int i = 0; i < PS_MODEL_WORDS; i++)
            copy.words[i] = steps->words[i][j];
        s.start.t = steps->since[j];
        PS_EACH_STATE (i)
            s.start.y[i] = steps->start[i][j];
        taylor_series(&copy.model, true, s.start.t, s.start.y, &series);
        double h = taylor_step_size(&copy.model, s.start.t, &series);
        follow_series(&series, s.start.t + h, &s);
        bool is_uneventful = (s.end.t < t_end) & !is_singular_step(&copy.model, s.start.t, h);
        PS_EACH_STATE (i) {
            is_uneventful &= fabs(s.end.y[i]) < PS_POSITION_LIMIT;
            if (model_is_walled[i])
                is_uneventful &= keeps_between(s.y[i], PS_ORDER, s.span, s.end.y[i], steps->low[i / 2][j],
                                               steps->high[i / 2][j]);
            steps->end[i][j] = s.end.y[i];
            PS_UNROLL
            for (int k = 0; k <= PS_ORDER; k++)
                steps->series[i][k][j] = s.y[i][k];
        }
        steps->until[j] = s.end.t;
        steps->is_uneventful[j] = is_uneventful;
    }
}

PS_INLINE void scatter_reference(const ps_reference_steps *steps, int j, ps_lane_references *references,
                                 int l)
{
    if (!steps->is_uneventful[j]) {
        references->most_steps[l] = 0;
        return;
    }
    references->steps[l]++;
    references->since[l] = steps->since[j];
    references->until[l] = steps->until[j];
    PS_EACH_STATE (i) {
        references->end.of[i][l] = steps->end[i][j];
        PS_UNROLL
        for (int k = 0; k <= PS_ORDER; k++)
            references->series[i][k][l] = steps->series[i][k][j];
    }
}

/* One step for each that is behind the next point to compare. */
PS_INLINE void advance_lane_references(PS_GLOBAL const ps_job *job, ps_lane_references *references)
{
    ps_int is_behind[PS_LANES];
    PS_EACH_LANE {
        is_behind[l] = (references->until[l] < compared_time(references, l)) &
                       (references->steps[l] < references->most_steps[l]);
    }
    for (ps_lane_set waiting = lanes_set_in(is_behind); waiting != 0;) {
        ps_reference_steps steps;
        int chosen[PS_VECTOR_LANES], count = take_lanes(&waiting, PS_VECTOR_LANES, chosen);
        for (int j = 0; j < PS_VECTOR_LANES; j++)
            gather_reference(references, chosen[j], &steps, j);
        step_references(&steps, job->t_end);
        PS_ROLLED
        for (int j = 0; j < count; j++)
            scatter_reference(&steps, j, references, chosen[j]);
    }
}

#else

#define advance_lane_references(job, references) ((void)0)

#endif

#endif
