/* The cycles of the calendar, in the unit of each clock. */
#ifndef UNI_DATA_CALENDAR_H
#define UNI_DATA_CALENDAR_H

#include <uni/data.h>

/* 0 where the clock does not count that cycle. */
typedef struct uni_calendar_periods {
    double day, week, year;
} uni_calendar_periods;

static inline uni_calendar_periods uni_clock_periods(uni_clock clock)
{
    const double day = 86400, year = 365.2425;
    const uni_calendar_periods periods[] = {[UNI_CLOCK_SECONDS] = {day, 7 * day, year * day},
                                            [UNI_CLOCK_DAYS] = {1, 7, year},
                                            [UNI_CLOCK_MONTHS] = {0, 0, 12},
                                            [UNI_CLOCK_WORKING_DAYS] = {1, 5, year * 5 / 7}};
    return periods[clock];
}

#endif
