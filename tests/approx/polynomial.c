#include "samples.h"

static const uni_architecture usual = {.family = UNI_FAMILY_POLYNOMIAL};

static void two_laws(const double *z, double *targets)
{
    targets[0] = 0.5 - 2 * z[1] + 1e-4 * z[0] * z[0] * z[2];
    targets[1] = 3 * z[0] * z[1] * z[2] - pow(z[2], 5);
}

static void smooth_law(const double *z, double *targets)
{
    targets[0] = sin(2 * z[0]) * exp(z[1]);
}

static size_t free_weights(const uni_approximator *polynomial)
{
    size_t count = 0;
    for (size_t e = 0; e < polynomial->parameter_count; e++) {
        count += !polynomial->frozen[e];
        ck_assert(!polynomial->frozen[e] || polynomial->parameters[e] == 0);
    }
    return count;
}

START_TEST(exact_data_give_exactly_the_terms)
{
    UNI_SCOPED_POOL(pool);
    const uni_sample sample = sample_of(&pool, two_laws, 3, 2, 200, 0, (uint64_t)_i);
    UNI_OWNED(uni_approximator) polynomial = started(usual, &sample);
    ck_assert_str_eq(description_of(&pool, polynomial), "polynomial 3-2, 5 terms\n"
                                                        "  y = 0.5 - 2*b + 0.0001*a^2*c\n"
                                                        "  w = 3*a*b*c - 1*c^5\n");
    ck_assert_uint_eq(free_weights(polynomial), 5);
    check_family(polynomial);
}
END_TEST

static void five_laws(const double *z, double *targets)
{
    for (int k = 0; k < 5; k++)
        targets[k] = k + z[0] * pow(z[1], k) * z[2] - z[k % 3];
}

/* Up to four outputs have a kernel each, which takes a block in strips of two lengths. */
START_TEST(any_number_of_outputs_is_evaluated_alike)
{
    UNI_SCOPED_POOL(pool);
    const uni_sample sample = sample_of(&pool, five_laws, 3, 5, 200, 0, 1);
    uni_architecture architecture = usual;
    architecture.bypass = (uni_choice){.given = true, .value = _i % 2};
    UNI_OWNED(uni_approximator) widest = started(architecture, &sample);
    uni_approximator form = *widest;
    form.outputs = (size_t)_i;
    UNI_OWNED(uni_approximator) polynomial = NULL;
    assert_ok(uni_approximator_create(&polynomial, &form));
    check_derivatives(polynomial, 40);
    check_derivatives(polynomial, 48);
}
END_TEST

START_TEST(equations_are_in_the_users_units)
{
    UNI_SCOPED_POOL(pool);
    const uni_sample sample = sample_of(&pool, two_laws, 3, 2, 200, 0, 1);
    uni_architecture architecture = usual;
    architecture.bypass = (uni_choice){true, true};
    UNI_OWNED(uni_approximator) polynomial = started(architecture, &sample);
    ck_assert_uint_eq(polynomial->features, 3);
    polynomial->input_scales[0] = (uni_scale){0, 10};
    polynomial->input_scales[1] = (uni_scale){-1, 4};
    polynomial->output_scales[0] = (uni_scale){1, 100};
    ck_assert_ptr_nonnull(
        strstr(description_of(&pool, polynomial), "y = 51 - 50*(b + 1) + 0.0001*a^2*c\n"));
}
END_TEST

static void sparse_law(const double *z, double *targets)
{
    targets[0] = 0.6 * z[0] - 0.4 * z[3] * z[17] + 0.5 * z[9] * z[9] * z[19];
}

START_TEST(noise_adds_no_term_among_thousands)
{
    UNI_SCOPED_POOL(pool);
    const uni_sample sample = sample_of(&pool, sparse_law, 20, 1, 1000, 0.1, (uint64_t)_i);
    UNI_OWNED(uni_approximator) polynomial = started(usual, &sample);
    ck_assert_uint_eq(free_weights(polynomial), 3);
    double truth = 0;
    sparse_law(sample.z, &truth);
    assert_near(value_of(polynomial, sample.z, 0), truth, 0.03);
}
END_TEST

START_TEST(a_smooth_law_is_approximated_within_the_terms_allowed)
{
    UNI_SCOPED_POOL(pool);
    const uni_sample sample = sample_of(&pool, smooth_law, 2, 1, 600, 0, 1);
    const size_t terms = _i == 0 ? 12 : 64;
    UNI_OWNED(uni_approximator)
    polynomial = started((uni_architecture){UNI_FAMILY_POLYNOMIAL, 1, .widths = {terms}}, &sample);
    ck_assert_uint_le(free_weights(polynomial), terms);
    for (size_t p = sample.count; p < sample.count + sample.validation_count; p++)
        assert_near(value_of(polynomial, sample.z + 2 * p, 0), sample.targets[p],
                    _i == 0 ? 1e-2 : 1e-7);
}
END_TEST

START_TEST(what_the_sample_cannot_judge_is_left_to_training)
{
    UNI_SCOPED_POOL(pool);
    uni_sample sample = sample_of(&pool, NULL, 3, 2, 50, 0, 1);
    UNI_OWNED(uni_approximator) full = started(usual, &sample);
    ck_assert_uint_eq(free_weights(full), 2 * 20);
    check_family(full);

    const double z[] = {1, 0, -1, 0, 0.5, 0, 0.2, 0}, targets[] = {2, -2, 1, 0.4};
    sample = (uni_sample){.count = 4, .inputs = 2, .outputs = 1, .z = z, .targets = targets};
    UNI_OWNED(uni_approximator) blind = started(usual, &sample);
    ck_assert_uint_eq(free_weights(blind), 2);
    ck_assert_str_eq(description_of(&pool, blind), "polynomial 2-1, 1 terms\n  y = 2*a\n");
}
END_TEST

START_TEST(bad_sizes_and_shapes_are_refused)
{
    UNI_SCOPED_POOL(pool);
    const uni_sample sample = sample_of(&pool, sparse_law, 20, 1, 50, 0, 1);
    uni_approximator *none = NULL;
    const uni_family family = UNI_FAMILY_POLYNOMIAL;
    assert_fails(try_start(&none, (uni_architecture){family, .degree = 30}, &sample),
                 UNI_ERR_MEMORY, "GB");
    assert_fails(try_start(&none, (uni_architecture){family, 1, .widths = {2000}}, &sample),
                 UNI_ERR_ARGUMENT, "too many");
    assert_fails(try_shape(family, 1, (size_t[]){2}, 0), UNI_ERR_ARGUMENT, "shape");
    assert_fails(try_shape(family, 2, (size_t[]){0, 2}, 0), UNI_ERR_ARGUMENT, "highest power");
    assert_fails(try_shape(family, 3, (size_t[]){2, 2, 1}, 0), UNI_ERR_ARGUMENT, "factors");
    assert_fails(try_shape(family, 4, (size_t[]){2, 2, 5, 0}, 0), UNI_ERR_ARGUMENT, "term 1");
    assert_fails(try_shape(family, 4, (size_t[]){2, 2, 0, 1}, 0), UNI_ERR_ARGUMENT, "term 1");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, exact_data_give_exactly_the_terms, 1, 6);
    tcase_add_loop_test(tests, any_number_of_outputs_is_evaluated_alike, 1, 6);
    tcase_add_test(tests, equations_are_in_the_users_units);
    tcase_add_loop_test(tests, noise_adds_no_term_among_thousands, 1, 9);
    tcase_add_loop_test(tests, a_smooth_law_is_approximated_within_the_terms_allowed, 0, 2);
    tcase_add_test(tests, what_the_sample_cannot_judge_is_left_to_training);
    tcase_add_test(tests, bad_sizes_and_shapes_are_refused);
}
