/* A case from its number. */

PS_INLINE double read_setting(ps_pass pass, int setting, ps_int index)
{
    return read_input(pass, &pass.job->settings[setting], index);
}

/* False when the host marked a parameter as outside its domain, by making it infinite. */
PS_INLINE bool read_case(ps_pass pass, PS_GLOBAL ps_case *c, ps_int number)
{
    ps_int setting = (unsigned)number / (unsigned)pass.job->physical_count;
    c->number = number;
    c->physical = number - setting * pass.job->physical_count;

    double p[PS_MODEL_PARAMETERS];
    bool is_allowed = true;
    PS_UNROLL
    for (int i = 0; i < PS_MODEL_PARAMETERS; i++) {
        p[i] = read_input(pass, &pass.job->parameters[i], c->physical);
        is_allowed &= p[i] != PS_INFINITY;
    }
    c->model = model_make(p);
    c->wall = model_wall(p);
    c->has_wall = !ps_is_nan(c->wall.position);
    c->body.at = model_start(p);
    c->body.rest_until = 0;

    double dt = read_setting(pass, PS_SET_DT, setting), t_end = pass.job->t_end;
    c->has_dt = !ps_is_nan(dt);
    c->grid = make_grid(c->has_dt ? dt : t_end,
                        c->has_dt ? read_setting(pass, PS_SET_STEP_PHASE, setting) : 0, t_end);
    c->events = c->has_wall ? (int)read_setting(pass, PS_SET_EVENTS, setting) : PS_LOCATE;
    c->substeps = PS_IS_ADAPTIVE ? 1 : read_setting(pass, PS_SET_SUBSTEPS, setting);
    c->rtol = read_setting(pass, PS_SET_RTOL, setting);
    c->atol = read_setting(pass, PS_SET_ATOL, setting);
    c->event_tol = read_setting(pass, PS_SET_EVENT_TOL, setting);
    c->rest_speed = read_setting(pass, PS_SET_REST_SPEED, setting);
    return is_allowed;
}

/* Steps are counted in doubles, which are whole up to 2^53. */
PS_INLINE bool is_valid(PS_GLOBAL const ps_case *c)
{
    return model_is_valid(c->model, c->grid.t_end) && !(wall_gap(c->wall, c->body.at.q) < 0) &&
           c->grid.count * c->substeps < 0x1p52;
}

PS_INLINE void start_on_wall(ps_pass pass, PS_GLOBAL ps_case *c)
{
    double outward_speed = c->wall.outward * c->body.at.v;
    if (c->events == PS_STEP_END) {
        if (outward_speed < 0)
            step_end_looks(pass, c);
    } else if (outward_speed <= 0) {
        if (outward_speed < 0)
            record_contact(pass, c, c->body.at);
        leave_wall(c);
    }
}

PS_FUNCTION void start_case(ps_pass pass, PS_GLOBAL ps_case *c, ps_int number)
{
    bool is_allowed = read_case(pass, c, number);
    ps_contacts none = {.last_time = PS_NAN, .rest_time = PS_NAN, .deepest = c->wall.position};
    c->contacts = none;
    c->status = PS_OK;
    c->is_armed = true;
    c->is_over = c->is_settled = c->is_reported = c->has_tangent = false;
    c->bisection.stage = PS_FIRST_TRY;
    c->steps = c->retries = 0;
    c->proposal = 0x1p-10;
    start_basin(pass, c);
    clear_sections(pass, c);
    start_tangent(pass, c, has_sections(c));
    start_watch(pass, c);
    c->max_steps =
        pass.job->max_steps > 0 ? pass.job->max_steps : ps_max(10 * c->grid.count * c->substeps, 1e6);

    if (!is_allowed || !is_valid(c)) {
        raise_status(c, PS_INVALID);
    } else if (!is_sound(c->body.at)) {
        raise_status(c, PS_DIVERGED);
    } else {
        if (wall_gap(c->wall, c->body.at.q) == 0)
            start_on_wall(pass, c);
        basin_at_start(pass, c);
        head_for(c, 1);
    }
}
