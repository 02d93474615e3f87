#ifndef UNI_SELECT_LOGS_CHECK_OPTIONS_H
#define UNI_SELECT_LOGS_CHECK_OPTIONS_H

#include "select/logs/prepared_log.h"

/* Refuses options that contradict each other or the log, or that could have no effect. */
uni_status uni_check_fit_options(const uni_prepared_log *prepared);

#endif
