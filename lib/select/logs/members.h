/* The candidates of the chosen entries, trained on all rows, as members for the model. */
#ifndef UNI_SELECT_LOGS_MEMBERS_H
#define UNI_SELECT_LOGS_MEMBERS_H

#include "select/logs/search.h"

typedef struct uni_finalist {
    uni_model *model; /* of the user's log */
    size_t entry;     /* its place among those chosen */
    size_t iterations;
    double error;     /* along the log, in standard deviations; infinite if it is not tame */
    double *stressed; /* its run of stress.h */
    double deviation; /* the mean square distance of that run from the median of all members' */
    bool outlier;
} uni_finalist;

typedef struct uni_members {
    uni_pool pool;
    size_t count;
    uni_finalist *items;
    size_t typical; /* so many first ones are no outliers */

    /* Their variance on new inputs, in standard deviations. Whatever the truth, their mean has a
     * mean square error lower by this much than theirs (Krogh and Vedelsby, 1995). */
    double ambiguity;
} uni_members;

/* The most typical member of the first entry comes first, and outliers come last. Follow it by
 * uni_members_release(), even if it fails. */
uni_status uni_members_init(uni_members *members, uni_selection *search,
                            const uni_choice_of_entries *chosen);
void uni_members_release(uni_members *members);

#endif
