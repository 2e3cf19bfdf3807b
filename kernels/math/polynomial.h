/* Polynomials, lowest coefficient first. `degree` is always a constant, so that the loops unroll. */
#ifndef PS_MATH_POLYNOMIAL_H
#define PS_MATH_POLYNOMIAL_H

#include "math/portable.h"

/* The order of the Taylor integrator, which no other interpolant exceeds. */
#define PS_ORDER 20

/* A CPU's scalar code spends most of a contact in loops over terms, so it unrolls those too. */
#if defined(PS_GROUP_NAME) && defined(__OPTIMIZE__) && !defined(__clang__)
#define PS_UNROLL_TERMS _Pragma("GCC unroll 32")
#else
#define PS_UNROLL_TERMS PS_UNROLL
#endif

typedef struct {
    double value, slope;
} ps_point;

PS_INLINE double polynomial_value(const double *c, int degree, double x)
{
    double value = c[degree];
    PS_UNROLL_TERMS
    for (int k = degree - 1; k >= 0; k--)
        value = fma(value, x, c[k]);
    return value;
}

PS_INLINE ps_point polynomial_point(const double *c, int degree, double x)
{
    ps_point p = {c[degree], 0};
    PS_UNROLL_TERMS
    for (int k = degree - 1; k >= 0; k--) {
        p.slope = fma(p.slope, x, p.value);
        p.value = fma(p.value, x, c[k]);
    }
    return p;
}

/* The polynomial of side·(c − level). */
PS_INLINE void polynomial_clearance(const double *c, int degree, double level, double side, double *clearance)
{
    clearance[0] = side * (c[0] - level);
    PS_UNROLL
    for (int k = 1; k <= degree; k++)
        clearance[k] = side * c[k];
}

/* No second derivative on [0, span] is larger in magnitude. */
PS_INLINE double curvature_bound(const double *c, int degree, double span)
{
    double bound = 0;
    PS_UNROLL_TERMS
    for (int k = degree; k >= 2; k--)
        bound = fma(bound, span, k * (k - 1) * fabs(c[k]));
    return bound;
}

/* Whether a polynomial that comes to `end` is sure to lie between the bounds on (0, span]. With M bounding
 * its curvature, it keeps within Mx²/2 of its first tangent and within M·span²/8 of its chord. The first
 * clears one that leaves a bound, the second one that passes near it. */
PS_INLINE bool keeps_between(const double *c, int degree, double span, double end, double low, double high)
{
    double sag = curvature_bound(c, degree, span) * span * span, ahead = fma(c[1], span, c[0]);
    bool is_above = ((c[0] >= low) & (ahead - sag / 2 > low)) | (ps_min(c[0], end) - sag / 8 > low);
    bool is_below = ((c[0] <= high) & (ahead + sag / 2 < high)) | (ps_max(c[0], end) + sag / 8 < high);
    return is_above & is_below;
}

/* How far a function that is not negative at `p` must go before it can fall below 0: the first zero of
 * value + slope·x − bound·x²/2, in the form that does not cancel. */
PS_INLINE double safe_advance(ps_point p, double bound)
{
    double root = sqrt(fma(p.slope, p.slope, 2 * bound * p.value));
    bool falls = p.slope < 0;
    double advance = (falls ? 2 * p.value : p.slope + root) / (falls ? root - p.slope : bound);
    return (falls | (bound > 0)) ? advance : PS_INFINITY;
}

/* A round of first_root, from the point `p` at x. Its answer, or NaN if that takes another round. */
PS_INLINE double advance_to_root(ps_point p, double bound, double span, double *x)
{
    double from = *x, advance = safe_advance(p, bound);
    *x += advance;
    /* What is left is at most bound·advance²/|slope|. */
    double root = ps_blend(bound * advance * advance <= -0x1p-54 * p.slope * *x, *x, PS_NAN);
    return ps_blend(p.value <= 0, from, ps_blend(*x <= span, root, PS_INFINITY));
}

/* The first x in [0, span] at which a polynomial with c[0] ≥ 0 comes down to 0; infinity if there is none.
 *
 * Conservative advancement: it never steps over a root, however brief the dip, and converges quadratically on
 * a simple one. Zeros at x = 0 are divided out of `c` first, so a start on 0 is a root only if the polynomial
 * goes negative from there. It gives up on one that hugs 0 for thousands of rounds, which are
 * added to `rounds`. */
PS_INLINE double first_root(double *c, int degree, double span, int *rounds)
{
    for (int zeros = 0; c[0] == 0; zeros++) {
        if (zeros == degree)
            return PS_INFINITY;
        PS_UNROLL
        for (int k = 0; k < degree; k++)
            c[k] = c[k + 1];
        c[degree] = 0;
    }
    double bound = curvature_bound(c, degree, span), x = 0;
    ps_point p = {c[0], c[1]};
    for (int round = 0; round < 4096; round++, ++*rounds) {
        double root = advance_to_root(p, bound, span, &x);
        if (!ps_is_nan(root))
            return root;
        p = polynomial_point(c, degree, x);
    }
    return PS_INFINITY;
}

#endif
