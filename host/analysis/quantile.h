/* An exact quantile of any number of values in fixed memory. The values are shown again until it is known:
 *
 *     ps_quantile_start(q, 0.99);
 *     do ... ps_quantile_add(q, value) ... while (!ps_quantile_finish_pass(q));
 *
 * One pass serves while they fit the buffer. Otherwise each pass fixes 16 more bits of the answer. */
#ifndef PS_QUANTILE_H
#define PS_QUANTILE_H

#include <stdbool.h>
#include <stdint.h>

enum { PS_QUANTILE_BUFFER = 1 << 18, PS_QUANTILE_DIGIT_BITS = 16 };

typedef struct {
    double value; /* once known; NaN when there were no values */
    bool is_known;
    double level;
    uint64_t prefix; /* the answer's leading bits */
    int prefix_bits;
    uint64_t rank, seen; /* among the values that begin with them; ranks count from 1 */
    uint64_t buffer[PS_QUANTILE_BUFFER];
    uint64_t histogram[1 << PS_QUANTILE_DIGIT_BITS];
} ps_quantile;

/* How many of `count` values make up at least the share `level`. The quantile is the value of this rank. */
uint64_t ps_quantile_rank(double level, uint64_t count);

void ps_quantile_start(ps_quantile *quantile, double level);
void ps_quantile_add(ps_quantile *quantile, double value); /* 0 to +infinity */
bool ps_quantile_finish_pass(ps_quantile *quantile);

#endif
