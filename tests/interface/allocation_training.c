/* The half of the suite `allocation` that makes models. */
#include "allocation.h"

#include "approx/approximator.h"
#include "base/numbers.h"
#include "data/system.h"
#include "model/model.h"
#include "support/bumps.h"

typedef struct training_variant {
    uni_method method;
    uni_approach approach;
    uni_family family;
    uni_optimiser optimiser;
    size_t horizon;
    bool grows, known_part, shared, forward_only;
} training_variant;

static int decay(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)u, (void)user;
    dydt[0] = -y[0];
    return 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a uni_reduction */
int sum_over_one_rank(size_t count, double values[], void *user)
{
    (void)count, (void)values, (void)user;
    return 0;
}

static uni_status set_variant(uni_options **made, const training_variant *chosen)
{
    UNI_TRY(uni_options_create(made));
    uni_options *options = *made;
    UNI_TRY(uni_options_set_method(options, chosen->method));
    UNI_TRY(chosen->family == UNI_FAMILY_CUSTOM ? uni_options_set_custom(options, &bumps)
                                                : uni_options_set_family(options, chosen->family));
    UNI_TRY(uni_options_set_approach(options, chosen->approach));
    UNI_TRY(uni_options_set_optimiser(options, chosen->optimiser));
    UNI_TRY(uni_options_set_input_lags(options, UNI_ALL, 1));
    UNI_TRY(uni_options_set_forward_only(options, chosen->forward_only));
    if (chosen->known_part)
        UNI_TRY(uni_options_set_known_part(options, "decay", decay, NULL));
    if (chosen->shared)
        UNI_TRY(uni_options_set_reduction(options, 0, 1, sum_over_one_rank, NULL));
    if (chosen->grows)
        return uni_options_set_target_mse(options, 1e-12);

    UNI_TRY(uni_options_set_max_iterations(options, 2));
    if (chosen->family != UNI_FAMILY_SVR)
        UNI_TRY(uni_options_set_hidden(options, 1, (size_t[]){4}));
    return chosen->horizon ? uni_options_set_horizon(options, chosen->horizon) : UNI_OK;
}

static uni_status train(const training_variant *chosen)
{
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_data) data = NULL;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(set_variant(&options, chosen));
    UNI_TRY(record_run(&data, 1, 1, 0.1));
    return uni_train(&model, data, options);
}

static uni_status train_each(const void *unused)
{
    static const training_variant variants[] = {
        {.method = UNI_METHOD_MEAN},
        {.method = UNI_METHOD_MEAN, .shared = true},
        {.method = UNI_METHOD_RK4, .known_part = true},
        {.method = UNI_METHOD_AB2, .optimiser = UNI_OPTIMISER_LBFGS},
        {.method = UNI_METHOD_NARMAX, .horizon = 3},
        {.family = UNI_FAMILY_RBF, .optimiser = UNI_OPTIMISER_ADAM},
        {.family = UNI_FAMILY_WAVELET},
        {.family = UNI_FAMILY_FUZZY, .optimiser = UNI_OPTIMISER_GENETIC},
        {.family = UNI_FAMILY_SVR},
        {.family = UNI_FAMILY_POLYNOMIAL},
        {.family = UNI_FAMILY_CUSTOM},
    };
    (void)unused;
    for (size_t i = 0; i < UNI_COUNT(variants); i++)
        UNI_TRY(train(&variants[i]));
    return UNI_OK;
}

START_TEST(training)
{
    fail_allocations(train_each, NULL);
}
END_TEST

static uni_status start(const uni_architecture *architecture, bool with_targets)
{
    enum {
        COUNT = 100
    };
    double z[COUNT], targets[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        z[i] = sin((double)i);
        targets[i] = exp(z[i]);
    }
    const uni_sample sample = {.count = COUNT * 4 / 5,
                               .validation_count = COUNT / 5,
                               .inputs = 1,
                               .outputs = 1,
                               .z = z,
                               .targets = with_targets ? targets : NULL};
    uni_random random = uni_random_stream(1, 0);
    UNI_OWNED(uni_approximator) approximator = NULL;
    return uni_approximator_start(&approximator, architecture, &sample, &random, NULL);
}

static uni_status propose_for_many_inputs(void)
{
    static const double z[UNI_MANY_INPUTS + 1] = {1};
    const uni_sample sample = {.count = 1, .inputs = UNI_COUNT(z), .outputs = 1, .z = z};
    const uni_architecture architecture = {.family = UNI_FAMILY_MLP, .layers = 1, .widths = {4}};
    uni_random random = uni_random_stream(1, 0);
    UNI_OWNED(uni_approximator) network = NULL;
    UNI_TRY(uni_approximator_start(&network, &architecture, &sample, &random, NULL));
    return network->family->propose(network, 2, &random);
}

static uni_status select_among_neighbours(void)
{
    enum {
        COUNT = 40,
        INPUTS = 8
    };
    double z[COUNT * INPUTS], targets[COUNT];
    for (size_t i = 0; i < UNI_COUNT(z); i++)
        z[i] = sin((double)(i * i));
    for (size_t i = 0; i < COUNT; i++)
        targets[i] = exp(z[i * INPUTS]);
    const uni_sample sample = {
        .count = COUNT, .inputs = INPUTS, .outputs = 1, .z = z, .targets = targets};
    UNI_OWNED(uni_approximator) polynomial = NULL;
    return uni_approximator_start(&polynomial, &(uni_architecture){.family = UNI_FAMILY_POLYNOMIAL},
                                  &sample, NULL, NULL);
}

static uni_status start_each(const void *unused)
{
    (void)unused;
    UNI_TRY(start(&(uni_architecture){.family = UNI_FAMILY_FUZZY, .rule_tables = true}, true));
    UNI_TRY(start(&(uni_architecture){.family = UNI_FAMILY_SVR, .bypass = {true, true}}, true));
    UNI_TRY(propose_for_many_inputs());
    UNI_TRY(select_among_neighbours());
    return start(&(uni_architecture){.family = UNI_FAMILY_SVR}, false);
}

START_TEST(starting_in_the_rarer_ways)
{
    fail_allocations(start_each, NULL);
}
END_TEST

#ifdef WITH_GSL
static uni_status learn(const training_variant *chosen)
{
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_model) model = NULL;
    double error = 0, euler_error = 0;
    UNI_TRY(set_variant(&options, chosen));
    if (!chosen->grows)
        UNI_TRY(uni_options_set_patterns(options, 30));
    UNI_TRY(uni_system_create(&system, 2, pendulum_rhs, NULL));
    UNI_TRY(uni_system_set_state(system, 0, "theta", -6, 6));
    UNI_TRY(uni_system_set_state(system, 1, "omega", -1, 1));
    UNI_TRY(uni_learn(&model, system, 0.02, options));
    return uni_compare_with_euler(model, system, 0.02, 1, &error, &euler_error);
}

enum {
    DECAYING_STATES = 6
};

static int all_decay(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    for (size_t i = 0; i < DECAYING_STATES; i++)
        dydt[i] = -y[i];
    return 0;
}

/* The step is long enough to need substeps. */
static uni_status learn_by_polynomial(void)
{
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(uni_system_create(&system, DECAYING_STATES, all_decay, NULL));
    for (size_t i = 0; i < DECAYING_STATES; i++)
        UNI_TRY(uni_system_set_state(system, i, NULL, -1, 1));
    UNI_OWNED(uni_options) options = NULL;
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set_threads(options, 1));
    return uni_learn(&model, system, 1, options);
}

static uni_status learn_each(const void *unused)
{
    static const training_variant variants[] = {
        {.method = UNI_METHOD_MEAN},
        {.method = UNI_METHOD_RK4},
        {.method = UNI_METHOD_RK4, .approach = UNI_APPROACH_INDIRECT, .grows = true},
        {.method = UNI_METHOD_MEAN, .forward_only = true},
    };
    (void)unused;
    for (size_t i = 0; i < UNI_COUNT(variants); i++)
        UNI_TRY(learn(&variants[i]));
    return learn_by_polynomial();
}

START_TEST(learning)
{
    fail_allocations(learn_each, NULL);
}
END_TEST
#endif

void add_training_tests(TCase *tests)
{

    tcase_add_test(tests, training);
    tcase_add_test(tests, starting_in_the_rarer_ways);
#ifdef WITH_GSL
    tcase_add_test(tests, learning);
#endif
}
