/* modelDescription.xml (FMI 2.0, section 2.2). Its variables are the outputs, the inputs, the
 * initial latent states, the flag for the trained region, and those of time. */
#include "export/fmu.h"

#include <stdio.h>
#include <string.h>

typedef struct xml_writer {
    const uni_fmu *fmu;
    uni_text *xml;
    const char **names; /* of the channels so far */
    size_t named;
} xml_writer;

static bool is_taken(const xml_writer *d, const char *name)
{
    for (size_t i = 0; i < d->named; i++)
        if (strcmp(d->names[i], name) == 0)
            return true;
    return !*name;
}

/* Names must differ, so one that is taken gets the variable's number. Channels choose first. */
static void open_variable(xml_writer *d, const char *wanted, size_t index, size_t reference)
{
    UNI_SCOPED_TEXT(name);
    uni_text_append(&name, "%s", wanted);
    while (name.status == UNI_OK && is_taken(d, name.characters))
        uni_text_append(&name, "_%zu", index + 1);
    if (name.status != UNI_OK) {
        d->xml->status = name.status;
        return;
    }
    if (index < d->fmu->channels) {
        d->names[d->named] = uni_pool_string(&d->fmu->exported->pool, name.characters);
        d->named += d->names[d->named] != NULL;
    }
    uni_text_append(d->xml, "    <ScalarVariable name=\"");
    for (const char *c = name.characters; *c; c++)
        uni_text_append(d->xml, strchr("&<>\"", *c) ? "&#%d;" : "%c", *c);
    uni_text_append(d->xml, "\" valueReference=\"%zu\" ", reference);
}

static void write_channel(xml_writer *d, size_t index)
{
    const uni_fmu *fmu = d->fmu;
    const uni_signals *signals = &fmu->signals;
    open_variable(d, uni_exported_model_label(fmu->exported, signals->names[index]), index, index);
    if (fmu->exported->controller && index < signals->outputs) {
        uni_text_append(d->xml, "causality=\"output\" initial=\"calculated\">\n"
                                "      <Real/>\n    </ScalarVariable>\n");
        return;
    }
    if (uni_range_is_known(signals->ranges[index]))
        uni_text_append(d->xml, "description=\"Trained from %g to %g\" ",
                        signals->ranges[index].low, signals->ranges[index].high);
    /* Latent states need not be able to give every combination of outputs. */
    if (index < signals->outputs)
        uni_text_append(d->xml, "causality=\"output\" initial=\"%s\"",
                        fmu->latents > 0 ? "approx" : "exact");
    else
        uni_text_append(d->xml, "causality=\"input\"");
    uni_text_append(d->xml, ">\n      <Real start=\"%s\"/>\n    </ScalarVariable>\n",
                    uni_numeral_of(fmu->starts[index]).text);
}

static void write_parameter(xml_writer *d, const char *name, size_t reference, const char *meaning)
{
    open_variable(d, name, reference, reference);
    uni_text_append(d->xml,
                    "description=\"%s\" causality=\"parameter\" variability=\"fixed\">\n"
                    "      <Real start=\"%s\"/>\n    </ScalarVariable>\n",
                    meaning, uni_numeral_of(d->fmu->starts[reference]).text);
}

static void write_variables(xml_writer *d)
{
    const uni_fmu *fmu = d->fmu;
    const uni_calendar_unit *unit = uni_calendar_unit_of(fmu->exported->model);
    const size_t offset = fmu->channels + fmu->latents;
    uni_text_append(d->xml, "  <ModelVariables>\n");
    for (size_t i = 0; i < fmu->channels; i++)
        write_channel(d, i);
    for (size_t i = 0; i < fmu->latents; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "x0[%zu]", fmu->latent_indices[i]);
        write_parameter(
            d, name, fmu->channels + i,
            "An initial latent state. Changing one overrides the outputs' start values");
    }
    open_variable(d, "outside", offset, 0);
    uni_text_append(d->xml, "description=\"Outside the trained region\" causality=\"output\" "
                            "variability=\"discrete\" initial=\"calculated\">\n"
                            "      <Boolean/>\n    </ScalarVariable>\n");
    if (fmu->reads_time)
        write_parameter(d, "time_offset", offset, "The model's time when the importer's is 0");
    if (unit) {
        open_variable(d, "time", offset + 1, offset + 1);
        uni_text_append(d->xml,
                        "description=\"In %s\" causality=\"independent\">\n"
                        "      <Real unit=\"%s\"/>\n    </ScalarVariable>\n",
                        unit->meaning, unit->symbol);
    }
    uni_text_append(d->xml, "  </ModelVariables>\n");
}

static void write_units(const uni_model *model, uni_text *xml)
{
    const uni_calendar_unit *unit = uni_calendar_unit_of(model);
    if (unit)
        uni_text_append(xml,
                        "  <UnitDefinitions>\n"
                        "    <Unit name=\"%s\"><BaseUnit s=\"1\" factor=\"%.0f\"/></Unit>\n"
                        "  </UnitDefinitions>\n",
                        unit->symbol, unit->seconds);
}

/* A model that reads time runs over the span that it was trained on. */
static void write_experiment(const uni_fmu *fmu, uni_text *xml)
{
    const double stop_time = fmu->exported->model->signals.time.high;
    uni_text_append(xml, "  <DefaultExperiment startTime=\"%s\"",
                    uni_numeral_of(fmu->start_time).text);
    if (fmu->reads_time && isfinite(stop_time) && stop_time > fmu->start_time)
        uni_text_append(xml, " stopTime=\"%s\"", uni_numeral_of(stop_time).text);
    uni_text_append(xml, " stepSize=\"%s\"/>\n", uni_numeral_of(fmu->exported->dt).text);
}

/* An unknown without a list of dependencies depends on every input. */
static void write_structure(const uni_fmu *fmu, uni_text *xml)
{
    const uni_model *model = fmu->exported->model;
    const bool controls = fmu->exported->controller != NULL;
    const bool feeds_through =
        controls || uni_program_reads(&model->programs[UNI_ROLE_OUTPUT], UNI_GROUP_INPUT) ||
        uni_program_reads(&model->programs[UNI_ROLE_STEP], UNI_GROUP_NEXT_INPUT);
    const size_t flag = fmu->channels + fmu->latents + 1;
    static const char unknown[] = "      <Unknown index=\"%zu\"%s/>\n";
    uni_text_append(xml, "  <ModelStructure>\n    <Outputs>\n");
    for (size_t i = 1; i <= fmu->signals.outputs; i++)
        uni_text_append(xml, unknown, i, feeds_through ? "" : " dependencies=\"\"");
    uni_text_append(xml, unknown, flag, "");
    uni_text_append(xml, "    </Outputs>\n    <InitialUnknowns>\n");
    for (size_t i = 1; (controls || fmu->latents > 0) && i <= fmu->signals.outputs; i++)
        uni_text_append(xml, unknown, i, "");
    uni_text_append(xml, unknown, flag, "");
    uni_text_append(xml, "    </InitialUnknowns>\n  </ModelStructure>\n");
}

uni_status uni_fmu_describe(const uni_fmu *fmu, uni_text *xml)
{
    uni_exported_model *exported = fmu->exported;
    xml_writer d = {fmu, xml, UNI_TAKE(&exported->pool, const char *, fmu->channels), 0};
    UNI_TRY(exported->pool.status);
    uni_text_append(xml,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<fmiModelDescription fmiVersion=\"2.0\" modelName=\"%s\" guid=\"%s\"\n"
                    "    generationTool=\"libuni %s\" variableNamingConvention=\"flat\">\n",
                    exported->name, fmu->guid, uni_version());
    uni_code_fill(
        xml, exported,
        "  <CoSimulation modelIdentifier=\"@\" canHandleVariableCommunicationStepSize=\"true\"\n"
        "      canGetAndSetFMUstate=\"true\" canSerializeFMUstate=\"true\">\n"
        "    <SourceFiles>\n"
        "      <File name=\"@_fmu.c\"/>\n"
        "      <File name=\"@_model.c\"/>\n"
        "    </SourceFiles>\n"
        "  </CoSimulation>\n");
    write_units(exported->model, xml);
    uni_text_append(
        xml, "  <LogCategories>\n    <Category name=\"logStatusError\"/>\n  </LogCategories>\n");
    write_experiment(fmu, xml);
    write_variables(&d);
    write_structure(fmu, xml);
    uni_text_append(xml, "</fmiModelDescription>\n");
    UNI_TRY(exported->pool.status);
    return xml->status;
}
