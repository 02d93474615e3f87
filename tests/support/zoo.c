#include "zoo.h"

#include "base/numbers.h"
#include "model/model.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct recipe {
    const char *name;
    uni_method method;
    uni_hold hold;
    uni_blueprint blueprint;
    size_t members, order, substeps, dead_time, harmonics;
    bool undriven, backward, feedthrough, uses_time, uses_step, transformed, mixed;
    double clip;
} recipe;

static const recipe kinds[] = {
    {"mean", UNI_METHOD_MEAN, .undriven = true, .backward = true},
    {"mean-step-range", UNI_METHOD_MEAN, .uses_step = true, .uses_time = true},
    {"mean-linear-hold", UNI_METHOD_MEAN, .hold = UNI_HOLD_LINEAR, .dead_time = 2},
    {"narmax", UNI_METHOD_NARMAX, .dead_time = 1, .feedthrough = true},
    {"narmax-seasonal", UNI_METHOD_NARMAX, .harmonics = 2, .transformed = true, .members = 2},
    {"euler-relu", UNI_METHOD_EULER, .blueprint = {.activation = UNI_ACTIVATION_RELU}},
    {"rk4-deep", UNI_METHOD_RK4,
     .blueprint = {.layers = 3, .widths = {5, 1, 4}, .activation = UNI_ACTIVATION_LOGISTIC}},
    {"rk45-substeps", UNI_METHOD_RK45, .substeps = 2, .hold = UNI_HOLD_LINEAR, .uses_time = true},
    {"tableau", UNI_METHOD_TABLEAU, .blueprint = {.family = UNI_FAMILY_LINEAR}},
    {"ab3", UNI_METHOD_AB3, .undriven = true},
    {"abm4", UNI_METHOD_ABM4, .clip = 0.3},
    {"latent-ensemble", UNI_METHOD_MEAN, .members = 3, .order = 3, .feedthrough = true, .clip = 2},
    {"latent-midpoint", UNI_METHOD_MIDPOINT, .order = 1, .transformed = true, .dead_time = 1},
    {"rbf", UNI_METHOD_MEAN, .blueprint = {.family = UNI_FAMILY_RBF}},
    {"wavelet", UNI_METHOD_HEUN3, .blueprint = {.family = UNI_FAMILY_WAVELET}},
    {"fuzzy", UNI_METHOD_MEAN, .blueprint = {.family = UNI_FAMILY_FUZZY}},
    {"fuzzy-triangular", UNI_METHOD_AB2,
     .blueprint = {.family = UNI_FAMILY_FUZZY, .membership = UNI_MEMBERSHIP_TRIANGULAR}},
    {"svr", UNI_METHOD_MEAN,
     .blueprint = {.family = UNI_FAMILY_SVR, .svr_cost = 10, .svr_epsilon = 0.1, .svr_gamma = 0.5}},
    {"polynomial", UNI_METHOD_MEAN, .blueprint = {.family = UNI_FAMILY_POLYNOMIAL, .degree = 3}},
    {"convolution", UNI_METHOD_NARMAX, .blueprint = {.filters = 3, .filter_length = 2}},
    {"mixed-ensemble", UNI_METHOD_MEAN, .order = 2, .mixed = true},
    {"long-dead-time", UNI_METHOD_EULER, .dead_time = 90},
};

static const double dt = 0.1;

enum {
    SAMPLES = 60,
    UNITS = 6
};

static void must(uni_status status)
{
    if (status == UNI_OK)
        return;
    fprintf(stderr, "zoo: %s\n", uni_last_error());
    abort();
}

/* Started as training would start it, and then given a small random read-out. */
static uni_approximator *random_approximator(const recipe *kind, size_t inputs, size_t outputs,
                                             uni_random *random)
{
    static const size_t lag_runs[] = {3, 3};
    UNI_SCOPED_POOL(pool);
    double *z = UNI_TAKE(&pool, double, (inputs * SAMPLES));
    double *targets = UNI_TAKE(&pool, double, (outputs * SAMPLES));
    must(pool.status);
    for (size_t i = 0; i < inputs * SAMPLES; i++)
        z[i] = uni_random_uniform(random, -1, 1);
    for (size_t i = 0; i < outputs * SAMPLES; i++)
        targets[i] = sin(2 * z[i / outputs * inputs] + z[i / outputs * inputs + inputs - 1]);
    const uni_sample sample = {.count = SAMPLES * 3 / 4,
                               .validation_count = SAMPLES / 4,
                               .inputs = inputs,
                               .outputs = outputs,
                               .z = z,
                               .targets = targets,
                               .lag_runs = kind->method == UNI_METHOD_NARMAX ? 2 : 0,
                               .lag_run_lengths = lag_runs};
    uni_blueprint blueprint = kind->blueprint;
    blueprint.bypass = (uni_choice){true, true};
    if (blueprint.layers == 0 && blueprint.family != UNI_FAMILY_SVR) {
        blueprint.layers = 1;
        blueprint.widths[0] = UNITS;
    }
    uni_approximator *made = NULL;
    must(uni_approximator_start(&made, &blueprint, &sample, random, NULL));
    for (size_t i = 0; i < made->basis * outputs; i++)
        uni_read_out(made)[i] = uni_random_uniform(random, -0.5, 0.5) / sqrt((double)made->basis);
    for (size_t i = 0; i < inputs + outputs; i++)
        *(i < inputs ? &made->input_scales[i] : &made->output_scales[i - inputs]) = (uni_scale){
            uni_random_uniform(random, -0.1, 0.1), uni_random_uniform(random, 0.8, 1.2)};
    made->frozen[made->parameter_count - 1] = true;
    uni_approximator_refresh(made);
    return made;
}

static void add_dynamics(const recipe *kind, uni_scheme *scheme, double step, uni_random *random)
{
    const size_t values = uni_scheme_values(scheme);
    uni_approximator *dynamics =
        random_approximator(kind, uni_scheme_arguments(scheme), values, random);
    for (size_t k = 0; kind->method != UNI_METHOD_NARMAX && k < values; k++)
        if (dynamics->bypass)
            uni_read_out(dynamics)[k * dynamics->basis + dynamics->features + k] =
                copysign(2, -step);
    if (kind->uses_time)
        dynamics->input_scales[dynamics->inputs - 1 - kind->uses_step] = (uni_scale){50, 50};
    uni_approximator_refresh(dynamics);
    scheme->dynamics = dynamics;
}

static void add_member(uni_model *model, const recipe *kind, uni_random *random)
{
    UNI_SCOPED_POOL(pool);
    uni_options options = *uni_options_or_defaults(NULL);
    options.method = kind->method;
    options.order = (uni_choice){true, kind->order};
    options.tableau = (uni_tableau){2, {{0}, {2.0 / 3}}, {0.25, 0.75}};
    uni_scheme scheme;
    must(uni_scheme_init(&scheme, &pool, ZOO_OUTPUTS, model->signals.inputs, &options));
    scheme.substeps = uni_max(kind->substeps, 1);
    scheme.hold = kind->hold;
    scheme.feedthrough = kind->feedthrough;
    scheme.uses_time = kind->uses_time;
    scheme.uses_step = kind->uses_step;
    scheme.harmonics = kind->harmonics;
    scheme.season = kind->harmonics > 0 ? 1.2 : 0;
    scheme.clip = kind->clip;
    for (size_t i = 0; i < ZOO_OUTPUTS; i++) {
        uni_output_channel *channel = &scheme.output_channels[i];
        if (kind->method == UNI_METHOD_NARMAX)
            *channel = (uni_output_channel){.lags = 3, .error_lags = i};
        if (kind->transformed) {
            channel->transform = i == 0 ? UNI_TRANSFORM_LOG : UNI_TRANSFORM_ROOT;
            channel->shift = 1.5;
        }
    }
    if (scheme.inputs > 0)
        scheme.input_channels[1] =
            (uni_input_channel){kind->method == UNI_METHOD_NARMAX ? 2 : 1, kind->dead_time};
    add_dynamics(kind, &scheme, model->dt, random);
    if (kind->order == 1)
        scheme.latent_moments = UNI_COPY(&pool, double, ((double[]){0.1, 0.3}), 2);
    if (kind->order > 0)
        scheme.output_map =
            random_approximator(kind, uni_scheme_output_arguments(&scheme), ZOO_OUTPUTS, random);
    must(uni_model_add_member(model, &scheme));
    uni_approximator_free(scheme.dynamics);
    uni_approximator_free(scheme.output_map);
}

static void calibrate(uni_model *model, uni_random *random)
{
    const size_t octaves = 2, count = ZOO_OUTPUTS * (1 + UNI_INTERVAL_LEVELS * octaves);
    double *sizes = UNI_TAKE(&model->pool, double, count);
    must(model->pool.status);
    for (size_t i = 0; i < count; i++)
        sizes[i] = uni_random_uniform(random, 0.01, 0.1);
    model->uncertainty = (uni_uncertainty){.noise = sizes,
                                           .drift = 0.3,
                                           .free_drift = 0.01,
                                           .octaves = octaves,
                                           .widths = sizes + ZOO_OUTPUTS};
}

static uni_model *build(const recipe *kind, double step, uni_random *random)
{
    UNI_SCOPED_POOL(pool);
    uni_signals signals;
    must(uni_signals_init(&signals, &pool, ZOO_OUTPUTS, kind->undriven ? 0 : ZOO_MAX_INPUTS));
    for (size_t i = 0; i < signals.outputs + signals.inputs; i++)
        signals.ranges[i] = i == 0 ? (uni_range){-1, 0.35} : (uni_range){-0.9, 1.9};
    signals.time = (uni_range){0, 90.05};
    uni_model *model = NULL;
    must(uni_model_create(&model, &signals, step));
    if (kind->members > 1)
        calibrate(model, random);
    if (kind->uses_step)
        model->steps = (uni_range){dt / 4, 2 * dt};
    for (size_t i = 0; i < uni_max(kind->members, 1); i++)
        add_member(model, kind, random);
    if (kind->mixed)
        add_member(model, &(recipe){.method = UNI_METHOD_NARMAX}, random);
    must(uni_model_assemble(model));
    return model;
}

int zoo_size(void)
{
    return UNI_COUNT(kinds);
}

const char *zoo_name(int index)
{
    return kinds[index].name;
}

uni_model *zoo_model(int index)
{
    uni_random random = uni_random_stream((uint64_t)index, 0);
    uni_model *model = build(&kinds[index], dt, &random);
    if (kinds[index].backward)
        model->backward = build(&kinds[index], -dt, &random);
    return model;
}

uni_model *zoo_model_named(const char *name)
{
    int index = 0;
    while (strcmp(zoo_name(index), name) != 0)
        index++;
    return zoo_model(index);
}

uni_model *zoo_model_with(const uni_custom *custom)
{
    uni_random random = uni_random_stream(0, 0);
    const recipe kind = {.method = UNI_METHOD_MEAN,
                         .blueprint = {.family = UNI_FAMILY_CUSTOM, .custom = custom}};
    return build(&kind, dt, &random);
}

void zoo_inputs(size_t k, double u[ZOO_MAX_INPUTS])
{
    u[0] = sin(0.13 * (double)k);
    u[1] = k / 17 % 2 ? 0.5 : -0.25;
}
