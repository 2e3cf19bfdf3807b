/* The largest Lyapunov exponent, from a twin that takes the same steps at a small offset (Benettin, Galgani
 * and Strelcyn, Phys. Rev. A 14 (1976) 2338). It needs no Jacobian, so it serves every model and integrator.
 */

#if PS_WITH_TANGENT

#define PS_TWIN_OFFSET 0x1p-20

PS_INLINE void start_tangent(ps_pass pass, PS_GLOBAL ps_case *c, bool is_needed)
{
    c->has_tangent = !c->has_wall && (is_needed || is_recorded(pass, PS_OUT_LYAPUNOV));
    c->tangent.dq = c->tangent.dv = PS_TWIN_OFFSET;
    c->tangent.doublings = 0;
    c->tangent.quarters = 0;
}

PS_INLINE void place_twin(const ps_lanes *lanes, ps_track *twin)
{
    PS_EACH_LANE {
        twin->q[l] = lanes->track.q0[l] + lanes->tangents.dq[l];
        twin->v[l] = lanes->track.v0[l] + lanes->tangents.dv[l];
    }
}

/* Scaling by a power of two keeps the offset small and loses nothing. */
PS_INLINE void measure_twin(ps_lanes *lanes, const ps_track *twin)
{
    PS_EACH_LANE {
        double dq = twin->q[l] - lanes->track.q[l], dv = twin->v[l] - lanes->track.v[l];
        double doublings = ps_round(rough_log2(ps_max(fabs(dq), fabs(dv)) * (1 / PS_TWIN_OFFSET)));
        double scale = rough_exp2(-doublings);
        lanes->tangents.dq[l] = dq * scale;
        lanes->tangents.dv[l] = dv * scale;
        lanes->tangents.doublings[l] += doublings;
    }
}

PS_INLINE void load_tangent(ps_lanes *lanes, int l, PS_GLOBAL const ps_case *c)
{
    lanes->needs.tangent |= c->has_tangent;
    lanes->tangents.dq[l] = c->tangent.dq;
    lanes->tangents.dv[l] = c->tangent.dv;
    lanes->tangents.doublings[l] = c->tangent.doublings;
}

PS_INLINE double tangent_alarm(PS_GLOBAL const ps_case *c)
{
    bool is_due = c->has_tangent && c->tangent.quarters < 4;
    return is_due ? (double)(c->tangent.quarters + 1) / 4 * c->grid.t_end : PS_INFINITY;
}

/* Takes the offset after a step that ended in `end`, and notes its growth after each quarter of the run. */
PS_INLINE void store_tangent(const ps_lanes *lanes, int l, PS_GLOBAL ps_case *c, ps_state end)
{
    if (!c->has_tangent)
        return;
    double dq = c->tangent.dq = lanes->tangents.dq[l], dv = c->tangent.dv = lanes->tangents.dv[l];
    c->tangent.doublings = lanes->tangents.doublings[l];
    while (end.t >= tangent_alarm(c)) {
        ps_int i = c->tangent.quarters++;
        double square = fma(dq, dq, dv * dv);
        c->tangent.quarter_time[i] = end.t;
        c->tangent.quarter_position[i] = end.q;
        c->tangent.quarter_growth[i] =
            square > 0 ? fma(c->tangent.doublings, PS_LN2, ps_log(square) / 2) : PS_NAN;
    }
}

/* The mean rate of change of a value noted at the quarters. The first quarter is left to the transient. */
PS_INLINE double late_rate(PS_GLOBAL const ps_case *c, PS_GLOBAL const double *noted)
{
    if (!c->has_tangent || has_failed(c) || c->tangent.quarters < 4)
        return PS_NAN;
    return (noted[3] - noted[0]) / (c->tangent.quarter_time[3] - c->tangent.quarter_time[0]);
}

PS_INLINE void finish_tangent(ps_pass pass, PS_GLOBAL const ps_case *c)
{
    if (is_recorded(pass, PS_OUT_LYAPUNOV))
        put(pass, PS_OUT_LYAPUNOV, c->number, late_rate(c, c->tangent.quarter_growth));
}

#else

#define start_tangent(pass, c, is_needed)
#define load_tangent(lanes, l, c)
#define tangent_alarm(c) PS_INFINITY
#define store_tangent(lanes, l, c, end)
#define finish_tangent(pass, c)

#endif
