/* A model file is refused with a message, or its model can be described, run and saved again. */
#include "target.h"

#include <string.h>
#include <uni/tolerance.h>
#include <uni/uni.h>

enum {
    MOST_CHANNELS = 1024,
    MOST_STATES = 64 /* for the Jacobian */
};

static void run(const uni_model *model, double dt)
{
    static double y[MOST_CHANNELS], u[MOST_CHANNELS], path[3 * MOST_CHANNELS];
    static double x[MOST_STATES], jacobian[MOST_STATES * (MOST_STATES + 2 * MOST_CHANNELS)];
    unsigned char outside[3];
    uni_stepper *stepper = NULL;
    if (uni_stepper_create(&stepper, model) != UNI_OK)
        return;
    memset(y, 0, sizeof y);
    uni_stepper_run(stepper, 0, dt, 2, y, u, 0, path, outside);
    if (uni_model_state_count(model) <= MOST_STATES &&
        uni_stepper_start(stepper, 0, dt, y, u, x) == UNI_OK)
        uni_stepper_step_jacobian(stepper, 0, dt, x, u, u, x, jacobian);
    uni_stepper_run_batch(stepper, 0, dt, 1, 1, y, MOST_CHANNELS, u, 0, outside);
    uni_stepper_free(stepper);
    uni_model_interval(model, 0.9, 3, y, path, path + MOST_CHANNELS);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    uni_model *model = NULL, *again = NULL;
    char *description = NULL, *text = NULL, *text_again = NULL;
    if (uni_model_from_text(&model, (const char *)bytes, length) != UNI_OK) {
        expect(!model && uni_last_error()[0], "a refusal has a message and no model");
        return 0;
    }
    expect(uni_model_describe(&description, model) == UNI_OK, "a model can be described");
    /* Backward or over a long step, a solver may take seconds to reach its limit of steps. */
    const double dt = uni_model_dt(model);
    if (!uni_model_falls_back(model) || (dt > 0 && dt <= 1))
        run(model, dt);
    if (!uni_model_falls_back(model))
        run(model, -dt);
    expect(uni_model_to_text(&text, model) == UNI_OK &&
               uni_model_from_text(&again, text, strlen(text)) == UNI_OK &&
               uni_model_to_text(&text_again, again) == UNI_OK && strcmp(text, text_again) == 0,
           "a model that was loaded saves and loads unchanged");
    uni_text_free(description);
    uni_text_free(text);
    uni_text_free(text_again);
    uni_model_free(model);
    uni_model_free(again);
    return 0;
}
