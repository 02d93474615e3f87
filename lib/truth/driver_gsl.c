/* GSL's error handler aborts, so nothing here may reach it: tau only rises, steps and tolerances
 * are positive, and GSL's own implicit steppers, which call it on a singular matrix, are unused. */
#include "truth/driver.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

/* Both methods estimate the error of a formula of lower order than the one that they advance by:
 * 4 against 5, and 5 against 9. With these tolerances each is right to 1e-11 of a scale or better.
 */
#define EXPLICIT_TOLERANCE 1e-12
#define IMPLICIT_TOLERANCE 1e-10

/* A state far from zero is allowed this share of the tolerance, relative to itself. */
#define RELATIVE_SHARE 0.1

/* A poll reads the clock, which costs as much as a small f. */
enum {
    EVALUATIONS_PER_POLL = 16
};

struct uni_driver {
    uni_field *field;
    uni_radau *radau;
    gsl_odeiv2_system system;
    gsl_odeiv2_driver *gsl;
    uni_driver_poll poll;
    size_t evaluations;
};

/* GSL retries with half the step, unless a right-hand side has asked it to stop. */
static int failure(const uni_driver *driver)
{
    _Static_assert((int)UNI_RHS_STOP == (int)GSL_EBADFUNC, "the codes are one");
    return uni_field_is_stopped(driver->field) ? GSL_EBADFUNC : GSL_EDOM;
}

/* GSL would take NaN for a result. */
static int evaluate(double tau, const double y[], double slope[], void *context)
{
    uni_driver *driver = context;
    if (++driver->evaluations % EVALUATIONS_PER_POLL == 0 &&
        driver->poll.interrupted(driver->poll.context))
        return GSL_EBADFUNC;
    return uni_field_evaluate(driver->field, tau, y, slope) ? GSL_SUCCESS : failure(driver);
}

/* Radau's method as a GSL step type. It finds its workspace through the system, and so has
 * no state of its own. */

static void *radau_allocate(size_t states)
{
    (void)states;
    static const char stateless = 0;
    return (void *)&stateless;
}

static int radau_apply(void *state, size_t states, double tau, double h, double y[], double error[],
                       const double slope[], double end_slope[], const gsl_odeiv2_system *system)
{
    (void)state, (void)states;
    const uni_driver *driver = system->params;
    if (driver->poll.interrupted(driver->poll.context))
        return GSL_EBADFUNC;
    return uni_radau_step(driver->radau, tau, h, slope, y, end_slope, error) ? GSL_SUCCESS
                                                                             : failure(driver);
}

static int radau_set_driver(void *state, const gsl_odeiv2_driver *driver)
{
    (void)state, (void)driver;
    return GSL_SUCCESS;
}

static int radau_reset(void *state, size_t states)
{
    (void)state, (void)states;
    return GSL_SUCCESS;
}

static unsigned radau_order(void *state)
{
    (void)state;
    return UNI_RADAU_ESTIMATE_ORDER;
}

static void radau_free(void *state)
{
    (void)state;
}

static const gsl_odeiv2_step_type radau_type = {.name = "radau9",
                                                .can_use_dydt_in = 1,
                                                .gives_exact_dydt_out = 1,
                                                .alloc = radau_allocate,
                                                .apply = radau_apply,
                                                .set_driver = radau_set_driver,
                                                .reset = radau_reset,
                                                .order = radau_order,
                                                .free = radau_free};

uni_status uni_driver_create(uni_driver **driver, uni_field *field, uni_radau *radau,
                             uni_driver_poll poll)
{
    uni_driver *made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    *made = (uni_driver){field, radau, {evaluate, NULL, field->states, made}, NULL, poll, 0};
    const double tolerance = radau ? IMPLICIT_TOLERANCE : EXPLICIT_TOLERANCE;
    made->gsl = gsl_odeiv2_driver_alloc_scaled_new(
        &made->system, radau ? &radau_type : gsl_odeiv2_step_rkf45, 1, tolerance,
        RELATIVE_SHARE * tolerance, 1, 0, field->scales);
    if (!made->gsl) {
        uni_release(made);
        return UNI_FAIL(UNI_ERR_MEMORY, "GSL ran out of memory");
    }
    *driver = made;
    return UNI_OK;
}

void uni_driver_free(uni_driver *driver)
{
    if (driver)
        gsl_odeiv2_driver_free(driver->gsl);
    uni_release(driver);
}

void uni_driver_restart(uni_driver *driver, double first_step)
{
    gsl_odeiv2_driver_reset_hstart(driver->gsl, first_step);
}

bool uni_driver_advance(uni_driver *driver, size_t steps, double *tau, double *y)
{
    gsl_odeiv2_driver_set_nmax(driver->gsl, steps);
    const int outcome = gsl_odeiv2_driver_apply(driver->gsl, tau, 1, y);
    return outcome == GSL_SUCCESS || outcome == GSL_EMAXITER;
}

bool uni_driver_force(uni_driver *driver, double tau, double h, double *y)
{
    return gsl_odeiv2_step_apply(driver->gsl->s, tau, h, y, driver->gsl->e->yerr, NULL, NULL,
                                 &driver->system) == GSL_SUCCESS;
}
