#include "truth/field.h"

#include "base/numbers.h"

/* The square root of the rounding unit balances truncation against cancellation. */
#define DIFFERENCE_STEP 1.5e-8

/* More would crowd the remedy out of a message. */
enum {
    MOST_NAMED = 8,
    LONGEST_NAME = 24
};

void uni_field_init(uni_field *field, uni_pool *pool, const uni_system *system)
{
    const size_t states = system->signals.outputs, inputs = system->signals.inputs;
    *field = (uni_field){.system = system,
                         .states = states,
                         .scales = UNI_TAKE(pool, double, states),
                         .fault.point = UNI_TAKE(pool, double, states + inputs),
                         .input = UNI_TAKE(pool, double, inputs),
                         .perturbed = UNI_TAKE(pool, double, states)};
    uni_evaluator_init(&field->evaluator, pool, &system->rhs, states, inputs, 1, true);
    for (size_t i = 0; field->scales && i < states; i++) {
        const uni_range range = system->signals.ranges[i];
        field->scales[i] = range.high > range.low ? range.high - range.low : 1;
    }
}

static const double *input_at(uni_field *field, double tau)
{
    if (!field->u_next)
        return field->u;
    for (size_t j = 0; j < field->system->signals.inputs; j++)
        field->input[j] = field->u[j] + tau * (field->u_next[j] - field->u[j]);
    return field->input;
}

static void record_fault(uni_field *field, int code, double t, const double *y, const double *u,
                         const double *slope)
{
    uni_rhs_fault *fault = &field->fault;
    *fault = (uni_rhs_fault){.seen = true, .code = code, .t = t, .point = fault->point};
    while (code == 0 && isfinite(slope[fault->state]))
        fault->state++;
    fault->slope = slope[fault->state];
    uni_copy(field->states, y, fault->point);
    uni_copy(field->system->signals.inputs, u, fault->point + field->states);
}

bool uni_field_evaluate(uni_field *field, double tau, const double *y, double *slope)
{
    const double t = field->t + tau * field->dt, *u = input_at(field, tau);
    const int code = uni_evaluator_call(&field->evaluator, t, y, u, slope);
    /* The product is what must be finite: GSL accepts any step that ends on an infinite slope. */
    bool sound = code == 0;
    for (size_t i = 0; sound && i < field->states; i++) {
        slope[i] *= field->dt;
        sound = isfinite(slope[i]);
    }
    if (!sound)
        record_fault(field, code, t, y, u, slope);
    return sound;
}

bool uni_field_jacobian(uni_field *field, double tau, const double *y, const double *slope,
                        double *jacobian)
{
    const size_t n = field->states;
    double *exact = field->evaluator.slopes;
    if (uni_evaluator_exact_jacobian(&field->evaluator, field->t + tau * field->dt, y,
                                     input_at(field, tau), exact)) {
        for (size_t i = 0; i < n * n; i++)
            jacobian[i] = field->dt * exact[i];
        return true;
    }
    uni_copy(n, y, field->perturbed);
    for (size_t j = 0; j < n; j++) {
        double *column = jacobian + j * n;
        const double increment = DIFFERENCE_STEP * fmax(fabs(y[j]), field->scales[j]);
        field->perturbed[j] = y[j] + increment;
        if (!uni_field_evaluate(field, tau, field->perturbed, column)) {
            field->perturbed[j] = y[j] - increment; /* y may lie on the edge of f's domain */
            if (!uni_field_evaluate(field, tau, field->perturbed, column))
                return false;
        }
        for (size_t i = 0; i < n; i++)
            column[i] = (column[i] - slope[i]) / (field->perturbed[j] - y[j]);
        field->perturbed[j] = y[j];
    }
    return true;
}

double uni_field_norm(const uni_field *field, const double *change)
{
    double norm = 0;
    for (size_t i = 0; i < field->states; i++) {
        const double size = fabs(change[i]) / field->scales[i];
        norm = isnan(size) ? INFINITY : size > norm ? size : norm;
    }
    return norm;
}

/* How much of a name to show. No character of UTF-8 is cut in two. */
static int shown_length(const char *name)
{
    size_t length = strnlen(name, LONGEST_NAME);
    while (length > 0 && (name[length] & 0xC0) == 0x80)
        length--;
    return (int)length;
}

const char *uni_field_name_point(const uni_field *field, const double *y, const double *u)
{
    const uni_signals *signals = &field->system->signals;
    const size_t channels = signals->outputs + signals->inputs;
    for (size_t i = 0; i < uni_min(channels, MOST_NAMED); i++)
        uni_set_message("%s%s%.*s = %g", i ? uni_last_error() : "", i ? ", " : "",
                        shown_length(signals->names[i]), signals->names[i],
                        i < signals->outputs ? y[i] : u[i - signals->outputs]);
    if (channels > MOST_NAMED)
        uni_set_message("%s, ...", uni_last_error());
    return uni_last_error();
}

uni_status uni_field_explain(const uni_field *field)
{
    const uni_rhs_fault *fault = &field->fault;
    const char *point = uni_field_name_point(field, fault->point, fault->point + field->states);
    if (fault->code != 0)
        return UNI_FAIL(UNI_ERR_CALLBACK, "the right-hand side returned %d at t = %g, %s",
                        fault->code, fault->t, point);
    return UNI_FAIL(UNI_ERR_CALLBACK, "the derivative of %s is %s at t = %g, %s",
                    field->system->signals.names[fault->state],
                    isnan(fault->slope) ? "NaN" : "infinite", fault->t, point);
}
