/* Makes a job's allocations fail. Each time, the job must give UNI_ERR_MEMORY and leak nothing.
 *
 * Loops repeat the same allocations thousands of times, so only the first two from each call stack
 * are failed; UNI_EVERY_ALLOCATION in the environment asks for all. The stacks that were failed are
 * listed in the file that UNI_FAILED_STACKS names, for .ci/allocation-sites. */
#ifndef TESTS_INTERFACE_FAILING_H
#define TESTS_INTERFACE_FAILING_H

#include <uni/status.h>

/* It must not use Check's assertions, which allocate too. */
typedef uni_status (*failing_job)(const void *context);

/* Runs the job once. At each allocation a forked copy meets the failure, and goes on to the end. */
void fail_allocations(failing_job job, const void *context);

/* Runs the job anew for each failure: a copy would lack its threads, and remove its files. */
void fail_allocations_afresh(failing_job job, const void *context);

/* From now on, Jansson's allocations are failed too. */
void include_jansson(void);

size_t allocations_so_far(void);

/* Empties the list of failed stacks. */
void start_listing_stacks(void);

#endif
