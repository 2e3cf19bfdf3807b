/* Everything that a case keeps between two visits of the scalar code, and so between launches. */

typedef struct {
    double count, last_time, rest_time;
    double deepest; /* position */
    double matched, worst_error;
} ps_contacts;

/* A macro step that `bisect` retries. */
typedef struct {
    double early, late; /* the bracket */
    ps_int stage;
} ps_bisection;
enum { PS_FIRST_TRY, PS_NARROWING, PS_CLOSING };

/* What has been seen of the motion so far. A retry takes it back. */
typedef struct {
    ps_int sample;
    double lowest[PS_MAX_QUANTITIES], highest[PS_MAX_QUANTITIES];
} ps_seen;

/* The reference, advanced beside the case. */
typedef struct {
    double t0, q[PS_ORDER + 1]; /* its series from t0 until next.at.t */
    ps_body next;
    double steps, point; /* the next macro point to compare */
    double worst, largest;
} ps_shadow;

typedef struct {
    double dq, dv, doublings;
    ps_int quarters; /* of t_end that have passed */
    double quarter_time[4], quarter_growth[4], quarter_position[4];
} ps_tangent;

/* The attractor that a case has settled on. */
typedef struct {
    double kind, period, turns, q, v, a, b; /* the signature, see job.h */
    double time, winding, mean_velocity;
} ps_verdict;

enum { PS_RING = 4 * PS_MAX_PERIOD };

typedef struct {
    ps_verdict verdict;
    double well, spin;    /* of a case without a drive */
    double turn;          /* the last whole turn passed in the direction of spin */
    ps_state at_turn;     /* the state there */
    double drive_period;  /* 0 without a drive */
    double section_steps; /* macro steps in it */
    ps_int sections, section_count;
    ps_bits angle_cells, velocity_cells;
    double q[PS_RING], v[PS_RING], doublings[PS_RING]; /* at the latest sections */
} ps_basin;

typedef struct {
    ps_int number, physical; /* in the batch; `number` is −1 for no case */
    ps_model model;
    ps_wall wall;
    ps_grid grid;
    double substeps, rtol, atol, event_tol, rest_speed, max_steps;
    int events, status;
    bool has_wall, has_dt;
    bool is_armed;    /* step_end can fire */
    bool is_over;     /* at t_end, or failed */
    bool is_settled;  /* on an attractor */
    bool is_reported; /* its outcome is written; it runs on only for what is watched until t_end */
    bool has_tangent;

    ps_body body;
    double macro;    /* the point that it is heading for */
    double halt;     /* the next point that lanes may not pass: a section, or the last */
    double stop;     /* the time that it is heading for */
    ps_state anchor; /* where a retry starts */
    ps_bisection bisection;
    double steps, retries;
    double planned_n; /* of a fixed-step lane, when it was planned */
    double proposal;  /* of an adaptive lane */
    ps_contacts contacts;
#if PS_WITH_EXTRAS
    unsigned extremes; /* a bit for each quantity whose extremes are recorded */
    bool is_watched;
    ps_seen seen, seen_at_anchor;
    ps_shadow shadow;
#endif
#if PS_WITH_TANGENT
    ps_tangent tangent;
#endif
#if PS_WITH_BASINS
    ps_basin basin;
#endif
} ps_case;

PS_INLINE void raise_status(PS_GLOBAL ps_case *c, int status)
{
    if (status > c->status)
        c->status = status;
    if (status >= PS_DIVERGED)
        c->is_over = true;
}

PS_INLINE bool has_failed(PS_GLOBAL const ps_case *c)
{
    return c->status >= PS_DIVERGED;
}

PS_INLINE double steps_left(PS_GLOBAL const ps_case *c)
{
    return c->max_steps - c->steps - c->contacts.count;
}

#define PS_POSITION_LIMIT (PS_MODEL_IS_ANGLE ? PS_ANGLE_LIMIT : 1e300)

PS_INLINE bool is_sound(ps_state at)
{
    return fabs(at.q) < PS_POSITION_LIMIT && fabs(at.v) < PS_INFINITY;
}
