#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/quantile.h"
#include "analysis/view.h"
#include "config/config.h"
#include "support/hash.h"

enum { MANY = 3 * PS_QUANTILE_BUFFER };

static ps_quantile quantile;
static double values[MANY], sorted[MANY];

static double scattered(uint64_t i)
{
    return (double)(ps_hash(PS_HASH_START, &i, sizeof i) >> 11) * 0x1p-53;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Checks some percentiles against a sort, and returns the most passes that one took. */
static int check_percentiles(size_t count)
{
    static const size_t percents[] = {1, 7, 50, 99, 100};
    for (size_t i = 0; i < count; i++)
        sorted[i] = values[i];
    qsort(sorted, count, sizeof *sorted, ascending);
    int most = 0;
    for (size_t p = 0; p < sizeof percents / sizeof *percents; p++) {
        int passes = 0;
        ps_quantile_start(&quantile, (double)percents[p] / 100);
        do {
            for (size_t i = 0; i < count; i++)
                ps_quantile_add(&quantile, values[i]);
            passes++;
        } while (!ps_quantile_finish_pass(&quantile));
        assert_true(quantile.value == sorted[(percents[p] * count + 99) / 100 - 1]);
        most = passes > most ? passes : most;
    }
    return most;
}

static void quantiles_are_exact_on_both_sides_of_the_buffer(void **state)
{
    (void)state;
    for (size_t i = 0; i < MANY; i++)
        values[i] = i % 150 == 3 ? INFINITY : i % 40 == 0 ? 0 : exp(-30 * scattered(i));
    assert_int_equal(check_percentiles(1), 1);
    assert_int_equal(check_percentiles(100), 1);
    assert_int_equal(check_percentiles(PS_QUANTILE_BUFFER), 1);
    assert_int_equal(check_percentiles(PS_QUANTILE_BUFFER + 1), 2);
}

static void quantiles_tell_apart_values_that_differ_in_the_last_bit(void **state)
{
    (void)state;
    for (size_t i = 0; i < MANY; i++)
        values[i] = i % 2 ? 0.25 : nextafter(0.25, 1);
    assert_int_equal(check_percentiles(MANY), 4);
}

static void no_values_have_no_quantile(void **state)
{
    (void)state;
    ps_quantile_start(&quantile, 0.5);
    assert_true(ps_quantile_finish_pass(&quantile));
    assert_true(isnan(quantile.value));
}

static ps_sweep *load(const char *yaml)
{
    ps_error error;
    ps_sweep *sweep = ps_sweep_from_text(yaml, "test", (ps_overrides){0}, &error);
    assert_non_null(sweep);
    return sweep;
}

static void tiles_cover_every_combination_once_and_in_order(void **state)
{
    (void)state;
    ps_sweep *sweep = load("{model: pendulum, t_end: 1, solver: {dt: [0.1, 0.2, 0.3]},"
                           " parameters: {b: [0, 1, 2, 3], theta0: [0, 1], L: [1, 2, 3, 4, 5]}}");
    ps_view whole = ps_whole_view(sweep);
    ps_dims dims = ~ps_start_dims(sweep);
    for (uint64_t limit = 1; limit <= 61; limit++) {
        uint64_t next = 0;
        while (next < 60) {
            ps_view tile = ps_view_tile(&whole, dims, next, limit);
            uint64_t size = ps_view_size(&tile, dims);
            assert_in_range(size, 1, limit);
            assert_int_equal(ps_view_size(&tile, PS_ALL_DIMS), 2 * size);
            for (uint64_t i = 0; i < size; i++, next++) {
                ps_view part = ps_view_part(&tile, dims, i);
                assert_int_equal(ps_view_first_case(&part), next / 5 * 10 + next % 5);
            }
        }
        assert_int_equal(next, 60);
    }
    ps_sweep_free(sweep);
}

static void views_count_beyond_32_bits(void **state)
{
    (void)state;
    ps_sweep *sweep = load("{model: pendulum, t_end: 1, solver: {dt: [0.1, 0.2]}, parameters:"
                           " {b: {from: 0, to: 1, count: 100000}, L: {from: 1, to: 2, count: 100000}}}");
    ps_view whole = ps_whole_view(sweep), last = ps_view_part(&whole, PS_ALL_DIMS, 19999999999);
    assert_int_equal(ps_view_size(&whole, PS_ALL_DIMS), 20000000000);
    assert_int_equal(ps_view_first_case(&last), 19999999999);
    assert_true(ps_view_setting(&last, PS_SET_DT) == 0.2);
    ps_sweep_free(sweep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_exact_on_both_sides_of_the_buffer),
        cmocka_unit_test(quantiles_tell_apart_values_that_differ_in_the_last_bit),
        cmocka_unit_test(no_values_have_no_quantile),
        cmocka_unit_test(tiles_cover_every_combination_once_and_in_order),
        cmocka_unit_test(views_count_beyond_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
