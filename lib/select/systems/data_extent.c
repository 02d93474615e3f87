#include "select/systems/data_extent.h"

#include "base/numbers.h"
#include "select/ranks.h"
#include "train/examples.h"

uni_status uni_check_same_options(double dt, uni_session *session)
{
    const uni_options *options = session->options;
    const uni_architecture *architecture = &options->fixed.architecture;
    double widths = 0;
    for (size_t layer = 0; layer < architecture->layers; layer++)
        widths += (double)architecture->widths[layer] * sqrt((double)layer + M_PI);
    const double settings[] = {dt,
                               widths,
                               options->fixed.method,
                               options->approach,
                               options->fixed.hold,
                               options->optimiser,
                               options->forward_only,
                               architecture->family,
                               architecture->activation,
                               options->target_mse,
                               options->time_limit,
                               options->penalty,
                               options->effort,
                               options->tolerance.relative,
                               options->tolerance.no_fallback,
                               options->sampling,
                               (double)options->patterns,
                               (double)options->max_iterations,
                               (double)options->seed};
    return uni_ranks_check_alike(
        session, UNI_COUNT(settings), settings,
        "the ranks differ in their settings; give all the same options, seed included");
}

uni_status uni_summarise_steps(uni_step_summary *summary, const uni_data *data, double longest,
                               uni_session *session)
{
    const double shape[] = {(double)data->signals.outputs, (double)data->signals.inputs,
                            data->kind};
    UNI_TRY(uni_ranks_check_alike(
        session, UNI_COUNT(shape), shape,
        "the ranks' data differ in their channels or their kind; give each a share of one set"));
    *summary = (uni_step_summary){.steps = UNI_NO_RANGE};
    if (!session->shared || session->options->rank == 0)
        UNI_TRY(uni_data_usual_step(data, &summary->dt));
    UNI_TRY(uni_session_sum(session, 1, &summary->dt));

    longest = fmax(longest, UNI_GAP * fabs(summary->dt));
    double counts[2] = {0};
    for (size_t run = 0; run < data->runs; run++)
        for (size_t row = data->run_starts[run] + 1; row < data->run_starts[run + 1]; row++) {
            const double h = uni_row_time(data, row) - uni_row_time(data, row - 1);
            if (fabs(h) > longest && data->kind == UNI_DATA_RUNS)
                continue;
            uni_range_include(&summary->steps, fabs(h));
            counts[0]++;
            counts[1] += !uni_same_step(h, summary->dt, uni_row_time(data, row));
        }
    UNI_TRY(uni_session_sum(session, 2, counts));
    summary->count = counts[0];
    summary->uneven = counts[1];
    return uni_ranks_unite(session, 1, &summary->steps);
}

uni_status uni_find_region(uni_signals *signals, uni_pool *pool, const uni_data *data,
                           bool backward, uni_session *session)
{
    UNI_TRY(uni_signals_copy(signals, pool, &data->signals));
    if (data->kind == UNI_DATA_PATTERNS) {
        for (size_t i = 0; i < signals->outputs; i++)
            signals->ranges[i] = UNI_NO_RANGE;
        for (size_t run = 0; run < data->runs; run++) {
            const size_t row = backward ? data->run_starts[run + 1] - 1 : data->run_starts[run];
            for (size_t i = 0; i < signals->outputs; i++)
                uni_range_include(&signals->ranges[i], uni_row_outputs(data, row)[i]);
        }
    }
    UNI_TRY(uni_ranks_unite(session, signals->outputs + signals->inputs, signals->ranges));
    return uni_ranks_unite(session, 1, &signals->time);
}
