#include "allocation.h"
#include "analyse/analysis.h"
#include "support/untrained.h"

static uni_status ask_everything(const uni_analysis *analysis)
{
    const size_t first = 0;
    const double at = 0.5;
    double values[32];
    size_t count;
    UNI_TRY(
        uni_analysis_zeros(analysis, 1, &first, 1, &first, UNI_COUNT(values) / 2, values, &count));
    UNI_TRY(uni_analysis_first_order(analysis, 0, 0, 1, values));
    UNI_TRY(uni_analysis_step_response(analysis, UNI_BAND_UPPER, 1, &at, values));
    UNI_TRY(uni_analysis_frequency_response(analysis, UNI_BAND_UPPER, 1, &at, values, values + 16));
    UNI_TRY(uni_analysis_static_curve(analysis, UNI_BAND_MODEL, 0, 1, &at, values,
                                      &(unsigned char){0}));
    const uni_status status = uni_analysis_simulate_step(analysis, 0, at, 1, &at, values);
    return status == UNI_ERR_UNSUPPORTED ? UNI_OK : status; /* without GSL */
}

static uni_status analyse_system(const void *system)
{
    UNI_OWNED(uni_analysis) analysis = NULL;
    UNI_TRY(uni_analyse_system(&analysis, system, 1, &(const char *){"y"}, &(double){1}));
    return ask_everything(analysis);
}

static uni_status analyse_model(const void *model)
{
    UNI_OWNED(uni_analysis) analysis = NULL;
    UNI_TRY(uni_analyse(&analysis, model, 0, NULL, NULL));
    return ask_everything(analysis);
}

START_TEST(analysis_of_equations)
{
    const char *text = "state y\nstate z\ninput u\ny' = y + z + delay(u, 1)\nz' = delay(u, 1)\n"
                       "output w = y + z";
    UNI_OWNED(uni_system) system = NULL;
    assert_ok(uni_system_from_text(&system, text, strlen(text), NULL));
    fail_allocations(analyse_system, system);
}
END_TEST

START_TEST(analysis_of_an_ensemble)
{
    UNI_OWNED(uni_model) model =
        untrained_model(&(untrained){.method = UNI_METHOD_MEAN, .members = 2}, 1);
    fail_allocations(analyse_model, model);
}
END_TEST

void add_analysis_tests(TCase *tests)
{
    tcase_add_test(tests, analysis_of_equations);
    tcase_add_test(tests, analysis_of_an_ensemble);
}
