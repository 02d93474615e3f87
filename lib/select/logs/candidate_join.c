/* From candidates, which work on a delayed and perhaps reduced log, to a model of the user's. */
#include "select/logs/candidate.h"

#include "base/numbers.h"
#include "estimate/kalman.h"
#include "kernel/blas.h"

/* Process noise over measurement noise, for latent states. */
static const double LATENT_DRIFT = 0.5;

/* Of its width: what a latent state's range is widened by on either side. */
static const double RANGE_MARGIN = 0.05;

static uni_status describe_latent_states(uni_scheme *scheme, uni_pool *pool,
                                         const uni_candidate *candidate)
{
    const size_t n = scheme->order;
    const uni_row_ranges rows = uni_candidate_rows(candidate);
    scheme->latent_ranges = UNI_COPY(pool, uni_range, scheme->latent_ranges, n);
    double *moments = UNI_TAKE(pool, double, (n * (1 + n))), *covariance = moments + n;
    UNI_TRY(pool->status);
    uni_candidate_track_moments(candidate, rows, moments, covariance);
    for (size_t i = 0; i < n; i++) {
        uni_range range = UNI_NO_RANGE;
        for (size_t s = 0; s < rows.count; s++)
            for (size_t k = 0; k < rows.items[s].rows; k++)
                uni_range_include(&range, candidate->track[(rows.items[s].first + k) * n + i]);
        const double margin = RANGE_MARGIN * (range.high - range.low);
        if (margin > 0 && margin < INFINITY)
            scheme->latent_ranges[i] = (uni_range){range.low - margin, range.high + margin};
        for (size_t j = 0; j < i; j++)
            covariance[i * n + j] = covariance[j * n + i];
    }
    scheme->latent_moments = uni_all_finite(n * (1 + n), moments) ? moments : NULL;
    return UNI_OK;
}

/* The read-out is linear, so the map to the components becomes one to the outputs. */
static uni_status expand_components(uni_approximator **expanded, const uni_approximator *map,
                                    const double *loadings, const uni_prepared_log *log)
{
    const size_t outputs = log->data->signals.outputs;
    uni_approximator form = *map;
    form.outputs = outputs;
    UNI_TRY(uni_approximator_create(expanded, &form));
    uni_approximator *made = *expanded;
    uni_copy(map->inner_count, map->parameters, made->parameters);
    memcpy(made->input_scales, map->input_scales, map->inputs * sizeof(uni_scale));
    for (size_t i = 0; i < outputs; i++) {
        uni_scale *scale = &made->output_scales[i];
        *scale = log->scales[i];
        for (size_t c = 0; c < map->outputs; c++) {
            const double loading = loadings[c * outputs + i];
            scale->centre += loading * map->output_scales[c].centre;
            for (size_t b = 0; b < map->basis; b++)
                uni_read_out(made)[i * map->basis + b] += loading * map->output_scales[c].spread /
                                                          scale->spread *
                                                          uni_read_out(map)[c * map->basis + b];
        }
    }
    uni_approximator_refresh(made);
    return UNI_OK;
}

static uni_status add_member(uni_model *model, const uni_candidate *candidate,
                             const uni_prepared_log *log)
{
    UNI_SCOPED_POOL(pool);
    const uni_prepared_log *own = candidate->proposal.log;
    const size_t outputs = log->data->signals.outputs;
    uni_scheme scheme = *candidate->model->members;
    UNI_OWNED(uni_approximator) expanded = NULL;
    uni_output_channel *channels = UNI_TAKE(&pool, uni_output_channel, outputs);
    scheme.input_channels =
        UNI_COPY(&pool, uni_input_channel, scheme.input_channels, scheme.inputs);
    UNI_TRY(pool.status);
    for (size_t i = 0; i < scheme.inputs; i++)
        scheme.input_channels[i].dead_time = own->inputs[i].dead_time;
    if (scheme.order > 0)
        UNI_TRY(describe_latent_states(&scheme, &pool, candidate));
    if (own->loadings) {
        UNI_TRY(expand_components(&expanded, scheme.output_map, own->loadings, log));
        for (size_t i = 0; i < outputs; i++)
            channels[i] = uni_transformed_channel(log, i, UNI_TRANSFORM_NONE);
        scheme.outputs = outputs;
        scheme.output_channels = channels;
        scheme.output_map = expanded;
    }
    return uni_model_add_member(model, &scheme);
}

static uni_status set_noise(uni_model *model, const uni_candidate *candidate,
                            const uni_prepared_log *log)
{
    const uni_prepared_log *own = candidate->proposal.log;
    double *noise = UNI_TAKE(&model->pool, double, model->signals.outputs);
    UNI_TRY(model->pool.status);
    for (size_t i = 0; i < model->signals.outputs; i++) {
        const size_t k = own->loadings ? 0 : i;
        noise[i] =
            candidate->noise[k] * log->scales[i].spread / uni_scale_of(model->signals.ranges[i]);
    }
    const bool latent = uni_model_has_latent_states(model);
    model->uncertainty = (uni_uncertainty){.noise = noise,
                                           .drift = latent ? LATENT_DRIFT : UNI_EXACT_DRIFT,
                                           .free_drift = latent ? 0 : UNI_EXACT_DRIFT};
    return UNI_OK;
}

uni_status uni_candidates_join(uni_model **model, size_t count,
                               const uni_candidate *const *candidates, const uni_prepared_log *log)
{
    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_create(&made, &log->data->signals, log->dt));
    made->steps = candidates[0]->model->steps;
    for (size_t m = 0; m < count; m++)
        UNI_TRY(add_member(made, candidates[m], log));
    UNI_TRY(set_noise(made, candidates[0], log));
    UNI_TRY(uni_model_assemble(made));
    *model = UNI_MOVE(made);
    return UNI_OK;
}
