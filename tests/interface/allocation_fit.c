#include "allocation.h"

void add_fit_tests(TCase *tests)
{
    (void)tests;
}
