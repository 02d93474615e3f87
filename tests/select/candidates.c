/* The candidates that compete with the default network. */
#include "base/numbers.h"
#include "data/system.h"
#include "model/model.h"
#include "optimise/problems.h"

#include <uni/uni.h>

typedef struct ring {
    size_t states;
    double bend, rate;
} ring;

/* Lorenz-96, with a term that no polynomial gives exactly. */
static int lorenz96(double t, const double y[], double dydt[], void *user)
{
    (void)t;
    const ring *own = user;
    const size_t n = own->states;
    for (size_t i = 0; i < n; i++)
        dydt[i] = own->rate * ((y[(i + 1) % n] - y[(i + n - 2) % n]) * y[(i + n - 1) % n] - y[i] +
                               own->bend * tanh(2 * y[(i + 3) % n]));
    return 0;
}

static int ripples(double t, const double y[], double dydt[], void *user)
{
    (void)t;
    const ring *own = user;
    double sum = 0;
    for (size_t i = 0; i < own->states; i++)
        sum += y[i];
    for (size_t i = 0; i < own->states; i++)
        dydt[i] = sin(5 * sum + (double)i);
    return 0;
}

static uni_model *learnt(uni_rhs rhs, ring *own, double dt, uni_options *options, double *closer)
{
    UNI_OWNED(uni_system) system = NULL;
    assert_ok(uni_system_create(&system, own->states, rhs, own));
    for (size_t i = 0; i < own->states; i++)
        assert_ok(uni_system_set_state(system, i, NULL, -1, 1));
    uni_model *model = NULL;
    options->work = 1e8;
    assert_ok(uni_options_set_patterns(options, 1000));
    assert_ok(uni_learn(&model, system, dt, options));
    double error = 0, euler_error = 0;
    assert_ok(uni_compare_with_euler(model, system, dt, 2, &error, &euler_error));
    *closer = euler_error / error;
    return model;
}

START_TEST(products_of_states_go_to_a_polynomial)
{
    ring rings[] = {{12, 0, 1}, {12, 1, 1}, {5, 0, 1}, {8, 0, 10}};
    UNI_OWNED(uni_options) options = small_options(0, 0);
    double closer = 0;
    UNI_OWNED(uni_model) model = learnt(lorenz96, &rings[_i], 0.1, options, &closer);
    ck_assert_int_eq(uni_model_family(model), UNI_FAMILY_POLYNOMIAL);
    ck_assert_int_eq(uni_model_method(model), UNI_METHOD_RK45);
    ck_assert_int_eq(model->members->substeps > 1, rings[_i].rate > 1);
    ck_assert_double_gt(closer, 1000);
    ck_assert_str_eq(uni_model_notices(model), "");
}
END_TEST

START_TEST(the_sparse_read_out_is_the_dense_one)
{
    enum {
        STATES = 16,
        LANES = 16
    };
    UNI_OWNED(uni_options) options = small_options(0, 0);
    double closer = 0;
    UNI_OWNED(uni_model) model = learnt(lorenz96, &(ring){STATES, 0, 1}, 0.1, options, &closer);
    const uni_approximator *polynomial = model->members->dynamics;
    ck_assert_double_gt(polynomial->packed[0], 0);
    const size_t lanes = _i ? LANES : 1;
    UNI_SCOPED_POOL(pool);
    double *scratch = UNI_TAKE(&pool, double, uni_approximator_scratch_size(polynomial, lanes));
    double z[STATES * LANES], sparse[STATES * LANES], dense[STATES * LANES];
    for (size_t i = 0; i < UNI_COUNT(z); i++)
        z[i] = sin((double)i);
    uni_approximator_evaluate(polynomial, lanes, z, sparse, scratch);
    uni_approximator_record(polynomial, lanes, z, dense, scratch);
    for (size_t i = 0; i < STATES * lanes; i++)
        assert_near(sparse[i], dense[i], 1e-14);
}
END_TEST

START_TEST(what_the_user_chose_is_kept)
{
    UNI_OWNED(uni_options) options = small_options(0, 0);
    if (_i)
        assert_ok(uni_options_set_family(options, UNI_FAMILY_MLP));
    else
        assert_ok(uni_options_set_method(options, UNI_METHOD_MEAN));
    double closer = 0;
    UNI_OWNED(uni_model) model = learnt(lorenz96, &(ring){6, 0, 1}, 0.02, options, &closer);
    ck_assert_int_eq(uni_model_method(model), UNI_METHOD_MEAN);
    ck_assert_int_eq(uni_model_family(model), _i ? UNI_FAMILY_MLP : UNI_FAMILY_POLYNOMIAL);
}
END_TEST

START_TEST(a_model_behind_euler_says_so)
{
    UNI_OWNED(uni_options) options = small_options(0, 0);
    double closer = 0;
    UNI_OWNED(uni_model) model = learnt(ripples, &(ring){.states = 7}, 1e-4, options, &closer);
    ck_assert_double_lt(closer, 1);
    ck_assert(strstr(uni_model_notices(model), "less accurate than plain Euler"));
}
END_TEST

/* y' = -y + bend(W y), for a dense W. */
static uni_system *dense_system(size_t states, const char *bend)
{
    uni_random random = uni_random_stream(1, 0);
    uni_text text = {0};
    for (size_t i = 0; i < states; i++) {
        uni_text_append(&text, "state y%zu in [-1, 1]\ny%zu' = -y%zu + %s(0", i, i, i, bend);
        for (size_t j = 0; j < states; j++)
            uni_text_append(&text, " %+.2f*y%zu", uni_random_uniform(&random, -0.8, 0.8), j);
        uni_text_append(&text, ")\n");
    }
    uni_system *system = NULL;
    assert_ok(uni_system_from_text(&system, text.characters, text.length, NULL));
    uni_text_free(text.characters);
    return system;
}

static uni_model *learnt_on(const uni_system *system, uni_options *options, double work,
                            double *closer)
{
    uni_model *model = NULL;
    options->work = work;
    assert_ok(uni_learn(&model, system, 0.1, options));
    double error = 0, euler_error = 0;
    assert_ok(uni_compare_with_euler(model, system, 0.1, 2, &error, &euler_error));
    *closer = euler_error / error;
    return model;
}

/* After the default network, and before it. */
START_TEST(a_dense_system_goes_to_a_perceptron_for_f)
{
    UNI_OWNED(uni_system) system = dense_system(_i ? 14 : 6, "tanh");
    UNI_OWNED(uni_options) options = small_options(0, 0);
    double closer = 0;
    UNI_OWNED(uni_model) model = learnt_on(system, options, _i ? 0 : 4e9, &closer);
    ck_assert_int_eq(uni_model_family(model), UNI_FAMILY_MLP);
    ck_assert_int_eq(uni_model_method(model), UNI_METHOD_RK45);
    ck_assert_double_gt(closer, 1000);
    ck_assert_str_eq(uni_model_notices(model), "");
}
END_TEST

/* Unless the user has named the method. */
START_TEST(what_cannot_be_learnt_is_left_to_the_equations)
{
    UNI_OWNED(uni_system) system = dense_system(6, "sin");
    UNI_OWNED(uni_options) options = small_options(0, 0);
    assert_ok(uni_options_set_patterns(options, 300));
    assert_ok(uni_options_set_method(options, _i ? UNI_METHOD_RK45 : UNI_METHOD_AUTO));
    double closer = 0;
    UNI_OWNED(uni_model) model = learnt_on(system, options, 1e8, &closer);
    ck_assert_int_eq(uni_model_parameter_count(model) > 0, _i);
    ck_assert_int_eq(closer < 1000, _i);
    ck_assert_int_eq(!strstr(uni_model_notices(model), "the equations themselves. For"), _i);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, products_of_states_go_to_a_polynomial, 0, 4);
    tcase_add_loop_test(tests, the_sparse_read_out_is_the_dense_one, 0, 2);
    tcase_add_loop_test(tests, what_the_user_chose_is_kept, 0, 2);
    tcase_add_test(tests, a_model_behind_euler_says_so);
    tcase_add_loop_test(tests, a_dense_system_goes_to_a_perceptron_for_f, 0, 2);
    tcase_add_loop_test(tests, what_cannot_be_learnt_is_left_to_the_equations, 0, 2);
}
