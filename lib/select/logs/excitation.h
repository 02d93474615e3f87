/* What the inputs and stamps of a log let it show. */
#ifndef UNI_SELECT_LOGS_EXCITATION_H
#define UNI_SELECT_LOGS_EXCITATION_H

#include "select/logs/prepared_log.h"

typedef struct uni_input_activity {
    size_t levels; /* of twenty across its range, those at which it stays for a while */
    size_t moves;  /* by a tenth of its range or more */
} uni_input_activity;

uni_input_activity uni_input_activity_of(const uni_prepared_log *log, size_t input);

/* Whether the log has inputs, and they make fewer moves than there are folds to hold them out. */
bool uni_is_step_test(const uni_prepared_log *log);

/* A step test starts from rest, but its log may begin just before the step, and then cannot show
 * that. This is the log with such runs lengthened by rows at rest; NULL if there is none. */
uni_status uni_prepend_rest(uni_data **padded, const uni_prepared_log *log);

/* Whether the drifting outputs retrace one path again and again, as under a servo. Held-out rows
 * are then copies of the others, and a model may pass by learning that path by heart. */
bool uni_retraces_path(const uni_prepared_log *log);

double uni_input_correlation(const uni_prepared_log *log, size_t first, size_t second);

/* Each sets its field of the log, unless the user has. */
void uni_find_periods(uni_prepared_log *log);
uni_status uni_detect_feedback(uni_prepared_log *log);
uni_status uni_detect_feedthrough(uni_prepared_log *log);

#endif
