/* A model's parameters as one vector. */
#include "base/numbers.h"
#include "model/model.h"

/* Approximator `index` in the order of the parameters; NULL where a member has none. */
static uni_approximator *approximator_at(const uni_model *model, size_t index)
{
    const uni_scheme *member = &model->members[index / 2];
    return index % 2 == 0 ? member->dynamics : member->output_map;
}

void uni_model_gather_parameters(const uni_model *model, double *parameters)
{
    for (size_t i = 0; i < 2 * model->member_count; i++) {
        const uni_approximator *next = approximator_at(model, i);
        if (next) {
            uni_copy(next->parameter_count, next->parameters, parameters);
            parameters += next->parameter_count;
        }
    }
}

void uni_model_get_frozen(const uni_model *model, bool *frozen)
{
    for (size_t i = 0; i < 2 * model->member_count; i++) {
        const uni_approximator *next = approximator_at(model, i);
        for (size_t j = 0; next && j < next->parameter_count; j++)
            *frozen++ = next->frozen[j];
    }
}

void uni_model_scatter_parameters(uni_model *model, const double *parameters)
{
    for (size_t i = 0; i < 2 * model->member_count; i++) {
        uni_approximator *next = approximator_at(model, i);
        if (next) {
            uni_copy(next->parameter_count, parameters, next->parameters);
            uni_approximator_refresh(next);
            parameters += next->parameter_count;
        }
    }
}

static uni_status check_count(const uni_model *model, size_t count, const double *parameters)
{
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE(count == model->parameter_count,
                "the model has %zu parameters, not %zu; see uni_model_parameter_count()",
                model->parameter_count, count);
    UNI_REQUIRE(parameters || count == 0, "'parameters' is NULL");
    return UNI_OK;
}

uni_status uni_model_get_parameters(const uni_model *model, size_t count, double *parameters)
{
    UNI_TRY(check_count(model, count, parameters));
    if (count > 0)
        uni_model_gather_parameters(model, parameters);
    return UNI_OK;
}

uni_status uni_model_set_parameters(uni_model *model, size_t count, const double *parameters)
{
    UNI_MASK_TRAPS();
    UNI_TRY(check_count(model, count, parameters));
    for (size_t i = 0; i < count; i++)
        UNI_REQUIRE(isfinite(parameters[i]), "parameter %zu is %g; give finite values", i,
                    parameters[i]);
    if (count > 0)
        uni_model_scatter_parameters(model, parameters);
    uni_model_free(UNI_MOVE(model->representative)); /* it stood for the old parameters */
    return UNI_OK;
}
