/* The planner against optima found in other ways. */
#include "loop.h"
#include "model/model.h"
#include "support/arrays.h"
#include "support/specimens.h"

enum {
    STAGES = 8,
    MOST_UNKNOWNS = STAGES * MOST,
    MOST_LIMITS = 6 * MOST_UNKNOWNS
};

/* x' = A x + B u, which Euler's method with a step of 1 turns into x + A x + B u. */
typedef struct linear {
    size_t n, m;
    double a[MOST][MOST], b[MOST][MOST];
} linear;

static int linear_rhs(double t, const double y[], const double u[], double f[], void *user)
{
    (void)t;
    const linear *map = user;
    for (size_t i = 0; i < map->n; i++) {
        f[i] = 0;
        for (size_t j = 0; j < MOST; j++)
            f[i] += (j < map->n ? map->a[i][j] * y[j] : 0) + (j < map->m ? map->b[i][j] * u[j] : 0);
    }
    return 0;
}

static uni_model *linear_model(linear *map, size_t n, size_t m, uni_random *random)
{
    *map = (linear){.n = n, .m = m};
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < MOST; j++) {
            map->a[i][j] = uni_random_uniform(random, -0.3, 0.3);
            map->b[i][j] = uni_random_uniform(random, -1, 1);
        }
    uni_system *system = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL;
    assert_ok(uni_system_create_driven(&system, n, m, linear_rhs, map));
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_method(options, UNI_METHOD_EULER));
    assert_ok(uni_model_from_system(&model, system, 1, 1, options));
    uni_options_free(options);
    uni_system_free(system);
    return model;
}

/* Minimise u'Hu / 2 + g'u under rows' u <= bounds, each soft by its compliance. */
typedef struct dense {
    size_t size, count;
    double hessian[MOST_UNKNOWNS][MOST_UNKNOWNS], gradient[MOST_UNKNOWNS];
    double rows[MOST_LIMITS][MOST_UNKNOWNS], bounds[MOST_LIMITS], compliance[MOST_LIMITS];
} dense;

/* Costs and limits on the quantity row' u + offset. */
static void add_quantity(dense *problem, const double *row, double offset, double weight,
                         double low, double high, double compliance)
{
    for (size_t i = 0; i < problem->size; i++) {
        problem->gradient[i] += weight * offset * row[i];
        for (size_t j = 0; j < problem->size; j++)
            problem->hessian[i][j] += weight * row[i] * row[j];
    }
    for (int sign = -1; isfinite(high) && sign <= 1; sign += 2, problem->count++) {
        for (size_t i = 0; i < problem->size; i++)
            problem->rows[problem->count][i] = sign * row[i];
        problem->bounds[problem->count] = sign * ((sign > 0 ? high : low) - offset);
        problem->compliance[problem->count] = compliance;
    }
}

static double row_excess(const dense *problem, size_t r, const double *u)
{
    return uni_dot(problem->size, problem->rows[r], u) - problem->bounds[r];
}

/* Gauss-Jordan elimination with pivoting, of [matrix | right side]. */
static void eliminate(size_t size, double system[][MOST_UNKNOWNS + MOST_LIMITS + 1])
{
    for (size_t i = 0; i < size; i++) {
        size_t best = i;
        for (size_t r = i; r < size; r++)
            best = fabs(system[r][i]) > fabs(system[best][i]) ? r : best;
        for (size_t c = 0; c <= size; c++) {
            const double kept = system[i][c];
            system[i][c] = system[best][c];
            system[best][c] = kept;
        }
        for (size_t r = 0; r < size; r++) {
            const double factor = system[r][i] / system[i][i];
            for (size_t c = i; r != i && c <= size; c++)
                system[r][c] -= factor * system[i][c];
        }
    }
    for (size_t i = 0; i < size; i++)
        system[i][size] /= system[i][i];
}

/* Takes the limits that bind at `u` as equations and solves the optimality conditions. The answer
 * is the optimum, whatever `u` was, if it is feasible and no multiplier is negative. */
static void certify(const dense *problem, const double *u, double *optimum)
{
    static double system[MOST_UNKNOWNS + MOST_LIMITS][MOST_UNKNOWNS + MOST_LIMITS + 1];
    memset(system, 0, sizeof system);
    size_t binding[MOST_LIMITS], size = problem->size;
    for (size_t r = 0; r < problem->count; r++)
        if (row_excess(problem, r, u) > (problem->compliance[r] > 0 ? 0 : -1e-7))
            binding[size++ - problem->size] = r;
    for (size_t i = 0; i < problem->size; i++) {
        uni_copy(problem->size, problem->hessian[i], system[i]);
        system[i][size] = -problem->gradient[i];
        for (size_t at = problem->size; at < size; at++) {
            const size_t r = binding[at - problem->size];
            system[i][at] = system[at][i] = problem->rows[r][i];
            system[at][at] = -problem->compliance[r];
            system[at][size] = problem->bounds[r];
        }
    }
    eliminate(size, system);
    for (size_t i = 0; i < problem->size; i++)
        optimum[i] = system[i][size];
    for (size_t at = problem->size; at < size; at++)
        ck_assert_double_ge(system[at][size], -1e-6);
    for (size_t r = 0; r < problem->count; r++)
        if (row_excess(problem, r, u) <= 0)
            ck_assert_double_le(row_excess(problem, r, optimum), 1e-6);
}

static const double INPUT_LIMIT = 0.5, STATE_LIMIT = 0.8;
static const double INPUT_WEIGHT = 0.05, MOVE_WEIGHT = 0.2, END_WEIGHT = 3, SOFTNESS = 1e-5;

/* The states as functions of all inputs; the last is limited. */
static void condense(dense *problem, const linear *map, const double *x0, const double *last_input,
                     double rise, double fall)
{
    *problem = (dense){.size = STAGES * map->m};
    double x[MOST][MOST_UNKNOWNS + 1] = {{0}}, next[MOST][MOST_UNKNOWNS + 1];
    for (size_t i = 0; i < map->n; i++)
        x[i][MOST_UNKNOWNS] = x0[i];
    for (size_t k = 0; k < STAGES; k++) {
        memcpy(next, x, sizeof x);
        for (size_t j = 0; j < map->m; j++) {
            double row[MOST_UNKNOWNS] = {0};
            row[k * map->m + j] = 1;
            add_quantity(problem, row, 0, INPUT_WEIGHT, -INPUT_LIMIT, INPUT_LIMIT, 0);
            if (k > 0)
                row[(k - 1) * map->m + j] = -1;
            add_quantity(problem, row, k > 0 ? 0 : -last_input[j], MOVE_WEIGHT, fall, rise, 0);
            for (size_t i = 0; i < map->n; i++)
                next[i][k * map->m + j] += map->b[i][j];
        }
        for (size_t i = 0; i < map->n; i++) {
            for (size_t l = 0; l < map->n; l++)
                for (size_t c = 0; c <= MOST_UNKNOWNS; c++)
                    next[i][c] += map->a[i][l] * x[l][c];
            add_quantity(problem, next[i], next[i][MOST_UNKNOWNS],
                         1 + (k == STAGES - 1 ? END_WEIGHT : 0), -STATE_LIMIT,
                         i == map->n - 1 ? STATE_LIMIT : INFINITY, SOFTNESS);
        }
        memcpy(x, next, sizeof x);
    }
}

START_TEST(a_linear_model_gets_the_constrained_optimum)
{
    uni_random random = uni_random_stream(1, (uint64_t)_i);
    linear map;
    uni_model *model = linear_model(&map, 1 + _i % 4, 1 + _i / 4 % 3, &random);
    uni_controller *controller = NULL;
    double x[MOST], u[MOST] = {0}, f[MOST], plan[MOST_UNKNOWNS] = {0}, optimum[MOST_UNKNOWNS] = {0};
    assert_ok(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, STAGES));
    assert_ok(uni_controller_set_setpoint(controller, (double[MOST]){0}));
    assert_ok(uni_controller_set_input_weight(controller, UNI_ALL, INPUT_WEIGHT, 0));
    assert_ok(uni_controller_set_move_weight(controller, UNI_ALL, MOVE_WEIGHT));
    assert_ok(uni_controller_set_terminal_cost(controller, 0));
    assert_ok(uni_controller_set_terminal_weight(controller, UNI_ALL, END_WEIGHT));
    assert_ok(uni_controller_set_input_limits(controller, UNI_ALL, -INPUT_LIMIT, INPUT_LIMIT));
    assert_ok((_i % 2 ? uni_controller_set_state_limits : uni_controller_set_output_limits)(
        controller, map.n - 1, -STATE_LIMIT, STATE_LIMIT));
    assert_ok(uni_controller_reset(controller, u));
    for (size_t i = 0; i < map.n; i++)
        x[i] = uni_random_uniform(&random, -1, 1) * (i == map.n - 1 ? 1 : 3);

    static dense problem;
    for (size_t k = 0; k < 3; k++) {
        /* Unrelated rates keep the binding limits independent, as the certificate needs. */
        const double rise = uni_random_uniform(&random, 0.1, 0.4),
                     fall = uni_random_uniform(&random, -0.4, -0.1);
        assert_ok(uni_controller_set_rate_limits(controller, UNI_ALL, fall, rise));
        condense(&problem, &map, x, u, rise, fall);
        assert_ok(uni_controller_step(controller, (double)k, x, u, NULL));
        assert_ok(uni_controller_latest_plan(controller, plan, NULL));
        certify(&problem, plan, optimum);
        assert_all_near(problem.size, plan, optimum, 1e-5);
        assert_all_near(map.m, u, optimum, 1e-5);
        linear_rhs(0, x, u, f, &map);
        for (size_t i = 0; i < map.n; i++)
            x[i] += f[i];
    }
    uni_controller_free(controller);
    uni_model_free(model);
}
END_TEST

START_TEST(the_terminal_cost_stands_for_a_long_horizon)
{
    uni_random random = uni_random_stream(2, (uint64_t)_i);
    linear map;
    uni_model *model = linear_model(&map, 2, 2, &random);
    const size_t horizons[] = {1, 3, 300};
    double inputs[3][2];
    for (size_t i = 0; i < 3; i++) {
        uni_controller *controller = NULL;
        assert_ok(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, horizons[i]));
        assert_ok(uni_controller_set_setpoint(controller, (double[]){0, 0}));
        assert_ok(uni_controller_set_terminal_cost(controller, i < 2));
        assert_ok(uni_controller_reset(controller, (double[]){0, 0}));
        assert_ok(uni_controller_step(controller, 0, (double[]){1, -0.5}, inputs[i], NULL));
        uni_controller_free(controller);
    }
    assert_all_near(2, inputs[0], inputs[2], 1e-3);
    assert_all_near(2, inputs[1], inputs[2], 1e-3);
    uni_model_free(model);
}
END_TEST

/* The cost of a plan, by the public stepper. */
static double specimen_cost(const uni_model *model, const double *x0, const double *plan)
{
    uni_stepper *stepper = NULL;
    double x[64], y[2], cost = 0;
    assert_ok(uni_stepper_create(&stepper, model));
    uni_copy(model->states, x0, x);
    for (size_t k = 0; k < STAGES; k++, plan += 2) {
        assert_ok(uni_stepper_step(stepper, 0.1 * (double)k, 0.1, x, plan, NULL, NULL));
        assert_ok(uni_stepper_output(stepper, 0.1 * (double)(k + 1), x, plan, y));
        for (size_t i = 0; i < 2; i++)
            cost += (y[i] - 1.2) * (y[i] - 1.2) + 0.1 * plan[i] * plan[i];
    }
    uni_stepper_free(stepper);
    return cost;
}

START_TEST(no_change_of_an_input_improves_the_plan_of_any_scheme)
{
    uni_model *model = make_specimen(_i);
    uni_controller *controller = NULL;
    double u[2], plan[2 * STAGES];
    unsigned alerts = 0;
    assert_ok(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, STAGES));
    assert_ok(uni_controller_set_setpoint(controller, (double[]){1.2, 1.2}));
    assert_ok(uni_controller_set_output_weight(controller, UNI_ALL, 1));
    assert_ok(uni_controller_set_input_weight(controller, UNI_ALL, 0.1, 0));
    assert_ok(uni_controller_set_move_weight(controller, UNI_ALL, 0));
    assert_ok(uni_controller_set_terminal_cost(controller, 0));
    assert_ok(uni_controller_set_output_limits(controller, UNI_ALL, -INFINITY, INFINITY));
    assert_ok(uni_controller_step(controller, 0, (double[]){1, 1.5}, u, &alerts));
    ck_assert(!(alerts & UNI_ALERT_UNCONVERGED));
    assert_ok(uni_controller_latest_plan(controller, plan, NULL));
    const double best = specimen_cost(model, uni_controller_state(controller), plan);
    for (size_t i = 0; i < 2 * UNI_COUNT(plan); i++) {
        const double planned = plan[i / 2];
        plan[i / 2] = uni_clamp(planned + (i % 2 ? 1e-4 : -1e-4), -1, 1);
        ck_assert_double_ge(specimen_cost(model, uni_controller_state(controller), plan),
                            best - 1e-12);
        plan[i / 2] = planned;
    }
    uni_controller_free(controller);
    uni_model_free(model);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_linear_model_gets_the_constrained_optimum, 0, 96);
    tcase_add_loop_test(tests, the_terminal_cost_stands_for_a_long_horizon, 0, 6);
    tcase_add_loop_test(tests, no_change_of_an_input_improves_the_plan_of_any_scheme, 0,
                        SPECIMEN_COUNT);
}
