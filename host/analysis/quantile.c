/* Radix selection: doubles that are not negative sort as their bits do. */
#include "analysis/quantile.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { BUFFER_DIGIT_BITS = 8 };

uint64_t ps_quantile_rank(double level, uint64_t count)
{
    /* 0.07 · 100 is a little over 7 in doubles. */
    uint64_t rank = (uint64_t)ceil(level * (double)count * (1 - 2 * DBL_EPSILON));
    return level < 1 ? rank : count;
}

void ps_quantile_start(ps_quantile *quantile, double level)
{
    quantile->value = NAN;
    quantile->is_known = false;
    quantile->level = level;
    quantile->prefix = quantile->seen = 0;
    quantile->prefix_bits = 0;
}

static uint64_t next_digit(const ps_quantile *quantile, uint64_t key, int bits)
{
    return key << quantile->prefix_bits >> (64 - bits);
}

static void count_buffer(ps_quantile *quantile, uint64_t count, int bits)
{
    memset(quantile->histogram, 0, sizeof *quantile->histogram << bits);
    for (uint64_t i = 0; i < count; i++)
        quantile->histogram[next_digit(quantile, quantile->buffer[i], bits)]++;
}

static bool has_prefix(const ps_quantile *quantile, uint64_t key)
{
    return quantile->prefix_bits == 0 || key >> (64 - quantile->prefix_bits) == quantile->prefix;
}

void ps_quantile_add(ps_quantile *quantile, double value)
{
    uint64_t key;
    memcpy(&key, &value, sizeof key);
    if (quantile->is_known || !has_prefix(quantile, key))
        return;
    if (quantile->seen == PS_QUANTILE_BUFFER)
        count_buffer(quantile, PS_QUANTILE_BUFFER, PS_QUANTILE_DIGIT_BITS);
    if (quantile->seen < PS_QUANTILE_BUFFER)
        quantile->buffer[quantile->seen] = key;
    else
        quantile->histogram[next_digit(quantile, key, PS_QUANTILE_DIGIT_BITS)]++;
    quantile->seen++;
}

/* Moves into the histogram's bin that holds the rank. */
static void extend_prefix(ps_quantile *quantile, int bits)
{
    uint64_t digit = 0, last = (UINT64_C(1) << bits) - 1;
    while (digit < last && quantile->rank > quantile->histogram[digit])
        quantile->rank -= quantile->histogram[digit++];
    quantile->prefix = quantile->prefix << bits | digit;
    quantile->prefix_bits += bits;
}

static uint64_t select_in_buffer(ps_quantile *quantile)
{
    for (uint64_t count = quantile->seen; count > 1 && quantile->prefix_bits < 64;) {
        count_buffer(quantile, count, BUFFER_DIGIT_BITS);
        extend_prefix(quantile, BUFFER_DIGIT_BITS);
        uint64_t kept = 0;
        for (uint64_t i = 0; i < count; i++)
            if (has_prefix(quantile, quantile->buffer[i]))
                quantile->buffer[kept++] = quantile->buffer[i];
        count = kept;
    }
    return quantile->buffer[0];
}

bool ps_quantile_finish_pass(ps_quantile *quantile)
{
    if (quantile->is_known || quantile->seen == 0)
        return quantile->is_known = true;
    if (quantile->prefix_bits == 0)
        quantile->rank = ps_quantile_rank(quantile->level, quantile->seen);
    bool fits = quantile->seen <= PS_QUANTILE_BUFFER;
    if (!fits)
        extend_prefix(quantile, PS_QUANTILE_DIGIT_BITS);
    quantile->is_known = fits || quantile->prefix_bits == 64;
    if (quantile->is_known) {
        uint64_t key = fits ? select_in_buffer(quantile) : quantile->prefix;
        memcpy(&quantile->value, &key, sizeof key);
    }
    quantile->seen = 0;
    return quantile->is_known;
}
