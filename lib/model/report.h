/* What training tells of a model. */
#ifndef UNI_MODEL_REPORT_H
#define UNI_MODEL_REPORT_H

#include "base/memory.h"
#include "base/text.h"

#include <uni/report.h>

enum {
    UNI_FIGURE_COUNT = UNI_FIGURE_EXPECTED_RMSE + 1,
    UNI_MAX_NOTICE_VALUES = 4
};

/* The channel and the values count only as far as the kind has them. */
typedef struct uni_notice {
    uni_notice_kind kind;
    size_t channel;
    double values[UNI_MAX_NOTICE_VALUES];
    char *text; /* owned by the report that holds the notice */
} uni_notice;

bool uni_notice_has_channel(uni_notice_kind kind);
size_t uni_notice_value_count(uni_notice_kind kind);

/* Successive rows of one channel and run. */
typedef struct uni_faulty_rows {
    uni_fault fault;
    size_t channel, run, first, rows;
} uni_faulty_rows;

typedef struct uni_report {
    uni_stop stop;
    double figures[UNI_FIGURE_COUNT];
    size_t curve_length;
    double *curve; /* 2 x curve_length, from the model's pool */
    size_t fault_count;
    uni_faulty_rows *faults; /* from the model's pool */
    size_t notice_count, notice_capacity;
    uni_notice *notice_list;
    uni_text notices; /* their texts, a line each */
} uni_report;

/* Adds a notice, whose text is one line without its end. */
uni_status uni_report_notice(uni_report *report, uni_notice notice, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same, for a text that is `length` bytes at `line`. */
uni_status uni_report_notice_line(uni_report *report, uni_notice notice, const char *line,
                                  size_t length);

/* The copy's curve and faults come from the pool. */
uni_status uni_report_copy(uni_report *report, uni_pool *pool, const uni_report *source);
void uni_report_release(uni_report *report);

#endif
