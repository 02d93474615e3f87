/* Models that put a given f, known or learnt, inside a classical integrator. */
#include "data/system.h"
#include "model/model.h"

static uni_status check_integrator(const uni_scheme *scheme, double dt)
{
    UNI_REQUIRE(dt > 0 && isfinite(dt), "the step is %g; it must be positive and finite", dt);
    UNI_REQUIRE(uni_scheme_has_derivative(scheme),
                "'%s' is no integrator of f and has to be learnt; choose a Runge-Kutta or an Adams "
                "method",
                uni_method_name(scheme->method));
    return UNI_OK;
}

uni_status uni_model_from_system(uni_model **model, const uni_system *system, double dt,
                                 size_t substeps, const uni_options *options)
{
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(system);
    uni_options chosen = *uni_options_or_defaults(options);
    if (chosen.method == UNI_METHOD_AUTO)
        chosen.method = UNI_METHOD_RK4;
    UNI_SCOPED_POOL(pool);
    uni_scheme scheme;
    UNI_TRY(
        uni_scheme_init(&scheme, &pool, system->signals.outputs, system->signals.inputs, &chosen));
    UNI_TRY(check_integrator(&scheme, dt));
    scheme.substeps = substeps;
    scheme.known_part = system->rhs;

    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_create(&made, &system->signals, dt));
    UNI_TRY(uni_model_add_member(made, &scheme));
    UNI_TRY(uni_model_assemble(made));
    *model = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_model_with_integrator(uni_model **model, const uni_model *source, double dt,
                                     const uni_options *options)
{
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
        UNI_REQUIRE(uni_scheme_takes_any_step(member) || dt == source->dt,
                    "the model counts its dead time in steps of %g, and cannot change to %g",
                    source->dt, dt);
        if (options->method != UNI_METHOD_AUTO) {
            member->method = options->method;
            member->tableau = options->tableau;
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
