#ifndef UNI_SELECT_LOGS_NOTICES_H
#define UNI_SELECT_LOGS_NOTICES_H

#include "select/logs/search.h"

typedef struct uni_findings {
    bool resampled, may_be_unstable;
} uni_findings;

/* Tells in the model's notices what was left out, what the log could not show, what was chosen, and
 * how well it did. The model's report has its faults already. */
uni_status uni_add_fit_notices(uni_model *model, const uni_selection *search,
                               const uni_choice_of_entries *chosen, uni_findings findings);

#endif
