/* A model as every exporter sees it: programs, and a graph for each approximator that they call. */
#ifndef UNI_EXPORT_SUBJECT_H
#define UNI_EXPORT_SUBJECT_H

#include "approx/graph.h"
#include "model/model.h"

typedef struct uni_lowered {
    const uni_approximator *approximator;
    uni_graph graph;
} uni_lowered;

typedef struct uni_subject {
    uni_pool pool;
    const uni_model *model; /* the backward one, if that takes the step */
    double dt;
    const char *name; /* a C identifier, from the name of the file */
    size_t lowered_count;
    uni_lowered *lowered;
    const char *known_part; /* the name of the callback, if there is one */
} uni_subject;

uni_status uni_subject_init(uni_subject *subject, const uni_model *model, double dt,
                            const char *path);
void uni_subject_free(uni_subject *subject);
#define UNI_SCOPED_SUBJECT(name) __attribute__((cleanup(uni_subject_free))) uni_subject name = {0}

/* For formats that have no place for the user's own code. */
uni_status uni_subject_refuse_known_part(const uni_subject *subject);

/* The approximator's number among `lowered`. */
size_t uni_subject_find(const uni_subject *subject, const uni_approximator *approximator);

/* A channel's name as valid UTF-8 without control characters; "" if memory has run out. */
const char *uni_subject_label(uni_subject *subject, size_t channel);

/* Registers that lie together: one argument of a program, or what one instruction writes. */
typedef struct uni_span {
    size_t number; /* a uni_operand, or UNI_OPERAND_COUNT plus that of the instruction */
    size_t first, count;
} uni_span;

typedef enum uni_operand {
    UNI_OPERAND_ONE,
    UNI_OPERAND_TIME,
    UNI_OPERAND_STEP,
    UNI_OPERAND_STATE,
    UNI_OPERAND_INPUT,
    UNI_OPERAND_NEXT_INPUT,
    UNI_OPERAND_MEASURED,
    UNI_OPERAND_COUNT
} uni_operand;

/* "t", "dt", "x" and so on. */
const char *uni_operand_name(uni_operand operand);

uni_span uni_program_span(const uni_program *program, size_t number);
uni_span uni_program_span_of(const uni_program *program, size_t source);
bool uni_program_reads(const uni_program *program, uni_operand operand);

/* How many operands a node has: a, then b. */
size_t uni_node_operands(const uni_node *node);

/* For each node, how often the last node's value reads it: 0 for one that is not needed. */
size_t *uni_graph_readers(const uni_graph *graph, uni_pool *pool);

#endif
