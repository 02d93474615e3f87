#include "export/code_loop.h"

#include "estimate/observer.h"
#include "export/templates.h"

#include <stdio.h>

/* How the names of a member's programs begin. A single member's are the model's own. */
typedef struct member_prefix {
    char text[32];
} member_prefix;

static member_prefix prefix_of(const uni_model *model, size_t member)
{
    member_prefix prefix = {""};
    if (model->member_count > 1)
        (void)snprintf(prefix.text, sizeof prefix.text, "member%zu_", member + 1);
    return prefix;
}

static uni_status write_role(uni_code *code, const char *prefix, const uni_model *model,
                             uni_role role, bool linearised)
{
    const uni_role_function *function = &uni_role_functions[role];
    char name[64];
    (void)snprintf(name, sizeof name, "%s%s", prefix, function->name);
    return (linearised ? uni_code_linearised : uni_code_program)(code, name, function->arguments,
                                                                 &model->programs[role]);
}

static uni_status write_member_programs(uni_code *code, size_t member)
{
    const uni_filter *filter = &code->exported->observer->filters[member];
    const member_prefix prefix = prefix_of(code->exported->model, member);
    const bool latent = filter->scheme->order > 0;
    for (uni_role role = 0; role < UNI_ROLE_COUNT; role++) {
        const bool is_linearised = role == UNI_ROLE_STEP || role == UNI_ROLE_OUTPUT;
        if (role == UNI_ROLE_STEP && code->exported->flow)
            continue;
        const bool is_used = is_linearised || latent == (role == UNI_ROLE_SEED);
        if (is_used && (*prefix.text || role == UNI_ROLE_SEED))
            UNI_TRY(write_role(code, prefix.text, &filter->model, role, false));
        if (is_linearised)
            UNI_TRY(write_role(code, prefix.text, &filter->model, role, true));
    }
    return UNI_OK;
}

uni_status uni_code_observer_programs(uni_code *code)
{
    const uni_exported_model *exported = code->exported;
    uni_text_append(code->text, "#ifndef __CUDACC__\n");
    for (size_t i = 0; !exported->flow && i < exported->subroutine_count; i++)
        UNI_TRY(uni_code_linearised_subroutine(code, i));
    for (size_t i = 0; i < exported->model->member_count; i++)
        UNI_TRY(write_member_programs(code, i));
    if (exported->controller && exported->model->member_count > 1) {
        UNI_TRY(write_role(code, "", exported->model, UNI_ROLE_STEP, true));
        UNI_TRY(write_role(code, "", exported->model, UNI_ROLE_OUTPUT, true));
    }
    uni_text_append(code->text, "#endif\n\n");
    return UNI_OK;
}

void uni_code_observer_declarations(const uni_exported_model *exported, uni_text *header)
{
    size_t covariances = 0;
    for (size_t i = 0; i < exported->model->member_count; i++)
        covariances += exported->observer->filters[i].size * exported->observer->filters[i].size;
    uni_code_fill(header, exported, "\n#define $_COVARIANCES ");
    uni_text_append(header, "%zu\n", covariances);
    uni_code_fill(header, exported, UNI_TEMPLATE_OBSERVER_H);
}

static void write_member_tables(const uni_exported_model *exported, size_t member, uni_text *source)
{
    static const char *const transforms[] = {[UNI_TRANSFORM_NONE] = "PLAIN",
                                             [UNI_TRANSFORM_ROOT] = "ROOT",
                                             [UNI_TRANSFORM_LOG] = "LOGARITHM"};
    const uni_filter *filter = &exported->observer->filters[member];
    const size_t outputs = filter->scheme->outputs, size = filter->size;
    const member_prefix prefix = prefix_of(exported->model, member);
    const char *name = prefix.text;
    uni_code_indices(source, name, "uncertain_entries", size, filter->uncertain);
    uni_code_numbers(source, name, "entry_spreads", size, filter->spreads);
    uni_code_numbers(source, name, "prior_means", size, filter->prior_mean);
    uni_code_numbers(source, name, "prior_covariance", size * size, filter->prior);
    for (size_t i = 0; i < filter->core; i++)
        filter->variances[i] = exported->dt / filter->model.dt * uni_process_variance(filter, i);
    uni_code_numbers(source, name, "process_noise", filter->core, filter->variances);
    for (size_t k = 0; k < outputs; k++)
        filter->variances[k] = uni_measurement_variance(filter, k);
    uni_code_numbers(source, name, "measurement_noise", outputs, filter->variances);
    uni_text_append(source, "static const compared_output %scompared_outputs[] = {\n", name);
    for (size_t k = 0; k < outputs; k++) {
        const uni_output_channel *channel = &filter->scheme->output_channels[k];
        uni_text_append(source, "    {%s, %s, %s},\n", transforms[channel->transform],
                        uni_numeral_of(channel->shift).text,
                        uni_numeral_of(filter->output_floors[k]).text);
    }
    uni_text_append(source, "};\n\n");
}

static void write_filters(const uni_exported_model *exported, uni_text *source)
{
    size_t first = 0, first_covariance = 0, most_states = 0, most_uncertain = 0;
    uni_text_append(source, "static const member_filter filters[] = {\n");
    for (size_t i = 0; i < exported->model->member_count; i++) {
        const uni_filter *filter = &exported->observer->filters[i];
        const member_prefix prefix = prefix_of(exported->model, i);
        const size_t latent = filter->scheme->order;
        const char *const tables[] = {"uncertain_entries", "entry_spreads",
                                      "prior_means",       "prior_covariance",
                                      "process_noise",     "measurement_noise",
                                      "compared_outputs",  latent ? "seeded" : "started",
                                      "stepped",           "stepped_linearised",
                                      "observed",          "observed_linearised"};
        uni_text_append(source, "    {%zu, %zu, %zu, %zu, %zu, %zu, %d, %d, %d,", first,
                        filter->model.states, first_covariance, latent, filter->core, filter->size,
                        filter->has_moving_average, !latent && filter->drift >= UNI_EXACT_DRIFT,
                        filter->model.outputs_lead_state);
        for (size_t k = 0; k < UNI_COUNT(tables); k++) {
            uni_code_gap(source, 5);
            uni_text_append(source, "%s%s,", prefix.text, tables[k]);
        }
        uni_text_append(source, latent ? " NULL},\n" : " %scorrected},\n", prefix.text);
        first += filter->model.states;
        first_covariance += filter->size * filter->size;
        most_states = uni_max(most_states, filter->model.states);
        most_uncertain = uni_max(most_uncertain, filter->size);
    }
    uni_text_append(source,
                    "};\n\n#define MEMBERS %zu\n#define MOST_STATES %zu\n#define MOST_ROWS %zu\n"
                    "#define MOST_UNCERTAIN %zu\n",
                    exported->model->member_count, most_states,
                    uni_max(most_states, exported->model->signals.outputs), most_uncertain);
}

void uni_code_observer(const uni_exported_model *exported, uni_text *source)
{
    const uni_signals *signals = &exported->model->signals;
    uni_code_fill(source, exported, UNI_TEMPLATE_FILTER_C);
    for (size_t i = 0; i < exported->model->member_count; i++)
        write_member_tables(exported, i, source);
    if (exported->flow)
        uni_code_fill(source, exported, UNI_TEMPLATE_DIFFERENCES_C);
    write_filters(exported, source);
    uni_text_append(source, "#define HAS_ANGLES %d\n\n/* Of the outputs, then of the inputs. */\n",
                    signals->circles != NULL);
    uni_text_append(source, "static const double middles[] = {");
    for (size_t i = 0; i < signals->outputs + signals->inputs; i++)
        uni_code_entry(source, uni_numeral_of(uni_middle_of(signals->ranges[i])).text);
    uni_text_append(source, "};\nstatic const double turns[] = {");
    for (size_t k = 0; k < signals->outputs; k++)
        uni_code_entry(source, uni_numeral_of(uni_turn_of(signals, k)).text);
    uni_text_append(source, "};\n\n");
    uni_code_fill(source, exported, UNI_TEMPLATE_OBSERVER_C);
}
