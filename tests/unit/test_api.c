/* Linked against the shared library alone, as a user's program is. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <math.h>
#include <pendsweep.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CASES = 600 };

static const char yaml[] = "model: pendulum\n"
                           "t_end: 1\n"
                           "parameters: {theta0: {from: 0.1, to: 1.5, count: 300}, b: [0, 0.1], wall: 0}\n";

typedef struct {
    char folder[32];
    pendsweep_config *config;
    pendsweep_options options;
    pendsweep_error error;
} fixture;

static int set_up(void **state)
{
    fixture *f = *state = test_malloc(sizeof *f);
    *f = (fixture){.folder = "/tmp/pendsweep-api-XXXXXX", .options = PENDSWEEP_DEFAULT_OPTIONS};
    f->options.backend = "openmp";
    return !mkdtemp(f->folder) || chdir(f->folder) != 0 || setenv("PENDSWEEP_BATCH_CASES", "32", 1) != 0 ||
           pendsweep_config_from_string(yaml, &f->config, NULL) != PENDSWEEP_OK;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int tear_down(void **state)
{
    fixture *f = *state;
    int failed = chdir("/") != 0 || nftw(f->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) != 0;
    pendsweep_config_free(f->config);
    test_free(f);
    return failed;
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static off_t size_of(const char *path)
{
    struct stat status = {0};
    assert_int_equal(stat(path, &status), 0);
    return status.st_size;
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void assert_refused(pendsweep_status status, const pendsweep_error *error, const char *words)
{
    assert_int_equal(status, PENDSWEEP_BAD_INPUT);
    if (!strstr(error->message, words))
        fail_msg("`%s` lacks `%s`", error->message, words);
}

static pendsweep_status run(fixture *f)
{
    return pendsweep_run(f->config, "out.h5", &f->options, &f->error);
}

static pendsweep_status override(fixture *f, const char *first, const char *second)
{
    return pendsweep_config_override(f->config, (const char *[]){first, second}, second ? 2 : 1, &f->error);
}

static void bad_config_gives_a_message_and_no_handle(void **state)
{
    fixture *f = *state;
    pendsweep_config *config = f->config;
    const char typo[] = "model: pendulum\nt_end: 1\nparameters: {thetaO: 1}\n";
    assert_refused(pendsweep_config_from_string(typo, &config, &f->error), &f->error,
                   "did you mean `theta0`");
    assert_null(config);
    assert_refused(pendsweep_config_from_file("absent.yaml", &config, &f->error), &f->error, "absent.yaml");
    assert_int_equal(pendsweep_config_from_string(typo, &config, NULL), PENDSWEEP_BAD_INPUT);
}

static void null_arguments_are_refused(void **state)
{
    fixture *f = *state;
    pendsweep_error *error = &f->error;
    pendsweep_config *config = NULL;
    assert_refused(pendsweep_config_from_string(NULL, &config, error), error, "`yaml` is NULL");
    assert_refused(pendsweep_config_from_string(yaml, NULL, error), error, "`config` is NULL");
    assert_refused(pendsweep_config_from_file(NULL, &config, error), error, "`path` is NULL");
    assert_refused(pendsweep_config_override(f->config, NULL, 1, error), error, "`assignments` is NULL");
    assert_refused(override(f, NULL, NULL), error, "is NULL");
    assert_refused(pendsweep_run(NULL, "out.h5", NULL, error), error, "`config` is NULL");
    assert_refused(pendsweep_run(f->config, NULL, NULL, error), error, "`output` is NULL");
    assert_int_equal(pendsweep_config_cases(NULL), 0);
    pendsweep_config_free(NULL);
}

static void case_list_is_found_beside_the_file(void **state)
{
    fixture *f = *state;
    assert_int_equal(mkdir("study", 0700), 0);
    write_file("study/list.csv", "theta0\n0.1\n0.2\n0.3\n");
    write_file("study/c.yaml", "model: pendulum\nt_end: 1\ncases: list.csv\n");
    pendsweep_config *config = NULL;
    assert_int_equal(pendsweep_config_from_file("study/c.yaml", &config, &f->error), PENDSWEEP_OK);
    assert_int_equal(pendsweep_config_cases(config), 3);
    pendsweep_config_free(config);
}

static void overrides_add_up_and_a_bad_one_changes_nothing(void **state)
{
    fixture *f = *state;
    assert_int_equal(override(f, "L=[1, 2, 3]", NULL), PENDSWEEP_OK);
    assert_refused(override(f, "m=[1, 2]", "g=heavy"), &f->error, "heavy");
    assert_int_equal(pendsweep_config_cases(f->config), 3 * CASES);
    assert_int_equal(override(f, "b=0.125", NULL), PENDSWEEP_OK);
    assert_string_equal(f->error.message, "");
    assert_int_equal(pendsweep_config_cases(f->config), 3 * CASES / 2);
    assert_int_equal(override(f, "b=[0, 1, 2, 3]", NULL), PENDSWEEP_OK);
    assert_int_equal(pendsweep_config_cases(f->config), 6 * CASES);
}

static void text_gives_the_same_config_again(void **state)
{
    fixture *f = *state;
    assert_int_equal(override(f, "integrator=[euler, rk4]", "dt=0.01"), PENDSWEEP_OK);
    pendsweep_config *copy = NULL;
    assert_int_equal(pendsweep_config_from_string(pendsweep_config_text(f->config), &copy, NULL),
                     PENDSWEEP_OK);
    assert_int_equal(pendsweep_config_cases(copy), 2 * CASES);
    assert_string_equal(pendsweep_config_text(copy), pendsweep_config_text(f->config));
    pendsweep_config_free(copy);
}

static void bad_options_write_nothing(void **state)
{
    fixture *f = *state;
    const size_t size = sizeof f->options;
    const struct {
        pendsweep_options options;
        const char *words;
    } rows[] = {
        {{0}, "PENDSWEEP_DEFAULT_OPTIONS"},
        {{.size = size, .backend = "openml"}, "did you mean"},
        {{.size = size, .threads = -1}, "threads"},
        {{.size = size, .time_limit = NAN}, "time_limit"},
        {{.size = size, .shard = 2, .shard_count = 2}, "shard"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        f->options = rows[i].options;
        assert_refused(run(f), &f->error, rows[i].words);
    }
    assert_false(exists("out.h5") || exists("out.h5.partial"));
}

static void result_is_replaced_only_by_force(void **state)
{
    fixture *f = *state;
    write_file("out.h5", "mine");
    assert_refused(run(f), &f->error, "out.h5");
    assert_int_equal(size_of("out.h5"), 4);
    f->options.force = true;
    assert_int_equal(run(f), PENDSWEEP_OK);
    assert_true(size_of("out.h5") > CASES * (off_t)sizeof(double));
}

typedef struct {
    pthread_t caller;
    uint64_t finished;
    bool goes_on;
} watcher;

static bool watch(void *context, uint64_t finished, uint64_t total)
{
    watcher *seen = context;
    assert_true(pthread_equal(pthread_self(), seen->caller));
    assert_int_equal(total, CASES);
    assert_in_range(finished, seen->finished, total);
    seen->finished = finished;
    return seen->goes_on;
}

static void callback_stops_a_run_that_then_resumes(void **state)
{
    fixture *f = *state;
    watcher seen = {.caller = pthread_self()};
    f->options.progress = watch;
    f->options.context = &seen;
    assert_int_equal(run(f), PENDSWEEP_STOPPED);
    assert_true(exists("out.h5.partial") && !exists("out.h5"));

    seen.goes_on = true;
    f->options.resume = true;
    assert_int_equal(run(f), PENDSWEEP_OK);
    assert_int_equal(seen.finished, CASES);
    assert_true(exists("out.h5") && !exists("out.h5.partial"));
}

typedef struct {
    const pendsweep_config *config;
    char output[16];
    pendsweep_status status;
} job;

static void *run_job(void *argument)
{
    job *own = argument;
    own->status = pendsweep_run(own->config, own->output, NULL, NULL);
    return NULL;
}

static void threads_share_a_config(void **state)
{
    const fixture *f = *state;
    job jobs[] = {{f->config, "a.h5", PENDSWEEP_FAILED}, {f->config, "b.h5", PENDSWEEP_FAILED}};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_job, &jobs[0]), 0);
    run_job(&jobs[1]);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(jobs[0].status == PENDSWEEP_OK && exists("a.h5"));
    assert_true(jobs[1].status == PENDSWEEP_OK && exists("b.h5"));
}

static void ignore_signal(int number)
{
    (void)number;
}

/* PoCL's compiler installs handlers of its own, which the library must take back. */
static void signal_handlers_stay_the_callers(void **state)
{
    fixture *f = *state;
    const int numbers[] = {SIGINT, SIGTERM, SIGUSR1};
    for (int i = 0; i < 3; i++)
        signal(numbers[i], ignore_signal);
    f->options.backend = "opencl";
    assert_int_equal(run(f), PENDSWEEP_OK);
    for (int i = 0; i < 3; i++)
        assert_true(signal(numbers[i], SIG_DFL) == ignore_signal);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(signal_handlers_stay_the_callers), /* first, while no driver is loaded */
        TEST(bad_config_gives_a_message_and_no_handle),
        TEST(null_arguments_are_refused),
        TEST(case_list_is_found_beside_the_file),
        TEST(overrides_add_up_and_a_bad_one_changes_nothing),
        TEST(text_gives_the_same_config_again),
        TEST(bad_options_write_nothing),
        TEST(result_is_replaced_only_by_force),
        TEST(callback_stops_a_run_that_then_resumes),
        TEST(threads_share_a_config),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
