/* Running out of memory in the estimation of constants, and in models with delays and outputs. */
#include "allocation.h"

#include "select/constants/estimates.h"

#define LAG "param k in [0.1, 10]\nstate x\nstate z\ninput u\nz' = x - z\n"

enum {
    ROWS = 64
};

typedef struct constants_job {
    const char *text; /* NULL: a C function */
    size_t horizon;
    bool remainder;
} constants_job;

/* The log has a steady error, so that all but the first leave residuals that are not white. */
static const constants_job jobs[] = {
    {LAG "param d in [0, 1]\nx' = delay(u, d) - k*x\noutput y1 = x + 0*z", .remainder = true},
    {LAG "x' = u - k*x\noutput y1 = x", .horizon = 1},
    {.text = "param k in [0.1, 10]\nstate x\nstate y1\ninput u\nx' = u - k*x\ny1' = 1e6*(x - y1)"},
    {0}};

static int lag(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = u[0] - u[1] * y[0];
    return 0;
}

static uni_status make_system(uni_system **system, const constants_job *self)
{
    if (self->text)
        return uni_system_from_text(system, self->text, strlen(self->text), NULL);
    UNI_TRY(uni_system_create_driven(system, 1, 2, lag, NULL));
    return uni_system_set_parameter(*system, 1, "k", 0.1, 10);
}

static uni_status make_data(uni_data **data, bool silence)
{
    double y[ROWS] = {0}, u[ROWS];
    for (size_t k = 0; k < ROWS; k++) {
        u[k] = (double)(k / 6 % 3);
        y[k] = k > 0 ? 0.8 * y[k - 1] + 0.2 * (u[k - 1] + 0.2) : 0;
    }
    uni_fill(silence ? 20 : 0, NAN, y + 22);
    UNI_TRY(uni_data_create(data, 1, 1));
    return uni_data_add_run(*data, ROWS, 0.2, y, 1, u, 1);
}

static uni_status estimate(const void *context)
{
    const constants_job *self = context;
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_data) data = NULL;
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_estimates) found = NULL;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(make_system(&system, self));
    UNI_TRY(make_data(&data, !self->text));
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set_effort(options, 0.05));
    if (self->horizon > 0)
        UNI_TRY(uni_options_set_horizon(options, self->horizon));
    if (self->remainder) {
        UNI_TRY(uni_options_set_degree(options, 1));
        UNI_TRY(uni_estimate_remainder(&found, system, data, 1, (const char *[]){"x"}, options));
        char *text = NULL;
        UNI_TRY(uni_estimates_to_equations(&text, found));
        uni_text_free(text);
    } else {
        UNI_TRY(uni_estimate_constants(&found, system, data, options));
    }
    return uni_model_from_estimates(&model, found, data);
}

START_TEST(estimating_constants)
{
    fail_allocations(estimate, &jobs[_i]);
}
END_TEST

static uni_status choose_outputs(const void *text)
{
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_model) whole = NULL;
    UNI_OWNED(uni_model) measured = NULL;
    UNI_TRY(uni_system_from_text(&system, text, strlen(text), NULL));
    UNI_TRY(uni_model_from_system(&whole, system, 0.1, 1, NULL));
    return uni_model_with_outputs(&measured, whole, 1, (const char *[]){"y"});
}

START_TEST(a_model_with_other_outputs)
{
    fail_allocations(choose_outputs, "state x\ninput u\nx' = delay(u, 0.15) - x\noutput y = x^2");
}
END_TEST

void add_constants_tests(TCase *tests)
{
    tcase_add_loop_test(tests, estimating_constants, 0, UNI_COUNT(jobs));
    tcase_add_test(tests, a_model_with_other_outputs);
}
