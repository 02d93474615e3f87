/* Training a candidate: Levenberg-Marquardt in short bouts, between which the windows grow, the
 * penalty follows the error, and the held-out rows say which point to keep. */
#include "identify/candidate.h"

#include "base/numbers.h"
#include "kernel/isa.h"
#include "train/minimise.h"

enum {
    FIRST_STEPS = 32,
    GROWTH = 4,
    LONGEST_STEPS = 512,
    LONGEST_INTEGRATING_STEPS = 4096,
    MOST_WINDOWS = 4096,
    BOUT = 4,             /* iterations */
    STAGE_ITERATIONS = 8, /* before the windows grow */
    PATIENCE = 24,        /* iterations without a gain, or else half of those before the last */
    SETTLING = 3,         /* iterations on the starts of new windows */
    FIRST_ORDER_BOUT = 25 /* their iterations gain less */
};
static const double GAIN = 0.01, FIT_GAIN = 0.2, TOLERANCE = 1e-5, FIRST_DAMPING = 1e-3;

/* A mean square below this is rounding. */
static const double EXACT = 1e-22;

static bool is_linear_start(const uni_candidate *candidate)
{
    return candidate->recipe.order > 0 && !candidate->start_scales;
}

static size_t track_size(const uni_candidate *candidate)
{
    return candidate->track
               ? uni_scheme_core(candidate->model->members) * candidate->study->data->rows
               : 0;
}

static size_t measured_warmup(const uni_candidate *candidate)
{
    return candidate->track ? 0 : 1 + uni_scheme_memory(candidate->model->members);
}

/* The length at which windows stop growing. Free runs are cut into one block of lanes at least. */
static size_t final_steps(const uni_candidate *candidate)
{
    const uni_options *options = candidate->study->options;
    const size_t asked = options->horizon ? options->horizon : options->ahead;
    if (options->approach == UNI_APPROACH_DIRECT || (asked == 1 && !candidate->track))
        return 0;
    if (asked > 0 && (options->horizon || !candidate->track))
        return asked + (candidate->track != NULL);
    const size_t longest =
        candidate->recipe.integrating ? LONGEST_INTEGRATING_STEPS : LONGEST_STEPS;
    const size_t share = uni_divide_up(uni_shots_rows(candidate->fold->training), UNI_LANE_GROUP);
    return uni_min(uni_min(longest, uni_max(share, FIRST_STEPS)), candidate->study->typical_rows);
}

uni_status uni_candidate_adopt(uni_candidate *candidate, const uni_scheme *scheme)
{
    const uni_study *study = candidate->study;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(uni_model_create(&model, &study->data->signals, study->dt));
    if (scheme->uses_step)
        model->steps = study->steps;
    UNI_TRY(uni_model_add_member(model, scheme));
    UNI_TRY(uni_model_assemble(model));
    candidate->best = UNI_TAKE(&candidate->pool, double, model->parameter_count);
    UNI_TRY(candidate->pool.status);
    uni_model_get_parameters(model, candidate->best);
    uni_model_free(candidate->model);
    candidate->model = UNI_MOVE(model);
    if (!candidate->predictions) {
        candidate->predictions =
            UNI_TAKE(&candidate->pool, double, (scheme->outputs * study->data->rows));
        candidate->best_track = UNI_TAKE(&candidate->pool, double, track_size(candidate));
        UNI_TRY(candidate->pool.status);
    }

    candidate->last_steps = final_steps(candidate);
    const size_t first = is_linear_start(candidate) ? 128
                         : scheme->order > 0        ? FIRST_STEPS
                                                    : FIRST_STEPS / GROWTH;
    candidate->steps = candidate->track ? uni_min(first, candidate->last_steps) : 0;
    candidate->iterations = candidate->stage_iterations = 0;
    candidate->best_iterations = candidate->gained_at = 0;
    candidate->damping = candidate->best_damping = FIRST_DAMPING;
    candidate->error = candidate->fit = candidate->best_fit = candidate->gained_fit = INFINITY;
    candidate->finished = false;
    return UNI_OK;
}

double uni_candidate_row_cost(const uni_candidate *candidate)
{
    const uni_model *model = candidate->model;
    const uni_program *step = &model->programs[UNI_ROLE_STEP];
    const double parameters = (double)model->parameter_count;
    double terms = 4 * (double)model->states;
    for (size_t i = 0; i < step->instruction_count; i++)
        if (step->instructions[i].approximator)
            terms += (double)(step->instructions[i].target_count *
                              (step->instructions[i].source_count + 8));
    return 1e-9 *
           (300 + parameters * (0.2 * terms + 0.04 * parameters * (double)model->signals.outputs));
}

/* Tiles of about `steps`, as many as fill whole blocks of lanes. */
static uni_status tile_in_blocks(uni_shots *windows, uni_pool *pool, uni_shots stretches,
                                 size_t warmup, size_t steps)
{
    const size_t rows = uni_shots_rows(stretches);
    const size_t wanted = 8 < 8 ? rows : uni_round_up(uni_max(rows / steps, 1), UNI_LANE_GROUP);
    for (size_t longer = steps;; longer += uni_divide_up(steps, 16)) {
        UNI_TRY(uni_shots_tile(windows, pool, stretches, warmup, longer));
        if (windows->count <= wanted || windows->count > 4 * UNI_LANE_GROUP || longer > 2 * steps)
            return UNI_OK;
    }
}

/* A share of the rows is taken in pieces as long as the windows will get, so that each stage finds
 * its starts on the track of the one before. */
static uni_status plan_training(uni_horizon_plan *plan, uni_pool *pool,
                                const uni_candidate *candidate, size_t steps, size_t most_rows)
{
    const uni_study *study = candidate->study;
    const size_t warmup = measured_warmup(candidate);
    *plan = (uni_horizon_plan){.weights = study->weights,
                               .uneven = study->uneven,
                               .warmup = warmup,
                               .corrected = steps == 0,
                               .track = candidate->track,
                               .start_scales = candidate->start_scales};
    uni_shots pieces = candidate->fold->training;
    const size_t rows = uni_shots_rows(pieces);
    const size_t piece = uni_max(candidate->last_steps, FIRST_STEPS * GROWTH);
    if (rows > most_rows) {
        UNI_TRY(uni_shots_tile(&pieces, pool, pieces, warmup, piece));
        uni_shots_thin(&pieces,
                       uni_round_up(uni_divide_up(pieces.count * most_rows, rows), UNI_LANE_GROUP));
    }
    if (steps == 0)
        steps = uni_min(piece, uni_divide_up(rows, UNI_LANE_GROUP));
    else if (!candidate->track && study->options->ahead > 0)
        return uni_shots_slide(&plan->windows, pool, pieces, warmup + steps,
                               uni_divide_up(2 * uni_min(rows, most_rows), steps));
    if (study->options->horizon > 0)
        UNI_TRY(uni_shots_tile(&plan->windows, pool, pieces, warmup, steps));
    else
        UNI_TRY(tile_in_blocks(&plan->windows, pool, pieces, warmup, steps));
    uni_shots_thin(&plan->windows, MOST_WINDOWS);
    return UNI_OK;
}

/* Training on windows of one length. */
typedef struct stage {
    uni_candidate *candidate;
    const uni_lesson *lesson;
    uni_horizon_plan plan;
    uni_horizon *horizon, *judge;
    double *theta, *penalties, *outputs;
    bool *frozen;
} stage;

static void close_stage(stage *self)
{
    uni_horizon_free(self->horizon);
    uni_horizon_free(self->judge);
}

static uni_status open_judge(uni_horizon **judge, const uni_candidate *candidate, uni_team *team)
{
    uni_horizon_plan plan = candidate->fold->judging;
    plan.track = candidate->track;
    plan.start_scales = candidate->start_scales;
    return plan.windows.count == 0
               ? UNI_OK
               : uni_horizon_create(judge, candidate->model, candidate->study->data, &plan, team);
}

static uni_status open_stage(stage *self, uni_pool *pool)
{
    uni_candidate *candidate = self->candidate;
    const uni_data *data = candidate->study->data;
    const size_t parameters = candidate->model->parameter_count;
    self->theta = UNI_TAKE(pool, double, parameters);
    self->penalties = UNI_TAKE(pool, double, parameters);
    self->frozen = UNI_TAKE(pool, bool, parameters);
    self->outputs = UNI_TAKE(pool, double, (data->signals.outputs * data->rows));
    UNI_TRY(plan_training(&self->plan, pool, candidate, candidate->steps, self->lesson->rows));
    uni_model_get_parameters(candidate->model, self->theta);
    uni_model_get_frozen(candidate->model, self->frozen);
    UNI_TRY(uni_horizon_create(&self->horizon, candidate->model, data, &self->plan,
                               self->lesson->team));
    if (!is_linear_start(candidate))
        UNI_TRY(open_judge(&self->judge, candidate, self->lesson->team));
    uni_horizon_set_noise(self->horizon, isfinite(candidate->fit) ? candidate->fit : 0);
    return uni_horizon_settle(self->horizon, is_linear_start(candidate) ? 1 : SETTLING);
}

/* One less the correlation of the errors from one row to the next. */
static double roughness(const stage *self)
{
    const uni_study *study = self->candidate->study;
    const size_t outputs = study->data->signals.outputs;

    double squares = 0, changes = 0;
    for (size_t w = 0; w < self->plan.windows.count; w++) {
        const uni_shot window = self->plan.windows.items[w];
        for (size_t i = 0; i < outputs; i++) {
            double before = NAN;
            for (size_t row = window.first + self->plan.warmup; row < window.first + window.rows;
                 row++) {
                const double error = study->weights[i] * (self->outputs[row * outputs + i] -
                                                          uni_row_outputs(study->data, row)[i]);
                if (!isnan(error - before)) {
                    squares += error * error;
                    changes += (error - before) * (error - before);
                }
                before = isnan(error) ? before : error;
            }
        }
    }
    return changes > 0 ? fmin(changes / (2 * squares), 1) : 1;
}

/* The weights' prior has heavy tails, so that a weight which the data insist on, as for a sharp
 * corner, is hardly held back. */
static double *penalise(const uni_approximator *approximator, double strength, double *penalties)
{
    const double inner = 1, outer = 4, lin = 0.01, tail = 2;
    for (size_t p = 0; approximator && p < approximator->parameter_count; p++) {
        const size_t row = (p - approximator->inner_count) % approximator->basis;
        const double precision = p < approximator->inner_count   ? inner
                                 : row < approximator->features  ? outer
                                 : row + 1 < approximator->basis ? lin
                                                                 : 0;
        *penalties++ =
            strength * precision / (1 + precision * pow(approximator->parameters[p] / tail, 2));
    }
    return penalties;
}

/* Measures the training error, and weighs the priors by it as Bayes' rule does. */
static uni_status take_stock(stage *self)
{
    uni_candidate *candidate = self->candidate;
    const uni_options *options = candidate->study->options;
    const bool overlapping = !candidate->track && options->ahead > 0 && candidate->steps > 0;
    UNI_TRY(uni_horizon_score(self->horizon, &candidate->fit, overlapping ? NULL : self->outputs,
                              candidate->track));
    if (!isfinite(candidate->fit))
        return UNI_OK;
    /* So many correlated errors say no more than one independent error does. */
    const double rough = overlapping ? 1 / (double)candidate->steps : roughness(self);
    const double repeats = fmin(2 / rough - 1, fmax((double)candidate->steps / 8, 1));
    uni_horizon_set_noise(self->horizon, candidate->fit);
    if (self->judge) /* over a warm-up, little more than the noise itself is left unexplained */
        uni_horizon_set_noise(self->judge, candidate->fit * fmin(4 * rough, 1));
    const double strength = candidate->recipe.caution * candidate->fit * repeats /
                            (double)uni_horizon_values(self->horizon);
    const uni_scheme *scheme = candidate->model->members;
    penalise(scheme->output_map, strength, penalise(scheme->dynamics, strength, self->penalties));
    for (size_t p = 0; options->penalty_given && p < candidate->model->parameter_count; p++)
        self->penalties[p] = self->penalties[p] > 0 ? options->penalty : 0;
    return UNI_OK;
}

static uni_status judge(stage *self)
{
    uni_candidate *candidate = self->candidate;
    double error = candidate->fit;
    if (self->judge) {
        uni_horizon_restart(self->judge);
        UNI_TRY(uni_horizon_settle(self->judge, 2 * SETTLING));
        UNI_TRY(uni_horizon_score(self->judge, &error, self->outputs, candidate->track));
    }
    if (error < (1 - GAIN) * candidate->error || candidate->steps < candidate->last_steps ||
        !(candidate->fit > (1 - FIT_GAIN) * candidate->gained_fit)) {
        candidate->gained_at = candidate->iterations;
        candidate->gained_fit =
            candidate->steps < candidate->last_steps ? INFINITY : candidate->fit;
    }
    if (error < candidate->error || (!self->judge && isfinite(error))) {
        uni_copy(candidate->model->parameter_count, self->theta, candidate->best);
        uni_copy(track_size(candidate), candidate->track, candidate->best_track);
        const uni_data *data = candidate->study->data;
        uni_copy(data->signals.outputs * data->rows, self->outputs, candidate->predictions);
        candidate->error = error;
        candidate->best_fit = candidate->fit;
        candidate->best_damping = candidate->damping;
        candidate->best_iterations = candidate->iterations;
        candidate->best_steps = candidate->steps;
    }
    return UNI_OK;
}

static uni_status run_bout(stage *self, size_t iterations, bool *converged)
{
    uni_candidate *candidate = self->candidate;
    const uni_options *options = candidate->study->options;
    const bool second_order =
        options->optimiser <= UNI_OPTIMISER_LEVENBERG_MARQUARDT || is_linear_start(candidate);
    const uni_goal goal = {.optimiser =
                               is_linear_start(candidate) ? UNI_OPTIMISER_AUTO : options->optimiser,
                           .frozen = self->frozen,
                           .penalties = self->penalties,
                           .max_iterations = iterations * (second_order ? 1 : FIRST_ORDER_BOUT),
                           .tolerance = TOLERANCE,
                           .damping = candidate->damping,
                           .scaled_damping = is_linear_start(candidate) || 0};
    uni_objective objective = uni_horizon_objective(self->horizon);
    if (!1)
        objective.curvature = NULL;
    UNI_SCOPED_OUTCOME(outcome);
    UNI_TRY(
        uni_minimise(&objective, &goal, &(uni_session){.options = options}, self->theta, &outcome));
    uni_horizon_adopt(self->horizon, self->theta);
    UNI_TRY(uni_horizon_settle(self->horizon, !second_order));
    *converged = outcome.stop == UNI_STOP_CONVERGED;
    candidate->damping = fmin(outcome.damping, 1);
    return UNI_OK;
}

static bool is_stale(const uni_candidate *candidate)
{
    const size_t most = candidate->study->options->max_iterations;
    return candidate->iterations - candidate->gained_at >=
               uni_max(PATIENCE, candidate->gained_at / 2) ||
           (most > 0 && candidate->iterations >= most && !is_linear_start(candidate));
}

/* Ends with the stage, or with the lesson, whose `left` iterations it counts down. */
static uni_status run_stage(stage *self, size_t *left)
{
    uni_candidate *candidate = self->candidate;
    const uni_lesson *lesson = self->lesson;
    const size_t last_steps = candidate->last_steps;
    const size_t stage_iterations = is_linear_start(candidate) ? BOUT : STAGE_ITERATIONS;
    const double iteration_work =
        uni_candidate_row_cost(candidate) * (double)uni_shots_rows(self->plan.windows);
    UNI_TRY(take_stock(self));
    if (candidate->iterations == 0)
        UNI_TRY(judge(self));
    candidate->finished = !isfinite(candidate->fit);
    while (*left > 0 && !candidate->finished) {
        const size_t iterations = uni_min(*left, BOUT);
        bool converged = false;
        UNI_TRY(run_bout(self, iterations, &converged));
        *left -= iterations;
        candidate->iterations += iterations;
        candidate->stage_iterations += iterations;
        candidate->work += (double)iterations * iteration_work;
        UNI_TRY(take_stock(self));
        UNI_TRY(judge(self));
        if ((lesson->interrupted && lesson->interrupted(lesson->context)) ||
            candidate->work >= lesson->work)
            *left = 0;
        converged |= candidate->fit < EXACT;
        candidate->finished = is_stale(candidate) || (converged && candidate->steps >= last_steps);
        if (candidate->steps < last_steps &&
            (converged || candidate->stage_iterations >= stage_iterations)) {
            const size_t longer = uni_max(candidate->steps, 2) * GROWTH;
            candidate->steps = 2 * longer > last_steps ? last_steps : longer;
            candidate->stage_iterations = 0;
            break;
        }
    }
    return UNI_OK;
}

uni_status uni_candidate_train(uni_candidate *candidate, const uni_lesson *lesson)
{
    for (size_t left = lesson->iterations; left > 0 && !candidate->finished;) {
        UNI_SCOPED_POOL(pool);
        __attribute__((cleanup(close_stage)))
        stage self = {.candidate = candidate, .lesson = lesson};
        UNI_TRY(open_stage(&self, &pool));
        UNI_TRY(run_stage(&self, &left));
    }
    return UNI_OK;
}

uni_status uni_candidate_trace(uni_candidate *candidate, uni_team *team)
{
    UNI_SCOPED_POOL(pool);
    uni_horizon_plan plan;
    UNI_OWNED(uni_horizon) horizon = NULL;
    UNI_TRY(plan_training(&plan, &pool, candidate, uni_max(candidate->last_steps, 2), SIZE_MAX));
    UNI_TRY(uni_horizon_create(&horizon, candidate->model, candidate->study->data, &plan, team));
    uni_horizon_set_noise(horizon, isfinite(candidate->fit) ? candidate->fit : 0);
    UNI_TRY(uni_horizon_settle(horizon, is_linear_start(candidate) ? 1 : SETTLING));
    double error = 0;
    return uni_horizon_score(horizon, &error, NULL, candidate->track);
}

void uni_candidate_rewind(uni_candidate *candidate, const uni_fold *fold)
{
    uni_model_set_parameters(candidate->model, candidate->best);
    uni_copy(track_size(candidate), candidate->best_track, candidate->track);
    candidate->fit = candidate->best_fit;
    candidate->damping = candidate->best_damping;
    candidate->steps = candidate->best_steps;
    candidate->gained_at = candidate->iterations = candidate->best_iterations;
    candidate->fold = fold;
    candidate->finished = false;
}
