/* What all integrators hold in lanes: one array a value, one element a case. */

enum { PS_MODEL_WORDS = sizeof(ps_model) / sizeof(double) };

typedef struct {
    double words[PS_MODEL_WORDS][PS_LANES];
} ps_models;

typedef union {
    ps_model model;
    double words[PS_MODEL_WORDS];
} ps_model_words;

/* A solution before and after the last step. */
typedef struct PS_ALIGNED {
    double q0[PS_LANES], v0[PS_LANES], q[PS_LANES], v[PS_LANES];
#ifdef PS_TRACK_ROWS
    double rows[PS_TRACK_ROWS][PS_LANES]; /* the step's interpolant */
#endif
} ps_track;

/* Work that at least one lane asks for. Doing it for the others changes none of their results. */
typedef struct {
    bool drive, hull, well, tangent;
} ps_needs;

/* A lane is flagged once its case leaves the open interval (low, high) or comes near its well. */
typedef struct {
    double low[PS_LANES], high[PS_LANES];
    double well[PS_LANES];
    ps_int flagged[PS_LANES];
} ps_sentries;

/* A small offset from the solution, carried along with it. It has been halved `doublings` times. */
typedef struct {
    double dq[PS_LANES], dv[PS_LANES], doublings[PS_LANES];
} ps_tangents;

PS_INLINE ps_model lane_model(const ps_models *models, int l)
{
    ps_model_words both;
    PS_UNROLL
    for (int i = 0; i < PS_MODEL_WORDS; i++)
        both.words[i] = models->words[i][l];
    return both.model;
}

PS_INLINE void set_lane_model(ps_models *models, int l, ps_model model)
{
    ps_model_words both = {model};
    PS_UNROLL
    for (int i = 0; i < PS_MODEL_WORDS; i++)
        models->words[i][l] = both.words[i];
}

PS_INLINE void track_move(ps_track *y, int l, double q, double v)
{
    y->q0[l] = y->q[l];
    y->v0[l] = y->v[l];
    y->q[l] = q;
    y->v[l] = v;
}

/* False for NaN. */
PS_INLINE bool is_between_sentries(const ps_sentries *sentries, int l, double q)
{
    return (q > sentries->low[l]) & (q < sentries->high[l]);
}
