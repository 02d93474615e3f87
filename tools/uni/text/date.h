/* Dates and times of day, as seconds since 1970-01-01 00:00 in the Gregorian calendar. */
#ifndef TEXT_DATE_H
#define TEXT_DATE_H

#include <stdbool.h>
#include <uni/data.h>

enum {
    SECONDS_PER_DAY = 86400,
    DAYS_PER_WEEK = 7,
    SATURDAY = 5, /* and so the working days of a week */
    SUNDAY = 6,
    MONTHS_PER_YEAR = 12,
    EPOCH_YEAR = 1970,
    LAST_DAY = 31, /* as a day of the month: its last */
    DATE_ROOM = 48 /* bytes that calendar_format() may touch */
};

typedef enum date_order {
    ORDER_UNKNOWN,
    ORDER_DAY_FIRST,
    ORDER_MONTH_FIRST,
    ORDER_YEAR_FIRST /* in two digits */
} date_order;

/* How a date was spelt. */
enum {
    DATE_WITH_DAY = 1,
    DATE_WITH_ZONE = 2,    /* which has been taken off */
    DATE_LOCAL_TIME = 4,   /* a time of day without a zone */
    DATE_ONE_WAY = 8,      /* the year is first, or the month has a name */
    DATE_EITHER_WAY = 16,  /* such as 01/02/2024 */
    DATE_DAY_FIRST = 32,   /* such as 13/02/2024 */
    DATE_MONTH_FIRST = 64, /* such as 02/13/2024 */
    DATE_SHORT_YEAR = 128  /* of two digits, at the end */
};

/* Reads the date, with any time of day, at `text`. Returns its end, or NULL if there is none or
 * it is not in the calendar. One that reads either way is taken day first unless `order` says
 * otherwise. The spelling is added to `*forms`. */
const char *date_scan(const char *text, date_order order, double *seconds, unsigned *forms);

/* The same for a time alone, hh:mm[:ss[.fraction]], with AM or PM if it has one. */
const char *time_scan(const char *text, double *seconds);

typedef struct civil_date {
    long year;
    int month, day; /* from 1 */
} civil_date;

/* As POSIX has it: 69 is 1969, and 68 is 2068. */
long year_of_two_digits(int digits);

civil_date date_of(double seconds);
double seconds_of(civil_date date);
bool date_exists(civil_date date);
bool date_is_writable(double seconds); /* in four digits of the year */
double time_of_day(double seconds);

/* From 0 for Monday. */
int weekday_of(double seconds);

/* How time stamps stand for dates. */
typedef struct calendar {
    uni_clock clock;
    int day;     /* of each month, where stamps count months; 0 if only the month is named */
    double time; /* of day, likewise */
    bool zoned;  /* times are UTC */
} calendar;

/* The calendar in which these dates take the most even steps. */
calendar calendar_of(const double *seconds, size_t count, unsigned forms);

/* Whether the clock runs at this instant. That of working days stands still over the weekend. */
bool calendar_counts(uni_clock clock, double seconds);

double calendar_stamp(uni_clock clock, double seconds);
double calendar_seconds(const calendar *dates, double stamp);

/* Writes a stamp in ISO 8601, or as a number on a plain clock, without a NUL. Returns its end. */
char *calendar_format(char *text, const calendar *dates, double stamp);

/* "s", "days", "months", "working days", or "" on a plain clock. */
const char *clock_unit(uni_clock clock);

#endif
