/* Models that put a given f, known or learnt, inside a classical integrator. */
#include "base/numbers.h"
#include "model/known.h"
#include "model/validity.h"

#include <uni/simulate.h>

static uni_status check_integrator(const uni_scheme *scheme, double dt)
{
    UNI_REQUIRE(dt > 0 && isfinite(dt), "the step is %g; it must be positive and finite", dt);
    UNI_REQUIRE(uni_scheme_has_derivative(scheme),
                "'%s' is no integrator of f and has to be learnt; choose a Runge-Kutta or an Adams "
                "method",
                uni_method_name(scheme->method));
    return UNI_OK;
}

enum {
    PROBES = 4
};

static const double USUAL_TOLERANCE = 1e-4;

/* One step from each of a few points of the box. One that fails ends at NaN. */
static uni_status probe(const uni_model *model, double *point, double *ends)
{
    static const double across[PROBES] = {0.5, -0.5, 0.75, -0.25};
    const uni_signals *signals = &model->signals;
    const size_t outputs = signals->outputs;
    double *path = point + outputs + signals->inputs;
    for (size_t p = 0; p < PROBES; p++, ends += outputs) {
        for (size_t i = 0; i < outputs + signals->inputs; i++)
            point[i] = uni_middle_of(signals->ranges[i]) +
                       across[(p + i) % PROBES] * uni_scale_of(signals->ranges[i]);
        const uni_status status =
            uni_simulate(model, model->dt, 1, point, point + outputs, path, NULL);
        UNI_TRY(status == UNI_ERR_MEMORY ? status : UNI_OK);
        for (size_t i = 0; i < outputs; i++)
            ends[i] = status == UNI_OK ? path[outputs + i] : NAN;
    }
    return UNI_OK;
}

/* Doubles the substeps until that changes no probe by more than the tolerance, in scales. */
static uni_status choose_substeps(size_t *substeps, const uni_system *system, double dt,
                                  double tolerance, const uni_options *options)
{
    const size_t outputs = system->signals.outputs, count = PROBES * outputs;
    UNI_SCOPED_POOL(pool);
    double *point = UNI_TAKE(&pool, double, 3 * outputs + system->signals.inputs);
    double *coarse = UNI_TAKE(&pool, double, count), *fine = UNI_TAKE(&pool, double, count);
    UNI_TRY(pool.status);
    for (size_t tried = 1; tried <= UNI_MAX_SUBSTEPS; tried *= 2) {
        UNI_OWNED(uni_model) model = NULL;
        UNI_TRY(uni_model_from_system(&model, system, dt, tried, options));
        uni_copy(count, fine, coarse);
        UNI_TRY(probe(model, point, fine));
        bool agreed = tried > 1, finite = false;
        for (size_t i = 0; i < count; i++) {
            const double scale = uni_scale_of(system->signals.ranges[i % outputs]);
            agreed &= isnan(fine[i]) || fabs(fine[i] - coarse[i]) <= tolerance * scale;
            finite |= !isnan(fine[i]);
        }
        *substeps = uni_max(tried / 2, 1);
        if (agreed && finite)
            return UNI_OK;
    }
    return UNI_FAIL(UNI_ERR_NUMERIC,
                    "even %d substeps do not integrate the equations over a step of %g: they are "
                    "stiff, or not finite in their box. Take a shorter step, or learn a model",
                    UNI_MAX_SUBSTEPS, dt);
}

uni_status uni_model_from_system(uni_model **model, const uni_system *system, double dt,
                                 size_t substeps, const uni_options *options)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(system);
    uni_structure chosen = uni_options_or_defaults(options)->fixed;
    if (chosen.method == UNI_METHOD_AUTO)
        chosen.method = UNI_METHOD_RK4;
    UNI_SCOPED_POOL(pool);
    uni_scheme scheme;
    UNI_TRY(
        uni_scheme_init(&scheme, &pool, system->signals.outputs, system->signals.inputs, &chosen));
    UNI_REQUIRE(scheme.order == 0, "the system has its own states; set no order");
    UNI_TRY(check_integrator(&scheme, dt));
    if (substeps == 0 && uni_scheme_takes_substeps(&scheme))
        UNI_TRY(UNI_KEEPING_LAST_ERROR(
            choose_substeps(&substeps, system, dt, USUAL_TOLERANCE, options)));
    scheme.substeps = uni_max(substeps, 1);
    UNI_TRY(uni_scheme_set_system(&scheme, &pool, system, NULL, dt));

    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_create(&made, &system->signals, dt));
    UNI_TRY(uni_model_add_member(made, &scheme));
    UNI_TRY(uni_model_assemble(made));
    *model = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_system_substeps(const uni_system *system, double dt, double tolerance,
                               const uni_options *options, size_t *substeps)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE_GIVEN(substeps);
    UNI_REQUIRE(tolerance > 0, "the tolerance is %g; it must be positive", tolerance);
    size_t found = 0;
    UNI_TRY(UNI_KEEPING_LAST_ERROR(choose_substeps(&found, system, dt, tolerance, options)));
    *substeps = found;
    return UNI_OK;
}

uni_status uni_system_from_model(uni_system **system, const uni_model *model)
{
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE_GIVEN(model);
    const uni_callback *part = &model->members[0].known_part;
    UNI_REQUIRE(part->equations, "the model keeps no equations");
    UNI_OWNED(uni_system) made = NULL;
    UNI_TRY(uni_system_read_again(&made, part->equations, NULL, 0, NULL, NULL));
    const uni_scheme *member = &model->members[0];
    if (member->order == 0 && !member->sources)
        UNI_TRY(uni_signals_copy(&made->signals, &made->pool, &model->signals));
    for (size_t i = 0; i < member->order; i++)
        made->signals.ranges[i] = member->latent_ranges[i];
    *system = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_model_with_integrator(uni_model **model, const uni_model *source, double dt,
                                     const uni_options *options)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(model);
    options = uni_options_or_defaults(options);
    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_copy(&made, source));
    for (size_t i = 0; i < made->member_count; i++) {
        uni_scheme *member = &made->members[i];
        if (!uni_scheme_has_derivative(member))
            return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                            "a '%s' model has learnt its own step and no derivative f, so no other "
                            "integrator can run it; learn it with a method such as 'rk4'",
                            uni_method_name(member->method));
        if (dt != source->dt ||
            (options->fixed.method != UNI_METHOD_AUTO && options->fixed.method != member->method))
            UNI_TRY(uni_check_true_field(source, member));
        UNI_REQUIRE(uni_scheme_takes_any_step(member) || dt == source->dt,
                    "the model counts its dead time in steps of %g, and cannot change to %g",
                    source->dt, dt);
        if (options->fixed.method != UNI_METHOD_AUTO) {
            uni_flow_free(UNI_MOVE(member->flow));
            member->method = options->fixed.method;
            member->tableau = options->fixed.tableau;
            member->substeps = 1;
        }
        UNI_TRY(check_integrator(member, dt));
    }
    if (dt != source->dt)
        made->uncertainty.octaves = 0; /* its horizons are counted in the old step */
    made->dt = dt;
    UNI_TRY(uni_model_assemble(made));
    *model = UNI_MOVE(made);
    return UNI_OK;
}
