/* A table of cases, one column a parameter, as spreadsheets and scripts save it. */
#ifndef PS_CASE_LIST_H
#define PS_CASE_LIST_H

#include "support/error.h"
#include "sweep/sweep.h"

enum { PS_MAX_CASE_LIST_MIB = 1024, PS_MAX_CASE_ROWS = 100000000 };

/* Attaches each column to its parameter of the sweep. `name` stands for the text in messages. */
bool ps_parse_case_list(const char *text, const char *name, ps_sweep *sweep, uint64_t *rows, ps_error *error);

#endif
