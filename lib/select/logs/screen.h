/* Screening a log for readings that the plant did not make. Each rule asks for more than a large
 * value, so that a true step or a flood stays. */
#ifndef UNI_SELECT_LOGS_SCREEN_H
#define UNI_SELECT_LOGS_SCREEN_H

#include "base/options.h"
#include "data/data.h"
#include "model/report.h"

enum {
    UNI_MOST_LISTED_FAULTS = 10000 /* further ones are set aside all the same */
};

typedef struct uni_screening {
    uni_data *data; /* the faulty values are missing, and angles are unwrapped */
    uni_faulty_rows *faults;
    size_t fault_count, fault_capacity;
} uni_screening;

/* Follow it by uni_screening_release(), even if it fails. */
uni_status uni_screen(uni_screening *screening, const uni_data *data, const uni_options *options);
void uni_screening_release(uni_screening *screening);

#endif
