/* A case against its reference, which an earlier pass has left in the notes. */

PS_INLINE bool is_compared(ps_pass pass)
{
    return pass.job->notes >= 0 && !pass.job->is_reference;
}

PS_INLINE ps_int noted_contacts(ps_pass pass)
{
    return PS_NOTED_CONTACTS(pass.job->stored_contacts, pass.job->compared_contacts);
}

PS_INLINE double reference_contact(ps_pass pass, PS_GLOBAL const ps_case *c, ps_int i)
{
    bool happened = i >= 0 && i < *reference_note(pass, c->physical, PS_NOTE_CONTACT_COUNT);
    return happened ? *reference_note(pass, c->physical, PS_NOTE_CONTACT_TIME + i) : PS_NAN;
}

/* Contact i is matched when all earlier ones are and the reference's i-th is the nearest to it. */
PS_INLINE void match_contact(ps_pass pass, PS_GLOBAL ps_case *c, ps_int i, double t)
{
    if (c->contacts.matched != i || i + 1 >= noted_contacts(pass))
        return;
    double error = t - reference_contact(pass, c, i);
    if (ps_is_nan(error) || fabs(t - reference_contact(pass, c, i - 1)) < fabs(error) ||
        fabs(t - reference_contact(pass, c, i + 1)) < fabs(error))
        return;
    c->contacts.matched++;
    if (i < pass.job->stored_contacts)
        put(pass, PS_OUT_TIMING_ERROR, c->number * pass.job->stored_contacts + i, error);
    if (i < pass.job->compared_contacts)
        c->contacts.worst_error = ps_max(fabs(error), c->contacts.worst_error);
}

PS_INLINE double max_timing_error(ps_pass pass, PS_GLOBAL const ps_case *c)
{
    double own = c->contacts.count, theirs = *reference_note(pass, c->physical, PS_NOTE_CONTACT_COUNT);
    double matched = c->contacts.matched, most = ps_max(own, theirs);
    if (has_failed(c))
        return c->status == PS_INVALID ? PS_NAN : PS_INFINITY;
    if (most == 0)
        return PS_NAN;
    if (matched >= ps_min(most, (double)pass.job->compared_contacts))
        return c->contacts.worst_error;
    if (own == theirs || matched != most - 1)
        return PS_INFINITY;
    /* The partner of a last contact may lie just beyond t_end. */
    double lone = own > theirs ? c->contacts.last_time : reference_contact(pass, c, (ps_int)matched);
    return ps_max(c->grid.t_end - lone, c->contacts.worst_error);
}

PS_INLINE void report_timing(ps_pass pass, PS_GLOBAL const ps_case *c, ps_state end)
{
    double q = *reference_note(pass, c->physical, PS_NOTE_POSITION);
    double v = *reference_note(pass, c->physical, PS_NOTE_VELOCITY);
    double points = c->status == PS_INVALID ? 0 : grid_point_until(c->grid, c->body.at.t);
    put(pass, PS_OUT_END_ERROR, c->number, fabs(end.q - q));
    put(pass, PS_OUT_ENERGY_ERROR, c->number,
        model_energy(c->model, end.q, end.v) - model_energy(c->model, q, v));
    put(pass, PS_OUT_MACRO_STEPS, c->number, c->has_dt ? points + c->retries : c->steps);
    put(pass, PS_OUT_MATCHED_CONTACTS, c->number,
        ps_min(c->contacts.matched, (double)pass.job->compared_contacts));
    put(pass, PS_OUT_MAX_TIMING_ERROR, c->number, max_timing_error(pass, c));
    put_rest(pass, PS_OUT_TIMING_ERROR, c->number, pass.job->stored_contacts, (ps_int)c->contacts.matched,
             PS_NAN);
}

PS_INLINE void note_reference(ps_pass pass, PS_GLOBAL const ps_case *c, ps_state end)
{
    *reference_note(pass, c->physical, PS_NOTE_STATUS) = c->status;
    *reference_note(pass, c->physical, PS_NOTE_POSITION) = end.q;
    *reference_note(pass, c->physical, PS_NOTE_VELOCITY) = end.v;
    *reference_note(pass, c->physical, PS_NOTE_CONTACT_COUNT) = c->contacts.count;
}
