#include "export/exported_model.h"

#include "base/numbers.h"
#include "control/workspace.h"
#include "estimate/observer.h"
#include "model/latent_gains.h"

#include <ctype.h>
#include <jansson.h>

/* The file's name without its extension, with '_' for whatever C would not take. */
static const char *identifier(uni_pool *pool, const char *path)
{
    static const char lead[] = "model_";
    const char *stem = basename(path), *dot = strrchr(stem, '.');
    const size_t length = dot ? (size_t)(dot - stem) : strlen(stem);
    char *name = UNI_TAKE(pool, char, sizeof lead + length);
    if (!name)
        return NULL;
    char *end = isalpha((unsigned char)stem[0]) ? name : stpcpy(name, lead);
    for (size_t i = 0; i < length; i++)
        end[i] = (char)(isalnum((unsigned char)stem[i]) ? stem[i] : '_');
    return name;
}

static uni_status add_approximator(uni_exported_model *exported,
                                   const uni_approximator *approximator)
{
    if (!approximator)
        return UNI_OK;
    uni_subroutine *subroutine = &exported->subroutines[exported->subroutine_count++];
    subroutine->approximator = approximator;
    return uni_approximator_lower(&subroutine->program, &exported->pool, approximator);
}

/* Without gains, which older model files lack, a start or a correction would ignore the outputs. */
static uni_status add_latent_gains(uni_exported_model *exported)
{
    const uni_model *model = exported->model;
    bool lacking = false;
    for (size_t i = 0; i < model->member_count; i++)
        lacking |= model->members[i].order > 0 && !model->members[i].latent_gains;
    if (!lacking)
        return UNI_OK;
    UNI_TRY(uni_model_copy(&exported->copy, model));
    exported->model = exported->copy;
    return uni_model_find_latent_gains(exported->copy);
}

/* Its equations are in the solver's program, and its layers of tanh units in tables. */
static uni_status add_flow(uni_exported_model *exported, const uni_flow *flow)
{
    if (!flow->rhs.equations)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "a model with a tolerance is exported with its equations, and '%s' is a C "
                        "function; learn it from an equation file, or from uni_system_from_text()",
                        flow->rhs.name);
    if (exported->model->members->sources)
        return UNI_FAIL(
            UNI_ERR_UNSUPPORTED,
            "a model of stiff equations is exported only with its inputs in their order; "
            "fit it again with them so");
    exported->flow = flow;
    exported->substep = uni_batch_solver_substep(flow->solver);
    if (exported->substep->call_count > 0)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "the equations are too large for a symbolic Jacobian, which the exported "
                        "solver needs; learn them with the method 'rk45', or link libuni");
    for (const uni_leaf *leaf = flow->leaves; leaf < flow->leaves + flow->leaf_count; leaf++)
        if (leaf->weights.units == 0)
            UNI_TRY(add_approximator(exported, leaf->network));
    return UNI_OK;
}

uni_status uni_exported_model_init(uni_exported_model *exported, const uni_model *model, double dt,
                                   const char *path)
{
    UNI_REQUIRE(model && path, "exporting needs a model and a path, and one is NULL");
    uni_step_plan plan;
    UNI_TRY(uni_model_plan_steps(model, dt == 0 ? model->dt : dt, &plan));
    UNI_REQUIRE(plan.count == 1,
                "a step of %g is %zu of the model's; export at %g, and take that many steps", dt,
                plan.count, plan.h);
    exported->model = plan.model;
    UNI_TRY(add_latent_gains(exported));
    model = exported->model;
    exported->dt = plan.h;
    exported->name = identifier(&exported->pool, path);
    const uni_flow *flow = model->members->flow;
    exported->subroutines = UNI_TAKE(&exported->pool, uni_subroutine,
                                     flow ? flow->leaf_count : 3 * model->member_count);
    UNI_TRY(exported->pool.status);
    if (flow)
        return add_flow(exported, flow);
    for (size_t i = 0; i < model->member_count; i++) {
        const uni_scheme *member = &model->members[i];
        UNI_TRY(add_approximator(exported, member->dynamics));
        UNI_TRY(add_approximator(exported, member->output_map));
        const uni_equations *equations = member->known_part.equations;
        if (equations)
            exported->subroutines[exported->subroutine_count++] =
                (uni_subroutine){.equations = equations, .program = equations->value};
        else if (member->known_part.name)
            exported->known_part = member->known_part.name;
    }
    return UNI_OK;
}

uni_status uni_exported_model_add_observer(uni_exported_model *exported)
{
    if (!uni_model_has_latent_states(exported->model) || exported->dt < 0 || exported->known_part)
        return UNI_OK;
    return uni_observer_create(&exported->observer, exported->model);
}

uni_status uni_exported_controller_init(uni_exported_model *exported,
                                        const uni_controller *controller, const char *path)
{
    UNI_REQUIRE(controller, "the controller is NULL");
    if (controller->structure != UNI_CONTROL_PREDICTIVE)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED, "only a predictive controller (mpc) is exported");
    if (controller->model->members->flow)
        return UNI_FAIL(
            UNI_ERR_UNSUPPORTED,
            "this model chooses its own substeps, so a controller's work would have no "
            "bound; export a controller of its equations, or of a model with a fixed step");
    UNI_TRY(uni_exported_model_init(exported, controller->model, 0, path));
    if (exported->known_part)
        return UNI_FAIL(
            UNI_ERR_UNSUPPORTED,
            "a controller needs the derivatives of '%s', which is a C function; give it "
            "as equations, or learn a model of it",
            exported->known_part);
    exported->controller = controller;
    UNI_TRY(uni_observer_create(&exported->observer, exported->model));
    const uni_observer *tuned = controller->loop_model.observer;
    uni_copy(exported->model->signals.outputs, tuned->noise, exported->observer->noise);
    for (size_t i = 0; i < exported->model->member_count; i++)
        exported->observer->filters[i].drift = tuned->filters[i].drift;
    return UNI_OK;
}

bool uni_exported_model_reads_time(const uni_exported_model *exported)
{
    bool reads = false;
    for (size_t i = 0; i < exported->model->member_count; i++)
        reads |= exported->model->members[i].uses_time || exported->model->members[i].harmonics > 0;
    for (size_t i = 0; i < exported->subroutine_count; i++)
        reads |= uni_program_reads(&exported->subroutines[i].program, UNI_GROUP_TIME);
    return reads;
}

void uni_exported_model_free(uni_exported_model *exported)
{
    uni_observer_free(exported->observer);
    uni_model_free(exported->copy);
    uni_pool_free(&exported->pool);
}

uni_status uni_exported_model_refuse_known_part(const uni_exported_model *exported)
{
    if (!exported->known_part)
        return UNI_OK;
    return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                    "the known part '%s' is your own code, which this format cannot hold; "
                    "export to C, and define it there",
                    exported->known_part);
}

size_t uni_subroutine_number(const uni_exported_model *exported, const uni_instruction *call)
{
    const uni_equations *equations = call->callback ? call->callback->equations : NULL;
    size_t number = 0;
    while (number < exported->subroutine_count &&
           (exported->subroutines[number].approximator != call->approximator ||
            exported->subroutines[number].equations != equations))
        number++;
    return number;
}

const char *uni_exported_model_label(uni_exported_model *exported, const char *name)
{
    char *label = uni_pool_string(&exported->pool, name);
    if (!label)
        return "";
    json_error_t error = {0};
    json_decref(json_pack_ex(&error, 0, "s", label));
    /* XML also excludes U+FFFE and U+FFFF. */
    const bool valid = json_error_code(&error) != json_error_invalid_utf8 &&
                       !strstr(label, "\xef\xbf\xbe") && !strstr(label, "\xef\xbf\xbf");
    for (char *c = label; *c; c++) {
        if (iscntrl((unsigned char)*c))
            *c = ' ';
        else if (!valid && !isascii(*c))
            *c = '?';
    }
    return label;
}

bool uni_exported_model_has_step_range(const uni_exported_model *exported)
{
    const uni_model *model = exported->model;
    bool any = false;
    for (size_t i = 0; i < model->member_count; i++)
        any |= model->members[i].uses_step || model->members[i].validity == UNI_IN_STEP_RANGE;
    return any && uni_model_takes_uneven_steps(model);
}

static const uni_calendar_unit calendar_units[] = {
    [UNI_CLOCK_SECONDS] = {"s", "seconds since 1970-01-01 00:00", 1},
    [UNI_CLOCK_DAYS] = {"d", "days since 1970-01-01", 86400},
    [UNI_CLOCK_MONTHS] = {"month", "calendar months since 1970-01", 365.2425 * 86400 / 12},
    [UNI_CLOCK_WORKING_DAYS] = {"workday", "Mondays to Fridays since 1970-01-01", 86400}};

const uni_calendar_unit *uni_calendar_unit_of(const uni_model *model)
{
    return model->signals.clock == UNI_CLOCK_PLAIN ? NULL : &calendar_units[model->signals.clock];
}
