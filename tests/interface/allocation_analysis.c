#include "allocation.h"

void add_analysis_tests(TCase *tests)
{
    (void)tests;
}
