#include "approx/custom/custom.h"
#include "model/model.h"

#include <string.h>

/* Checks or binds the approximators of this name, and counts them. */
static uni_status visit(const uni_model *model, const uni_custom *custom, bool bind, size_t *count)
{
    for (; model; model = uni_model_next_part(model))
        for (size_t i = 0; i < 2 * model->member_count; i++) {
            const uni_scheme *member = &model->members[i / 2];
            uni_approximator *slot = i % 2 == 0 ? member->dynamics : member->output_map;
            if (!slot || !slot->custom || strcmp(slot->custom->name, custom->name) != 0)
                continue;
            ++*count;
            if (bind)
                uni_custom_bind(slot, custom);
            else
                UNI_TRY(uni_custom_check_fits(slot, custom));
        }
    return UNI_OK;
}

uni_status uni_model_bind_custom(uni_model *model, const uni_custom *custom)
{
    UNI_REQUIRE_GIVEN(model);
    UNI_TRY(uni_custom_check(custom));
    size_t count = 0;
    UNI_TRY(visit(model, custom, false, &count));
    UNI_REQUIRE(count > 0,
                "the model has no custom approximator called '%s'; uni_model_describe() names any "
                "that it has",
                custom->name);
    return visit(model, custom, true, &count);
}
