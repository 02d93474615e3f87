/* modelDescription.xml. Its variables come in the order of their value references, and then the
 * flag for the trained region. */
#include "export/fmu.h"

#include <stdio.h>
#include <string.h>

typedef struct description {
    const uni_fmu *fmu;
    uni_text *xml;
    const char **names; /* of the channels so far */
    size_t named;
} description;

static bool is_taken(const description *d, const char *name)
{
    for (size_t i = 0; i < d->named; i++)
        if (strcmp(d->names[i], name) == 0)
            return true;
    return !*name;
}

/* Names must differ, so one that is taken gets the variable's number. Channels choose first. */
static void open_variable(description *d, const char *wanted, size_t index, size_t reference)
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
        d->names[d->named] = uni_pool_string(&d->fmu->subject->pool, name.characters);
        d->named += d->names[d->named] != NULL;
    }
    uni_text_append(d->xml, "    <ScalarVariable name=\"");
    for (const char *c = name.characters; *c; c++)
        uni_text_append(d->xml, strchr("&<>\"", *c) ? "&#%d;" : "%c", *c);
    uni_text_append(d->xml, "\" valueReference=\"%zu\" ", reference);
}

/* What an output's start value means: its first value, a hint to some members, or nothing. */
static const char *output_initial(const uni_fmu *fmu)
{
    const uni_program *start = &fmu->subject->model->programs[UNI_ROLE_START];
    if (fmu->reals == fmu->channels)
        return "exact";
    return uni_program_reads(start, UNI_OPERAND_MEASURED) ? "approx" : "calculated";
}

static void write_real(description *d, size_t index)
{
    const uni_fmu *fmu = d->fmu;
    const uni_signals *signals = &fmu->subject->model->signals;
    const char *initial = index < signals->outputs ? output_initial(fmu) : NULL;
    if (index < fmu->channels) {
        open_variable(d, uni_subject_label(fmu->subject, index), index, index);
        if (uni_range_is_known(signals->ranges[index]))
            uni_text_append(d->xml, "description=\"Trained from %g to %g\" ",
                            signals->ranges[index].low, signals->ranges[index].high);
        uni_text_append(d->xml,
                        initial ? "causality=\"output\" initial=\"%s\"" : "causality=\"input\"",
                        initial);
    } else {
        char name[64];
        (void)snprintf(name, sizeof name, "x0[%zu]", fmu->settable[index - fmu->channels]);
        open_variable(d, name, index, index);
        uni_text_append(d->xml, "causality=\"parameter\" variability=\"fixed\"");
    }
    uni_text_append(d->xml, ">\n      <Real");
    if (!initial || strcmp(initial, "calculated") != 0)
        uni_text_append(d->xml, " start=\"%s\"", uni_numeral_of(fmu->starts[index]).text);
    uni_text_append(d->xml, "/>\n    </ScalarVariable>\n");
}

/* An unknown without a list of dependencies depends on every input. */
static void write_structure(const uni_fmu *fmu, uni_text *xml)
{
    const uni_model *model = fmu->subject->model;
    const bool feeds_through =
        uni_program_reads(&model->programs[UNI_ROLE_OUTPUT], UNI_OPERAND_INPUT) ||
        uni_program_reads(&model->programs[UNI_ROLE_STEP], UNI_OPERAND_NEXT_INPUT);
    static const char unknown[] = "      <Unknown index=\"%zu\"%s/>\n";
    uni_text_append(xml, "  <ModelStructure>\n    <Outputs>\n");
    for (size_t i = 1; i <= model->signals.outputs; i++)
        uni_text_append(xml, unknown, i, feeds_through ? "" : " dependencies=\"\"");
    uni_text_append(xml, unknown, fmu->reals + 1, "");
    uni_text_append(xml, "    </Outputs>\n    <InitialUnknowns>\n");
    for (size_t i = 1; fmu->reals > fmu->channels && i <= model->signals.outputs; i++)
        uni_text_append(xml, unknown, i, "");
    uni_text_append(xml, unknown, fmu->reals + 1, "");
    uni_text_append(xml, "    </InitialUnknowns>\n  </ModelStructure>\n");
}

uni_status uni_fmu_describe(const uni_fmu *fmu, uni_text *xml)
{
    uni_subject *subject = fmu->subject;
    description d = {fmu, xml, UNI_TAKE(&subject->pool, const char *, fmu->reals), 0};
    UNI_TRY(subject->pool.status);
    uni_text_append(
        xml,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<fmiModelDescription fmiVersion=\"2.0\" modelName=\"%s\" guid=\"%s\"\n"
        "    generationTool=\"libuni %s\" variableNamingConvention=\"flat\">\n"
        "  <CoSimulation modelIdentifier=\"%s\" canHandleVariableCommunicationStepSize=\"true\"\n"
        "      canGetAndSetFMUstate=\"true\" canSerializeFMUstate=\"true\">\n"
        "    <SourceFiles>\n"
        "      <File name=\"fmu.c\"/>\n"
        "      <File name=\"model.c\"/>\n"
        "    </SourceFiles>\n"
        "  </CoSimulation>\n"
        "  <LogCategories>\n"
        "    <Category name=\"logStatusError\"/>\n"
        "  </LogCategories>\n"
        "  <DefaultExperiment startTime=\"0\" stepSize=\"%s\"/>\n"
        "  <ModelVariables>\n",
        subject->name, fmu->guid, uni_version(), subject->name, uni_numeral_of(subject->dt).text);
    for (size_t i = 0; i < fmu->reals; i++)
        write_real(&d, i);
    open_variable(&d, "outside", fmu->reals, 0);
    uni_text_append(xml, "description=\"Outside the trained region\" causality=\"output\" "
                         "variability=\"discrete\" initial=\"calculated\">\n"
                         "      <Boolean/>\n"
                         "    </ScalarVariable>\n"
                         "  </ModelVariables>\n");
    write_structure(fmu, xml);
    uni_text_append(xml, "</fmiModelDescription>\n");
    UNI_TRY(subject->pool.status);
    return xml->status;
}
