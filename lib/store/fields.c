/* Every field of the model file, each named once for saving and loading alike.
 *
 * To add one, add its line here and its row to docs/model-file.md. Guard it with
 * uni_serialise_if(), or use uni_serialise_optional_reals(), so that earlier files still open. If a
 * reader that ignored it would give other outputs, raise the format's version too. */
#include "store/fields.h"

#include "base/numbers.h"
#include "equations/reader.h"
#include "store/approximator.h"
#include "store/flow.h"
#include "store/report.h"

#include <limits.h>
#include <uni/custom.h>

UNI_DEFINE_NAMER(clock_name, "plain", "seconds", "days", "months", "working-days")
UNI_DEFINE_NAMER(hold_name, "zero-order", "linear")
UNI_DEFINE_NAMER(validity_name, "any-step", "own-step", "step-range")
UNI_DEFINE_NAMER(transform_name, "none", "root", "log")

static void serialise_range(const uni_place *in, const char *key, uni_range *range)
{
    double ends[] = {range->low, range->high};
    uni_serialise_reals(in, key, ends, UNI_COUNT(ends));
    if (uni_place_is_loading(in))
        *range = (uni_range){ends[0], ends[1]};
}

/* Schemes */

static void serialise_tableau(const uni_place *in, uni_tableau *tableau)
{
    const uni_place list = uni_serialise_list(in, "tableau", &tableau->stages, UNI_MAX_STAGES);
    for (size_t i = 0; i < tableau->stages; i++) {
        const uni_place at = uni_serialise_item(&list, i);
        uni_serialise_reals(&at, "a", tableau->a[i], i);
        uni_serialise_real(&at, "b", &tableau->b[i]);
    }
}

static void serialise_output_channels(const uni_place *in, uni_scheme *scheme)
{
    const uni_place list = uni_serialise_list_of(in, "outputs", scheme->outputs);
    uni_serialise_room(in, &scheme->output_channels, scheme->outputs, sizeof(uni_output_channel));
    for (size_t i = 0; i < scheme->outputs && uni_place_is_sound(in); i++) {
        const uni_place at = uni_serialise_item(&list, i);
        uni_output_channel *channel = &scheme->output_channels[i];
        uni_serialise_count(&at, "lags", &channel->lags, UNI_MAX_LAGS);
        uni_serialise_count(&at, "error_lags", &channel->error_lags, UNI_MAX_LAGS);
        uni_serialise_flag(&at, "known", &channel->known);
        UNI_SERIALISE_NAME(&at, "transform", &channel->transform, transform_name);
        uni_serialise_real(&at, "shift", &channel->shift);
        if (uni_scheme_has_known_states(scheme))
            uni_serialise_count(&at, "measures", &channel->measures, SIZE_MAX);
        if (uni_serialise_if(&at, "non_negative", channel->non_negative))
            uni_serialise_flag(&at, "non_negative", &channel->non_negative);
    }
}

static void serialise_input_channels(const uni_place *in, uni_scheme *scheme)
{
    const uni_place list = uni_serialise_list_of(in, "inputs", scheme->inputs);
    uni_serialise_room(in, &scheme->input_channels, scheme->inputs, sizeof(uni_input_channel));
    for (size_t i = 0; i < scheme->inputs && uni_place_is_sound(in); i++) {
        const uni_place at = uni_serialise_item(&list, i);
        uni_serialise_count(&at, "lags", &scheme->input_channels[i].lags, UNI_MAX_LAGS);
        uni_serialise_count(&at, "dead_time", &scheme->input_channels[i].dead_time, UNI_MAX_LAGS);
    }
}

static void serialise_sources(const uni_place *in, uni_scheme *scheme)
{
    if (!uni_serialise_if(in, "sources", scheme->sources != NULL))
        return;
    const uni_place list = uni_serialise_list(in, "sources", &scheme->source_count, UNI_MAX_STATES);
    uni_serialise_room(in, &scheme->sources, scheme->source_count, sizeof(uni_source));
    for (size_t j = 0; j < scheme->source_count && uni_place_is_sound(in); j++) {
        const uni_place at = uni_serialise_item(&list, j);
        uni_serialise_count(&at, "input", &scheme->sources[j].input, scheme->inputs);
        uni_serialise_real(&at, "value", &scheme->sources[j].value);
        uni_serialise_real(&at, "delay", &scheme->sources[j].delay);
    }
}

static void serialise_latent_states(const uni_place *in, uni_scheme *scheme)
{
    const uni_place list =
        uni_serialise_list(in, "latent_states", &scheme->order, UNI_MAX_CHANNELS);
    uni_serialise_room(in, &scheme->latent_ranges, scheme->order, sizeof(uni_range));
    for (size_t i = 0; scheme->latent_ranges && i < scheme->order; i++) {
        const uni_place at = uni_serialise_item(&list, i);
        serialise_range(&at, "range", &scheme->latent_ranges[i]);
    }
    uni_serialise_optional_reals(in, "latent_moments", &scheme->latent_moments,
                                 scheme->order * (1 + scheme->order));
    uni_serialise_optional_reals(in, "latent_gains", &scheme->latent_gains,
                                 2 * scheme->order * scheme->outputs);
}

/* NULL after a failure. Compiling can take a second, so it is not done again for each member. */
static const uni_equations *load_equations(const uni_place *at, const uni_equation_source *source)
{
    uni_archive *archive = at->archive;
    uni_equation_file file;
    if (archive->equations && !json_equal(archive->equation_source, at->value))
        uni_place_refuse(at, "they must be the same in every member of a model");
    else if (!archive->equations &&
             uni_place_check(at, uni_read_equations(&file, archive->pool, source))) {
        archive->equation_source = at->value;
        archive->equations = file.equations->delayed ? file.equations->delayed : file.equations;
    }
    return uni_place_is_sound(at) ? archive->equations : NULL;
}

/* As their text, and the constants that differ from it. */
static void serialise_equations(const uni_place *in, uni_callback *part)
{
    if (!uni_serialise_if(in, "equations", part->equations != NULL))
        return;
    const uni_place at = uni_serialise_object(in, "equations");
    const uni_equations *own = part->equations ? part->equations : &(uni_equations){0};
    uni_equation_source source = {.name = "the text", .text = own->text};
    uni_named_constant *constants = UNI_TAKE(in->pool, uni_named_constant, own->constant_count);
    if (!uni_place_check(in, in->pool->status))
        return;
    for (size_t i = 0; i < own->constant_count; i++)
        if (own->constants[i].overridden)
            constants[source.constant_count++] = own->constants[i];
    uni_serialise_string(&at, "text", &source.text, UNI_MAX_EQUATION_BYTES);
    const uni_place list =
        uni_serialise_list(&at, "constants", &source.constant_count, UNI_MAX_EQUATION_BYTES);
    uni_serialise_room(&at, &constants, source.constant_count, sizeof *constants);
    for (size_t i = 0; i < source.constant_count && uni_place_is_sound(in); i++) {
        const uni_place item = uni_serialise_item(&list, i);
        uni_serialise_string(&item, "name", &constants[i].name, UNI_MAX_EQUATION_BYTES);
        uni_serialise_real(&item, "value", &constants[i].value);
        constants[i].overridden = true;
    }
    if (!uni_place_is_loading(&at))
        return;
    source.length = strlen(source.text);
    source.constants = constants;
    const uni_equations *read = load_equations(&at, &source);
    if (!read)
        return;
    *part = (uni_callback){.name = "system",
                           .states = read->value.states,
                           .inputs = read->value.inputs,
                           .equations = read};
}

static void serialise_scheme(const uni_place *in, uni_scheme *scheme)
{
    UNI_SERIALISE_NAME(in, "method", &scheme->method, uni_method_namer);
    if (scheme->method == UNI_METHOD_TABLEAU)
        serialise_tableau(in, &scheme->tableau);
    uni_serialise_count(in, "substeps", &scheme->substeps, UNI_MAX_SUBSTEPS);
    UNI_SERIALISE_NAME(in, "hold", &scheme->hold, hold_name);
    uni_serialise_flag(in, "feedthrough", &scheme->feedthrough);
    uni_serialise_flag(in, "uses_time", &scheme->uses_time);
    uni_serialise_flag(in, "uses_step", &scheme->uses_step);
    if (uni_serialise_if(in, "holds_at", scheme->validity != UNI_AT_ANY_STEP))
        UNI_SERIALISE_NAME(in, "holds_at", &scheme->validity, validity_name);
    uni_serialise_real(in, "season", &scheme->season);
    uni_serialise_count(in, "harmonics", &scheme->harmonics, SIZE_MAX);
    uni_serialise_real(in, "clip", &scheme->clip);
    uni_serialise_optional_string(in, "known_part", &scheme->known_part.name, UNI_MAX_NAME);
    serialise_equations(in, &scheme->known_part);
    serialise_sources(in, scheme);
    serialise_latent_states(in, scheme);
    uni_serialise_flow(in, scheme);
    serialise_output_channels(in, scheme);
    serialise_input_channels(in, scheme);
    uni_serialise_approximator(in, "dynamics", &scheme->dynamics);
    uni_serialise_approximator(in, "output_map", &scheme->output_map);
}

/* The members so far, were they all like this one. */
static void check_cost(const uni_place *at, const uni_scheme *scheme, size_t index, double dt)
{
    const double most_learnt_steps = 1e6;
    const size_t most_operations = (size_t)1 << 28;
    const uni_equations *equations = scheme->known_part.equations;
    if (scheme->flow && index > 0)
        uni_place_refuse(at, "a model that was learnt to a tolerance has one member");
    if (scheme->flow && dt > most_learnt_steps * scheme->flow->dt)
        uni_place_refuse(at, "the step of the model is more than the limit of %.0f learnt steps",
                         most_learnt_steps);
    if (equations &&
        scheme->substeps * equations->value.register_count > most_operations / (index + 1))
        uni_place_refuse(
            at,
            "the operations of its equations, times its substeps and the members, are more "
            "than the limit of %zu",
            most_operations);
}

static void serialise_member(uni_place at, uni_model *model, size_t index)
{
    UNI_SCOPED_POOL(pool);
    at.pool = &pool;
    if (!at.archive->loading) {
        serialise_scheme(&at, &model->members[index]);
        return;
    }
    uni_scheme scheme = {.outputs = model->signals.outputs, .inputs = model->signals.inputs};
    serialise_scheme(&at, &scheme);
    check_cost(&at, &scheme, index, model->dt);
    if (uni_place_is_sound(&at) && uni_place_check(&at, uni_scheme_check(&scheme)))
        uni_place_check(&at, uni_model_add_member(model, &scheme));
    uni_flow_free(scheme.flow);
    uni_approximator_free(scheme.dynamics);
    uni_approximator_free(scheme.output_map);
}

/* Models */

static void serialise_signals(const uni_place *in, uni_signals *signals)
{
    const uni_place outputs =
        uni_serialise_list(in, "outputs", &signals->outputs, UNI_MAX_CHANNELS);
    const uni_place inputs = uni_serialise_list(in, "inputs", &signals->inputs, UNI_MAX_CHANNELS);
    const size_t channels = signals->outputs + signals->inputs;
    if (signals->outputs == 0)
        uni_place_refuse(&outputs, "a model needs at least one output");
    uni_serialise_room(in, &signals->names, channels, sizeof *signals->names);
    uni_serialise_room(in, &signals->ranges, channels, sizeof *signals->ranges);
    for (size_t i = 0; signals->ranges && i < channels && uni_place_is_sound(in); i++) {
        const uni_place at = i < signals->outputs
                                 ? uni_serialise_item(&outputs, i)
                                 : uni_serialise_item(&inputs, i - signals->outputs);
        uni_serialise_string(&at, "name", &signals->names[i], UNI_MAX_NAME);
        serialise_range(&at, "range", &signals->ranges[i]);
        if (i < signals->outputs && uni_serialise_if(&at, "circle", uni_turn_of(signals, i) > 0) &&
            (signals->circles ||
             uni_serialise_room(in, &signals->circles, signals->outputs, sizeof(uni_range))))
            serialise_range(&at, "circle", &signals->circles[i]);
    }
    const uni_place time = uni_serialise_object(in, "time");
    uni_serialise_optional_string(&time, "name", &signals->time_name, UNI_MAX_NAME);
    UNI_SERIALISE_NAME(&time, "clock", &signals->clock, clock_name);
    serialise_range(&time, "range", &signals->time);
    if (uni_serialise_if(&time, "unused_step", signals->unused_step != 0))
        uni_serialise_real(&time, "unused_step", &signals->unused_step);
}

static bool are_sizes(size_t count, const double *values)
{
    bool sound = true;
    for (size_t i = 0; values && i < count; i++)
        sound &= values[i] >= 0 && isfinite(values[i]);
    return sound;
}

static void serialise_uncertainty(const uni_place *in, uni_uncertainty *uncertainty, size_t outputs)
{
    if (!uni_serialise_if(in, "uncertainty",
                          uncertainty->noise || uncertainty->octaves > 0 ||
                              uncertainty->drift != 0 || uncertainty->free_drift != 0))
        return;
    const uni_place at = uni_serialise_object(in, "uncertainty");
    uni_serialise_optional_reals(&at, "noise", &uncertainty->noise, outputs);
    uni_serialise_real(&at, "drift", &uncertainty->drift);
    uni_serialise_real(&at, "free_drift", &uncertainty->free_drift);
    uni_serialise_count(&at, "octaves", &uncertainty->octaves, sizeof(size_t) * CHAR_BIT);
    const size_t widths = UNI_INTERVAL_LEVELS * uncertainty->octaves * outputs;
    if (widths > 0 && uni_serialise_room(&at, &uncertainty->widths, widths, sizeof(double)))
        uni_serialise_reals(&at, "widths", uncertainty->widths, widths);
    if (uni_place_is_loading(&at) &&
        !(are_sizes(outputs, uncertainty->noise) && are_sizes(widths, uncertainty->widths) &&
          are_sizes(1, &uncertainty->drift) && are_sizes(1, &uncertainty->free_drift)))
        uni_place_refuse(&at, "its numbers must be finite and not negative");
}

/* What a model is created from. */
static void serialise_identity(uni_place at, uni_model **model)
{
    UNI_SCOPED_POOL(pool);
    at.pool = &pool;
    uni_signals signals = *model ? (*model)->signals : (uni_signals){0};
    double dt = *model ? (*model)->dt : 0;
    uni_serialise_real(&at, "dt", &dt);
    serialise_signals(&at, &signals);
    if (uni_place_is_loading(&at))
        uni_place_check(&at, uni_model_create(model, &signals, dt));
}

static void serialise_one_direction(uni_place at, uni_model **handle)
{
    serialise_identity(at, handle);
    uni_model *model = *handle;
    if (!model)
        return;
    at.pool = &model->pool;

    serialise_range(&at, "steps", &model->steps);
    uni_serialise_optional_string(&at, "why_forward_only", &model->why_forward_only, SIZE_MAX);
    uni_serialise_report(&at, &model->report);
    serialise_uncertainty(&at, &model->uncertainty, model->signals.outputs);

    size_t count = model->member_count;
    const uni_place members = uni_serialise_list(&at, "members", &count, UNI_MAX_MEMBERS);
    for (size_t i = 0; i < count; i++)
        serialise_member(uni_serialise_item(&members, i), model, i);
    if (uni_place_is_loading(&at))
        uni_place_check(&members, uni_model_assemble(model));
}

static bool mirrors(const uni_model *backward, const uni_model *forward)
{
    return backward->signals.outputs == forward->signals.outputs &&
           backward->signals.inputs == forward->signals.inputs &&
           backward->states == forward->states && (backward->dt < 0) != (forward->dt < 0);
}

static void serialise_representative(const uni_place *document, uni_model *model)
{
    if (!uni_serialise_if(document, "representative", model->representative != NULL))
        return;
    const uni_place at = uni_serialise_object(document, "representative");
    serialise_one_direction(at, &model->representative);
    const uni_model *single = model->representative;
    if (single && uni_place_is_loading(&at) &&
        (single->signals.outputs != model->signals.outputs ||
         single->signals.inputs != model->signals.inputs || single->dt != model->dt))
        uni_place_refuse(&at, "it must have the ensemble's channels and step");
}

void uni_serialise_model(const uni_place *document, uni_model **model)
{
    serialise_one_direction(*document, model);
    if (!*model)
        return;
    if (!uni_serialise_if(document, "backward", (*model)->backward != NULL)) {
        serialise_representative(document, *model);
        return;
    }
    const uni_place at = uni_serialise_object(document, "backward");
    serialise_one_direction(at, &(*model)->backward);
    const uni_model *backward = (*model)->backward;
    if (backward && uni_place_is_loading(&at) && !mirrors(backward, *model))
        uni_place_refuse(&at,
                         "it must have the forward model's sizes and a step of the other sign");
}
