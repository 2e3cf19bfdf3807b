/* Keeps built OpenCL programs between runs. It is only ever a help: failures are misses. */
#ifndef PS_PROGRAM_CACHE_H
#define PS_PROGRAM_CACHE_H

#include <stddef.h>
#include <stdint.h>

/* The caller frees it. NULL when there is none, or it is damaged. */
unsigned char *ps_cache_read(uint64_t key, size_t *size);
void ps_cache_write(uint64_t key, const unsigned char *binary, size_t size);

#endif
