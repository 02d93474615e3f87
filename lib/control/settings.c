/* The setters of a controller's references, weights and limits. */
#include "control/internal_model.h"

typedef enum row_kind {
    INPUT,
    MOVE,
    OUTPUT,
    ZONE,
    STATE
} row_kind;

/* Rows from `first` up to `end`. */
typedef struct setting_range {
    uni_row_setting *first, *end;
} setting_range;

static uni_status select_rows(uni_controller *controller, row_kind kind, size_t index,
                              setting_range *rows)
{
    static const char *const words[] = {"input", "input", "output", "output", "state"};
    UNI_REQUIRE(controller, "the controller is NULL");
    const uni_dynamics *dynamics = &controller->loop_model.dynamics;
    const size_t firsts[] = {0,
                             dynamics->inputs,
                             uni_first_output_row(dynamics),
                             uni_first_zone_row(dynamics),
                             uni_first_state_row(dynamics),
                             uni_most_rows(dynamics)};
    const size_t count = firsts[kind + 1] - firsts[kind];
    UNI_REQUIRE(index < count || index == UNI_ALL,
                "there is no %s %zu: the model has %zu, counted from 0", words[kind], index, count);
    rows->first = controller->settings + firsts[kind] + (index == UNI_ALL ? 0 : index);
    rows->end = rows->first + (index == UNI_ALL ? count : 1);
    return UNI_OK;
}

static uni_status check_weight(double weight)
{
    UNI_REQUIRE(weight >= 0 && isfinite(weight),
                "the weight is %g; it must be finite and 0 or more", weight);
    return UNI_OK;
}

/* The reference */

uni_status uni_controller_set_reference(uni_controller *controller, size_t count, const double *y,
                                        size_t ldy)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE_GIVEN(y);
    const size_t outputs = controller->model->signals.outputs, horizon = controller->tuning.horizon;
    UNI_REQUIRE(count > 0, "the reference has no columns; give at least one");
    UNI_REQUIRE(ldy >= outputs, "ldy is %zu, less than the model's %zu outputs", ldy, outputs);
    count = uni_min(count, horizon);
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < outputs; i++)
            UNI_REQUIRE(!isinf(y[k * ldy + i]),
                        "the set-point of '%s' is %g; give a finite value, or NaN for none",
                        controller->model->signals.names[i], y[k * ldy + i]);
    if (controller->structure == UNI_CONTROL_INTERNAL_MODEL)
        UNI_TRY(uni_internal_model_accept(controller, y + (count - 1) * ldy));
    uni_mpc_set_reference(&controller->mpc, count, y, ldy);
    controller->has_aim = true;
    return UNI_OK;
}

uni_status uni_controller_set_setpoint(uni_controller *controller, const double *y)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    return uni_controller_set_reference(controller, 1, y, controller->model->signals.outputs);
}

uni_status uni_controller_set_disturbance(uni_controller *controller, size_t input, size_t count,
                                          const double *values)
{
    UNI_MASK_TRAPS();
    setting_range rows;
    UNI_TRY(select_rows(controller, INPUT, input, &rows));
    UNI_REQUIRE(input != UNI_ALL, "if all inputs are disturbances, none is left to control with");
    UNI_REQUIRE(values || count == 0, "%s: 'values' is NULL", __func__);
    const size_t horizon = controller->tuning.horizon;
    count = uni_min(count, horizon);
    UNI_REQUIRE(uni_all_finite(count, values),
                "a value of the disturbance '%s' is not finite; its earlier values stand",
                uni_model_input_name(controller->model, input));
    controller->is_disturbance[input] = count > 0;
    if (count > 0)
        uni_mpc_set_disturbance(&controller->mpc, input, count, values);
    return UNI_OK;
}

/* The cost */

static uni_status set_weights(uni_controller *controller, row_kind kind, size_t index,
                              double weight, double reference)
{
    setting_range rows;
    UNI_TRY(select_rows(controller, kind, index, &rows));
    UNI_TRY(check_weight(weight));
    for (uni_row_setting *row = rows.first; row < rows.end; row++) {
        row->weight = weight;
        row->reference = reference;
    }
    return UNI_OK;
}

uni_status uni_controller_set_output_weight(uni_controller *controller, size_t output,
                                            double weight)
{
    UNI_MASK_TRAPS();
    return set_weights(controller, OUTPUT, output, weight, NAN);
}

uni_status uni_controller_set_input_weight(uni_controller *controller, size_t input, double weight,
                                           double target)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE(!isinf(target), "the input's target is %g; give a finite value, or NaN", target);
    return set_weights(controller, INPUT, input, weight, target);
}

uni_status uni_controller_set_move_weight(uni_controller *controller, size_t input, double weight)
{
    UNI_MASK_TRAPS();
    return set_weights(controller, MOVE, input, weight, NAN);
}

uni_status uni_controller_set_input_price(uni_controller *controller, size_t input, double price)
{
    UNI_MASK_TRAPS();
    setting_range rows;
    UNI_TRY(select_rows(controller, INPUT, input, &rows));
    UNI_REQUIRE(isfinite(price), "the price is %g; it must be finite", price);
    for (uni_row_setting *row = rows.first; row < rows.end; row++)
        row->price = price;
    controller->has_aim |= price != 0;
    return UNI_OK;
}

uni_status uni_controller_set_terminal_cost(uni_controller *controller, double multiple)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_TRY(check_weight(multiple));
    controller->tuning.terminal_multiple = multiple;
    return UNI_OK;
}

uni_status uni_controller_set_terminal_weight(uni_controller *controller, size_t output,
                                              double weight)
{
    UNI_MASK_TRAPS();
    setting_range rows;
    UNI_TRY(select_rows(controller, OUTPUT, output, &rows));
    UNI_TRY(check_weight(weight));
    for (uni_row_setting *row = rows.first; row < rows.end; row++)
        row->end_weight = weight;
    return UNI_OK;
}

/* Limits */

static uni_status set_limits(uni_controller *controller, row_kind kind, size_t index, double low,
                             double high)
{
    setting_range rows;
    UNI_TRY(select_rows(controller, kind, index, &rows));
    UNI_REQUIRE(low <= high && low < INFINITY && high > -INFINITY,
                "no value lies between the limits %g and %g; give the lower one first", low, high);
    const double unit = kind == MOVE ? controller->model->dt : 1;
    for (uni_row_setting *row = rows.first; row < rows.end; row++) {
        row->low = low * unit;
        row->high = high * unit;
        row->limited = kind != ZONE || isfinite(low) || isfinite(high);
    }
    return UNI_OK;
}

uni_status uni_controller_set_input_limits(uni_controller *controller, size_t input, double low,
                                           double high)
{
    UNI_MASK_TRAPS();
    return set_limits(controller, INPUT, input, low, high);
}

uni_status uni_controller_set_rate_limits(uni_controller *controller, size_t input, double low,
                                          double high)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE(low <= 0 && high >= 0,
                "rate limits of %g and %g would not let the input stand still; they must include 0",
                low, high);
    return set_limits(controller, MOVE, input, low, high);
}

uni_status uni_controller_set_output_limits(uni_controller *controller, size_t output, double low,
                                            double high)
{
    UNI_MASK_TRAPS();
    return set_limits(controller, OUTPUT, output, low, high);
}

uni_status uni_controller_set_state_limits(uni_controller *controller, size_t state, double low,
                                           double high)
{
    UNI_MASK_TRAPS();
    return set_limits(controller, STATE, state, low, high);
}

uni_status uni_controller_set_zone(uni_controller *controller, size_t output, double low,
                                   double high)
{
    UNI_MASK_TRAPS();
    UNI_TRY(set_limits(controller, ZONE, output, low, high));
    controller->has_aim = true;
    return UNI_OK;
}

/* Feedback and the loop */

uni_status uni_controller_set_measured(uni_controller *controller, size_t output, int measured)
{
    setting_range rows;
    UNI_TRY(select_rows(controller, OUTPUT, output, &rows));
    for (uni_row_setting *row = rows.first; row < rows.end; row++)
        row->unmeasured = !measured;
    return UNI_OK;
}

uni_status uni_controller_set_filter(uni_controller *controller, double time_constant)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE(time_constant >= 0, "the filter's time constant is %g; it must be 0 or more",
                time_constant);
    controller->mpc.estimate.gain = -expm1(-controller->model->dt / fabs(time_constant));
    if (isinf(time_constant))
        uni_disturbance_observer_clear(&controller->mpc.estimate);
    return UNI_OK;
}

uni_status uni_controller_set_noise(uni_controller *controller, size_t output, double deviation)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    return uni_observer_set_noise(controller->loop_model.observer, output, deviation);
}

uni_status uni_controller_set_max_iterations(uni_controller *controller, size_t iterations)
{
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE(iterations > 0, "a step needs at least 1 iteration");
    controller->tuning.iterations = iterations;
    return UNI_OK;
}

uni_status uni_controller_set_tolerance(uni_controller *controller, double tolerance)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE(tolerance > 0 && tolerance < 1, "the tolerance is %g; it must be between 0 and 1",
                tolerance);
    controller->tuning.tolerance = tolerance;
    return UNI_OK;
}
