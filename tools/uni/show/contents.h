/* What was read from a table: columns, rows, step, gaps and ranges. */
#ifndef SHOW_CONTENTS_H
#define SHOW_CONTENTS_H

#include "cli/deliver.h"
#include "table/table.h"

/* Says it, finishes the summary, and draws every column if there is a --plot. */
bool show_contents(invocation *call, table *read);

#endif
