/* From a model's members to its programs and its region. */
#include "base/numbers.h"
#include "model/model.h"

static const uni_range everywhere = {-INFINITY, INFINITY};

static size_t parameters_of(const uni_scheme *member)
{
    return (member->dynamics ? member->dynamics->parameter_count : 0) +
           (member->output_map ? member->output_map->parameter_count : 0);
}

static uni_status check_member(const uni_model *model, const uni_scheme *member)
{
    UNI_REQUIRE(member->outputs == model->signals.outputs &&
                    member->inputs == model->signals.inputs,
                "a member has %zu outputs and %zu inputs, and its model %zu and %zu",
                member->outputs, member->inputs, model->signals.outputs, model->signals.inputs);
    UNI_TRY(uni_scheme_check(member));
    UNI_REQUIRE(member->dynamics || member->known_part.name,
                "a member has neither an approximator nor a known part");
    UNI_REQUIRE(!member->flow || (model->member_count == 1 && model->dt > 0),
                "a model with a tolerance has one member and a positive step");
    UNI_REQUIRE((member->order > 0 && !member->known_part.name) == (member->output_map != NULL),
                "latent states and an output map go together");
    UNI_REQUIRE((!member->uses_step && member->validity != UNI_IN_STEP_RANGE) ||
                    (model->steps.low > 0 && uni_range_is_known(model->steps)),
                "the model holds over a range of steps, but has none");
    return UNI_OK;
}

static uni_status write_program(uni_model *model, uni_role role)
{
    const size_t outputs = model->signals.outputs, inputs = model->signals.inputs;
    const bool averaged = role == UNI_ROLE_OUTPUT;
    const size_t count = averaged ? outputs : model->states;
    uni_writer writer;
    uni_writer_begin(&writer, &model->program_pool, model->states, inputs, outputs);
    uni_part part = {.writer = &writer, .t = uni_register(&writer, UNI_REGISTER_TIME)};
    part.x = uni_registers(&writer, UNI_REGISTER_STATE, model->states);
    part.u = uni_registers(&writer, writer.program.input_register, inputs);
    part.u_next = uni_registers(&writer, writer.program.next_input_register, inputs);
    part.y = uni_registers(&writer, writer.program.measured_register, outputs);
    uni_value *y = uni_values(&writer, outputs), *results = uni_values(&writer, count);

    for (size_t i = 0, first = 0; results && i < model->member_count; i++) {
        part.scheme = &model->members[i];
        uni_scheme_write(&part, role, averaged ? y : results + first);
        for (size_t k = 0; averaged && k < outputs; k++)
            results[k] = uni_add(&writer, results[k], 1 / (double)model->member_count, y[k]);
        first += uni_scheme_states(part.scheme);
        part.x += uni_scheme_states(part.scheme);
        part.parameter_offset += parameters_of(part.scheme);
    }
    return uni_writer_finish(&writer, count, results, &model->programs[role]);
}

static uni_range known_or_everywhere(uni_range range)
{
    return uni_range_is_known(range) ? range : everywhere;
}

static uni_range core_range(const uni_model *model, const uni_scheme *member, size_t i)
{
    if (member->order > 0)
        return member->latent_ranges[i];
    const uni_range range = model->signals.ranges[i];
    if (!uni_range_is_known(range))
        return everywhere;
    return (uni_range){uni_transformed(&member->output_channels[i], range.low),
                       uni_transformed(&member->output_channels[i], range.high)};
}

static void find_region(const uni_model *model, uni_range *ranges)
{
    const uni_signals *signals = &model->signals;
    bool uses_time = false;
    for (size_t i = 0; i < model->member_count; i++) {
        const uni_scheme *member = &model->members[i];
        const size_t states = uni_scheme_states(member);
        for (size_t s = 0; s < states; s++)
            *ranges++ = s < uni_scheme_core(member) ? core_range(model, member, s) : everywhere;
        uses_time |= member->uses_time;
    }
    for (size_t i = 0; i < signals->inputs; i++)
        *ranges++ = known_or_everywhere(signals->ranges[signals->outputs + i]);
    *ranges = uses_time ? known_or_everywhere(signals->time) : everywhere;
}

static bool outputs_lead_state(const uni_model *model)
{
    const uni_scheme *member = &model->members[0];
    bool lead = model->member_count == 1 && member->order == 0;
    for (size_t i = 0; i < member->outputs; i++)
        lead &= member->output_channels[i].transform == UNI_TRANSFORM_NONE &&
                !member->output_channels[i].non_negative;
    return lead;
}

/* Of the known part's states and inputs. */
static const double *find_magnitudes(uni_model *model)
{
    const uni_scheme *member = &model->members[0];
    const size_t states = uni_scheme_core(member), inputs = uni_scheme_known_inputs(member);
    double *magnitudes = UNI_TAKE(&model->program_pool, double, states + inputs);
    for (size_t i = 0; magnitudes && i < states; i++)
        magnitudes[i] = uni_scale_of(model->state_ranges[i]);
    for (size_t j = 0; magnitudes && j < inputs; j++) {
        const uni_source source = member->sources ? member->sources[j] : (uni_source){.input = j};
        magnitudes[states + j] =
            source.input < member->inputs
                ? uni_scale_of(model->state_ranges[model->states + source.input])
                : uni_scale_of((uni_range){0, fabs(source.value)});
    }
    return magnitudes;
}

uni_status uni_model_assemble(uni_model *model)
{
    const uni_signals *signals = &model->signals;
    UNI_REQUIRE(model->member_count > 0, "the model has no members");
    model->states = model->parameter_count = 0;
    for (size_t i = 0; i < model->member_count; i++) {
        UNI_TRY(check_member(model, &model->members[i]));
        UNI_REQUIRE(model->member_count == 1 || (!model->members[i].sources &&
                                                 !uni_scheme_has_known_states(&model->members[i])),
                    "a model with known latent states or sources has one member");
        model->states += uni_scheme_states(&model->members[i]);
        model->parameter_count += parameters_of(&model->members[i]);
    }
    UNI_REQUIRE(model->states <= UNI_MAX_STATES, "the model has %zu states; the limit is %d",
                model->states, UNI_MAX_STATES);

    uni_pool *pool = &model->program_pool;
    uni_pool_free(pool);
    model->state_ranges = UNI_TAKE(pool, uni_range, model->states + signals->inputs + 1);
    UNI_TRY(pool->status);
    find_region(model, model->state_ranges);
    model->outputs_lead_state = outputs_lead_state(model);
    const double *magnitudes = find_magnitudes(model);
    UNI_TRY(pool->status);
    for (uni_role role = 0; role < UNI_ROLE_COUNT; role++) {
        UNI_TRY(write_program(model, role));
        model->programs[role].magnitudes = magnitudes;
    }
    return UNI_OK;
}
