#ifndef UNI_SELECT_LOGS_DEAD_TIME_H
#define UNI_SELECT_LOGS_DEAD_TIME_H

#include "select/logs/prepared_log.h"

enum {
    UNI_DEAD_TIME_GUESSES = 3
};

/* Dead times for candidates to try, as inputs x UNI_DEAD_TIME_GUESSES: none, the likeliest, and the
 * longest that are about as likely. One that the user has fixed is in all. The team is polled. */
uni_status uni_guess_dead_times(const uni_prepared_log *log, uni_team *team, size_t *guesses);

#endif
