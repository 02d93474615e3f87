/* How well a candidate runs: on the rows that it has not seen, and along the whole log. */
#include "identify/candidate.h"

#include "base/numbers.h"

enum {
    WARMUP_ITERATIONS = 8,
    LONGEST_RUN = 8192,
    MOST_RUN_ROWS = 32768
};

/* Over a warm-up, the error is little more than the noise: the part that is new at each row. */
static const double NOISE_PER_ROUGHNESS = 4;

/* A model that runs along the whole log this much worse than along its parts is not stable, and is
 * marked down by the excess. */
static const double TOLERATED_DRIFT = 2;

static size_t track_size(const uni_candidate *candidate)
{
    const size_t core = uni_scheme_core(candidate->model->members);
    return candidate->track ? core * candidate->study->data->rows : 0;
}

typedef struct scoring {
    size_t iterations; /* on the starts */
    double noise;
    double *outputs, *track;
} scoring;

static uni_status score(uni_candidate *candidate, uni_horizon_plan plan, scoring how,
                        uni_team *team, double *error)
{
    plan.track = candidate->track;
    plan.start_scales = candidate->start_scales;
    UNI_OWNED(uni_horizon) horizon = NULL;
    UNI_TRY(uni_horizon_create(&horizon, candidate->model, candidate->study->data, &plan, team));
    uni_horizon_set_noise(horizon, how.noise);
    UNI_TRY(uni_horizon_settle(horizon, how.iterations));
    /* A run is a fraction of an iteration. */
    candidate->work += uni_candidate_row_cost(candidate) * (double)uni_shots_rows(plan.windows) / 8;
    return uni_horizon_score(horizon, error, how.outputs, how.track);
}

uni_status uni_candidate_trace(uni_candidate *candidate, uni_team *team)
{
    UNI_SCOPED_POOL(pool);
    uni_candidate everywhere = *candidate;
    everywhere.fold = &(uni_fold){.training = candidate->study->stretches};
    uni_horizon_plan plan;
    UNI_TRY(uni_candidate_plan(&plan, &pool, &everywhere, candidate->last_steps, SIZE_MAX));
    const scoring how = {1, uni_candidate_start_noise(candidate), NULL, candidate->track};
    double error = 0;
    return score(candidate, plan, how, team, &error);
}

/* Forecasts are short, so only free runs are tried along the whole log. */
static uni_status run_whole(uni_candidate *candidate, scoring how, uni_team *team, double *error)
{
    const uni_study *study = candidate->study;
    *error = candidate->fit;
    if (study->options->ahead > 0 || study->options->approach == UNI_APPROACH_DIRECT)
        return UNI_OK;
    UNI_SCOPED_POOL(pool);
    uni_horizon_plan plan = candidate->fold->judging;
    UNI_TRY(uni_shots_tile(&plan.windows, &pool, study->stretches, plan.warmup, LONGEST_RUN));
    uni_shots_thin(&plan.windows, uni_divide_up(plan.windows.count * MOST_RUN_ROWS, study->rows));
    return score(candidate, plan, how, team, error);
}

void uni_candidate_revert(uni_candidate *candidate)
{
    uni_model_set_parameters(candidate->model, candidate->kept_parameters);
    uni_copy(track_size(candidate), candidate->kept_track, candidate->track);
    candidate->finished = true;
}

uni_status uni_candidate_judge(uni_candidate *candidate, uni_team *team)
{
    UNI_SCOPED_POOL(pool);
    const uni_data *data = candidate->study->data;
    const uni_horizon_plan *judging = &candidate->fold->judging;
    const bool held_out = judging->windows.count > 0;
    double *outputs = UNI_TAKE(&pool, double, held_out ? data->signals.outputs * data->rows : 0);
    UNI_TRY(pool.status);
    scoring how = {.iterations = WARMUP_ITERATIONS,
                   .noise = uni_candidate_start_noise(candidate) *
                            fmin(NOISE_PER_ROUGHNESS * candidate->roughness, 1)};
    double whole = 0, error = 0;
    UNI_TRY(run_whole(candidate, how, team, &whole));
    if (held_out) {
        how.outputs = outputs;
        how.track = candidate->track;
        UNI_TRY(score(candidate, *judging, how, team, &error));
        const double drift = whole / (TOLERATED_DRIFT * fmax(error, candidate->fit));
        error *= drift > 1 ? drift : 1;
    }
    const bool first = candidate->error == INFINITY;
    if (!first && !(held_out ? error <= candidate->error
                             : whole <= TOLERATED_DRIFT * candidate->whole_error)) {
        uni_candidate_revert(candidate);
        return UNI_OK;
    }
    if (held_out)
        uni_copy(data->signals.outputs * data->rows, outputs, candidate->predictions);
    candidate->error = held_out ? error : first ? whole : candidate->error;
    candidate->whole_error = whole;
    uni_model_get_parameters(candidate->model, candidate->kept_parameters);
    uni_copy(track_size(candidate), candidate->track, candidate->kept_track);
    return UNI_OK;
}
