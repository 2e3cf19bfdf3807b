/* The record of a case's contacts. */

PS_INLINE void record_depth(PS_GLOBAL ps_case *c, double q)
{
    if (c->wall.outward * (q - c->contacts.deepest) < 0)
        c->contacts.deepest = q;
}

PS_FUNCTION void record_contact(ps_pass pass, PS_GLOBAL ps_case *c, ps_state impact)
{
    ps_int i = (ps_int)c->contacts.count++, stored = pass.job->stored_contacts;
    c->contacts.last_time = impact.t;
    record_depth(c, impact.q);
    if (c->is_reported)
        return;
    if (i < stored) {
        ps_int element = c->number * stored + i;
        put(pass, PS_OUT_CONTACT_TIME, element, impact.t);
        put(pass, PS_OUT_IMPACT_SPEED, element, fabs(impact.v));
        put(pass, PS_OUT_PENETRATION, element, ps_max(-wall_gap(c->wall, impact.q), 0));
    }
    if (is_compared(pass))
        match_contact(pass, c, i, impact.t);
    else if (pass.job->notes >= 0 && i < noted_contacts(pass))
        *reference_note(pass, c->physical, PS_NOTE_CONTACT_TIME + i) = impact.t;
}

/* The reset of `bisect` and `locate`. */
PS_INLINE void leave_wall(PS_GLOBAL ps_case *c)
{
    c->body = rebound(c->model, c->wall, c->rest_speed, c->body.at);
    if (c->body.at.t < c->body.rest_until && ps_is_nan(c->contacts.rest_time))
        c->contacts.rest_time = c->body.at.t;
}

PS_INLINE void report_contacts(ps_pass pass, PS_GLOBAL const ps_case *c)
{
    ps_int count = (ps_int)c->contacts.count, stored = pass.job->stored_contacts;
    put(pass, PS_OUT_CONTACT_COUNT, c->number, c->contacts.count);
    put(pass, PS_OUT_LAST_CONTACT_TIME, c->number, c->contacts.last_time);
    put(pass, PS_OUT_REST_TIME, c->number, c->contacts.rest_time);
    put(pass, PS_OUT_MAX_PENETRATION, c->number,
        has_failed(c) ? PS_NAN : -wall_gap(c->wall, c->contacts.deepest));
    put_rest(pass, PS_OUT_CONTACT_TIME, c->number, stored, count, PS_NAN);
    put_rest(pass, PS_OUT_IMPACT_SPEED, c->number, stored, count, PS_NAN);
    put_rest(pass, PS_OUT_PENETRATION, c->number, stored, count, PS_NAN);
}
