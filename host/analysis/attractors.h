/* The last pass of a basin study. */
#ifndef PS_ATTRACTORS_H
#define PS_ATTRACTORS_H

#include "store/result.h"

/* Numbers the attractors from the cases' signatures and writes every variable whose slot is −1. It reads none
 * of those, so it can be run again after a kill. It fails with PS_STOPPED once `keep_going`, if given, is
 * false. */
bool ps_number_attractors(ps_result *result, bool (*keep_going)(void *context), void *context,
                          ps_error *error);

#endif
