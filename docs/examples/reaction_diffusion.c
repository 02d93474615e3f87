/* A surrogate inside a host code: a substrate diffuses along a line while an enzyme consumes it.
 *
 * The host splits each step into diffusion and stiff chemistry. One batched E-TUNI step replaces
 * the chemistry of all cells, and the host's own solver, CVODE, takes the cells that are flagged as
 * outside the trained region. Both ways are compared with a run at a very tight tolerance. */
#include <cvode/cvode.h>
#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <time.h>
#include <uni/uni.h>

enum {
    CELLS = 500,
    STEPS = 16
};
static const double dt = 0.25, stiffness = 1e4, diffusion = 0.25; /* D dt / dx^2 */

typedef struct field {
    double cells[CELLS][2]; /* substrate, complex */
    double seconds;
    size_t solver_calls;
} field;

typedef struct solver {
    SUNContext context;
    N_Vector y;
    SUNMatrix matrix;
    SUNLinearSolver linear;
    void *cvode;
} solver;

static void require(int worked, const char *what)
{
    if (!worked) {
        fprintf(stderr, "%s\n", what);
        exit(1);
    }
}

static void check(uni_status status)
{
    require(status == UNI_OK, uni_last_error());
}

static int chemistry(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = -y[0] + (y[0] + 0.5) * y[1];
    dydt[1] = stiffness * (y[0] - (y[0] + 1) * y[1]);
    return 0;
}

static int cvode_chemistry(double t, N_Vector y, N_Vector dydt, void *user)
{
    return chemistry(t, N_VGetArrayPointer(y), N_VGetArrayPointer(dydt), user);
}

static solver open_solver(void)
{
    solver s;
    require(SUNContext_Create(0, &s.context) == 0, "no SUNDIALS context");
    s.y = N_VNew_Serial(2, s.context);
    N_VConst(0, s.y);
    s.matrix = SUNDenseMatrix(2, 2, s.context);
    s.linear = SUNLinSol_Dense(s.y, s.matrix, s.context);
    s.cvode = CVodeCreate(CV_BDF, s.context);
    require(CVodeInit(s.cvode, cvode_chemistry, 0, s.y) == 0 &&
                CVodeSetLinearSolver(s.cvode, s.linear, s.matrix) == 0 &&
                CVodeSetMaxNumSteps(s.cvode, 10000) == 0,
            "CVODE did not start");
    return s;
}

static void close_solver(solver *s)
{
    CVodeFree(&s->cvode);
    SUNLinSolFree(s->linear);
    SUNMatDestroy(s->matrix);
    N_VDestroy(s->y);
    SUNContext_Free(&s->context);
}

static void solve_cell(const solver *s, const double *from, double *to)
{
    double t = 0;
    memcpy(N_VGetArrayPointer(s->y), from, 2 * sizeof *from);
    require(CVodeReInit(s->cvode, 0, s->y) == 0 && CVode(s->cvode, dt, s->y, &t, CV_NORMAL) >= 0,
            "CVODE failed");
    memcpy(to, N_VGetArrayPointer(s->y), 2 * sizeof *to);
}

static void diffuse(double (*from)[2], double (*to)[2])
{
    for (size_t i = 0; i < CELLS; i++) {
        const double left = from[(i + CELLS - 1) % CELLS][0], right = from[(i + 1) % CELLS][0];
        to[i][0] = from[i][0] + diffusion * (left - 2 * from[i][0] + right);
        to[i][1] = from[i][1];
    }
}

/* Without a surrogate, every cell goes to the solver. */
static void run(field *f, const solver *s, double tolerance, uni_stepper *surrogate)
{
    static double before[CELLS][2];
    unsigned char outside[CELLS];
    const clock_t start = clock();
    require(CVodeSStolerances(s->cvode, tolerance, tolerance) == 0, "bad tolerance");
    f->solver_calls = 0;
    for (size_t i = 0; i < CELLS; i++) { /* a wave, and a spike that leaves the trained region */
        const double x = (double)i / CELLS;
        f->cells[i][0] = 0.5 + 0.4 * sin(2 * M_PI * x) + exp(-4e3 * (x - 0.5) * (x - 0.5));
        f->cells[i][1] = 0;
    }
    for (int step = 0; step < STEPS; step++) {
        diffuse(f->cells, before);
        memcpy(f->cells, before, sizeof before);
        if (surrogate)
            check(uni_stepper_run_batch(surrogate, 0, dt, 1, CELLS, f->cells[0], 2, NULL, 0,
                                        outside));
        for (size_t i = 0; i < CELLS; i++)
            if (!surrogate || outside[i]) {
                solve_cell(s, before[i], f->cells[i]);
                f->solver_calls++;
            }
    }
    f->seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
}

static double largest_error(const field *f, const field *reference)
{
    double error = 0;
    for (size_t i = 0; i < CELLS; i++)
        for (size_t k = 0; k < 2; k++)
            error = fmax(error, fabs(f->cells[i][k] - reference->cells[i][k]));
    return error;
}

static uni_model *learn_chemistry(void)
{
    uni_system *system = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL;
    check(uni_system_create(&system, 2, chemistry, NULL));
    check(uni_system_set_state(system, 0, "substrate", 0, 1));
    check(uni_system_set_state(system, 1, "complex", 0, 1));
    check(uni_options_create(&options));
    check(uni_options_set_forward_only(options, 1));
    check(uni_options_set_target_mse(options, 1e-13));
    check(uni_learn(&model, system, dt, options));
    uni_options_free(options);
    uni_system_free(system);
    return model;
}

int main(void)
{
    static field reference, learnt, classical;
    solver s = open_solver();
    uni_model *model = learn_chemistry();
    uni_stepper *surrogate = NULL;
    check(uni_stepper_create(&surrogate, model));
    run(&reference, &s, 1e-11, NULL);
    run(&learnt, &s, 1e-8, surrogate);
    const double error = largest_error(&learnt, &reference);

    /* CVODE gets the tightest tolerance at which it is still less accurate than the surrogate. */
    int digits = 9;
    do
        run(&classical, &s, pow(10, -digits), NULL);
    while (largest_error(&classical, &reference) < error && --digits > 0);

    printf("surrogate: %.6f s, error %.1e, %zu of %d cell steps by CVODE, trained in %.3f s\n",
           learnt.seconds, error, learnt.solver_calls, CELLS * STEPS,
           uni_model_figure(model, UNI_FIGURE_SECONDS));
    printf("CVODE: %.6f s, error %.1e, tolerance 1e-%d\n", classical.seconds,
           largest_error(&classical, &reference), digits);
    uni_stepper_free(surrogate);
    uni_model_free(model);
    close_solver(&s);
    return error < 1e-5 && learnt.solver_calls > 0 ? 0 : 1;
}
