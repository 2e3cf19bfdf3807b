#ifndef PS_BOUNDS_H
#define PS_BOUNDS_H

#include <stdint.h>

static inline uint64_t ps_least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t ps_most(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

#endif
