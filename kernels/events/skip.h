/* `step_end` and `bisect` on a step that passes over macro points. Only the points at which something can
 * happen are looked at, so the cost does not grow as dt shrinks. */

/* For how long from x no macro point but the last can show anything new. Outside the wall, that is until the
 * body could reach it. Inside, it is until the body could leave it or turn round. */
PS_INLINE double uneventful_time(const double *gap, double bound, double x)
{
    ps_point p = polynomial_point(gap, PS_DEGREE, x);
    if (p.value > 0)
        return safe_advance(p, bound);
    ps_point depth = {-p.value, -p.slope};
    return ps_min(fabs(p.slope) / bound, safe_advance(depth, bound));
}

/* Cuts the segment at the macro point that needs a stop, if it has one: where `step_end` fires, or, under
 * `bisect`, the last one from which a retry could start. */
PS_FUNCTION void skip_macro_points(PS_GLOBAL ps_case *c, ps_segment *s)
{
    ps_grid grid = c->grid;
    double first = grid_point_until(grid, s->start.t) + 1, last = grid_point_until(grid, s->end.t);
    double gap[PS_ORDER + 1], stop = 0;
    segment_clearance(s, PS_DEGREE, c->wall.position, c->wall.outward, gap);
    double bound = curvature_bound(gap, PS_DEGREE, s->span), k = first;
    while (k <= last) {
        double t = grid_time(grid, k), x = segment_x(s, t);
        ps_state at = segment_state(s, PS_DEGREE, x);
        if (c->events == PS_BISECT ? is_in_contact(c->wall, at) : step_end_fires(c, at.q)) {
            stop = c->events == PS_BISECT ? ps_max(k - 1, first) : k;
            break;
        }
        if (c->events == PS_BISECT)
            stop = k;
        else
            step_end_passes(c, at);
        k = ps_max(grid_point_until(grid, ps_min(t + uneventful_time(gap, bound, x), s->end.t)), k + 1);
    }
    if (stop > 0) {
        c->macro = stop;
        c->stop = grid_time(grid, stop);
        segment_cut(s, PS_DEGREE, segment_x(s, c->stop));
        s->end.t = c->stop;
    }
}
