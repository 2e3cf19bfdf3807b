/* Makes the same text C11 and OpenCL C 1.2. Only operations that IEEE 754 rounds exactly are used anywhere in
 * the kernels (+, −, ·, /, sqrt, fma, floor), so every device gives the same bits. */
#ifndef PS_MATH_PORTABLE_H
#define PS_MATH_PORTABLE_H

#ifndef PS_LANES
#define PS_LANES 1
#endif

#ifdef __OPENCL_VERSION__

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define PS_GLOBAL __global
#define PS_TABLE __constant
#define ps_bits_of as_ulong
#define ps_from_bits as_double
#define ps_fetch_add atomic_add
#define ps_lowest_bit(bits) (63 - (int)clz((bits) & -(bits)))
#define PS_ASSERT(invariant) ((void)0)
typedef ulong ps_bits;

#else

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#define PS_GLOBAL
#define PS_TABLE static const
#define ps_fetch_add(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED)
#define ps_lowest_bit __builtin_ctzll
#define PS_ASSERT assert /* in the sanitizer build */
typedef uint64_t ps_bits;

static inline ps_bits ps_bits_of(double x)
{
    ps_bits bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double ps_from_bits(ps_bits bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

#endif

/* PoCL runs a GPU's shape only to test it, and would take four times as long to build it as one function. */
#if PS_LANES == 1 && defined(PS_INTEGRATORS) && defined(__OPENCL_VERSION__) && defined(__x86_64__)
#define PS_INLINE static inline
#else
#define PS_INLINE static inline __attribute__((always_inline))
#endif

#define PS_CALLED static __attribute__((noinline, unused))

/* A call on a GPU would move its arguments from registers to memory; on a CPU it keeps the code small. */
#if PS_LANES == 1
#define PS_FUNCTION PS_INLINE
#define PS_ALIGNED
#else
#define PS_FUNCTION PS_CALLED
#define PS_ALIGNED __attribute__((aligned(64)))
#endif

#if defined(__AVX512F__) && !defined(__OPENCL_VERSION__)
#define PS_VECTOR_LANES 8
#else
#define PS_VECTOR_LANES 4
#endif

/* Loops over lanes, which never depend on each other.
 *
 * A sine is one long chain of operations that wait for each other, so a loop with one interleaves four
 * vectors. gcc has no pragma for that, but does it when the loop also stores a type a quarter as wide. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare
#define PS_LOOP(i, count, action) for (int i = 0; i < (count); (action), i++)
#if PS_LANES == 1
#define PS_EACH_OF(i, count) PS_LOOP(i, count, (void)0)
#define PS_INTERLEAVED(lanes) PS_EACH_LANE
#elif defined(__clang__)
#define PS_EACH_OF(i, count)                                                                                 \
    _Pragma("clang loop vectorize(assume_safety) interleave_count(1)") PS_LOOP(i, count, (void)0)
#define PS_INTERLEAVED(lanes)                                                                                \
    _Pragma("clang loop vectorize(assume_safety) interleave_count(4)") PS_LOOP(l, PS_LANES, (void)0)
#else
#define PS_EACH_OF(i, count) _Pragma("GCC ivdep") PS_LOOP(i, count, (void)0)
#define PS_INTERLEAVED(lanes)                                                                                \
    _Pragma("GCC ivdep") _Pragma("GCC unroll 1") PS_LOOP(l, PS_LANES, (lanes)->narrow[l] = (short)l)
#endif
#define PS_EACH_LANE PS_EACH_OF (l, PS_LANES)

/* Between loops over lanes. Or gcc carries whole arrays from one to the next in registers, and spills them.
 */
#if PS_LANES > 1 && !defined(__clang__)
#define PS_LANES_IN_MEMORY() __asm__ volatile("" ::: "memory")
#else
#define PS_LANES_IN_MEMORY() ((void)0)
#endif

/* Unrolled loops keep arrays in registers. A CPU's scalar code gains too little for the time to compile it.
 */
#ifdef PS_GROUP_NAME
#define PS_UNROLL
#elif defined(__clang__) || defined(__OPENCL_VERSION__)
#define PS_UNROLL _Pragma("unroll")
#else
#define PS_UNROLL _Pragma("GCC unroll 4096")
#endif

/* For a loop whose body is too long to be copied. */
#if defined(__clang__) || defined(__OPENCL_VERSION__)
#define PS_ROLLED _Pragma("unroll 1")
#else
#define PS_ROLLED _Pragma("GCC unroll 1")
#endif

#define PS_NAN ps_from_bits((ps_bits)0x7ff8 << 48)
#define PS_INFINITY ps_from_bits((ps_bits)0x7ff0 << 48)

/* Unlike fmin and fmax, these are one instruction. A NaN gives `b`. */
PS_INLINE double ps_min(double a, double b)
{
    return a < b ? a : b;
}

PS_INLINE double ps_max(double a, double b)
{
    return a > b ? a : b;
}

/* `condition ? a : b`. Of several conditionals on related tests gcc makes branches, which it cannot
 * vectorise. */
PS_INLINE double ps_blend(bool condition, double a, double b)
{
    ps_bits mask = -(ps_bits)condition;
    return ps_from_bits((ps_bits_of(a) & mask) | (ps_bits_of(b) & ~mask));
}

PS_INLINE bool ps_is_nan(double x)
{
    return x != x;
}

#endif
