/* uni_assess(): the states, the tolerances and the system by which a model is judged. */
#include "analyse/step_errors.h"
#include "model/model.h"
#include "select/tolerance/region.h"

enum {
    MOST_POINTS = 32768,
    USUAL_FREE_RUN = 50,
    LONGEST_FREE_RUN = 200
};

/* The model's own f, over its ranges. */
static uni_status own_system(uni_system **system, const uni_model *model)
{
    const uni_scheme *scheme = model->members;
    const uni_callback *rhs = scheme->flow ? scheme->flow->problem.rhs : &scheme->known_part;
    UNI_REQUIRE(rhs->name && scheme->order == 0 && !scheme->sources &&
                    (scheme->flow || model->parameter_count == 0),
                "the model does not keep the equations that it was learnt from; give them too");
    if (!rhs->equations && !rhs->free_rhs && !rhs->driven_rhs && !rhs->batch_rhs)
        return UNI_FAIL(UNI_ERR_CALLBACK,
                        "the model's right-hand side '%s' is not bound; bind it with "
                        "uni_model_bind_system(), or give the system",
                        rhs->name);
    UNI_TRY(uni_system_create_from(system, model->signals.outputs, model->signals.inputs, *rhs));
    return uni_signals_copy(&(*system)->signals, &(*system)->pool, &model->signals);
}

static uni_status check_pair(const uni_model *model, const uni_signals *system)
{
    const uni_signals *own = &model->signals;
    UNI_REQUIRE(system->outputs == own->outputs && system->inputs == own->inputs,
                "the system has %zu states and %zu inputs, and the model %zu and %zu",
                system->outputs, system->inputs, own->outputs, own->inputs);
    UNI_REQUIRE(model->states == own->outputs,
                "the model keeps a history or latent states, so a step does not follow from one "
                "state alone; validate it along a log");
    return UNI_OK;
}

/* What the options leave open is the model's. Another relative tolerance moves the absolute ones
 * with it, so that the norm keeps its weights. */
static uni_status adopt_tolerances(uni_region *region, const uni_flow_problem *own,
                                   const uni_options *options)
{
    uni_flow_problem *problem = &region->problem;
    if (options->tolerance.relative == 0)
        problem->relative = own->relative;
    for (size_t i = 0; i < problem->states; i++)
        problem->absolute[i] = own->absolute[i] * (problem->relative / own->relative);
    problem->invariants = own->invariants;
    return uni_apply_absolute_tolerances(problem->absolute, &region->signals, options);
}

static uni_status assess(uni_assessment **assessment, const uni_model *model,
                         const uni_system *system, const uni_options *options, bool held_out)
{
    UNI_OWNED(uni_system) own = NULL;
    if (!system) {
        UNI_TRY(own_system(&own, model));
        system = own;
    }
    UNI_TRY(check_pair(model, &system->signals));

    /* Drawn states are new ones, unless they are to be those of uni_learn(). */
    uni_options drawing = *uni_options_or_defaults(options);
    drawing.seed = held_out ? drawing.seed : ~drawing.seed;
    UNI_SCOPED_POOL(pool);
    uni_region region;
    UNI_TRY((held_out ? uni_region_init : uni_region_find)(&region, &pool, system, fabs(model->dt),
                                                           &drawing));
    if (model->members->flow)
        UNI_TRY(adopt_tolerances(&region, &model->members->flow->problem, &drawing));

    const size_t count = uni_min(held_out ? region.held_out : region.count, MOST_POINTS);
    const size_t span = region.span_steps > 0 ? region.span_steps : USUAL_FREE_RUN;
    const uni_assessment_task task = {
        .model = model,
        .system = system,
        .problem = &region.problem,
        .count = count,
        .free_run_steps = drawing.horizon > 0 ? drawing.horizon : uni_min(span, LONGEST_FREE_RUN),
        .points = region.points};
    return uni_measure_steps(assessment, &task);
}

uni_status uni_assess(uni_assessment **assessment, const uni_model *model, const uni_system *system,
                      const uni_options *options)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(assessment);
    UNI_REQUIRE_GIVEN(model);
    return UNI_KEEPING_LAST_ERROR(assess(assessment, model, system, options, false));
}

uni_status uni_assess_held_out(uni_assessment **assessment, const uni_model *model,
                               const uni_system *system, const uni_options *options)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(assessment);
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE(model->members->flow,
                "the model was not learnt to a tolerance, so it held no states "
                "out; call uni_assess()");
    UNI_REQUIRE(uni_options_or_defaults(options)->ranks <= 1,
                "the states that were held out are those of all ranks, which this one does not "
                "have; call uni_assess() on new states");
    return UNI_KEEPING_LAST_ERROR(assess(assessment, model, system, options, true));
}
