/* A model's structure in words. */
#include "model/model.h"

static const char *const transform_names[] = {"", "sqrt ", "log "};

static void name_core(uni_text *name, const uni_model *model, const uni_scheme *member, size_t i)
{
    if (member->order > 0)
        uni_text_append(name, "x%zu", i + 1);
    else
        uni_text_append(name, "%s%s", transform_names[member->output_channels[i].transform],
                        model->signals.names[i]);
}

/* NARMAX predicts y(k), as its equations are usually written; other schemes start from y(k). */
static void name_instant(uni_text *name, const uni_scheme *member, ptrdiff_t lag)
{
    if (uni_scheme_is_difference_equation(member))
        uni_text_append(name, lag < 0 ? "(k)" : "(k-%td)", lag + 1);
    else if (lag != 0)
        uni_text_append(name, "(k%+td)", -lag);
}

static void name_argument(uni_text *name, const uni_model *model, const uni_scheme *member,
                          uni_argument argument)
{
    const size_t i = argument.channel;
    switch (argument.kind) {
    case UNI_ARGUMENT_CORE:
        name_core(name, model, member, i);
        name_instant(name, member, argument.lag);
        break;
    case UNI_ARGUMENT_INPUT:
        uni_text_append(name, "%s", uni_model_input_name(model, i));
        name_instant(name, member, argument.lag + (ptrdiff_t)member->input_channels[i].dead_time);
        break;
    case UNI_ARGUMENT_ERROR:
        uni_text_append(name, "e_%s", model->signals.names[i]);
        name_instant(name, member, argument.lag);
        break;
    case UNI_ARGUMENT_SINE:
    case UNI_ARGUMENT_COSINE:
        uni_text_append(name, "%s(%zu pi t/%g)", argument.kind == UNI_ARGUMENT_SINE ? "sin" : "cos",
                        2 * i, member->season);
        break;
    default:
        uni_text_append(name, argument.kind == UNI_ARGUMENT_TIME ? "t" : "dt");
    }
}

/* Moves a finished name into the pool, and empties the draft. */
static const char *keep(uni_pool *pool, uni_text *draft)
{
    if (draft->status != UNI_OK)
        pool->status = draft->status;
    draft->length = 0;
    return uni_pool_string(pool, draft->characters);
}

static uni_status describe_approximators(uni_text *text, const uni_model *model,
                                         const uni_scheme *member)
{
    const uni_approximator *dynamics = member->dynamics, *map = member->output_map;
    UNI_SCOPED_POOL(pool);
    uni_argument *arguments = UNI_TAKE(&pool, uni_argument, dynamics->inputs);
    const char **names = UNI_TAKE(&pool, const char *, dynamics->inputs + dynamics->outputs);
    UNI_TRY(pool.status);
    uni_scheme_list_arguments(member, arguments);
    uni_text draft = {0};
    size_t count = 0;
    for (; count < dynamics->inputs; count++) {
        name_argument(&draft, model, member, arguments[count]);
        names[count] = keep(&pool, &draft);
    }
    for (size_t i = 0; i < uni_scheme_core(member); i++) {
        if (member->order == 0 && member->output_channels[i].known)
            continue;
        uni_text_append(&draft, "%s", uni_scheme_has_mean_derivative(member) ? "mean " : "");
        name_core(&draft, model, member, i);
        uni_text_append(&draft, uni_scheme_is_difference_equation(member) ? "(k)" : "'");
        names[count++] = keep(&pool, &draft);
    }
    uni_release(draft.characters);
    UNI_TRY(pool.status);

    dynamics->family->describe(dynamics, names, names + dynamics->inputs, text);
    if (map) {
        /* Its arguments are the first of the dynamics'. */
        uni_text_append(text, "output map: ");
        map->family->describe(map, names, model->signals.names, text);
    }
    return UNI_OK;
}

static void describe_channels(uni_text *text, const uni_model *model, const uni_scheme *member)
{
    const bool narmax = uni_scheme_is_difference_equation(member);
    for (size_t i = 0; i < member->outputs; i++) {
        const uni_output_channel *channel = &member->output_channels[i];
        const char *name = model->signals.names[i];
        if (narmax)
            uni_text_append(text, ", %zu lag%s of %s", channel->lags, channel->lags == 1 ? "" : "s",
                            name);
        if (channel->error_lags > 0)
            uni_text_append(text, " and %zu of its error", channel->error_lags);
        if (channel->transform != UNI_TRANSFORM_NONE)
            uni_text_append(text, ", on %s(%s + %g)", transform_names[channel->transform], name,
                            channel->shift);
    }
    for (size_t i = 0; i < member->inputs; i++) {
        const uni_input_channel *channel = &member->input_channels[i];
        const char *name = uni_model_input_name(model, i);
        if (channel->lags == 0)
            uni_text_append(text, ", without %s", name);
        else if (narmax)
            uni_text_append(text, ", %zu of %s", channel->lags, name);
        if (channel->dead_time > 0 && !member->sources)
            uni_text_append(text, ", %s delayed by %zu steps", name, channel->dead_time);
    }
    for (size_t j = 0; j < member->source_count; j++)
        if (member->sources[j].delay > 0)
            uni_text_append(text, ", %s delayed by %.4g steps",
                            uni_model_input_name(model, member->sources[j].input),
                            member->sources[j].delay);
}

static uni_status describe_flow(uni_text *text, const uni_flow *flow)
{
    uni_text_append(text, "a step to a tolerance of %g, by ", flow->problem.relative);
    if (flow->leaf_count > 0)
        uni_text_append(text, "%zu local network%s, falling back on ", flow->leaf_count,
                        flow->leaf_count > 1 ? "s" : "");
    uni_text_append(text, "the equations in %s\n", uni_method_name(flow->settings.method));
    return UNI_OK;
}

static uni_status describe_member(uni_text *text, const uni_model *model, const uni_scheme *member)
{
    if (member->flow)
        return describe_flow(text, member->flow);
    uni_text_append(text, "method %s", uni_method_name(member->method));
    if (member->substeps > 1)
        uni_text_append(text, " in %zu substeps", member->substeps);
    if (member->order > 0)
        uni_text_append(text, ", %zu latent states", member->order);
    describe_channels(text, model, member);
    if (member->feedthrough)
        uni_text_append(text, ", feed-through");
    if (member->hold == UNI_HOLD_LINEAR)
        uni_text_append(text, ", linear hold");
    if (member->uses_time)
        uni_text_append(text, ", depends on t");
    if (member->harmonics > 0)
        uni_text_append(text, ", a season of %g", member->season);
    if (member->validity == UNI_AT_OWN_STEP)
        uni_text_append(text, ", at its own step only");
    if (member->uses_step || member->validity == UNI_IN_STEP_RANGE)
        uni_text_append(text, ", steps from %g to %g", model->steps.low, model->steps.high);
    if (member->known_part.equations)
        uni_text_append(text, ", known equations");
    else if (member->known_part.name)
        uni_text_append(text, ", known part '%s'", member->known_part.name);
    uni_text_append(text, "\n");
    return member->dynamics ? describe_approximators(text, model, member) : UNI_OK;
}

/* Whether a member has the same description as the one after it. */
static uni_status reads_as_next(bool *same, const uni_model *model, const uni_scheme *member)
{
    uni_text both = {0};
    uni_status status = describe_member(&both, model, member);
    const size_t half = both.length;
    if (status == UNI_OK)
        status = describe_member(&both, model, member + 1);
    if (status == UNI_OK)
        status = both.status;
    *same = status == UNI_OK && both.length == 2 * half &&
            memcmp(both.characters, both.characters + half, half) == 0;
    uni_release(both.characters);
    return status;
}

static uni_status describe_members(uni_text *text, const uni_model *model)
{
    const size_t count = model->member_count;
    for (size_t first = 0, i = 0; i < count; i++) {
        bool same = false;
        if (i + 1 < count)
            UNI_TRY(reads_as_next(&same, model, &model->members[i]));
        if (same)
            continue;
        if (first < i)
            uni_text_append(text, "members %zu to %zu of %zu: ", first + 1, i + 1, count);
        else if (count > 1)
            uni_text_append(text, "member %zu of %zu: ", i + 1, count);
        UNI_TRY(describe_member(text, model, &model->members[i]));
        first = i + 1;
    }
    return UNI_OK;
}

uni_status uni_model_describe(char **text, const uni_model *model)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(text);
    UNI_REQUIRE_GIVEN(model);
    uni_text words = {0};
    const uni_status status = describe_members(&words, model);
    if (status != UNI_OK || words.status != UNI_OK) {
        uni_release(words.characters);
        return UNI_ERR_MEMORY;
    }
    *text = words.characters;
    return UNI_OK;
}
