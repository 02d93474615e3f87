/* From a proposal to a model that training can begin with. */
#include "select/logs/candidate.h"

#include "select/logs/start_patterns.h"

/* Nominal seconds for each pattern and pair of arguments. */
static const double START_COST = 1e-10;

/* Past errors are zero in the patterns, so they take the spread of their outputs. Lags of one
 * signal come in runs. */
static uni_status describe_arguments(uni_start_patterns *patterns, uni_pool *pool,
                                     const uni_scheme *scheme, const uni_proposal *proposal)
{
    uni_argument *arguments = UNI_TAKE(pool, uni_argument, patterns->inputs);
    size_t *lengths = UNI_TAKE(pool, size_t, patterns->inputs);
    UNI_TRY(pool->status);
    uni_scheme_list_arguments(scheme, arguments);
    patterns->lag_run_lengths = lengths;
    for (size_t i = 0; i < patterns->inputs; i++)
        for (size_t j = 0; !uni_proposal_reads(proposal, arguments[i]) && j < patterns->count; j++)
            patterns->z[j * patterns->inputs + i] = 0;
    for (size_t i = 0; uni_scheme_is_difference_equation(scheme) && i < patterns->inputs; i++) {
        const uni_argument argument = arguments[i];
        if (argument.kind == UNI_ARGUMENT_ERROR) {
            uni_moments(patterns->count, patterns->targets + argument.channel, patterns->outputs,
                        &patterns->scales[i]);
            patterns->scales[i].centre = 0;
        } else if (argument.kind <= UNI_ARGUMENT_INPUT) {
            patterns->lag_runs += i == 0 || argument.lag != arguments[i - 1].lag + 1 ||
                                  argument.channel != arguments[i - 1].channel ||
                                  argument.kind != arguments[i - 1].kind;
            lengths[patterns->lag_runs - 1]++;
        }
    }
    return UNI_OK;
}

static uni_status collect_patterns(uni_start_patterns *patterns, uni_pool *pool,
                                   const uni_scheme *scheme, const uni_candidate *candidate)
{
    const size_t lookback = uni_scheme_lookback(scheme);
    uni_row_ranges windows;
    UNI_TRY(uni_row_ranges_slide(&windows, pool, uni_candidate_rows(candidate), lookback + 2,
                                 UNI_MOST_START_PATTERNS));
    const bool *held_out = candidate->fold->held_out;
    size_t kept = 0;
    for (size_t j = 0; j < windows.count; j++)
        if (!held_out || !held_out[windows.items[j].first + lookback + 1])
            windows.items[kept++] = windows.items[j];
    windows.count = kept;
    UNI_REQUIRE(windows.count > 0, "no run has the %zu rows that these lags need; use fewer lags",
                lookback + 2);
    UNI_TRY(uni_start_patterns_init(patterns, pool, windows.count, uni_scheme_arguments(scheme),
                                    uni_scheme_values(scheme)));
    for (size_t j = 0; j < windows.count; j++)
        UNI_TRY(uni_scheme_pattern(
            scheme, candidate->proposal.log->filled, windows.items[j].first + lookback,
            patterns->z + j * patterns->inputs, patterns->targets + j * patterns->outputs));
    return describe_arguments(patterns, pool, scheme, &candidate->proposal);
}

/* Measured states are noisy or missing, so for free runs they only give the first guesses. */
static uni_status track_measurements(uni_candidate *candidate, const uni_scheme *scheme)
{
    const uni_data *filled = candidate->proposal.log->filled;
    UNI_TRY(uni_candidate_clear_track(candidate, scheme->outputs));
    for (size_t row = 0; row < filled->rows; row++)
        for (size_t i = 0; i < scheme->outputs; i++)
            candidate->track[row * scheme->outputs + i] =
                uni_transformed(&scheme->output_channels[i], uni_row_outputs(filled, row)[i]);
    return UNI_OK;
}

uni_status uni_candidate_start(uni_candidate *candidate, const uni_candidate_budget *budget)
{
    const uni_proposal *proposal = &candidate->proposal;
    const uni_options *options = candidate->proposal.log->options;
    if (proposal->structure.order.value > 0)
        return uni_candidate_start_latent(candidate, budget);
    UNI_SCOPED_POOL(pool);
    uni_scheme scheme;
    uni_start_patterns patterns;
    UNI_TRY(uni_proposal_scheme(&scheme, &pool, proposal));
    UNI_TRY(uni_candidate_mark_linear_arguments(candidate, &scheme));
    UNI_TRY(collect_patterns(&patterns, &pool, &scheme, candidate));
    candidate->work += START_COST * (double)patterns.count * pow((double)patterns.inputs + 8, 2);
    UNI_OWNED(uni_approximator) dynamics = NULL;
    const uni_architecture architecture =
        uni_proposal_architecture(proposal, &proposal->structure.architecture);
    UNI_TRY(uni_start_patterns_fit(&dynamics, &patterns, &architecture, candidate->linear_only,
                                   &candidate->random, budget->team));
    scheme.dynamics = dynamics;
    uni_candidate_restrict(candidate, &scheme);
    if (options->ahead == 0 && options->approach != UNI_APPROACH_DIRECT &&
        !uni_scheme_is_difference_equation(&scheme) && uni_scheme_memory(&scheme) == 0)
        UNI_TRY(track_measurements(candidate, &scheme));
    return uni_candidate_set_model(candidate, &scheme);
}

void uni_candidate_release(uni_candidate *candidate)
{
    uni_model_free(UNI_MOVE(candidate->model));
    uni_pool_free(&candidate->pool);
    *candidate = (uni_candidate){.fold = candidate->fold,
                                 .proposal = candidate->proposal,
                                 .random = candidate->random,
                                 .work = candidate->work};
}
