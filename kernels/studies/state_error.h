/* max_state_error. Storing the reference at every macro point would take unbounded memory, so each case that
 * records it steps its own copy of the reference, with the functions that `exact` and `locate` use. */

PS_INLINE void start_shadow(PS_GLOBAL ps_case *c)
{
    ps_shadow shadow = {.next = {c->body.at, 0}};
    if (wall_gap(c->wall, c->body.at.q) == 0 && c->wall.outward * c->body.at.v <= 0)
        shadow.next = rebound(c->model, c->wall, PS_DEFAULT_REST_SPEED, c->body.at);
    c->shadow = shadow;
}

PS_CALLED void step_shadow(PS_GLOBAL ps_case *c)
{
    ps_body body = c->shadow.next;
    ps_segment s;
    if (body.at.t < body.rest_until) {
        segment_of_rest(&s, PS_ORDER, body.at, ps_min(body.rest_until, c->grid.t_end));
        body.at = s.end;
    } else {
        s.start = body.at;
        taylor_series(c->model, true, s.start, s.q);
        s.end.t = ps_min(s.start.t + taylor_step_size(s.q), c->grid.t_end);
        ps_point end = polynomial_point(s.q, PS_ORDER, s.end.t - s.start.t);
        body.at = s.end = make_state(s.end.t, end.value, end.slope);
        taylor_segment(&s);
        if (c->has_wall && locate(c->wall, &s, PS_ORDER) != PS_FREE)
            body = rebound(c->model, c->wall, PS_DEFAULT_REST_SPEED, s.end);
    }
    c->shadow.t0 = s.start.t;
    PS_UNROLL
    for (int k = 0; k <= PS_ORDER; k++)
        c->shadow.q[k] = s.q[k];
    c->shadow.next = body;
    c->shadow.steps++;
}

/* NaN once the reference has failed. */
PS_INLINE double shadow_position(PS_GLOBAL ps_case *c, double t)
{
    while (c->shadow.next.at.t < t) {
        if (c->shadow.steps >= c->max_steps || !is_sound(c->shadow.next.at))
            return PS_NAN;
        step_shadow(c);
    }
    if (t == c->shadow.next.at.t)
        return c->shadow.next.at.q;
    double q[PS_ORDER + 1];
    PS_UNROLL
    for (int k = 0; k <= PS_ORDER; k++)
        q[k] = c->shadow.q[k];
    return polynomial_value(q, PS_ORDER, t - c->shadow.t0);
}

/* Compares the macro points before `until`. */
PS_INLINE void compare_states(PS_GLOBAL ps_case *c, const ps_segment *s, double until)
{
    for (; c->shadow.point <= c->grid.count && !ps_is_nan(c->shadow.worst); c->shadow.point++) {
        double t = grid_time(c->grid, c->shadow.point);
        if (t >= until)
            break;
        double reference = shadow_position(c, t), q = polynomial_value(s->q, PS_DEGREE, segment_x(s, t));
        c->shadow.worst = ps_max(c->shadow.worst, fabs(q - reference));
        c->shadow.largest = ps_max(c->shadow.largest, fabs(reference));
    }
}

PS_INLINE double max_state_error(PS_GLOBAL const ps_case *c)
{
    return c->shadow.worst == 0 ? 0 : c->shadow.worst / c->shadow.largest;
}
