/* The scales of two penalties in multiple shooting: on a first state that is far from the mean, and
 * on the jump between two windows. They follow the states, or training would evade both: by
 * shrinking the states, or by squeezing them onto a line and letting the jumps act across it. */
#include "select/logs/candidate.h"

#include "base/numbers.h"
#include "kernel/cholesky.h"

/* A ridge: this share of its variance is left to a state that the others determine. */
static const double LEAST_OWN_SHARE = 1e-4;

/* Sums are taken about the first state, which keeps their digits. */
void uni_candidate_track_moments(const uni_candidate *candidate, uni_row_ranges windows,
                                 double *mean, double *covariance)
{
    const size_t core = uni_scheme_core(candidate->model->members);
    const double share = 1 / (double)uni_row_ranges_rows(windows);
    const double *origin = candidate->track + windows.items->first * core;
    for (size_t w = 0; w < windows.count; w++)
        for (size_t k = 0; k < windows.items[w].rows; k++) {
            const double *x = candidate->track + (windows.items[w].first + k) * core;
            for (size_t j = 0; j < core; j++) {
                const double weighted = share * (x[j] - origin[j]);
                mean[j] += weighted;
                for (size_t i = j; i < core; i++)
                    covariance[j * core + i] += weighted * (x[i] - origin[i]);
            }
        }
    for (size_t j = 0; j < core; j++) {
        for (size_t i = j; i < core; i++)
            covariance[j * core + i] -= mean[j] * mean[i];
        mean[j] += origin[j];
    }
}

/* The rows that an integrator takes to move by its spread, at its usual speed. */
static double crossing_rows(const uni_candidate *candidate, uni_row_ranges windows, size_t state)
{
    const size_t core = candidate->proposal.structure.order.value;
    double squares = 0;
    for (size_t w = 0; w < windows.count; w++) {
        const double *x = candidate->track + windows.items[w].first * core + state;
        for (size_t k = 1; k < windows.items[w].rows; k++)
            squares += pow(x[k * core] - x[(k - 1) * core], 2);
    }
    return squares > 0 ? candidate->start_scales[state].spread /
                             sqrt(squares / (double)uni_row_ranges_rows(windows))
                       : 0;
}

/* A wrong speed shows in its integral only slowly. For the horizon to hold for the speeds too,
 * their jumps are penalised by how far they move the integral within it. */
static void loosen_speeds(uni_candidate *candidate, uni_row_ranges windows)
{
    const size_t integrators = candidate->proposal.structure.integrators;
    double looseness = 1;
    for (size_t i = 0; i < integrators; i++)
        looseness =
            fmax(looseness, crossing_rows(candidate, windows, i) / (double)candidate->steps);
    for (size_t i = integrators; i < candidate->proposal.structure.order.value; i++)
        candidate->jump_scales[i] *= looseness;
}

uni_status uni_candidate_measure_states(uni_candidate *candidate, uni_row_ranges windows)
{
    UNI_SCOPED_POOL(pool);
    const size_t core = uni_scheme_core(candidate->model->members);
    double *mean = UNI_TAKE(&pool, double, core), *column = UNI_TAKE(&pool, double, core);
    double *covariance = UNI_TAKE(&pool, double, (core * core));
    UNI_TRY(pool.status);
    uni_candidate_track_moments(candidate, windows, mean, covariance);
    for (size_t i = 0; i < core; i++) {
        double *variance = &covariance[i * (core + 1)];
        if (*variance > 0 && *variance < INFINITY)
            candidate->start_scales[i] = (uni_scale){mean[i], sqrt(*variance)};
        candidate->jump_scales[i] = candidate->start_scales[i].spread;
        *variance = (1 + LEAST_OWN_SHARE) * pow(candidate->start_scales[i].spread, 2);
    }
    /* A state's variance, given the others, is one over its diagonal entry in the inverse. */
    if (candidate->proposal.structure.order.value == 0 || !uni_cholesky(core, covariance, core))
        return UNI_OK;
    for (size_t i = 0; i < core; i++) {
        uni_fill(core, 0, column);
        column[i] = 1;
        uni_cholesky_solve(core, covariance, core, 1, column, core);
        candidate->jump_scales[i] = 1 / sqrt(column[i]);
    }
    loosen_speeds(candidate, windows);
    return UNI_OK;
}
