#include "approx/svr.h"

#include "approx/local.h"

static uni_status measure(uni_approximator *svr)
{
    UNI_REQUIRE(svr->shape_count == 1,
                "the shape of a support vector expansion is its number of vectors");
    UNI_TRY(uni_local_measure(svr, UNI_PROFILE_GAUSSIAN));
    UNI_REQUIRE(svr->constant_count == 1 + svr->features * svr->inputs && svr->constants[0] > 0,
                "a support vector expansion's constants are a positive gamma and its %zu vectors",
                svr->features);
    return UNI_OK;
}

static void pack(uni_approximator *svr)
{
    const double sharpness = sqrt(svr->constants[0]);
    const double *vectors = svr->constants + 1;
    for (size_t j = 0; j < svr->features; j++)
        for (size_t i = 0; i < svr->inputs; i++)
            uni_local_set(svr, j, i, vectors[j * svr->inputs + i], sharpness);
}

static void describe(const uni_approximator *svr, const char *const *input_names,
                     const char *const *output_names, uni_text *text)
{
    (void)input_names, (void)output_names;
    uni_text_append(text, "support vector regression %zu-%zu, %zu vectors, gamma %.4g%s\n",
                    svr->inputs, svr->outputs, svr->features, svr->constants[0],
                    svr->bypass ? ", with a linear bypass" : "");
}

const uni_family_operations uni_svr_family = {
    .family = UNI_FAMILY_SVR,
    .fitted_at_start = true,
    .start = uni_svr_start,
    .measure = measure,
    .pack = pack,
    .features = uni_local_features,
    .pull_back = uni_local_pull_back,
    .lower = uni_local_lower,
    .describe = describe,
};
