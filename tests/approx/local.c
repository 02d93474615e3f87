/* Radial basis networks, wavelet networks and fuzzy systems. */
#include "approx/local/local.h"
#include "samples.h"

enum {
    RBF,
    WAVELET,
    GAUSSIAN_RULES,
    TRIANGULAR_RULES,
    KINDS
};

static uni_architecture architecture_of(int kind)
{
    static const uni_family families[] = {UNI_FAMILY_RBF, UNI_FAMILY_WAVELET, UNI_FAMILY_FUZZY,
                                          UNI_FAMILY_FUZZY};
    return (uni_architecture){.family = families[kind],
                              .membership = (uni_membership)(kind == TRIANGULAR_RULES)};
}

static uni_approximator *with_units(uni_architecture architecture, size_t inputs, size_t outputs,
                                    size_t units)
{
    UNI_SCOPED_POOL(pool);
    const uni_sample sample = sample_of(&pool, NULL, inputs, outputs, 200, 0, 1);
    architecture.layers = units > 0;
    architecture.widths[0] = units;
    return started(architecture, &sample);
}

static void set_parameters(uni_approximator *approximator, const double *parameters)
{
    uni_copy(approximator->parameter_count, parameters, approximator->parameters);
    uni_approximator_refresh(approximator);
}

START_TEST(derivatives_and_program_match_the_values)
{
    for (size_t units = 3; units <= 19; units += 8) {
        uni_architecture architecture = architecture_of(_i);
        architecture.bypass = (uni_choice){true, units == 11};
        UNI_OWNED(uni_approximator) local = with_units(architecture, 1 + units / 5, 2, units);
        check_family(local);
    }
}
END_TEST

/* These counts reach each width of strip, the lanes left over, and the path that stores units. */
START_TEST(blocks_agree_for_any_number_of_outputs)
{
    for (size_t outputs = 1; outputs <= 5; outputs++) {
        uni_architecture architecture = architecture_of(_i);
        architecture.bypass = (uni_choice){true, outputs % 2};
        UNI_OWNED(uni_approximator) local = with_units(architecture, 2, outputs, 3);
        check_derivatives(local, 40);
        check_derivatives(local, 48);
    }
}
END_TEST

START_TEST(a_wavelet_has_no_mean)
{
    UNI_OWNED(uni_approximator) wavelet = with_units(architecture_of(WAVELET), 2, 1, 1);
    set_parameters(wavelet, (double[]){0.1, -0.2, 2, 3, 1, 0});
    ck_assert_double_eq(value_of(wavelet, (double[]){0.1, -0.2}, 0), 1);
    double sum = 0;
    for (int a = -40; a <= 40; a++)
        for (int b = -40; b <= 40; b++)
            sum += value_of(wavelet, (double[]){a / 10.0, b / 10.0}, 0);
    assert_near(sum, 0, 1e-10);
}
END_TEST

START_TEST(triangular_rules_interpolate_and_read_as_written)
{
    UNI_SCOPED_POOL(pool);
    UNI_OWNED(uni_approximator) fuzzy = with_units(architecture_of(TRIANGULAR_RULES), 2, 1, 2);
    set_parameters(fuzzy, (double[]){-1, 0, 0.5, 0, 1, 0, 0.5, 0, 2, 6, 0});
    assert_near(value_of(fuzzy, (double[]){0.5, 7}, 0), 5, 1e-14);
    ck_assert_double_eq(value_of(fuzzy, (double[]){4, 0}, 0), 0);

    fuzzy->input_scales[0] = (uni_scale){20, 10};
    fuzzy->output_scales[0] = (uni_scale){1, 3};
    ck_assert_str_eq(description_of(&pool, fuzzy),
                     "fuzzy system 2-1, 2 rules, triangular sets (peak +- distance to the feet)\n"
                     "  1: if a is very low (10 +- 20) then y is 7\n"
                     "  2: if a is very high (30 +- 20) then y is 19\n"
                     "  where no rule applies, y is 1\n");
}
END_TEST

START_TEST(far_states_stay_finite_and_nan_stays_nan)
{
    UNI_OWNED(uni_approximator) local = with_units(architecture_of(_i), 2, 1, 5);
    uni_fill(local->features, 1, uni_read_out(local));
    ck_assert_double_eq(value_of(local, (double[]){1e6, -1e6}, 0), 0);
    ck_assert_double_nan(value_of(local, (double[]){NAN, 0}, 0));
}
END_TEST

START_TEST(eight_inputs_need_few_rules_and_all_of_the_box_is_covered)
{
    UNI_OWNED(uni_approximator) fuzzy = with_units(architecture_of(GAUSSIAN_RULES + _i), 8, 8, 0);
    ck_assert_uint_le(fuzzy->features, 50);
    uni_fill(fuzzy->features, 1, uni_read_out(fuzzy));
    for (size_t corner = 0; corner < 256; corner++) {
        double z[8];
        for (size_t i = 0; i < 8; i++)
            z[i] = corner >> i & 1 ? 1 : -1;
        assert_near(value_of(fuzzy, z, 0), 1, 1e-12);
    }
}
END_TEST

/* Eight inputs, of which each term reads few. */
static void sparse_law(const double *z, double *targets)
{
    targets[0] = z[0] * z[0] * z[5] + sin(2 * z[7]) - 0.5 * z[2];
}

START_TEST(tables_of_rules_go_where_the_law_bends)
{
    UNI_SCOPED_POOL(pool);
    const uni_sample sample = sample_of(&pool, sparse_law, 8, 1, 600, 0, 1);
    uni_architecture architecture = architecture_of(TRIANGULAR_RULES);
    architecture.rule_tables = true;
    architecture.bypass = (uni_choice){true, true};
    UNI_OWNED(uni_approximator) fuzzy = started(architecture, &sample);
    ck_assert_uint_le(fuzzy->features, 200);
    for (size_t p = sample.count; p < sample.count + sample.validation_count; p++)
        assert_near(value_of(fuzzy, sample.z + 8 * p, 0), sample.targets[p], 3e-3);
    ck_assert_ptr_nonnull(strstr(description_of(&pool, fuzzy), " f is very low (-1 +- 2)"));
    const double edge = value_of(fuzzy, (double[8]){1}, 0);
    assert_near(value_of(fuzzy, (double[8]){1.5, [2] = 2}, 0), edge - 0.5 * 2, 0.02);
    check_family(fuzzy);
}
END_TEST

START_TEST(centres_find_the_clusters)
{
    const double z[] = {-0.9, 0.6, -0.7, 0.4, -0.8, 0.5};
    const uni_sample sample = {.count = 6, .inputs = 1, .z = z};
    uni_random random = uni_random_stream(1, 0);
    double centres[2];
    assert_ok(uni_place_centres(centres, 2, 1, &sample, &random));
    assert_near(fmin(centres[0], centres[1]), -0.8, 1e-15);
    assert_near(fmax(centres[0], centres[1]), 0.5, 1e-15);
}
END_TEST

START_TEST(bad_shapes_are_refused)
{
    assert_fails(try_shape(UNI_FAMILY_RBF, 0, NULL, 0), UNI_ERR_ARGUMENT, "shape");
    assert_fails(try_shape(UNI_FAMILY_WAVELET, 1, (size_t[]){0}, 0), UNI_ERR_ARGUMENT, "units");
    assert_fails(try_shape(UNI_FAMILY_RBF, 1, (size_t[]){SIZE_MAX}, 0), UNI_ERR_MEMORY, "GB");
    assert_fails(try_shape(UNI_FAMILY_FUZZY, 2, (size_t[]){3, 2}, 0), UNI_ERR_ARGUMENT,
                 "membership");
    assert_fails(try_shape(UNI_FAMILY_FUZZY, 2, (size_t[]){3, 1}, 8), UNI_ERR_ARGUMENT, "3 rules");

    UNI_SCOPED_POOL(pool);
    const uni_sample sample = sample_of(&pool, NULL, 2, 1, 20, 0, 1);
    uni_approximator *none = NULL;
    assert_fails(try_start(&none, (uni_architecture){UNI_FAMILY_RBF, 2, .widths = {5, 5}}, &sample),
                 UNI_ERR_ARGUMENT, "no layers");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, derivatives_and_program_match_the_values, 0, KINDS);
    tcase_add_loop_test(tests, blocks_agree_for_any_number_of_outputs, 0, KINDS);
    tcase_add_test(tests, a_wavelet_has_no_mean);
    tcase_add_test(tests, triangular_rules_interpolate_and_read_as_written);
    tcase_add_loop_test(tests, far_states_stay_finite_and_nan_stays_nan, 0, KINDS);
    tcase_add_loop_test(tests, eight_inputs_need_few_rules_and_all_of_the_box_is_covered, 0, 2);
    tcase_add_test(tests, tables_of_rules_go_where_the_law_bends);
    tcase_add_test(tests, centres_find_the_clusters);
    tcase_add_test(tests, bad_shapes_are_refused);
}
