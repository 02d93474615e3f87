/* Writing values and further terms into the text of an equation file, which keeps its comments. */
#ifndef UNI_EQUATIONS_REWRITE_H
#define UNI_EQUATIONS_REWRITE_H

#include "base/text.h"

typedef struct uni_equation_edit {
    const char *name;
    const char *term; /* to add to this state's derivative; if NULL, the name is a param's */
    double value;
    bool guess;            /* the param keeps its range */
    bool exact;            /* the value is written with all its digits */
    double standard_error; /* for a comment; NaN: none */
} uni_equation_edit;

/* Appends the text, which must be valid, with every line ended. */
uni_status uni_rewrite_equations(uni_text *result, const char *text, size_t count,
                                 const uni_equation_edit *edits);

#endif
