/* The slopes of multiple shooting against differences, its steps against exact solutions, and its
 * recursion against a free run. */
#include "select/constants/logs.h"

#include "select/constants/nodes.h"

#define LAGS "state x\nstate v\ninput u\nparam a = 2 in [0.1, 10]\nparam b = 0.37 in [0, 1]\n"

static const struct {
    const char *text;
    uni_hold hold;
} cases[] = {
    {.text = LAGS "x' = v\nv' = u - a*sin(x) - b*v\noutput y = x + b*v^2"},
    {.text = LAGS "x' = 1e4*(v - x)\nv' = u - a*x^3 - b*x\noutput y = x"},
    {.text = LAGS "x' = v - a*x\nv' = (1 + x^2)*delay(u, b*a) - v\noutput y = x"},
    {.text = LAGS "x' = v + u\nv' = delay(u, b) - a*v - x\noutput y = x + delay(u, b/2)",
     .hold = UNI_HOLD_LINEAR},
};

typedef struct shot_log {
    uni_options options;
    uni_session session;
    uni_system *system;
    uni_data *data;
    uni_estimation *estimation;
} shot_log;

static void release(shot_log *self)
{
    uni_estimation_free(self->estimation);
    uni_data_free(self->data);
    uni_system_free(self->system);
}

/* On uneven stamps, with nodes that do not join. */
static uni_shooting *set_up(shot_log *self, const char *text, uni_hold hold)
{
    static test_log log = {.rows = 90, .output = "y", .driven = true};
    uni_random random = uni_random_stream(2, 0);
    for (size_t k = 0; k < log.rows; k++) {
        log.t[k] = 0.1 * (double)k + uni_random_uniform(&random, 0, 0.05);
        log.u[k] = k % 3 == 0 ? uni_random_normal(&random) : log.u[k - 1];
        log.y[k] = 0.3 * sin(log.t[k]);
    }
    self->options = *uni_options_or_defaults(NULL);
    self->options.fixed.hold = hold;
    self->session.options = &self->options;
    self->system = system_of(text);
    self->data = data_of(&log);
    assert_ok(
        uni_estimation_create(&self->estimation, self->system, self->data, &self->session, true));
    uni_shooting *shooting = &self->estimation->shooting;
    for (size_t i = 0; i < 2 * shooting->count; i++)
        shooting->nodes[i] = 0.3 * uni_random_normal(&random);
    for (size_t j = 0; j < 2; j++) {
        shooting->z[j] = uni_unknown_coordinate(&self->estimation->problem.unknowns[j],
                                                self->system->guesses[1 + j]);
        shooting->scales[j] = 1;
    }
    shooting->tolerance = 1e-9;
    shooting->walk.patience = 100000;
    return shooting;
}

static void shoot(uni_shooting *shooting)
{
    bool finite = false;
    assert_ok(uni_shoot(shooting, &finite));
    ck_assert(finite);
}

/* Of a node's state or of an unknown, in its own unit. */
static void nudge(uni_shooting *shooting, size_t column, double change)
{
    for (size_t s = 0; column <= 2 && s < shooting->count; s++)
        shooting->nodes[2 * s + column - 1] += change;
    if (column > 2)
        shooting->z[column - 3] = uni_unknown_coordinate(&shooting->problem->unknowns[column - 3],
                                                         shooting->values[column - 3] + change);
    shoot(shooting);
}

START_TEST(slopes_agree_with_differences)
{
    __attribute__((cleanup(release))) shot_log self = {0};
    uni_shooting *shooting = set_up(&self, cases[_i].text, cases[_i].hold);
    const size_t lanes = shooting->walk.path.lanes, ends = 2 * shooting->count;
    const double step = 1e-5;
    shoot(shooting);
    ck_assert(shooting->was_stiff == (_i == 1));
    for (size_t column = 1; column < shooting->columns; column++) {
        double changes[2 * MOST_ROWS] = {0};
        for (int side = 1; side >= -1; side -= 2) {
            nudge(shooting, column, side * step);
            for (size_t i = 0; i < ends; i++)
                changes[i] += side * shooting->ends[i * shooting->ld] / (2 * step);
            for (size_t r = 0; r < shooting->length; r++)
                changes[ends + r] +=
                    side * shooting->slopes[r * shooting->columns * lanes + 5] / (2 * step);
            nudge(shooting, column, -side * step);
        }
        for (size_t i = 0; i < ends; i++)
            assert_near(shooting->ends[i * shooting->ld + column], changes[i], 2e-4);
        for (size_t r = 0; r < shooting->length; r++)
            assert_near(shooting->slopes[(r * shooting->columns + column) * lanes + 5],
                        changes[ends + r], 2e-4);
    }
}
END_TEST

/* One step of x' = -a x^2 from 1, in each method. */
START_TEST(each_method_has_its_order)
{
    static const double orders[] = {3, 4, 5, 3};
    __attribute__((cleanup(release))) shot_log self = {0};
    uni_shooting *shooting =
        set_up(&self, LAGS "x' = -a*x^2\nv' = 0\noutput y = x", UNI_HOLD_ZERO_ORDER);
    uni_walk *walk = &shooting->walk;
    shooting->tolerance = 1;
    shoot(shooting);
    uni_walk_begin(walk, 1, shooting->segments);
    uni_lane_values lengths = {{0.01, 0.005}};
    uni_fill(walk->path.lanes, 1, uni_walk_state(walk, 0, 0));
    walk->path.method = (size_t)_i % 3;
    walk->path.stiff = _i == 3;
    bool reached = false;
    assert_ok(walk->kernels->advance(&walk->path, walk->t.of, lengths.of, &reached));
    double errors[2];
    for (size_t p = 0; p < 2; p++)
        errors[p] = uni_walk_state(walk, 0, 0)[p] - 1 / (1 + 2 * lengths.of[p]);
    ck_assert_double_gt(log2(fabs(errors[0] / errors[1])), orders[_i] + 1 - 0.25);
}
END_TEST

/* The equations are linear in the states, so one move must join the segments, at the cost foretold.
 */
START_TEST(the_recursion_solves_the_linear_problem)
{
    __attribute__((cleanup(release))) shot_log self = {0};
    uni_shooting *shooting =
        set_up(&self, LAGS "x' = v\nv' = u - a*x + b*v\noutput y = x - v", UNI_HOLD_ZERO_ORDER);
    shooting->tightness = _i ? UNI_TIGHT : 1;
    shooting->hesitation = 1e-12;
    shoot(shooting);
    ck_assert(uni_condense(shooting));
    const double foretold = shooting->reduced;
    for (size_t i = 0; i < 2 * shooting->count; i++)
        shooting->nodes[i] += shooting->moves[i * shooting->ld];
    shoot(shooting);
    ck_assert(uni_condense(shooting));
    assert_near(shooting->cost / foretold, 1, 1e-6);
    assert_near(shooting->move, 0, 1e-7);
    for (size_t i = 2; _i && i < 2 * shooting->count; i++)
        assert_near(shooting->nodes[i], shooting->ends[(i - 2) * shooting->ld], 1e-6);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, slopes_agree_with_differences, 0, UNI_COUNT(cases));
    tcase_add_loop_test(tests, each_method_has_its_order, 0, 4);
    tcase_add_loop_test(tests, the_recursion_solves_the_linear_problem, 0, 2);
}
