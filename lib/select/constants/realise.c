/* Estimates as a model: RK4 in enough substeps, or a Rosenbrock method for stiff equations. */
#include "estimate/calibrate.h"
#include "model/known.h"
#include "model/latent_gains.h"
#include "model/stepper.h"
#include "select/constants/estimates.h"

enum {
    MOST_SUBSTEPS = 32, /* unless the equations have a delay */
    CALIBRATION_SUBSTEPS = 4000,
    FEWEST_CALIBRATION_ROWS = 200,
    WARMUP_SHARE = 10,
    LONGEST_WARMUP = 50,
    MOST_STEPS_PER_ROW = 10
};

static const double MOST_TOLERANCE = 1e-5, LEAST_TOLERANCE = 1e-8;
static const double WIDENING =
    0.25; /* of the range of the nodes, which miss the extremes between them */

typedef struct realisation {
    const uni_estimates *estimates;
    const uni_data *data;
    uni_pool pool;
    uni_system *system; /* without unknowns, if it has equations */
    uni_scheme scheme;
    double dt, tolerance;
} realisation;

static void release(realisation *self)
{
    uni_system_free(self->system);
    uni_flow_free(self->scheme.flow);
    uni_pool_free(&self->pool);
}

static uni_status fix_constants(realisation *self, uni_source *sources)
{
    const uni_estimates *estimates = self->estimates;
    const uni_system *system = estimates->system;
    const char **names = UNI_TAKE(&self->pool, const char *, estimates->count);
    UNI_TRY(self->pool.status);
    for (size_t j = 0, unknown = 0; j < system->signals.inputs; j++) {
        if (!system->parameters[j] || !system->rhs.equations)
            *sources++ =
                (uni_source){estimates->feeds[j],
                             .value = system->parameters[j] ? estimates->values[unknown] : 0};
        if (system->parameters[j]) {
            names[unknown] = estimates->unknowns[unknown].name;
            unknown++;
        }
    }
    return system->rhs.equations
               ? uni_system_with_constants(&self->system, system, estimates->count, names,
                                           estimates->values)
               : uni_system_copy(&self->system, system);
}

static uni_status make_scheme(realisation *self)
{
    const uni_estimates *estimates = self->estimates;
    const size_t n = estimates->system->signals.outputs;
    uni_source *sources = UNI_TAKE(&self->pool, uni_source, estimates->system->signals.inputs);
    uni_range *ranges = UNI_TAKE(&self->pool, uni_range, n);
    UNI_TRY(self->pool.status);
    for (size_t i = 0; i < n; i++) {
        const uni_range range = estimates->ranges[i];
        const double margin =
            WIDENING * fmax(range.high - range.low, WIDENING * estimates->scales[i]);
        ranges[i] = (uni_range){range.low >= 0 ? fmax(range.low - margin, 0) : range.low - margin,
                                range.high + margin};
    }
    UNI_TRY(fix_constants(self, sources));
    const uni_structure structure = {.method = UNI_METHOD_RK4, .hold = estimates->hold};
    UNI_TRY(uni_scheme_init(&self->scheme, &self->pool, estimates->outputs, estimates->inputs,
                            &structure));
    UNI_TRY(uni_scheme_set_system(&self->scheme, &self->pool, self->system, sources, self->dt));
    return uni_scheme_set_measured(&self->scheme, &self->pool, estimates->measures, ranges);
}

static uni_status assemble(uni_model **model, const realisation *self)
{
    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_create(&made, &self->data->signals, self->dt));
    UNI_TRY(uni_model_add_member(made, &self->scheme));
    UNI_TRY(uni_model_assemble(made));
    *model = UNI_MOVE(made);
    return UNI_OK;
}

/* Replaces `ends` by one step from each point, and counts those that this changes. */
static uni_status step_from_points(realisation *self, double *ends, size_t *changed)
{
    const uni_estimates *estimates = self->estimates;
    const size_t n = uni_scheme_core(&self->scheme);
    UNI_OWNED(uni_model) model = NULL;
    UNI_OWNED(uni_stepper) stepper = NULL;
    UNI_TRY(assemble(&model, self));
    UNI_TRY(uni_stepper_create(&stepper, model));
    double *x = UNI_TAKE(&self->pool, double, model->states + estimates->outputs);
    UNI_TRY(self->pool.status);
    *changed = 0;
    for (size_t k = 0; k < estimates->point_count; k++, ends += n) {
        const double *point = estimates->points + k * (1 + n + estimates->inputs),
                     *u = point + 1 + n;
        UNI_TRY(uni_stepper_start(stepper, point[0], self->dt, x + model->states, u, x));
        uni_copy(n, point + 1, x);
        const uni_status status = uni_stepper_step(stepper, point[0], self->dt, x, u, u, NULL);
        UNI_TRY(status == UNI_ERR_DIVERGED ? UNI_OK : status);
        bool same = true;
        for (size_t i = 0; i < n; i++) {
            const double end = status == UNI_OK ? x[i] : NAN;
            same &= fabs(end - ends[i]) <= self->tolerance * estimates->scales[i];
            ends[i] = end;
        }
        *changed += !same;
    }
    return UNI_OK;
}

/* Doubles the substeps until that changes no step. Across a jump of f it always will, so equations
 * that are not stiff end at the most. */
static uni_status choose_substeps(realisation *self, size_t most, bool *converged)
{
    double *ends = UNI_TAKE(&self->pool, double,
                            (self->estimates->point_count * uni_scheme_core(&self->scheme)));
    UNI_TRY(self->pool.status);
    for (size_t tried = 1; tried <= most; tried *= 2) {
        size_t changed = 0;
        self->scheme.substeps = tried;
        UNI_TRY(step_from_points(self, ends, &changed));
        *converged = tried > 1 && changed == 0;
        if (*converged) {
            self->scheme.substeps = self->estimates->stiff ? tried : tried / 2;
            break;
        }
    }
    return UNI_OK;
}

static uni_status make_flow(realisation *self)
{
    uni_scheme *scheme = &self->scheme;
    const size_t n = uni_scheme_core(scheme);
    uni_flow form = {
        .problem = {n, uni_scheme_known_inputs(scheme),
                    uni_range_is_known(self->system->signals.time) || !self->system->rhs.equations,
                    &scheme->known_part, self->tolerance, UNI_TAKE(&self->pool, double, n),
                    .invariants.positive = UNI_TAKE(&self->pool, bool, n)},
        .dt = self->dt};
    UNI_TRY(self->pool.status);
    for (size_t i = 0; i < n; i++)
        form.problem.absolute[i] = self->tolerance * self->estimates->scales[i];
    form.settings = uni_reference_settings(&form.problem);
    form.settings.tolerance = 1;
    scheme->method = form.settings.method;
    scheme->substeps = 1;
    return uni_flow_create(&scheme->flow, &form);
}

static uni_status choose_method(realisation *self)
{
    const bool stiff = self->estimates->stiff;
    const bool explicit_only = self->system->delays || self->scheme.hold == UNI_HOLD_LINEAR;
    bool converged = false;
    UNI_TRY(choose_substeps(self, stiff && explicit_only ? UNI_MAX_SUBSTEPS : MOST_SUBSTEPS,
                            &converged));
    if (converged || !stiff)
        return UNI_OK;
    if (explicit_only)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "a model with a delay or a linear hold takes explicit steps, and the "
                        "equations are too stiff for %d of those in a row",
                        UNI_MAX_SUBSTEPS);
    return make_flow(self);
}

/* The last rows of the longest run, if the model can take its steps at a fair cost. */
static uni_data_segment calibration_rows(const uni_model *model, const uni_data *data)
{
    uni_data_segment segment = {0};
    for (size_t run = 0; run < data->runs; run++)
        if (data->run_starts[run + 1] - data->run_starts[run] > segment.rows)
            segment = (uni_data_segment){data->run_starts[run],
                                         data->run_starts[run + 1] - data->run_starts[run], 0};
    const size_t rows =
        uni_min(segment.rows,
                uni_max(model->members->flow ? 0 : CALIBRATION_SUBSTEPS / model->members->substeps,
                        FEWEST_CALIBRATION_ROWS));
    segment = (uni_data_segment){segment.first + segment.rows - rows, rows,
                                 uni_min(1 + rows / WARMUP_SHARE, LONGEST_WARMUP)};
    const double span =
        uni_row_time(data, segment.first + rows - 1) - uni_row_time(data, segment.first);
    return span <= MOST_STEPS_PER_ROW * (double)rows * model->dt ? segment : (uni_data_segment){0};
}

/* A model that cannot be filtered along the log stays without intervals. */
static uni_status calibrate(uni_model *model, const uni_data *data)
{
    const uni_data_segment segment = calibration_rows(model, data);
    if (segment.rows <= segment.warmup)
        return UNI_OK;
    uni_data part = *data;
    part.values = data->values + segment.first * data->width;
    part.run_starts = (size_t[]){0, segment.rows};
    part.rows = segment.rows;
    part.runs = 1;
    const uni_status status = uni_calibrate(
        model, &part, &(uni_data_segment){0, segment.rows, segment.warmup}, 1, 0, NULL);
    return status == UNI_ERR_MEMORY || status == UNI_ERR_CALLBACK ? status : UNI_OK;
}

static uni_status copy_notices(uni_model *model, const char *text)
{
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        UNI_TRY(uni_report_notice_line(&model->report, (uni_notice){.kind = UNI_NOTICE_OTHER}, text,
                                       (size_t)(end - text)));
    return UNI_OK;
}

static uni_status realise(uni_model **model, const uni_estimates *estimates, const uni_data *data)
{
    __attribute__((cleanup(release))) realisation self = {
        estimates, data,
        .tolerance = uni_clamp(estimates->tolerance, LEAST_TOLERANCE, MOST_TOLERANCE)};
    UNI_TRY(uni_data_usual_step(data, &self.dt));
    UNI_REQUIRE(self.dt > 0, "the data has no step forward in time");
    UNI_TRY(make_scheme(&self));
    UNI_TRY(choose_method(&self));
    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(assemble(&made, &self));
    UNI_TRY(calibrate(made, data));
    UNI_TRY(uni_model_find_latent_gains(made));
    made->report.figures[UNI_FIGURE_EXPECTED_RMSE] = estimates->expected_rmse;
    UNI_TRY(copy_notices(made, uni_estimates_notices(estimates)));
    *model = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_model_from_estimates(uni_model **model, const uni_estimates *estimates,
                                    const uni_data *data)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(estimates);
    UNI_REQUIRE_GIVEN(data);
    UNI_REQUIRE(
        data->signals.outputs == estimates->outputs && data->signals.inputs == estimates->inputs &&
            data->kind != UNI_DATA_DERIVATIVES,
        "the estimates are from runs of %zu outputs and %zu inputs, and the data has %zu and %zu",
        estimates->outputs, estimates->inputs, data->signals.outputs, data->signals.inputs);
    return UNI_KEEPING_LAST_ERROR(realise(model, estimates, data));
}
