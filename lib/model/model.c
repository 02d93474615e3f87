/* Making and copying a model. */
#include "model/model.h"

#include "base/numbers.h"
#include "data/system.h"
#include "flow/routine.h"
#include "program/equations.h"

uni_status uni_model_create(uni_model **model, const uni_signals *signals, double dt)
{
    UNI_REQUIRE(dt != 0 && isfinite(dt), "the step is %g; it must be finite and not zero", dt);
    UNI_OWNED(uni_model) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    UNI_TRY(uni_signals_copy(&made->signals, &made->pool, signals));
    made->dt = dt;
    made->steps = UNI_NO_RANGE;
    uni_fill(UNI_FIGURE_COUNT, NAN, made->report.figures);
    *model = UNI_MOVE(made);
    return UNI_OK;
}

void uni_model_free(uni_model *model)
{
    if (!model)
        return;
    for (size_t i = 0; i < model->member_count; i++) {
        uni_approximator_free(model->members[i].dynamics);
        uni_approximator_free(model->members[i].output_map);
        uni_flow_free(model->members[i].flow);
    }
    uni_model_free(model->backward);
    uni_model_free(model->representative);
    uni_report_release(&model->report);
    uni_pool_free(&model->program_pool);
    uni_pool_free(&model->pool);
    uni_release(model);
}

uni_status uni_model_add_member(uni_model *model, const uni_scheme *scheme)
{
    const size_t count = model->member_count;
    UNI_REQUIRE(count < UNI_MAX_MEMBERS, "an ensemble has at most %d members", UNI_MAX_MEMBERS);
    UNI_OWNED(uni_approximator) dynamics = NULL;
    UNI_OWNED(uni_approximator) output_map = NULL;
    if (scheme->dynamics)
        UNI_TRY(uni_approximator_copy(&dynamics, scheme->dynamics));
    if (scheme->output_map)
        UNI_TRY(uni_approximator_copy(&output_map, scheme->output_map));

    UNI_OWNED(uni_flow) flow = NULL;
    if (scheme->flow) {
        UNI_TRY(uni_flow_create(&flow, scheme->flow));
        flow->routine = uni_flow_routine;
    }

    uni_pool *pool = &model->pool;
    uni_scheme member = *scheme;
    member.output_channels =
        UNI_COPY(pool, uni_output_channel, scheme->output_channels, scheme->outputs);
    member.input_channels =
        UNI_COPY(pool, uni_input_channel, scheme->input_channels, scheme->inputs);
    member.latent_ranges = UNI_COPY(pool, uni_range, scheme->latent_ranges, scheme->order);
    if (scheme->latent_moments)
        member.latent_moments =
            UNI_COPY(pool, double, scheme->latent_moments, scheme->order *(1 + scheme->order));
    if (scheme->latent_gains)
        member.latent_gains =
            UNI_COPY(pool, double, scheme->latent_gains, (2 * scheme->order * scheme->outputs));
    if (scheme->sources)
        member.sources = UNI_COPY(pool, uni_source, scheme->sources, scheme->source_count);
    member.known_part.name = uni_pool_string(pool, scheme->known_part.name);
    const uni_equations *own = scheme->known_part.equations,
                        *first = count > 0 ? model->members->known_part.equations : NULL;
    member.known_part.equations =
        uni_equations_are_same(own, first) ? first : uni_equations_copy(pool, own);
    const bool full = (count & (count - 1)) == 0; /* the array doubles */
    uni_scheme *members = full ? UNI_TAKE(pool, uni_scheme, uni_max(2 * count, 1)) : model->members;
    UNI_TRY(uni_pool_recover(pool));
    for (size_t i = 0; full && i < count; i++)
        members[i] = model->members[i];
    member.flow = UNI_MOVE(flow);
    member.dynamics = UNI_MOVE(dynamics);
    member.output_map = UNI_MOVE(output_map);
    members[model->member_count++] = member;
    model->members = members;
    return UNI_OK;
}

uni_status uni_model_copy_uncertainty(uni_model *model, const uni_model *source)
{
    const size_t outputs = source->signals.outputs;
    for (size_t k = 0; model->member_count > 0 && k < outputs; k++) {
        const uni_output_channel *own = &model->members[0].output_channels[k],
                                 *measured = &source->members[0].output_channels[k];
        UNI_REQUIRE(own->transform == measured->transform && own->shift == measured->shift,
                    "the errors of '%s' were measured in another transform than the model's",
                    model->signals.names[k]);
    }
    uni_uncertainty copy = source->uncertainty;
    if (copy.noise)
        copy.noise = UNI_COPY(&model->pool, double, copy.noise, outputs);
    if (copy.widths)
        copy.widths =
            UNI_COPY(&model->pool, double, copy.widths, UNI_INTERVAL_LEVELS *copy.octaves *outputs);
    UNI_TRY(uni_pool_recover(&model->pool));
    model->uncertainty = copy;
    return UNI_OK;
}

uni_status uni_model_copy(uni_model **model, const uni_model *source)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(source);
    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_create(&made, &source->signals, source->dt));
    made->steps = source->steps;
    made->why_forward_only = uni_pool_string(&made->pool, source->why_forward_only);
    UNI_TRY(uni_report_copy(&made->report, &made->pool, &source->report));
    UNI_TRY(uni_model_copy_uncertainty(made, source));
    for (size_t i = 0; i < source->member_count; i++)
        UNI_TRY(uni_model_add_member(made, &source->members[i]));
    if (source->backward)
        UNI_TRY(uni_model_copy(&made->backward, source->backward));
    if (source->representative)
        UNI_TRY(uni_model_copy(&made->representative, source->representative));
    UNI_TRY(uni_model_assemble(made));
    *model = UNI_MOVE(made);
    return UNI_OK;
}

/* The slot keeps its own copy of the name. */
static uni_status bind_callback(uni_model *model, uni_callback callback)
{
    const char *name = callback.name;
    const char *slot = model->members[0].known_part.name;
    UNI_REQUIRE(slot, "the model has no known part to bind '%s' to", name);
    UNI_REQUIRE(!model->members[0].known_part.equations,
                "the model keeps its own equations, and needs nothing bound");
    UNI_REQUIRE(strcmp(slot, name) == 0, "the model's known part is called '%s', not '%s'", slot,
                name);
    for (; model; model = uni_model_next_part(model))
        for (size_t i = 0; i < model->member_count; i++) {
            uni_callback *part = &model->members[i].known_part;
            callback.name = part->name;
            *part = callback;
            if (model->members[i].flow)
                model->members[i].flow->rhs = *part;
        }
    return UNI_OK;
}

uni_status uni_model_bind_known_part(uni_model *model, const char *name, uni_driven_rhs rhs,
                                     void *user)
{
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(name);
    UNI_REQUIRE_GIVEN(rhs);
    return bind_callback(model, (uni_callback){.name = name, .driven_rhs = rhs, .user = user});
}

uni_status uni_model_bind_system(uni_model *model, const uni_system *system)
{
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE(!system->rhs.equations,
                "the system has equations, and only a C function can be bound");
    const size_t states = uni_scheme_core(model->members),
                 inputs = uni_scheme_known_inputs(model->members);
    UNI_REQUIRE(system->signals.outputs == states && system->signals.inputs == inputs,
                "the system has %zu states and %zu inputs, and the model has %zu and %zu",
                system->signals.outputs, system->signals.inputs, states, inputs);
    return bind_callback(model, system->rhs);
}
