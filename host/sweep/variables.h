/* The one table of what a result can hold. */
#ifndef PS_VARIABLES_H
#define PS_VARIABLES_H

#include "sweep/sweep.h"

typedef enum {
    PS_ALWAYS,     /* stored whatever record.variables says */
    PS_BY_DEFAULT, /* stored unless record.variables leaves it out */
    PS_BY_NAME,    /* stored only when record.variables names it */
    PS_UNAVAILABLE /* `obstacle` says why */
} ps_availability;

typedef struct {
    ps_variable variable;
    ps_availability availability;
    const char *obstacle; /* follows the name in a message: "needs a wall" */
} ps_offer;

/* Lists every variable of the sweep's model, status first, and returns how many. It reads the sweep's model,
 * study, has_wall, is_driven, inner_length and dt. */
int ps_offer_variables(const ps_sweep *sweep, ps_offer offers[PS_MAX_VARIABLES]);

/* The stored variable of that name, or NULL. */
const ps_variable *ps_find_variable(const ps_sweep *sweep, const char *name);

/* Indexed by ps_inner; NULL for PS_SCALAR. */
extern const char *const ps_inner_names[PS_INNER_COUNT];

#endif
