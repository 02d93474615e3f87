#include "train/trainer.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "train/direct.h"
#include "train/horizon_train.h"
#include "train/step.h"

enum {
    LEAST_ITERATIONS = 5, /* of a round, whatever they cost */
    MOST_ITERATIONS = 2000,
    FIRST_ORDER_PATIENCE = 100, /* their iterations gain little each, and Adam's are noisy */
    LEAST_EXAMPLES = 600,
    MOST_EXAMPLES = 40000,
    EXAMPLES_PER_PARAMETER = 8
};

/* The default target, as a scaled root mean square. It falls with the change over one step, as the
 * error of plain Euler does, until rounding in the normal equations stops it. */
static const double ACCURACY = 3e-7, BEST_ACCURACY = 1e-9;
static const double NARMAX_CHANGE = 0.03; /* stands for it where the target is the next output */

/* What evaluating a feature and its slope costs, in the operations of a matrix product. */
static const double FEATURE_WORK = 400;

void uni_trainer_release(uni_trainer *trainer)
{
    uni_approximator_free(UNI_MOVE(trainer->scheme.dynamics));
    uni_outcome_release(&trainer->outcome);
}

static bool is_dense(const uni_trainer *trainer, const uni_approximator *dynamics)
{
    return uni_optimiser_is_dense(trainer->session->options->optimiser, dynamics->parameter_count);
}

double uni_trainer_work(const uni_trainer *trainer, const uni_approximator *dynamics,
                        size_t examples, bool through_scheme)
{
    const double all = (double)dynamics->parameter_count, outputs = (double)dynamics->outputs;
    const double calls = through_scheme ? 4 : 1;
    const double sweep = calls * (FEATURE_WORK * (double)dynamics->features + 12 * all);
    if (!is_dense(trainer, dynamics))
        return (double)examples * sweep;
    const bool shared =
        !through_scheme && (dynamics->inner_per_feature > 0 || dynamics->inner_count == 0);
    const double columns = shared ? (double)(dynamics->inner_count + dynamics->basis) : all;
    const double each = (shared ? 1 : outputs) * (columns * columns + sweep) + sweep;
    return (double)examples * each + all * all * all;
}

/* Several residuals for each parameter, and several examples for each that the outputs share. */
size_t uni_examples_wanted(const uni_approximator *dynamics)
{
    const size_t own = dynamics->basis + dynamics->inner_count / dynamics->outputs;
    return uni_max(LEAST_EXAMPLES, uni_min(EXAMPLES_PER_PARAMETER * own, MOST_EXAMPLES));
}

/* The largest change over a step, relative to the range of its state. */
static double relative_change(const uni_trainer *trainer)
{
    const uni_scheme *scheme = &trainer->scheme;
    const double dt = fabs(trainer->supply->window.dt);
    if (scheme->method == UNI_METHOD_NARMAX)
        return NARMAX_CHANGE;
    return dt > 0 ? dt * uni_fastest_rate(scheme) : 1;
}

double uni_trainer_accuracy(const uni_trainer *trainer)
{
    const double accuracy = fmax(ACCURACY * fmin(relative_change(trainer), 1), BEST_ACCURACY);
    return accuracy * accuracy;
}

static size_t iterations_allowed(const uni_trainer *trainer, uni_round round, double work)
{
    const uni_options *options = trainer->session->options;
    const double affordable = (trainer->budget - trainer->spent - round.reserve) / work;
    size_t allowed = (size_t)uni_clamp(affordable, LEAST_ITERATIONS, MOST_ITERATIONS);
    if (options->max_iterations > 0)
        allowed = round.preliminary && round.iterations == 0
                      ? uni_min(allowed, options->max_iterations)
                      : options->max_iterations -
                            uni_min(trainer->outcome.iterations, options->max_iterations - 1);
    return round.iterations > 0 ? uni_min(allowed, round.iterations) : allowed;
}

static uni_status begin_round(uni_trainer *trainer, uni_pool *pool, uni_round round, double work,
                              uni_goal *goal)
{
    uni_session *session = trainer->session;
    const uni_options *options = session->options;
    const uni_approximator *dynamics = trainer->scheme.dynamics;
    double *penalties = UNI_TAKE(pool, double, dynamics->parameter_count);
    UNI_TRY(pool->status);
    const bool dense = is_dense(trainer, dynamics) && options->optimiser != UNI_OPTIMISER_GENETIC;
    if (options->penalty_given)
        uni_weight_penalties(dynamics, options->penalty, penalties);
    else
        uni_relative_penalties(dynamics, trainer->strength, penalties);
    const bool own_target = options->target_mse > 0;
    *goal = (uni_goal){.optimiser = options->optimiser,
                       .penalties = penalties,
                       .relative = !options->penalty_given,
                       .scaled_target =
                           own_target && !round.preliminary ? 0 : uni_trainer_accuracy(trainer),
                       .target = options->target_mse,
                       .max_iterations = iterations_allowed(trainer, round, work),
                       .patience = dense ? round.patience : FIRST_ORDER_PATIENCE,
                       .gain = round.gain};

    const double length = trainer->to - trainer->from;
    const double planned = trainer->spent + work * (double)goal->max_iterations;
    session->stage = trainer->stage;
    session->from = trainer->from + length * fmin(trainer->spent / trainer->budget, 1);
    session->to = trainer->from + length * fmin(planned / trainer->budget, 1);
    return UNI_OK;
}

uni_status uni_trainer_examples(uni_trainer *trainer, size_t wanted, uni_examples *examples)
{
    UNI_TRY(uni_supply_provide(trainer->supply, wanted, trainer->session));
    *examples = uni_examples_thinned(&trainer->supply->examples, wanted);
    return UNI_OK;
}

uni_status uni_trainer_fit(uni_trainer *trainer, uni_round round)
{
    const uni_approximator *dynamics = trainer->scheme.dynamics;
    const uni_examples *all = &trainer->supply->examples;
    uni_examples examples = *all;
    if (!round.read_out_only)
        UNI_TRY(uni_trainer_examples(trainer, uni_examples_wanted(dynamics), &examples));
    if (!round.thinned)
        examples = *all;
    const size_t count = examples.subsets[UNI_TRAINING].total, before = trainer->outcome.iterations;
    const double work = round.read_out_only
                            ? (double)count * (double)(dynamics->basis * dynamics->basis)
                            : uni_trainer_work(trainer, dynamics, count, false);

    UNI_SCOPED_POOL(pool);
    bool *frozen = UNI_TAKE(&pool, bool, dynamics->parameter_count);
    uni_goal goal;
    UNI_TRY(begin_round(trainer, &pool, round, work, &goal));
    goal.frozen = memset(frozen, round.read_out_only, dynamics->inner_count * sizeof *frozen);
    UNI_TRY(
        uni_direct_fit(&trainer->scheme, &examples, &goal, trainer->session, &trainer->outcome));
    const size_t iterations = trainer->outcome.iterations - before;
    trainer->spent += work * (double)iterations;
    if (count < all->subsets[UNI_TRAINING].total)
        trainer->thinned_iterations += iterations;
    return UNI_OK;
}

bool uni_trainer_is_done(const uni_trainer *trainer)
{
    const size_t most = trainer->session->options->max_iterations;
    return trainer->outcome.stop == UNI_STOP_TARGET ||
           trainer->session->interrupt != UNI_STOP_NONE ||
           (most > 0 && trainer->outcome.iterations >= most);
}

uni_status uni_trainer_refine(uni_trainer *trainer, uni_model *model, double *test_mse)
{
    uni_session *session = trainer->session;
    const uni_examples *examples = &trainer->supply->examples;
    const double work = uni_trainer_work(trainer, trainer->scheme.dynamics,
                                         examples->subsets[UNI_TRAINING].total, true) *
                        (double)uni_max(session->options->horizon, 1);
    UNI_SCOPED_POOL(pool);
    uni_goal goal;
    UNI_TRY(begin_round(trainer, &pool, (uni_round){.gain = 0.05}, work, &goal));
    if (trainer->recipe->refinement == UNI_REFINE_HORIZON)
        return uni_train_over_horizon(model, examples->data, &goal, session, &trainer->outcome,
                                      test_mse);
    UNI_TRY(uni_step_fit(model, examples, &goal, session, &trainer->outcome));
    return uni_step_error(model, examples, UNI_TEST, session, test_mse);
}

static uni_status write_report(const uni_trainer *trainer, uni_model *model)
{
    const uni_outcome *outcome = &trainer->outcome;
    uni_report *report = &model->report;
    size_t patterns = 0;
    for (uni_subset subset = 0; subset < UNI_SUBSET_COUNT; subset++)
        patterns += trainer->supply->examples.subsets[subset].total;
    report->stop = outcome->stop;
    report->figures[UNI_FIGURE_VALIDATION_MSE] = outcome->validation_mse;
    report->figures[UNI_FIGURE_ITERATIONS] =
        (double)(outcome->iterations - trainer->thinned_iterations);
    report->figures[UNI_FIGURE_PATTERNS] =
        (double)(patterns / uni_max(trainer->supply->examples.per_pattern, 1));
    report->curve_length = outcome->curve_length;
    report->curve = UNI_COPY(&model->pool, double, outcome->curve, 2 * outcome->curve_length);
    return model->pool.status;
}

static uni_status finish(uni_trainer *trainer, uni_model *model)
{
    const uni_examples *examples = &trainer->supply->examples;
    uni_session *session = trainer->session;
    double *training = &model->report.figures[UNI_FIGURE_TRAINING_MSE];
    double *test = &model->report.figures[UNI_FIGURE_TEST_MSE];
    if (trainer->recipe->refinement == UNI_REFINE_NOTHING) {
        UNI_TRY(uni_direct_error(&trainer->scheme, examples, UNI_TRAINING, session, training));
        return uni_direct_error(&trainer->scheme, examples, UNI_TEST, session, test);
    }
    UNI_TRY(uni_trainer_refine(trainer, model, test));
    if (trainer->recipe->refinement == UNI_REFINE_STEP)
        return uni_step_error(model, examples, UNI_TRAINING, session, training);
    return UNI_OK;
}

/* The power of ten in which no state crosses more than a tenth of its range. */
static double suitable_step(const uni_scheme *scheme)
{
    return pow(10, floor(log10(0.2 / uni_fastest_rate(scheme))));
}

uni_status uni_trainer_run(uni_trainer *trainer, const uni_signals *signals, double dt,
                           uni_range steps, uni_model **model)
{
    const double start = uni_seconds(), drawing_before = trainer->supply->seconds;
    trainer->scheme = trainer->recipe->scheme;
    UNI_TRY(uni_trainer_grow(trainer));
    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_create(&made, signals, dt != 0 ? dt : suitable_step(&trainer->scheme)));
    made->steps = steps;
    UNI_TRY(uni_model_add_member(made, &trainer->scheme));
    UNI_TRY(uni_model_assemble(made));
    UNI_TRY(finish(trainer, made));
    UNI_TRY(write_report(trainer, made));
    made->report.figures[UNI_FIGURE_SECONDS] =
        uni_seconds() - start - (trainer->supply->seconds - drawing_before);
    *model = UNI_MOVE(made);
    return UNI_OK;
}
