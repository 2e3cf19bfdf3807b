/* The hot loop. */

/* Steps all lanes until one is flagged, `most` times at most. Returns how often. */
PS_FUNCTION int cruise(PS_GLOBAL const ps_job *job, ps_lanes *lanes, int most)
{
    for (int steps = 1;; steps++) {
        step_lanes(lanes);
#if PS_WITH_TANGENT
        if (lanes->needs.tangent) {
            ps_track twin;
            place_twin(lanes, &twin);
            step_twin(lanes, &twin);
            measure_twin(lanes, &twin);
        }
#endif
        flag_lanes_near_wells(job, lanes);
        ps_int is_any_flagged = 0;
        PS_EACH_LANE {
            is_any_flagged |= lanes->sentries.flagged[l];
        }
        if (is_any_flagged || steps >= most)
            return steps;
    }
}
