/* A known part whose inputs or outputs are not simply those of its model. */
#ifndef UNI_SCHEME_KNOWN_H
#define UNI_SCHEME_KNOWN_H

#include "scheme/scheme.h"

/* The known part's inputs at the part's instant, where the model's own are `u`. NULL only if the
 * writer has failed. */
const uni_value *uni_write_known_inputs(const uni_part *part, const uni_value *u);

/* What a scheme with known states measures. */
void uni_write_known_outputs(const uni_part *part, uni_value *y);

/* The first share of the step after `from` at which a delayed input changes; at most 1. */
double uni_next_input_change(const uni_scheme *scheme, double from);

#endif
