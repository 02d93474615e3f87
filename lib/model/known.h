/* The scheme of a known system, with its delays and with the outputs that are measured. */
#ifndef UNI_MODEL_KNOWN_H
#define UNI_MODEL_KNOWN_H

#include "data/system.h"
#include "model/model.h"

/* Makes the system the known part. Unless it is NULL, `sources` feeds each of its inputs. Its
 * delays are counted in steps of `dt`. */
uni_status uni_scheme_set_system(uni_scheme *scheme, uni_pool *pool, const uni_system *system,
                                 const uni_source *sources, double dt);

/* Output k becomes state `measures[k]` of the known part or, past its states, an `output` line.
 * The states, with these ranges, become latent unless the outputs are just those. */
uni_status uni_scheme_set_measured(uni_scheme *scheme, uni_pool *pool, const size_t *measures,
                                   const uni_range *state_ranges);

#endif
