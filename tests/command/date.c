#include "command.h"

#include "text/date.h"

#include <time.h>

static const char *formatted(calendar dates, double stamp)
{
    static char text[DATE_ROOM];
    *calendar_format(text, &dates, stamp) = '\0';
    return text;
}

START_TEST(the_calendar_agrees_with_the_c_library)
{
    for (time_t day = -719000; day<2900000; day += day> 0 && day < 30000 ? 1 : 97) {
        const time_t seconds = day * SECONDS_PER_DAY;
        struct tm parts;
        gmtime_r(&seconds, &parts);
        const civil_date date = date_of((double)seconds + 1);
        if (date.year != parts.tm_year + 1900 || date.month != parts.tm_mon + 1 ||
            date.day != parts.tm_mday || seconds_of(date) != (double)seconds)
            ck_abort_msg("day %ld", (long)day);
    }
}
END_TEST

static const struct {
    const char *text, *iso; /* NULL if it is no date */
} spellings[] = {
    {"2024-02-29", "2024-02-29T00:00:00"},
    {"2024/2/9", "2024-02-09T00:00:00"},
    {"1749-03", "1749-03-01T00:00:00"},
    {"31.01.2024 7:05", "2024-01-31T07:05:00"},
    {"1/31/2024 12:30:01 AM", "2024-01-31T00:30:01"},
    {"1/31/2024 1:30 pm", "2024-01-31T13:30:00"},
    {"05-Mar-2024 10:00:00", "2024-03-05T10:00:00"},
    {"Jan 5, 2024, 1:30 PM", "2024-01-05T13:30:00"},
    {"march 05 2024  1:30", "2024-03-05T01:30:00"},
    {"5 September 2024", "2024-09-05T00:00:00"},
    {"2024-01-01T00:00:00.25Z", "2024-01-01T00:00:00.250"},
    {"2024-01-01 00:00:00.000125 UTC", "2024-01-01T00:00:00.000125"},
    {"2024-01-01T00:30:00+01:00", "2023-12-31T23:30:00"},
    {"2024-01-01T00:00-0530", "2024-01-01T05:30:00"},
    {"2024-01-01T24:00", "2024-01-02T00:00:00"},
    {"2023-02-29", NULL},
    {"1900-02-29", NULL},
    {"2024-13", NULL},
    {"13/13/2024", NULL},
    {"01/02/24", "2024-02-01T00:00:00"},
    {"31-Dec-69", "1969-12-31T00:00:00"},
    {"01/02/024", NULL},
    {"2024.01", NULL},
    {"2024-01-01T25:00", NULL},
    {"2024-01-01T10:61", NULL},
    {"2024-01-01T10:00+99", NULL},
};

START_TEST(dates_are_read_in_every_spelling)
{
    double seconds = 0;
    unsigned forms = 0;
    const char *end = date_scan(spellings[_i].text, ORDER_UNKNOWN, &seconds, &forms);
    ck_assert_msg((end && !*end) == (spellings[_i].iso != NULL), "%s", spellings[_i].text);
    if (spellings[_i].iso)
        ck_assert_str_eq(formatted((calendar){.clock = UNI_CLOCK_SECONDS}, seconds),
                         spellings[_i].iso);
}
END_TEST

static const struct {
    const char *dates[3];
    uni_clock clock;
    double step;
    const char *next;
} series[] = {
    {{"1999-10", "1999-11", "1999-12"}, UNI_CLOCK_MONTHS, 1, "2000-01"},
    {{"1931-01-01", "1931-02-01", "1931-03-01"}, UNI_CLOCK_MONTHS, 1, "1931-04-01"},
    {{"2023-11-30", "2023-12-31", "2024-01-31"}, UNI_CLOCK_MONTHS, 1, "2024-02-29"},
    {{"2020-07-15", "2021-07-15", "2022-07-15"}, UNI_CLOCK_MONTHS, 12, "2023-07-15"},
    {{"2024-02-27", "2024-02-28", "2024-02-29"}, UNI_CLOCK_DAYS, 1, "2024-03-01"},
    {{"2024-01-01T21:00Z", "2024-01-01T22:00Z", "2024-01-01T23:00Z"},
     UNI_CLOCK_SECONDS,
     3600,
     "2024-01-02T00:00:00Z"},
};

START_TEST(dates_take_even_steps_and_continue)
{
    double seconds[3];
    unsigned forms = 0;
    for (size_t i = 0; i < 3; i++)
        ck_assert(date_scan(series[_i].dates[i], ORDER_UNKNOWN, &seconds[i], &forms));
    const calendar dates = calendar_of(seconds, 3, forms);
    ck_assert_int_eq(dates.clock, series[_i].clock);
    const double last = calendar_stamp(dates.clock, seconds[2]);
    assert_near(last - calendar_stamp(dates.clock, seconds[0]), 2 * series[_i].step, 0);
    ck_assert_str_eq(formatted(dates, last + series[_i].step), series[_i].next);
}
END_TEST

START_TEST(working_days_are_counted_one_by_one)
{
    const calendar dates = {.clock = UNI_CLOCK_WORKING_DAYS};
    double count = -500; /* a hundred weeks before the epoch */
    for (time_t day = -700; day < 700; day++) {
        const time_t seconds = day * SECONDS_PER_DAY;
        struct tm parts;
        gmtime_r(&seconds, &parts);
        const bool working = parts.tm_wday >= 1 && parts.tm_wday <= 5;
        if (calendar_counts(dates.clock, (double)seconds) != working ||
            calendar_stamp(dates.clock, (double)seconds) != count ||
            (working && calendar_seconds(&dates, count) != (double)seconds))
            ck_abort_msg("day %ld", (long)day);
        count += working;
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, working_days_are_counted_one_by_one);
    tcase_add_test(tests, the_calendar_agrees_with_the_c_library);
    add_each(tests, dates_are_read_in_every_spelling, spellings);
    add_each(tests, dates_take_even_steps_and_continue, series);
}
