#include "control/internal_model.h"

#include "control/core/formulation.h"

enum {
    SQUARINGS = 24
};

/* A model that grows by more than this over its horizon is refused. */
static const double GREATEST_GROWTH = 1.1;

/* Of dF/dx at the target: Gelfand's formula, the limit of |A^k|^(1/k), by repeated squaring. */
static double spectral_radius(const uni_controller *controller)
{
    const uni_dynamics *dynamics = &controller->loop_model.dynamics;
    const size_t n = dynamics->states;
    double *power = controller->powers, *square = power + n * n, logarithm = 0;
    for (size_t i = 0; i < n * n; i++)
        square[i] = uni_step_slope(dynamics, controller->mpc.target.jacobians, i / n, i % n);
    for (int squarings = 0; squarings <= SQUARINGS; squarings++) {
        const double norm = sqrt(uni_dot(n * n, square, square));
        if (norm == 0)
            return 0;
        logarithm += ldexp(log(norm), -squarings);
        for (size_t i = 0; i < n * n; i++) {
            power[i] = square[i] / norm;
            square[i] = 0;
        }
        for (size_t i = 0; i < n; i++)
            for (size_t l = 0; l < n; l++)
                for (size_t j = 0; j < n; j++)
                    square[i * n + j] += power[i * n + l] * power[l * n + j];
    }
    return exp(logarithm);
}

uni_status uni_internal_model_accept(uni_controller *controller, const double *setpoint)
{
    uni_mpc *mpc = &controller->mpc;
    const uni_step_response *response = &controller->tuning.response;
    uni_mpc_resolve(mpc);
    uni_mpc_find_target(mpc, mpc->estimate.started ? mpc->problem.t : response->t, setpoint, true);
    const double radius = mpc->target.found ? spectral_radius(controller) : 1;
    if (pow(radius, (double)response->horizon) > GREATEST_GROWTH) {
        mpc->target.found = false;
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "internal model control needs a stable plant, since its model runs beside "
                        "the plant in open loop; at this set-point the model is unstable, and a "
                        "deviation grows by %.3g%% in each step. Use predictive control (mpc)",
                        100 * (radius - 1));
    }
    controller->spectral_radius = radius;
    return UNI_OK;
}

/* A state gain g shrinks every mode by 1 - g. Twice the least that would do keeps the correction
 * and the disturbance filter, which act in series, from ringing together. */
void uni_internal_model_damp(uni_controller *controller)
{
    uni_disturbance_observer *estimate = &controller->mpc.estimate;
    const double pole = 1 - estimate->gain, radius = controller->spectral_radius;
    estimate->state_gain = radius > pole ? fmin(2 * (1 - pole / radius), 1) : 0;
}
