/* Writing C, and other text with numbers in it. */
#ifndef UNI_EXPORT_CODE_H
#define UNI_EXPORT_CODE_H

#include "export/exported_model.h"

static inline void uni_text_release(uni_text *text)
{
    uni_text_free(text->characters);
}
#define UNI_SCOPED_TEXT(name) __attribute__((cleanup(uni_text_release))) uni_text name = {0}

/* A short spelling that reads back as the same double; never one that C takes for an integer. */
typedef struct uni_numeral {
    char text[32];
} uni_numeral;
uni_numeral uni_numeral_of(double value);
uni_numeral uni_single_numeral_of(float value);

/* A space or, where the line has grown long, a new one with this indent. */
void uni_code_gap(uni_text *code, int indent);

/* Appends a pattern, with the exported model's name for each '@' and its capitals for each '$'. */
void uni_code_fill(uni_text *code, const uni_exported_model *exported, const char *pattern);

/* A string literal in plain ASCII, which is safe inside a comment too. */
void uni_code_string(uni_text *code, const char *string);

/* The initialiser of an array, a line or more for each of its `rows`. */
void uni_code_table(uni_text *code, size_t rows, size_t columns, const double *values,
                    size_t row_stride, size_t column_stride);

/* An entry of an initialiser, with its comma. */
void uni_code_entry(uni_text *code, const char *entry);

/* A whole table, whose name has a prefix. */
void uni_code_numbers(uni_text *code, const char *prefix, const char *name, size_t count,
                      const double *values);
void uni_code_indices(uni_text *code, const char *prefix, const char *name, size_t count,
                      const size_t *values);

/* Respells finished C in single precision. */
uni_status uni_code_make_single(uni_text *code);

typedef struct uni_code {
    uni_exported_model *exported;
    uni_text *text;
    const char
        *lanes; /* if not NULL, a register is a vector of this type: see templates/vectors.c.in */
    bool interleaved; /* and is WAYS of them, which are independent */
    bool calls_affine, calls_tanh,
        calls_regular; /* so far: the source must then define those helpers */
} uni_code;

/* A format for a subroutine's number, from 1. */
#define UNI_SUBROUTINE_NAME "map%zu"

#define UNI_HAS(group) (1U << UNI_GROUP_##group)

/* void name(arguments, double result[]), with a parameter for each UNI_HAS(group). A program on
 * vectors must have only operations. */
uni_status uni_code_program(uni_code *code, const char *name, unsigned arguments,
                            const uni_program *program);

/* After that: void name_linearised(arguments, double result[], double jacobian[]). The Jacobian has
 * a column for each of x and u, and u_next moves with u. */
uni_status uni_code_linearised(uni_code *code, const char *name, unsigned arguments,
                               const uni_program *program);

/* Those two for a subroutine, by its number from 0. */
uni_status uni_code_subroutine(uni_code *code, size_t number);
uni_status uni_code_linearised_subroutine(uni_code *code, size_t number);

/* How each of a model's programs is printed. */
typedef struct uni_role_function {
    const char *name, *purpose;
    unsigned arguments;
} uni_role_function;
extern const uni_role_function uni_role_functions[UNI_ROLE_COUNT];

/* Whether a program on vectors spells the function as an operator, and not as NAME_float(). */
static inline bool uni_is_operator(uni_function function)
{
    return function == UNI_OP_COPY || (function >= UNI_OP_ADD && function <= UNI_OP_NEGATE);
}

/* How every exported header and source begins, in any release. */
#define UNI_EXPORT_OPENING "/* A model exported by libuni"

/* The whole of the C export. The source includes the header by `header_name`. */
uni_status uni_code_model(uni_exported_model *exported, const char *header_name, uni_text *header,
                          uni_text *source);

#endif
