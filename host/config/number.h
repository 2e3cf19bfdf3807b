/* Numbers as users write them, whatever the locale. */
#ifndef PS_NUMBER_H
#define PS_NUMBER_H

#include "support/error.h"

enum { PS_NUMBER_SIZE = 32 };

/* Reads `0.5`, `30 deg`, `pi/2`, `-2*pi`, `2/3` or `5 ms` as a finite number in SI units and radians. A
 * suffix must suit `units`; NULL admits any. The message gives the cause alone: the caller adds the place. */
bool ps_parse_number(const char *text, const char *units, double *value, ps_error *error);

/* Whether ps_parse_number converts from `unit` to `units`. */
bool ps_check_unit(const char *unit, const char *units, ps_error *error);

/* The shortest text that reads back as the same double. Returns `text`. */
char *ps_format_number(double value, char text[PS_NUMBER_SIZE]);

/* The time coordinate of a trajectory's sample, rounded as the points of a range are. */
double ps_sample_time(double interval, unsigned long long sample);

#endif
