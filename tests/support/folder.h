/* A fixture that runs each test in an empty folder of its own. */
#ifndef TESTS_SUPPORT_FOLDER_H
#define TESTS_SUPPORT_FOLDER_H

#include <stddef.h>

void enter_folder(void);
void leave_folder(void);

/* Hidden ones included. */
size_t count_files(void);

/* Valid until the next call. */
const char *contents_of(const char *path);

#endif
