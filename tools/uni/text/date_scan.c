#include "text/date.h"

#include "text/number.h"

#include <string.h>
#include <strings.h>

/* Each scanner returns the end of what it read or NULL, and passes on a NULL that it is given. */

static const char *scan_integer(const char *text, int least_digits, int most_digits, int *value)
{
    if (!text)
        return NULL;
    int count = 0;
    for (*value = 0; count < most_digits && is_digit(text[count]); count++)
        *value = 10 * *value + (text[count] - '0');
    return count >= least_digits && !is_digit(text[count]) ? text + count : NULL;
}

static const char *scan_character(const char *text, char wanted)
{
    return text && *text == wanted ? text + 1 : NULL;
}

static const char *scan_month_name(const char *text, int *month)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    for (int i = 0; text && i < MONTHS_PER_YEAR; i++) {
        if (strncasecmp(text, names[i], 3) != 0)
            continue;
        *month = i + 1;
        const size_t length = strlen(names[i]);
        return text + (strncasecmp(text, names[i], length) == 0 ? length : 3);
    }
    return NULL;
}

static bool is_date_separator(char character)
{
    return character == '-' || character == '/' || character == '.';
}

static const char *scan_year(const char *text, bool may_be_short, long *year, unsigned *forms)
{
    int digits = 0;
    const char *end = scan_integer(text, may_be_short ? 2 : 4, 4, &digits);
    *year = digits;
    if (!end || end == text + 4)
        return end;
    *year = year_of_two_digits(digits);
    *forms |= DATE_SHORT_YEAR;
    return end == text + 2 ? end : NULL;
}

/* 2024-01-31, 2024/1/31 or 2024-01 */
static const char *scan_year_first(const char *text, date_order order, civil_date *date,
                                   unsigned *forms)
{
    long year = 0;
    unsigned length = 0;
    const char *end = scan_year(text, order == ORDER_YEAR_FIRST, &year, &length);
    if (!end || !is_date_separator(*end))
        return NULL;
    const char separator = *end;
    *date = (civil_date){year, 0, 1};
    end = scan_integer(end + 1, 1, 2, &date->month);
    if (!scan_character(end, separator))
        return separator == '.' || length ? NULL : end; /* 2024.01 is a number */
    *forms |= DATE_WITH_DAY | DATE_ONE_WAY;
    return scan_integer(end + 1, 1, 2, &date->day);
}

/* 31.01.2024, 1/31/2024 or 31-Jan-2024 */
static const char *scan_year_last(const char *text, date_order order, civil_date *date,
                                  unsigned *forms)
{
    int first = 0, second = 0;
    long year = 0;
    const char *end = scan_integer(text, 1, 2, &first);
    if (!end || !(is_date_separator(*end) || *end == ' '))
        return NULL;
    const char separator = *end++;
    const bool named = !is_digit(*end) || separator == ' ';
    end = named ? scan_month_name(end, &second) : scan_integer(end, 1, 2, &second);
    end = scan_year(scan_character(end, separator), true, &year, forms);
    const unsigned form = named                      ? DATE_ONE_WAY
                          : first > MONTHS_PER_YEAR  ? DATE_DAY_FIRST
                          : second > MONTHS_PER_YEAR ? DATE_MONTH_FIRST
                                                     : DATE_EITHER_WAY;
    const bool month_first =
        form == DATE_MONTH_FIRST || (form == DATE_EITHER_WAY && order == ORDER_MONTH_FIRST);
    *date = month_first ? (civil_date){year, first, second} : (civil_date){year, second, first};
    *forms |= form | DATE_WITH_DAY;
    return end;
}

/* Jan 31, 2024 or January 31 2024 */
static const char *scan_name_first(const char *text, civil_date *date, unsigned *forms)
{
    const char *end = scan_character(scan_month_name(text, &date->month), ' ');
    end = scan_integer(end, 1, 2, &date->day);
    *forms |= DATE_ONE_WAY | DATE_WITH_DAY;
    return end ? scan_year(scan_character(end + (*end == ','), ' '), false, &date->year, forms)
               : NULL;
}

const char *time_scan(const char *text, double *seconds)
{
    int hour = 0, minute = 0;
    double second = 0;
    const char *end = scan_character(scan_integer(text, 1, 5, &hour), ':');
    end = scan_integer(end, 2, 2, &minute);
    unsigned marks = 0;
    if (scan_character(end, ':') && is_digit(end[1]))
        end = number_scan(end + 1, false, &second, &marks);
    if (!end || minute >= 60 || second >= 61)
        return NULL;
    const char *half = end + (*end == ' ');
    const bool afternoon = (*half | 0x20) == 'p';
    if ((afternoon || (*half | 0x20) == 'a') && (half[1] | 0x20) == 'm' && hour <= 12) {
        hour = hour % 12 + 12 * afternoon;
        end = half + 2;
    }
    *seconds = 3600 * hour + 60 * minute + second;
    return end;
}

/* Z, UTC, +01, +0100 or +01:00. Without a zone, returns `text`. */
static const char *scan_zone(const char *text, double *offset)
{
    if (*text == 'Z')
        return text + 1;
    if (*text == ' ' && strncmp(text, " UTC", 4) == 0)
        return text + 4;
    if (*text != '+' && *text != '-')
        return text;
    int hours = 0, minutes = 0;
    const char *end = scan_integer(text + 1, 2, 4, &hours);
    if (end == text + 5) {
        minutes = hours % 100;
        hours /= 100;
    } else if (scan_character(end, ':')) {
        end = scan_integer(end + 1, 2, 2, &minutes);
    }
    *offset = (*text == '-' ? -60 : 60) * (60 * hours + minutes);
    return hours < 24 && minutes < 60 ? end : NULL;
}

const char *date_scan(const char *text, date_order order, double *seconds, unsigned *forms)
{
    civil_date date = {0};
    unsigned form = 0;
    const char *end = is_digit(*text) ? scan_year_first(text, order, &date, &form)
                                      : scan_name_first(text, &date, &form);
    if (!end && order != ORDER_YEAR_FIRST)
        end = scan_year_last(text, order, &date, &form);
    if (!end || !date_exists(date))
        return NULL;
    double time = 0, offset = 0;
    const size_t between = *end == 'T' ? 1 : *end == ',' && end[1] == ' ' ? 2 : strspn(end, " ");
    const char *time_end = between ? time_scan(end + between, &time) : NULL;
    if (time_end) {
        end = scan_zone(time_end, &offset);
        form |= end != time_end ? DATE_WITH_ZONE : DATE_LOCAL_TIME;
    }
    if (!end || time > SECONDS_PER_DAY + 1)
        return NULL;
    *seconds = seconds_of(date) - offset + time;
    *forms |= form;
    return end;
}
