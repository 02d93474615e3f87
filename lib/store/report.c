#include "store/report.h"

#include "base/limits.h"
#include "base/numbers.h"

UNI_DEFINE_NAMER(stop_name, "none", "target", "converged", "validation", "budget", "cancelled")
UNI_DEFINE_NAMER(figure_name, "training_mse", "validation_mse", "test_mse", "iterations",
                 "patterns", NULL, "typical_error", "worst_error", "typical_change",
                 "expected_rmse")

static const char *fault_name(unsigned number)
{
    return uni_fault_name((uni_fault)number);
}

static void serialise_faults(const uni_place *at, uni_report *report)
{
    if (!uni_serialise_if(at, "set_aside", report->fault_count > 0))
        return;
    const uni_place list = uni_serialise_list(at, "set_aside", &report->fault_count, SIZE_MAX);
    if (!uni_serialise_room(at, &report->faults, report->fault_count, sizeof *report->faults))
        return;
    for (size_t i = 0; i < report->fault_count; i++) {
        const uni_place item = uni_serialise_item(&list, i);
        uni_faulty_rows *rows = &report->faults[i];
        UNI_SERIALISE_NAME(&item, "fault", &rows->fault, fault_name);
        uni_serialise_count(&item, "channel", &rows->channel, 2 * UNI_MAX_CHANNELS - 1);
        uni_serialise_count(&item, "run", &rows->run, SIZE_MAX);
        uni_serialise_count(&item, "first", &rows->first, SIZE_MAX);
        uni_serialise_count(&item, "rows", &rows->rows, SIZE_MAX);
    }
}

/* A kind that a later release has added is read as "other". */
static void serialise_notice(const uni_place *at, uni_notice *notice)
{
    const char *name = uni_notice_kind_name(notice->kind);
    uni_serialise_string(at, "kind", &name, UNI_MAX_NAME);
    for (uni_notice_kind kind = 0; uni_place_is_loading(at) && uni_notice_kind_name(kind); kind++)
        if (strcmp(name, uni_notice_kind_name(kind)) == 0)
            notice->kind = kind;
    if (uni_notice_has_channel(notice->kind))
        uni_serialise_count(at, "channel", &notice->channel, 2 * UNI_MAX_CHANNELS - 1);
    if (uni_notice_value_count(notice->kind) > 0)
        uni_serialise_reals(at, "values", notice->values, uni_notice_value_count(notice->kind));
}

/* "notices" is their text, and "notice_details" has an entry for each of its lines. Without that
 * list, or if lines have been added or removed, the notices are words alone. */
static void serialise_notices(const uni_place *at, uni_report *report)
{
    const char *text = report->notices.length > 0 ? report->notices.characters : NULL;
    uni_serialise_optional_string(at, "notices", &text, SIZE_MAX);
    while (uni_place_is_loading(at) && text && *text) {
        const size_t length = strcspn(text, "\n");
        uni_place_check(at, uni_report_notice_line(report, (uni_notice){0}, text, length));
        text += length + (text[length] != '\0');
    }
    size_t count = report->notice_count;
    bool detailed = false;
    for (size_t i = 0; i < count; i++)
        detailed |= report->notice_list[i].kind != UNI_NOTICE_OTHER;
    if (!uni_serialise_if(at, "notice_details", detailed))
        return;
    const uni_place list = uni_serialise_list(at, "notice_details", &count, SIZE_MAX);
    for (size_t i = 0; count == report->notice_count && i < count; i++) {
        const uni_place item = uni_serialise_item(&list, i);
        serialise_notice(&item, &report->notice_list[i]);
    }
}

void uni_serialise_report(const uni_place *in, uni_report *report)
{
    const uni_place at = uni_serialise_object(in, "training");
    UNI_SERIALISE_NAME(&at, "stop", &report->stop, stop_name);
    for (unsigned figure = 0; figure < UNI_FIGURE_COUNT; figure++)
        if (figure < UNI_FIGURE_SECONDS ||
            (figure_name(figure) &&
             uni_serialise_if(&at, figure_name(figure), !isnan(report->figures[figure]))))
            uni_serialise_real(&at, figure_name(figure), &report->figures[figure]);

    serialise_notices(&at, report);
    serialise_faults(&at, report);
    size_t errors = 2 * report->curve_length;
    uni_serialise_real_list(&at, "curve", &report->curve, &errors);
    if (!uni_place_is_loading(&at))
        return;
    report->curve_length = errors / 2;
    if (errors % 2 != 0)
        uni_place_refuse(&at, "'curve' must hold pairs of numbers");
}
