#include "allocation.h"

void add_constants_tests(TCase *tests)
{
    (void)tests;
}
