#include "export/code_leaves.h"

#include "export/templates.h"

size_t uni_most_units(const uni_flow *flow)
{
    size_t units = 0;
    for (size_t k = 0; k < flow->leaf_count; k++)
        units = uni_max(units, flow->leaves[k].weights.units);
    return units;
}

/* The whitening, the hidden layer and the read-out lie one after another. */
static size_t weight_count(const uni_leaf *leaf, size_t arguments)
{
    if (!leaf->network)
        return 0;
    return arguments * (arguments + 1) +
           (leaf->weights.units > 0 ? leaf->network->parameter_count : 0);
}

static void write_cuts(const uni_flow *flow, uni_text *source)
{
    uni_text_append(source,
                    "TABLE struct {\n    float leaf;\n    int argument;\n    float threshold;\n"
                    "} cuts[LEAVES] = {\n");
    for (const uni_cut *cut = flow->cuts; cut + 1 < flow->cuts + flow->leaf_count; cut++)
        uni_text_append(source, "    {%zu, %zu, %s},\n", cut->leaf, cut->argument,
                        uni_single_numeral_of((float)cut->threshold).text);
    uni_text_append(source, "    {0, 0, 0}};\n\n");
}

static void write_weights(const uni_flow *flow, uni_text *source)
{
    uni_text_append(source, "/* Each leaf's whitening, hidden layer and read-out. */\n"
                            "TABLE float leaf_weights[] = {");
    for (const uni_leaf *leaf = flow->leaves; leaf < flow->leaves + flow->leaf_count; leaf++) {
        for (size_t e = 0; e < weight_count(leaf, uni_flow_arguments(&flow->problem)); e++) {
            if (e == 0)
                uni_text_append(source, "\n    ");
            else
                uni_code_gap(source, 4);
            uni_text_append(source, "%s,", uni_single_numeral_of(leaf->weights.whitening[e]).text);
        }
    }
    uni_text_append(source, "\n    0};\n\n");
}

static void write_leaf(const uni_leaf *leaf, size_t entries, size_t first, uni_text *source)
{
    if (!leaf->network) {
        uni_text_append(source, "    {-1, 0, {0}, {{0}}},\n");
        return;
    }
    uni_text_append(source, "    {%zu, %zu, {", leaf->weights.units, first);
    for (size_t i = 0; i < entries; i++) {
        uni_text_append(source, "%d,", leaf->logarithmic[i]);
        uni_code_gap(source, 8);
    }
    uni_text_append(source, "}, {\n");
    for (const uni_affine_scale *map = leaf->weights.scales; map < leaf->weights.scales + entries;
         map++)
        uni_text_append(source, "        {%s, %s},\n", uni_numeral_of(map->scale).text,
                        uni_numeral_of(map->shift).text);
    uni_text_append(source, "    }},\n");
}

static void write_leaves(const uni_exported_model *exported, uni_text *source)
{
    const uni_flow *flow = exported->flow;
    const size_t arguments = uni_flow_arguments(&flow->problem);
    uni_code_fill(source, exported,
                  "typedef struct {\n"
                  "    int units; /* 0: another approximator; -1: the leaf covers nothing */\n"
                  "    long first; /* among the weights */\n"
                  "    /* For each argument, then for each end: */\n"
                  "    unsigned char logarithmic[ARGUMENTS + $_STATES];\n"
                  "    double scales[ARGUMENTS + $_STATES][2]; /* a factor and a shift */\n"
                  "} leaf;\n\nTABLE leaf leaves[LEAVES] = {\n");
    for (size_t k = 0, first = 0; k < flow->leaf_count; k++) {
        write_leaf(&flow->leaves[k], arguments + flow->problem.states, first, source);
        first += weight_count(&flow->leaves[k], arguments);
    }
    uni_text_append(source, "};\n\n");
}

/* A linear end's output scale is among the leaf's scales, and a logarithm's is applied here. */
static void write_other_maps(const uni_exported_model *exported, uni_text *source)
{
    const uni_flow *flow = exported->flow;
    uni_text_append(source, "/* The leaves that have no layer of tanh units. */\n"
                            "NOT_INLINE void other_map(int number, const double z[], double g[])\n"
                            "{\n    switch (number) {\n    default:\n");
    for (size_t k = 0, written = 0; k < flow->leaf_count; k++) {
        const uni_approximator *network = flow->leaves[k].network;
        if (!network || flow->leaves[k].weights.units > 0)
            continue;
        uni_text_append(source, "    case %zu:\n        " UNI_SUBROUTINE_NAME "(z, g);\n", k,
                        ++written);
        for (size_t i = 0; i < network->outputs; i++)
            if (flow->leaves[k].logarithmic[network->inputs + i])
                uni_text_append(source, "        g[%zu] = %s + %s * g[%zu];\n", i,
                                uni_numeral_of(network->output_scales[i].centre).text,
                                uni_numeral_of(network->output_scales[i].spread).text, i);
        uni_text_append(source, "        break;\n");
    }
    uni_text_append(source, "    }\n}\n\n");
}

void uni_code_leaves(const uni_exported_model *exported, uni_text *source)
{
    const uni_flow *flow = exported->flow;
    uni_text_append(
        source,
        "#define LEARNT_LENGTH %s\n"
        "#define ARGUMENTS %zu /* the states, the inputs, and t if f depends on it */\n"
        "#define MOST_UNITS %zu\n#define OTHER_MAPS %zu\n"
        "#define EXTRAPOLATES %d /* a leaf also takes the states that it does not cover */\n\n",
        uni_numeral_of(flow->dt).text, uni_flow_arguments(&flow->problem), uni_most_units(flow),
        exported->subroutine_count, flow->extrapolates);
    write_cuts(flow, source);
    write_weights(flow, source);
    write_leaves(exported, source);
    if (exported->subroutine_count > 0)
        write_other_maps(exported, source);
    uni_code_fill(source, exported, UNI_TEMPLATE_LEAVES_C);
}
