#include "allocation.h"

void add_firmware_tests(TCase *tests)
{
    (void)tests;
}
