/* A candidate's horizon, the windows that give it, and the state in which its training begins. */
#include "select/logs/candidate.h"

#include "base/numbers.h"
#include "kernel/isa.h"
#include "train/trainer.h"

/* Horizons in steps, at the start of training and in the end; and sizes of windows in rows. Linked
 * windows have first states of their own, with a penalty on the jumps: multiple shooting. */
enum {
    FIRST_LINEAR_STEPS = 512,
    FIRST_LATENT_STEPS = 32,
    FIRST_MEASURED_STEPS = 8,
    LAST_LINKED_STEPS = 2048,
    LAST_INTEGRATING_STEPS = 8192,
    SHORT_INTEGRATING_STEPS = 128,
    LAST_UNLINKED_STEPS = 256,
    SHORTEST_PIECE = 128, /* of the rows that stand in for a long log */
    USUAL_LINKED_ROWS = 32,
    USUAL_WINDOWS = 64,
    LONGEST_LINKED_ROWS = 512,
    MOST_WINDOWS = 4096
};

/* The first damping: light for a linear model, whose error is nearly quadratic in its parameters.
 */
static const double LINEAR_DAMPING = 1e-3, NONLINEAR_DAMPING = 0.1;

static const double INERTIA = 0.3; /* see uni_horizon_plan */

static size_t last_steps(const uni_candidate *candidate)
{
    const uni_options *options = candidate->proposal.log->options;
    if (options->horizon > 0 && candidate->track)
        return options->horizon + 1;
    if (candidate->proposal.short_horizon && candidate->proposal.structure.integrators)
        return SHORT_INTEGRATING_STEPS;
    if (candidate->proposal.short_horizon)
        return candidate->track ? FIRST_LATENT_STEPS : 0;
    if (candidate->track)
        return candidate->proposal.structure.integrators ? LAST_INTEGRATING_STEPS
                                                         : LAST_LINKED_STEPS;
    const size_t asked = options->horizon ? options->horizon : options->ahead;
    if (options->approach == UNI_APPROACH_DIRECT || asked == 1)
        return 0;
    return asked > 0 ? asked
                     : uni_min(LAST_UNLINKED_STEPS, candidate->proposal.log->typical_rows / 4 + 1);
}

static uni_status make_room(uni_candidate *candidate)
{
    uni_pool *pool = &candidate->pool;
    const uni_scheme *scheme = candidate->model->members;
    const size_t core = uni_scheme_core(scheme);
    candidate->weights = UNI_TAKE(pool, double, scheme->outputs);
    candidate->correlations = UNI_TAKE(pool, double, scheme->outputs);
    candidate->noise = UNI_TAKE(pool, double, scheme->outputs);
    candidate->start_scales = UNI_TAKE(pool, uni_scale, core);
    candidate->jump_scales = UNI_TAKE(pool, double, core);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < core; i++)
        candidate->start_scales[i] = (uni_scale){0, 1};
    uni_fill(core, 1, candidate->jump_scales);
    for (size_t i = 0; i < scheme->outputs; i++)
        candidate->weights[i] = 1 / candidate->proposal.log->scales[i].spread;
    uni_fill(scheme->outputs, 1, candidate->noise);
    return UNI_OK;
}

uni_status uni_candidate_clear_track(uni_candidate *candidate, size_t core)
{
    const size_t size = core * candidate->proposal.log->data->rows;
    candidate->track = UNI_TAKE(&candidate->pool, double, size);
    return candidate->pool.status;
}

uni_status uni_candidate_set_model(uni_candidate *candidate, const uni_scheme *scheme)
{
    const uni_prepared_log *prepared = candidate->proposal.log;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(uni_model_create(&model, &prepared->data->signals, prepared->dt));
    if (scheme->uses_step)
        model->steps = prepared->steps;
    UNI_TRY(uni_model_add_member(model, scheme));
    UNI_TRY(uni_model_assemble(model));
    uni_model_free(candidate->model);
    candidate->model = UNI_MOVE(model);

    const bool linear = candidate->model->members->dynamics->features == 0 &&
                        (!scheme->output_map || scheme->output_map->features == 0);
    /* A linear model is stable from its start. A network begins over a short horizon, where its
     * error is nearly quadratic. */
    const size_t first = !candidate->track    ? 0
                         : scheme->order == 0 ? FIRST_MEASURED_STEPS
                         : linear             ? FIRST_LINEAR_STEPS
                                              : FIRST_LATENT_STEPS;
    candidate->last_steps = last_steps(candidate);
    candidate->steps = uni_min(first, candidate->last_steps);
    candidate->iterations = candidate->stage_iterations = 0;
    candidate->damping = linear ? LINEAR_DAMPING : NONLINEAR_DAMPING;
    candidate->fit = INFINITY;
    uni_candidate_reset_prior(candidate);
    candidate->finished = false;
    return make_room(candidate);
}

double uni_candidate_row_cost(const uni_candidate *candidate)
{
    /* Nanoseconds: for the runs without tangents, for one tangent times one slope, and for one
     * entry of the normal matrix. */
    const double running = 500, chaining = 0.2, squaring = 0.04;
    const uni_model *model = candidate->model;
    const uni_program *step = &model->programs[UNI_ROLE_STEP];
    const double parameters = (double)model->parameter_count;
    size_t slopes = 4 * model->states;
    for (size_t i = 0; i < step->instruction_count; i++)
        if (step->instructions[i].approximator)
            slopes += step->instructions[i].target_count * (step->instructions[i].source_count + 8);
    return 1e-9 * (running + parameters * (chaining * (double)slopes +
                                           squaring * parameters * (double)model->signals.outputs));
}

double uni_candidate_start_noise(const uni_candidate *candidate)
{
    return candidate->proposal.structure.order.value > 0 && isfinite(candidate->fit)
               ? candidate->fit
               : 0;
}

/* Tiles of about `steps`, lengthened until a few of them fill whole blocks of lanes. */
static uni_status tile_in_blocks(uni_row_ranges *windows, uni_pool *pool, uni_row_ranges stretches,
                                 size_t warmup, size_t steps)
{
    const size_t rows = uni_row_ranges_rows(stretches);
    const size_t wanted = uni_round_up(uni_max(rows / steps, 1), UNI_LANE_GROUP);
    for (size_t longer = steps;; longer += uni_divide_up(steps, 16)) {
        UNI_TRY(uni_row_ranges_tile(windows, pool, stretches, warmup, longer));
        if (windows->count <= wanted || windows->count > USUAL_WINDOWS || longer > 2 * steps)
            return UNI_OK;
    }
}

/* Penalties of stiffness s on the jumps between windows of n rows let the state take a random walk,
 * which a filter would follow with a lag of sqrt(s n) rows. That is the horizon; the windows can
 * stay short. */
static size_t link_windows(uni_horizon_plan *plan, size_t rows, size_t steps)
{
    const size_t usual = uni_min(uni_divide_up(rows, UNI_LANE_GROUP),
                                 uni_max(USUAL_LINKED_ROWS, rows / USUAL_WINDOWS));
    const size_t length = uni_max(uni_min(uni_min(usual, steps), LONGEST_LINKED_ROWS),
                                  uni_divide_up(rows, MOST_WINDOWS / 2));
    plan->stiffness = (double)steps * (double)steps / (double)length;
    plan->start_damping = INERTIA;
    return length;
}

uni_status uni_candidate_plan(uni_horizon_plan *plan, uni_pool *pool,
                              const uni_candidate *candidate, size_t steps, size_t most_rows)
{
    const uni_prepared_log *prepared = candidate->proposal.log;
    const size_t warmup = candidate->track ? 0 : 1 + uni_scheme_memory(candidate->model->members);
    *plan = (uni_horizon_plan){.weights = candidate->weights,
                               .correlations =
                                   candidate->proposal.whitened ? candidate->correlations : NULL,
                               .held_out = candidate->fold->held_out,
                               .uneven = prepared->uneven,
                               .warmup = warmup,
                               .corrected = steps == 0,
                               .start_guesses = candidate->track,
                               .start_scales = candidate->start_scales,
                               .jump_scales = candidate->jump_scales};
    uni_row_ranges pieces = uni_candidate_rows(candidate);
    const size_t all_rows = uni_row_ranges_rows(pieces);
    if (all_rows > most_rows) {
        /* Many pieces show more of the log, but only long ones show a slow drift. */
        const size_t count = prepared->drifting > 0 ? 2 : UNI_LANE_GROUP;
        const size_t piece = uni_min(2 * candidate->last_steps, most_rows / count);
        UNI_TRY(uni_row_ranges_tile(&pieces, pool, pieces, warmup, uni_max(piece, SHORTEST_PIECE)));
        uni_row_ranges_thin(&pieces, uni_divide_up(pieces.count * most_rows, all_rows));
    }
    const size_t rows = uni_row_ranges_rows(pieces);
    if (steps == 0)
        steps = uni_min(SHORTEST_PIECE, uni_divide_up(rows, UNI_LANE_GROUP));
    else if (!candidate->track && prepared->options->ahead > 0)
        return uni_row_ranges_slide(&plan->windows, pool, pieces, warmup + steps,
                                    uni_divide_up(2 * rows, steps));
    else if (prepared->options->horizon > 0)
        return uni_row_ranges_tile(&plan->windows, pool, pieces, warmup, steps);
    else if (candidate->track)
        steps = link_windows(plan, rows, steps);
    UNI_TRY(tile_in_blocks(&plan->windows, pool, pieces, warmup, steps));
    uni_row_ranges_thin(&plan->windows, MOST_WINDOWS);
    return UNI_OK;
}

uni_status uni_candidate_train_starts(const uni_candidate *candidate, uni_horizon *horizon,
                                      size_t iterations)
{
    if (!candidate->track || iterations == 0)
        return UNI_OK;
    const uni_training_problem problem = {.residual = UNI_RESIDUAL_HORIZON,
                                          .model = candidate->model,
                                          .horizons = {[UNI_TRAINING] = horizon}};
    UNI_SCOPED_OUTCOME(outcome);
    const uni_status status =
        uni_train_parameters(&problem, &(uni_goal){.projections = iterations},
                             &(uni_session){.options = candidate->proposal.log->options}, &outcome);
    return status == UNI_ERR_DIVERGED ? UNI_OK : status; /* the score will tell */
}

uni_status uni_candidate_extend_track(uni_candidate *candidate, size_t most_rows, uni_team *team)
{
    const uni_prepared_log *prepared = candidate->proposal.log;
    const size_t covered = uni_min(uni_row_ranges_rows(uni_candidate_rows(candidate)), most_rows);
    if (!candidate->track || covered == prepared->rows)
        return UNI_OK;
    UNI_SCOPED_POOL(pool);
    uni_candidate everywhere = *candidate;
    everywhere.fold = &(uni_fold){prepared->stretches, candidate->fold->held_out};
    uni_horizon_plan plan;
    UNI_TRY(uni_candidate_plan(&plan, &pool, &everywhere, candidate->last_steps, SIZE_MAX));
    UNI_OWNED(uni_horizon) horizon = NULL;
    UNI_TRY(uni_horizon_create(&horizon, candidate->model, prepared->data, &plan, team));
    uni_horizon_set_noise(horizon, uni_candidate_start_noise(candidate));
    UNI_TRY(uni_candidate_train_starts(candidate, horizon, 1));
    double error = 0;
    return uni_horizon_score(horizon, &error, NULL, candidate->track);
}
