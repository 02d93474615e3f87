/* A progress bar on a terminal, and Ctrl-C as a request to stop with the best model so far. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>

void progress_start(bool wanted);
void progress_end(void);

/* A uni_progress. */
int progress_show(const char *stage, double fraction, double error, void *user);

bool progress_was_interrupted(void);

#endif
