/* A learnt right-hand side in another library: CVODE integrates a network's f, with its Jacobian,
 * and libuni's own adaptive integrator gives the true path to compare with. */
#include <cvode/cvode.h>
#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <uni/uni.h>

static int van_der_pol(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = (1 - y[0] * y[0]) * y[1] - y[0];
    return 0;
}

/* CVODE takes a positive status as a request to retry with a shorter step. */
static int rhs(double t, N_Vector y, N_Vector dydt, void *f)
{
    return uni_derivative_rhs(t, NV_DATA_S(y), NV_DATA_S(dydt), f);
}

static int jacobian(double t, N_Vector y, N_Vector dydt, SUNMatrix matrix, void *f, N_Vector work1,
                    N_Vector work2, N_Vector work3)
{
    (void)dydt, (void)work1, (void)work2, (void)work3;
    return (int)uni_derivative_jacobian(f, t, NV_DATA_S(y), SM_DATA_D(matrix));
}

/* Advances `state` from t = 0 to `end`. Returns 0 on success. */
static int run_cvode(uni_derivative *f, double end, double state[2])
{
    SUNContext context;
    if (SUNContext_Create(0, &context))
        return 1;
    N_Vector y = N_VMake_Serial(2, state, context);
    SUNMatrix matrix = SUNDenseMatrix(2, 2, context);
    SUNLinearSolver linear = SUNLinSol_Dense(y, matrix, context);
    void *cvode = CVodeCreate(CV_BDF, context);
    double reached;
    const int failed = CVodeInit(cvode, rhs, 0, y) || CVodeSetUserData(cvode, f) ||
                       CVodeSStolerances(cvode, 1e-8, 1e-10) ||
                       CVodeSetLinearSolver(cvode, linear, matrix) ||
                       CVodeSetJacFn(cvode, jacobian) || CVode(cvode, end, y, &reached, CV_NORMAL);
    CVodeFree(&cvode);
    SUNLinSolFree(linear);
    SUNMatDestroy(matrix);
    N_VDestroy(y);
    SUNContext_Free(&context);
    return failed;
}

int main(void)
{
    uni_system *system = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL;
    uni_derivative *f = NULL;
    uni_integrator *exact = NULL;
    const double t[2] = {0, 5};
    double y[2] = {1, 0}, truth[2][2];
    int failed = uni_system_create(&system, 2, van_der_pol, NULL) ||
                 uni_system_set_state(system, 0, "x", -3, 3) ||
                 uni_system_set_state(system, 1, "v", -3.5, 3.5) || uni_options_create(&options) ||
                 uni_options_set_method(options, UNI_METHOD_RK4) ||
                 uni_options_set_approach(options, UNI_APPROACH_DIRECT) ||
                 uni_learn(&model, system, 0.1, options) || uni_derivative_create(&f, model) ||
                 uni_integrator_from_system(&exact, system, UNI_METHOD_RK45) ||
                 uni_integrator_run(exact, 2, t, y, truth[0], NULL) || run_cvode(f, t[1], y);
    if (failed) {
        fprintf(stderr, "failed: %s\n", uni_last_error());
    } else {
        const double error = hypot(y[0] - truth[1][0], y[1] - truth[1][1]);
        printf("CVODE on the learnt f ends %.1e from the true path\n", error);
        failed = !(error < 1e-3);
    }
    uni_integrator_free(exact);
    uni_derivative_free(f);
    uni_model_free(model);
    uni_options_free(options);
    uni_system_free(system);
    return failed;
}
