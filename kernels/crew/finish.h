/* The results of a case. */

/* Everything but what is watched until t_end. A case of a basin study reports when it settles. */
PS_FUNCTION void report_case(ps_pass pass, PS_GLOBAL ps_case *c)
{
    ps_state end = has_failed(c) ? make_state(PS_NAN, PS_NAN, PS_NAN) : c->body.at;
    put(pass, PS_OUT_STEPS, c->number, c->steps);
    put(pass, PS_OUT_POSITION_END, c->number, end.q);
    put(pass, PS_OUT_VELOCITY_END, c->number, end.v);
    if (c->has_wall)
        report_contacts(pass, c);
    report_basin(pass, c);
    if (is_compared(pass)) {
        raise_status(c, (int)*reference_note(pass, c->physical, PS_NOTE_STATUS));
        report_timing(pass, c, end);
    } else if (pass.job->notes >= 0) {
        note_reference(pass, c, end);
    }
    put(pass, PS_OUT_STATUS, c->number, c->status);
    c->is_reported = true;
    if (!pass.job->is_watched && !is_recorded(pass, PS_OUT_LYAPUNOV) && pass.job->stored_sections == 0)
        c->is_over = true;
}

PS_INLINE void finish_case(ps_pass pass, PS_GLOBAL ps_case *c)
{
    finish_watch(pass, c);
    finish_tangent(pass, c);
    c->number = -1;
}
