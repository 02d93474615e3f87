/* What the files of the suite `allocation` share. */
#ifndef TESTS_INTERFACE_ALLOCATION_H
#define TESTS_INTERFACE_ALLOCATION_H

#include "base/numbers.h"
#include "data/system.h"
#include "failing.h"
#include "model/model.h"
#include "support/suite.h"
#include "support/systems.h"

#include <uni/uni.h>

/* One run of a noisy plant with dead time, with at most two outputs and two inputs. */
uni_status record_run(uni_data **data, size_t outputs, size_t inputs, double dt);

int sum_over_one_rank(size_t count, double values[], void *user);

void add_analysis_tests(TCase *tests);
void add_constants_tests(TCase *tests);
void add_firmware_tests(TCase *tests);
void add_fit_tests(TCase *tests);
void add_equation_tests(TCase *tests);
void add_flow_tests(TCase *tests);
void add_pruning_tests(TCase *tests);
void add_region_tests(TCase *tests);
void add_solver_tests(TCase *tests);
void add_structure_tests(TCase *tests);
void add_training_tests(TCase *tests);

#endif
