#include "text/date.h"

#include "text/number.h"

#include <math.h>

/* Years are counted from March, which puts the leap day last, and in cycles of 400. */
enum {
    DAYS_PER_CYCLE = 146097,
    EPOCH_DAY = 719468, /* 1970-01-01, from 0000-03-01 */
    EPOCH_WEEKDAY = 3,  /* a Thursday */
    FIVE_MONTHS = 153,  /* days from March to July, and again from August to December */
    MICROSECONDS = 1000000
};

static const double year_10000 = 253402300800, year_0 = -62167219200;

static long floor_divide(long number, long divisor)
{
    return (number - (number < 0 ? divisor - 1 : 0)) / divisor;
}

long year_of_two_digits(int digits)
{
    return digits + (digits >= 69 ? 1900 : 2000);
}

double seconds_of(civil_date date)
{
    const long year = date.year - (date.month <= 2), cycle = floor_divide(year, 400);
    const long years = year - 400 * cycle, months = (date.month + 9) % MONTHS_PER_YEAR;
    const long days = 365 * years + years / 4 - years / 100 + (FIVE_MONTHS * months + 2) / 5;
    return (double)(DAYS_PER_CYCLE * cycle + days + date.day - 1 - EPOCH_DAY) * SECONDS_PER_DAY;
}

civil_date date_of(double seconds)
{
    const long count = (long)floor(seconds / SECONDS_PER_DAY) + EPOCH_DAY;
    const long century = floor_divide(4 * count + 3, DAYS_PER_CYCLE);
    const long in_century = count - floor_divide(DAYS_PER_CYCLE * century, 4);
    const long four_years = 4 * 365 + 1, years = (4 * in_century + 3) / four_years;
    const int in_year = (int)(in_century - four_years * years / 4);
    const int months = (5 * in_year + 2) / FIVE_MONTHS;
    return (civil_date){100 * century + years + (months >= 10), (months + 2) % MONTHS_PER_YEAR + 1,
                        in_year - (FIVE_MONTHS * months + 2) / 5 + 1};
}

static int days_in_month(long year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

bool date_exists(civil_date date)
{
    return date.month >= 1 && date.month <= MONTHS_PER_YEAR && date.day >= 1 &&
           date.day <= days_in_month(date.year, date.month);
}

bool date_is_writable(double seconds)
{
    return seconds >= year_0 && seconds < year_10000;
}

double time_of_day(double seconds)
{
    return seconds - SECONDS_PER_DAY * floor(seconds / SECONDS_PER_DAY);
}

/* A count of days in weeks of `from` days, as one in weeks of `to`. Both count from the epoch, and
 * days past the end of the shorter week fall on the start of the next. */
static double in_weeks_of(double days, double from, double to)
{
    const double weeks = floor((days + EPOCH_WEEKDAY) / from);
    return weeks * to + fmin(days - weeks * from, to - EPOCH_WEEKDAY);
}

int weekday_of(double seconds)
{
    const long days = (long)floor(seconds / SECONDS_PER_DAY) + EPOCH_WEEKDAY;
    return (int)(days - DAYS_PER_WEEK * floor_divide(days, DAYS_PER_WEEK));
}

bool calendar_counts(uni_clock clock, double seconds)
{
    return clock != UNI_CLOCK_WORKING_DAYS || weekday_of(seconds) < SATURDAY;
}

/* Whether no date is on a weekend, though two or more weekends pass, and most dates are a working
 * day apart. */
static bool are_working_days(const double *seconds, size_t count)
{
    size_t steps = 0, single = 0, weekends = 0;
    double before = NAN;
    for (size_t i = 0; i < count; i++) {
        if (isnan(seconds[i]) || seconds[i] == before)
            continue;
        if (!calendar_counts(UNI_CLOCK_WORKING_DAYS, seconds[i]))
            return false;
        const double days = round(fabs(seconds[i] - before) / SECONDS_PER_DAY);
        const double working = round(fabs(calendar_stamp(UNI_CLOCK_WORKING_DAYS, seconds[i]) -
                                          calendar_stamp(UNI_CLOCK_WORKING_DAYS, before)));
        steps += !isnan(before);
        single += working == 1;
        weekends += days > working;
        before = seconds[i];
    }
    return weekends >= 2 && 2 * single > steps;
}

static int day_within(civil_date month, int day)
{
    const int last = days_in_month(month.year, month.month);
    return day < last ? day : last;
}

/* Whether all dates fall on this day of their month, or on the last of a shorter month. */
static bool all_fall_on(const double *seconds, size_t count, int day)
{
    for (size_t i = 0; i < count; i++) {
        if (isnan(seconds[i]))
            continue;
        const civil_date date = date_of(seconds[i]);
        if (date.day != day_within(date, day))
            return false;
    }
    return true;
}

calendar calendar_of(const double *seconds, size_t count, unsigned forms)
{
    calendar dates = {.clock = UNI_CLOCK_SECONDS, .zoned = forms & DATE_WITH_ZONE};
    size_t known = 0;
    int latest_day = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(seconds[i]))
            continue;
        if (known++ && time_of_day(seconds[i]) != dates.time)
            return dates;
        dates.time = time_of_day(seconds[i]);
        latest_day = (int)fmax(latest_day, date_of(seconds[i]).day);
    }
    if (!(forms & DATE_WITH_DAY) || (known > 1 && all_fall_on(seconds, count, latest_day))) {
        dates.clock = UNI_CLOCK_MONTHS;
        if (forms & DATE_WITH_DAY)
            dates.day = all_fall_on(seconds, count, LAST_DAY) ? LAST_DAY : latest_day;
    } else if (are_working_days(seconds, count)) {
        dates.clock = UNI_CLOCK_WORKING_DAYS;
    } else if (dates.time == 0) {
        dates.clock = UNI_CLOCK_DAYS;
    }
    return dates;
}

double calendar_stamp(uni_clock clock, double seconds)
{
    if (clock == UNI_CLOCK_WORKING_DAYS)
        return in_weeks_of(seconds / SECONDS_PER_DAY, DAYS_PER_WEEK, SATURDAY);
    if (clock != UNI_CLOCK_MONTHS || isnan(seconds))
        return clock == UNI_CLOCK_DAYS ? seconds / SECONDS_PER_DAY : seconds;
    const civil_date date = date_of(seconds);
    return (double)(MONTHS_PER_YEAR * (date.year - EPOCH_YEAR) + date.month - 1);
}

double calendar_seconds(const calendar *dates, double stamp)
{
    if (dates->clock == UNI_CLOCK_WORKING_DAYS)
        return in_weeks_of(stamp, SATURDAY, DAYS_PER_WEEK) * SECONDS_PER_DAY;
    if (dates->clock != UNI_CLOCK_MONTHS)
        return dates->clock == UNI_CLOCK_DAYS ? stamp * SECONDS_PER_DAY : stamp;
    const long months = lround(stamp), years = floor_divide(months, MONTHS_PER_YEAR);
    civil_date date = {EPOCH_YEAR + years, (int)(months - MONTHS_PER_YEAR * years) + 1, 1};
    date.day = dates->day ? day_within(date, dates->day) : 1;
    return seconds_of(date) + dates->time;
}

static char *write_field(char *text, char before, long value, int digits)
{
    if (before)
        *text++ = before;
    for (int i = digits - 1; i >= 0; i--, value /= 10)
        text[i] = (char)('0' + value % 10);
    return text + digits;
}

char *calendar_format(char *text, const calendar *dates, double stamp)
{
    const double exact = calendar_seconds(dates, stamp);
    if (dates->clock == UNI_CLOCK_PLAIN || !date_is_writable(exact))
        return number_format(text, stamp);
    const long rounded = lround((exact - floor(exact)) * MICROSECONDS);
    const double seconds = floor(exact) + (rounded == MICROSECONDS);
    const long time = (long)time_of_day(seconds), fraction = rounded % MICROSECONDS;
    const civil_date date = date_of(seconds);
    text = write_field(write_field(text, 0, date.year, 4), '-', date.month, 2);
    if (dates->clock == UNI_CLOCK_MONTHS && dates->day == 0)
        return text;
    text = write_field(text, '-', date.day, 2);
    if (dates->clock != UNI_CLOCK_SECONDS && time == 0 && fraction == 0)
        return text;
    text = write_field(write_field(text, 'T', time / 3600, 2), ':', time / 60 % 60, 2);
    text = write_field(text, ':', time % 60, 2);
    if (fraction)
        text = fraction % 1000 ? write_field(text, '.', fraction, 6)
                               : write_field(text, '.', fraction / 1000, 3);
    if (dates->zoned)
        *text++ = 'Z';
    return text;
}

const char *clock_unit(uni_clock clock)
{
    static const char *const units[] = {"", "s", "days", "months", "working days"};
    return units[clock];
}
