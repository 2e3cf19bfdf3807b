/* What the tests of host/config share. */
#ifndef PS_TEST_CONFIG_SUPPORT_H
#define PS_TEST_CONFIG_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "config/config.h"

#define PENDULUM "model: pendulum\nt_end: 2\n"
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SET(...) ((ps_overrides){(const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__}))})
#define NOTHING_SET ((ps_overrides){0})

static inline ps_sweep *accepted(ps_sweep *sweep, const ps_error *error)
{
    if (!sweep) {
        fail_msg("refused: %s", error->message);
        __builtin_unreachable();
    }
    return sweep;
}

static inline ps_sweep *load(const char *config, ps_overrides overrides)
{
    ps_error error;
    return accepted(ps_sweep_from_text(config, "c.yaml", overrides, &error), &error);
}

static inline void assert_says(const ps_error *error, const char *words)
{
    if (error->code != PS_BAD_INPUT || !strstr(error->message, words))
        fail_msg("expected \"%s\", but got status %d and \"%s\"", words, error->code, error->message);
}

static inline void assert_refused(const char *config, ps_overrides overrides, const char *words)
{
    ps_error error = {0};
    ps_sweep *sweep = ps_sweep_from_text(config, "c.yaml", overrides, &error);
    assert_says(&error, words);
    assert_null(sweep);
}

static inline void assert_exactly(double value, double expected)
{
    if (value != expected)
        fail_msg("expected %.17g, but got %.17g", expected, value);
}

/* A parameter or a solver setting. */
static inline const ps_input *input_named(const ps_sweep *sweep, const char *name)
{
    for (int i = 0; i < sweep->model->parameter_count; i++)
        if (strcmp(sweep->parameters[i].field->name, name) == 0)
            return &sweep->parameters[i];
    for (int i = 0; i < PS_SETTING_COUNT; i++)
        if (strcmp(sweep->settings[i].field->name, name) == 0)
            return &sweep->settings[i];
    fail_msg("no input is named %s", name);
    __builtin_unreachable();
}

static inline double value_in(const ps_sweep *sweep, const char *name, uint64_t case_number)
{
    return ps_case_value(sweep, case_number, input_named(sweep, name));
}

#endif
