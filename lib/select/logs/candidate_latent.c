/* Starting a model with latent states: a linear one is realised and trained, its states are made
 * uncorrelated with unit variance, and the approximators then begin as exactly that model. */
#include "select/logs/candidate.h"

#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/cholesky.h"
#include "scheme/family.h"
#include "select/logs/lagged.h"
#include "select/logs/start_patterns.h"

enum {
    LINEAR_ITERATIONS = 12,
    LINEAR_ROWS = 8192,
    MOST_ARX_LAGS = 40,
    MOST_ARX_COLUMNS = 200,
    ROWS_PER_ARX_COLUMN = 10
};

/* The ARX model with few lags is taken if it leaves less than this share of the error of that with
 * many. */
static const double FEW_LAGS_SHARE = 0.7;

/* No rate depends on an integrator. As an argument with this scale, it is zero for any family. */
static const uni_scale VANISHING_SCALE = {0, 1e30};

static const double WHITENING_RIDGE = 1e-8;

static const double FRICTION_SLOPE = 20; /* per standard deviation of the speed */

/* Restarts draw different lengths, and so reach different linear models. */
static size_t many_lags(uni_candidate *candidate)
{
    const uni_prepared_log *prepared = candidate->proposal.log;
    const size_t columns = uni_min(MOST_ARX_COLUMNS, prepared->rows / ROWS_PER_ARX_COLUMN);
    const size_t most = uni_min(
        MOST_ARX_LAGS, columns / (prepared->data->signals.outputs + prepared->inputs_in_use));
    return most / 3 + uni_random_below(&candidate->random, most - most / 3 + 1);
}

static uni_status create_linear(uni_approximator **map, size_t inputs, size_t outputs)
{
    return uni_approximator_start(map, &(uni_architecture){.family = UNI_FAMILY_LINEAR},
                                  &(uni_sample){.inputs = inputs, .outputs = outputs}, NULL, NULL);
}

/* One row of [A B] or [C D] becomes the weights of one value, whose arguments begin with the
 * integrators, the other states and the inputs. */
typedef struct linear_model {
    const uni_series *series;
    const uni_realisation *linear;
    size_t integrators;
} linear_model;

static double *copy_matrix_row(const linear_model *from, uni_approximator *map, size_t value,
                               const double *of_states, const double *of_inputs, size_t stride)
{
    double *weights = uni_read_out(map) + value * map->basis;
    const size_t order = from->integrators + from->linear->order;
    for (size_t j = 0; j < from->linear->order; j++)
        weights[from->integrators + j] = of_states[j * stride];
    for (size_t j = 0; j < from->series->inputs && order + j < map->inputs; j++) {
        weights[order + j] = of_inputs[j * stride];
        map->input_scales[order + j] = from->series->scales[from->series->outputs + j];
    }
    return weights;
}

static void write_linear(const uni_candidate *candidate, const linear_model *from,
                         const uni_scheme *scheme)
{
    const uni_prepared_log *prepared = candidate->proposal.log;
    const uni_realisation *linear = from->linear;
    uni_approximator *dynamics = scheme->dynamics, *output_map = scheme->output_map;
    for (size_t k = 0, state = from->integrators; k < linear->order; k++, state++) {
        copy_matrix_row(from, dynamics, state, linear->a + k, linear->b + k,
                        linear->order)[state] -= 1;
        dynamics->output_scales[state] = (uni_scale){0, 1 / prepared->dt};
    }
    for (size_t i = 0, state = 0; i < scheme->outputs; i++) {
        const uni_scale scale = from->series->scales[i];
        if (!candidate->proposal.structure.integrators || !prepared->traits[i].drifting) {
            copy_matrix_row(from, output_map, i, linear->c + i, linear->d + i, scheme->outputs);
            output_map->output_scales[i] = scale;
            continue;
        }
        const double unit = prepared->scales[i].spread * prepared->dt;
        copy_matrix_row(from, dynamics, state, linear->c + i, linear->d + i, scheme->outputs);
        dynamics->output_scales[state] = (uni_scale){scale.centre / unit, scale.spread / unit};
        dynamics->input_scales[state] = VANISHING_SCALE;
        output_map->output_scales[i] = prepared->scales[i];
        uni_read_out(output_map)[i * output_map->basis + state++] = 1;
    }
    uni_approximator_refresh(dynamics);
    uni_approximator_refresh(output_map);
}

/* From an ARX model of these lags, or as many as the order needs. */
static uni_status realise_linear(uni_candidate *candidate, uni_scheme scheme, size_t lags)
{
    UNI_SCOPED_POOL(pool);
    const uni_prepared_log *prepared = candidate->proposal.log;
    const size_t integrators = candidate->proposal.structure.integrators;
    uni_series series;
    uni_realisation linear = {.order = scheme.order - integrators};
    UNI_TRY(uni_series_init(&series, &pool, prepared, uni_transform_of(&candidate->proposal),
                            integrators > 0));
    lags = uni_min(uni_max(lags, uni_divide_up(linear.order, series.outputs)),
                   prepared->typical_rows / 2);
    UNI_TRY(uni_realise(&linear, &pool, &series, candidate->fold->training, uni_max(lags, 1),
                        scheme.feedthrough || integrators > 0));
    UNI_OWNED(uni_approximator) dynamics = NULL;
    UNI_OWNED(uni_approximator) output_map = NULL;
    UNI_TRY(create_linear(&dynamics, uni_scheme_arguments(&scheme), scheme.order));
    UNI_TRY(create_linear(&output_map, uni_scheme_output_arguments(&scheme), scheme.outputs));
    scheme.dynamics = dynamics;
    scheme.output_map = output_map;
    write_linear(candidate, &(linear_model){&series, &linear, integrators}, &scheme);
    uni_candidate_restrict(candidate, &scheme);
    return uni_candidate_set_model(candidate, &scheme);
}

typedef struct argument_cursor {
    const uni_candidate *candidate;
    const uni_scheme *scheme;
    size_t row;
    double *z;
} argument_cursor;

static void read_argument(void *context, uni_argument argument)
{
    argument_cursor *at = context;
    const uni_data *data = at->candidate->proposal.log->data;
    const double t = uni_row_time(data, at->row);
    if (argument.kind == UNI_ARGUMENT_CORE)
        *at->z = at->candidate->track[at->row * at->scheme->order + argument.channel];
    else if (argument.kind == UNI_ARGUMENT_INPUT)
        *at->z = uni_row_inputs(data, at->row + (argument.lag < 0))[argument.channel];
    else if (argument.kind == UNI_ARGUMENT_STEP)
        *at->z = uni_row_time(data, at->row + 1) - t;
    else
        *at->z = sin(uni_season_frequency(at->scheme, argument) * t + uni_season_phase(argument));
    at->z++;
}

/* The linear map's own values at the patterns' arguments. */
static void fill_targets(uni_start_patterns *patterns, const uni_approximator *map)
{
    patterns->linear = true;
    for (size_t j = 0; j < patterns->count; j++)
        for (size_t k = 0; k < map->outputs; k++) {
            const double *weights = uni_read_out(map) + k * map->basis;
            const double *z = patterns->z + j * patterns->inputs;
            double value = weights[map->inputs];
            for (size_t i = 0; i < map->inputs; i++)
                value +=
                    weights[i] * (z[i] - map->input_scales[i].centre) / map->input_scales[i].spread;
            patterns->targets[j * map->outputs + k] =
                map->output_scales[k].centre + map->output_scales[k].spread * value;
        }
}

/* The output map's arguments are the first of the dynamics'. */
static uni_status sample_linear_model(uni_start_patterns *rates, uni_start_patterns *outputs,
                                      uni_pool *pool, const uni_candidate *candidate)
{
    const uni_scheme *scheme = candidate->model->members;
    uni_row_ranges windows;
    UNI_TRY(uni_row_ranges_slide(&windows, pool, candidate->fold->training, 2,
                                 UNI_MOST_START_PATTERNS));
    UNI_TRY(uni_start_patterns_init(rates, pool, windows.count, scheme->dynamics->inputs,
                                    scheme->order));
    UNI_TRY(uni_start_patterns_init(outputs, pool, windows.count, scheme->output_map->inputs,
                                    scheme->outputs));
    for (size_t j = 0; j < windows.count; j++) {
        double *z = rates->z + j * rates->inputs;
        uni_visit_arguments(scheme, read_argument,
                            &(argument_cursor){candidate, scheme, windows.items[j].first, z});
        uni_copy(outputs->inputs, z, outputs->z + j * outputs->inputs);
    }
    fill_targets(rates, scheme->dynamics);
    fill_targets(outputs, scheme->output_map);
    return UNI_OK;
}

/* x becomes L^-1 (x - mean), where L L' is the covariance of the states. */
typedef struct whitening {
    size_t order;
    double *mean, *factor;
} whitening;

/* Integrators are only scaled, so that they stay apart. */
static uni_status find_whitening(whitening *self, uni_pool *pool,
                                 const uni_start_patterns *patterns, size_t integrators)
{
    const size_t n = self->order;
    self->mean = UNI_TAKE(pool, double, n);
    self->factor = UNI_TAKE(pool, double, (n * n));
    UNI_TRY(pool->status);
    for (size_t j = 0; j < patterns->count; j++)
        for (size_t i = 0; i < n; i++)
            self->mean[i] += patterns->z[j * patterns->inputs + i] / (double)patterns->count;
    uni_syrk('N', n, patterns->count, 1 / (double)patterns->count, patterns->z, patterns->inputs, 0,
             self->factor, n);
    for (size_t j = 0; j < n; j++) {
        self->factor[j * (n + 1)] += WHITENING_RIDGE * (self->factor[j * (n + 1)] + 1);
        for (size_t i = j; i < n; i++)
            self->factor[j * n + i] = j < integrators && i > j
                                          ? 0
                                          : self->factor[j * n + i] - self->mean[i] * self->mean[j];
    }
    if (!uni_cholesky(n, self->factor, n))
        return UNI_FAIL(UNI_ERR_DIVERGED, "the linear start is not stable");
    return UNI_OK;
}

static void whiten(const whitening *self, size_t count, double *x, size_t stride, bool rates)
{
    const size_t n = self->order;
    for (size_t column = 0; column < count; column++, x += stride)
        for (size_t i = 0; i < n; i++) {
            x[i] -= rates ? 0 : self->mean[i];
            for (size_t j = 0; j < i; j++)
                x[i] -= self->factor[j * n + i] * x[j];
            x[i] /= self->factor[i * (n + 1)];
        }
}

/* Dry friction turns with the sign of a speed. Training is slow to find so steep a unit, so one
 * starts there for each integrator, as a multiple of its rate. */
static void place_friction_units(uni_approximator *network, size_t integrators)
{
    if (network->family->family != UNI_FAMILY_MLP || network->inner_per_feature == 0)
        return;
    for (size_t k = 0; k < uni_min(integrators, network->features); k++) {
        const double *rate = uni_read_out(network) + k * network->basis + network->features;
        double *unit = network->parameters + k * network->inner_per_feature;
        for (size_t i = 0; i <= network->inputs; i++)
            unit[i] = FRICTION_SLOPE * rate[i];
        unit[network->inputs] +=
            FRICTION_SLOPE * network->output_scales[k].centre / network->output_scales[k].spread;
    }
}

static uni_status start_map(uni_approximator **map, uni_start_patterns *patterns,
                            uni_candidate *candidate, const uni_architecture *proposed)
{
    const uni_architecture architecture = uni_proposal_architecture(&candidate->proposal, proposed);
    return uni_start_patterns_fit(map, patterns, &architecture, candidate->linear_only,
                                  &candidate->random, NULL);
}

static uni_status replace_linear_maps(uni_candidate *candidate, uni_scheme scheme)
{
    UNI_SCOPED_POOL(pool);
    const uni_proposal *proposal = &candidate->proposal;
    const size_t integrators = candidate->proposal.structure.integrators;
    uni_start_patterns rates, outputs;
    whitening change = {.order = scheme.order};
    UNI_TRY(sample_linear_model(&rates, &outputs, &pool, candidate));
    UNI_TRY(find_whitening(&change, &pool, &rates, integrators));
    whiten(&change, rates.count, rates.z, rates.inputs, false);
    whiten(&change, rates.count, rates.targets, rates.outputs, true);
    whiten(&change, outputs.count, outputs.z, outputs.inputs, false);
    whiten(&change, candidate->proposal.log->data->rows, candidate->track, scheme.order, false);
    for (size_t i = 0; i < scheme.order; i++) {
        outputs.scales[i] = (uni_scale){0, UNI_ARGUMENT_SPREAD};
        rates.scales[i] = i < integrators ? VANISHING_SCALE : outputs.scales[i];
    }

    UNI_OWNED(uni_approximator) dynamics = NULL;
    UNI_OWNED(uni_approximator) output_map = NULL;
    UNI_TRY(start_map(&dynamics, &rates, candidate, &proposal->structure.architecture));
    UNI_TRY(start_map(&output_map, &outputs, candidate, &proposal->structure.output_map));
    if (proposal->structure.input_affine)
        place_friction_units(dynamics, integrators);
    scheme.dynamics = dynamics;
    scheme.output_map = output_map;
    uni_candidate_restrict(candidate, &scheme);
    return uni_candidate_set_model(candidate, &scheme);
}

static uni_status try_linear(uni_candidate *candidate, uni_scheme scheme, size_t lags,
                             uni_candidate_budget budget)
{
    uni_fill(scheme.order * candidate->proposal.log->data->rows, 0, candidate->track);
    UNI_TRY(realise_linear(candidate, scheme, lags));
    budget.iterations = 1;
    return uni_candidate_train(candidate, &budget);
}

/* Many lags average the noise out. But on a log that is smooth from row to row they predict by
 * extrapolation, and make little of the inputs: so the fewest are tried too. Speeds, taken from
 * positions under feedback, are always of that kind. */
static uni_status start_linear(uni_candidate *candidate, uni_scheme scheme,
                               uni_candidate_budget budget)
{
    const size_t many = many_lags(candidate);
    uni_status status = try_linear(candidate, scheme, 0, budget);
    if (status == UNI_ERR_MEMORY || candidate->proposal.structure.integrators ||
        uni_budget_is_interrupted(&budget))
        return status;
    const double of_few = status == UNI_OK ? candidate->fit : INFINITY;
    status = try_linear(candidate, scheme, many, budget);
    const double of_many = status == UNI_OK ? candidate->fit : INFINITY;
    if (status == UNI_ERR_MEMORY || status == UNI_ERR_CANCELLED ||
        of_few >= FEW_LAGS_SHARE * of_many)
        return status;
    return try_linear(candidate, scheme, 0, budget);
}

uni_status uni_candidate_start_latent(uni_candidate *candidate, const uni_candidate_budget *budget)
{
    UNI_SCOPED_POOL(pool);
    uni_scheme scheme;
    UNI_TRY(uni_proposal_scheme(&scheme, &pool, &candidate->proposal));
    UNI_TRY(uni_candidate_mark_linear_arguments(candidate, &scheme));
    UNI_TRY(uni_candidate_clear_track(candidate, scheme.order));
    uni_candidate_budget linear = *budget;
    linear.iterations = LINEAR_ITERATIONS;
    linear.rows = uni_min(budget->rows, LINEAR_ROWS);
    UNI_TRY(start_linear(candidate, scheme, linear));
    /* If the plant is strongly nonlinear, linear training spends the weaker states on that: so half
     * the restarts skip it. A linear proposal has its training still to come. */
    if (!uni_proposal_is_linear(&candidate->proposal) &&
        !candidate->proposal.structure.integrators &&
        uni_random_below(&candidate->random, 2) == 0 && !uni_budget_is_interrupted(budget))
        UNI_TRY(uni_candidate_train(candidate, &linear));
    UNI_TRY(uni_candidate_extend_track(candidate, linear.rows, budget->team));
    candidate->past_linear_start = true;
    return replace_linear_maps(candidate, scheme);
}
