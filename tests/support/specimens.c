#include "specimens.h"

#include "suite.h"

static int known_rhs(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)user;
    dydt[0] = y[1] * cos(t);
    dydt[1] = -sin(y[0]) * u[1];
    return 0;
}

static uni_approximator *random_perceptron(size_t inputs, size_t outputs, double centre,
                                           uni_random *random)
{
    enum {
        PATTERNS = 16,
        WIDEST = 16
    };
    double values[PATTERNS * WIDEST];
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        values[i] = uni_random_uniform(random, -1, 1);
    const uni_blueprint blueprint = {.layers = 1, .widths = {5}, .bypass = {true, 1}};
    const uni_sample sample = {
        .count = PATTERNS, .inputs = inputs, .outputs = outputs, .z = values, .targets = values};
    uni_approximator *made = NULL;
    assert_ok(uni_approximator_start(&made, &blueprint, &sample, random, NULL));
    for (size_t i = 0; i < made->parameter_count; i++)
        made->parameters[i] = uni_random_uniform(random, -0.5, 0.5);
    for (size_t i = 0; i < inputs; i++)
        made->input_scales[i] = (uni_scale){uni_random_uniform(random, 0, 1), 1.5};
    for (size_t i = 0; i < outputs; i++)
        made->output_scales[i] = (uni_scale){centre, 0.3};
    uni_approximator_refresh(made);
    return made;
}

static void shape(uni_scheme *scheme, int kind)
{
    static const uni_method methods[] = {UNI_METHOD_MEAN,   UNI_METHOD_MEAN,    UNI_METHOD_RK4,
                                         UNI_METHOD_KUTTA3, UNI_METHOD_AB3,     UNI_METHOD_ABM4,
                                         UNI_METHOD_NARMAX, UNI_METHOD_MIDPOINT};
    scheme->method = methods[kind];
    if (kind == SPECIMEN_MEAN_VARIABLE || kind == SPECIMEN_RK_KNOWN || kind == SPECIMEN_ABM4_LINEAR)
        scheme->hold = UNI_HOLD_LINEAR;
    if (kind == SPECIMEN_MEAN_VARIABLE) {
        scheme->uses_step = scheme->uses_time = true;
        scheme->season = 3;
        scheme->harmonics = 1;
    }
    if (kind == SPECIMEN_RK_KNOWN) {
        scheme->known_part = (uni_callback){.name = "known", .driven_rhs = known_rhs};
        scheme->output_channels[0].known = true;
    }
    if (kind == SPECIMEN_NARMAX) {
        scheme->output_channels[0] = (uni_output_channel){3, 2, false, UNI_TRANSFORM_LOG, 0.5};
        scheme->output_channels[1] = (uni_output_channel){1, 1, false, UNI_TRANSFORM_ROOT, 0.1};
        scheme->input_channels[0].lags = 3;
    }
    if (kind == SPECIMEN_NARMAX || kind == SPECIMEN_LATENT) {
        scheme->input_channels[1].dead_time = 2;
        scheme->feedthrough = true;
        scheme->clip = 5;
    }
}

static void add_member(uni_model *model, int kind, uni_random *random)
{
    UNI_SCOPED_POOL(pool);
    uni_options options = *uni_options_or_defaults(NULL);
    options.order.given = kind == SPECIMEN_LATENT;
    options.order.value = 3;
    uni_scheme scheme;
    assert_ok(uni_scheme_init(&scheme, &pool, 2, 2, &options));
    shape(&scheme, kind);
    scheme.dynamics = random_perceptron(uni_scheme_arguments(&scheme), uni_scheme_values(&scheme),
                                        kind == SPECIMEN_NARMAX ? 1 : 0.1, random);
    if (scheme.order > 0)
        scheme.output_map = random_perceptron(uni_scheme_output_arguments(&scheme), 2, 1, random);
    assert_ok(uni_model_add_member(model, &scheme));
    uni_approximator_free(scheme.dynamics);
    uni_approximator_free(scheme.output_map);
}

uni_model *make_specimen(int kind)
{
    UNI_SCOPED_POOL(pool);
    uni_random random = uni_random_stream(1, (uint64_t)kind);
    uni_signals signals;
    assert_ok(uni_signals_init(&signals, &pool, 2, 2));
    for (size_t i = 0; i < 4; i++)
        signals.ranges[i] = i < 2 ? (uni_range){0.5, 2} : (uni_range){-1, 1};
    signals.time = (uni_range){0, 10};
    uni_model *model = NULL;
    assert_ok(uni_model_create(&model, &signals, 0.1));
    if (kind == SPECIMEN_MEAN_VARIABLE)
        model->steps = (uni_range){0.05, 0.2};
    if (kind == SPECIMEN_ENSEMBLE) {
        add_member(model, SPECIMEN_LATENT, &random);
        add_member(model, SPECIMEN_NARMAX, &random);
    }
    add_member(model, kind == SPECIMEN_ENSEMBLE ? SPECIMEN_MEAN : kind, &random);
    assert_ok(uni_model_assemble(model));
    return model;
}
