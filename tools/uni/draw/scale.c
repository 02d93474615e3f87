#include "draw/scale.h"

#include "common/arena.h"

#include <string.h>

enum {
    MINUTE = 60,
    HOUR = 3600,
    DAY = SECONDS_PER_DAY,
    MEAN_MONTH = 2629746,
    /* Lengths within 2024-01-31T12:00:00 */
    YEAR_TEXT = 4,
    MONTH_TEXT = 7,
    DAY_TEXT = 10,
    MINUTE_TEXT = 16
};

/* The label of a new tick, or NULL if it is off the axis. */
static char *add_tick(scale *ruler, double value)
{
    const double position = scale_position(&ruler->axis, value);
    const double slack = 1e-9 * (ruler->high - ruler->low);
    if (ruler->tick_count == MOST_TICKS || !(position >= ruler->low - slack) ||
        position > ruler->high + slack)
        return NULL;
    ruler->ticks[ruler->tick_count].value = value;
    return ruler->ticks[ruler->tick_count++].label;
}

/* The 1, 2 or 5 times a power of ten that is nearest to `rough`. */
static double round_step(double rough)
{
    const double power = pow(10, floor(log10(rough))), leading = rough / power;
    return power * (leading < 1.5 ? 1 : leading < 3.3 ? 2 : leading < 7.5 ? 5 : 10);
}

static void linear_ticks(scale *ruler, double low, double high, double wanted)
{
    const double step = round_step((high - low) / wanted), size = fmax(fabs(low), fabs(high));
    const int last_digit = (int)floor(log10(step) + 1e-9);
    const bool plain = last_digit >= -4 && size < 1e7;
    for (int i = 0; i < MOST_TICKS; i++) {
        const double value = (ceil(low / step) + i) * step + 0.0; /* never -0 */
        char *label = add_tick(ruler, value);
        if (label && plain)
            snprintf(label, DATE_ROOM, "%.*f", last_digit < 0 ? -last_digit : 0, value);
        else if (label)
            snprintf(label, DATE_ROOM, "%.*g", (int)fmin(log10(size / step) + 2, 15), value);
    }
}

static void logarithmic_ticks(scale *ruler, double wanted)
{
    const double decades = ruler->high - ruler->low;
    const double step = ceil(decades / (1.5 * wanted)); /* powers of ten have short labels */
    if (decades < 1) {
        linear_ticks(ruler, pow(10, ruler->low), pow(10, ruler->high), wanted);
        return;
    }
    const double multiples[] = {1, 2, 5};
    const size_t count = 2 * decades < wanted ? COUNT_OF(multiples) : 1;
    for (int i = 0; i < MOST_TICKS; i++)
        for (size_t j = 0; j < count; j++) {
            const double value = multiples[j] * pow(10, (floor(ruler->low / step) + i) * step);
            char *label = add_tick(ruler, value);
            if (label)
                snprintf(label, DATE_ROOM, "%g", value);
        }
}

static double least_step(const double *steps, size_t count, double rough)
{
    size_t i = 0;
    while (i + 1 < count && steps[i] < rough)
        i++;
    return steps[i];
}

static void month_ticks(scale *ruler, double from, double rough)
{
    const double months = rough / MEAN_MONTH, steps[] = {1, 2, 3, 6};
    const double step = months <= 6
                            ? least_step(steps, COUNT_OF(steps), months)
                            : MONTHS_PER_YEAR * fmax(1, round_step(months / MONTHS_PER_YEAR));
    const calendar monthly = {.clock = UNI_CLOCK_MONTHS};
    const double epoch = EPOCH_YEAR * MONTHS_PER_YEAR; /* round years count from year 0 */
    const double first = floor((calendar_stamp(monthly.clock, from) + epoch) / step);
    for (int i = 0; i < MOST_TICKS; i++) {
        const double month = (first + i) * step - epoch;
        char *label =
            add_tick(ruler, calendar_stamp(ruler->axis.clock, calendar_seconds(&monthly, month)));
        if (!label)
            continue;
        calendar_format(label, &monthly, month);
        label[step < MONTHS_PER_YEAR ? MONTH_TEXT : YEAR_TEXT] = '\0';
    }
}

/* Below a day, only the first tick and those at midnight carry their date. */
static void day_ticks(scale *ruler, double from, double rough)
{
    const double steps[] = {1,      2,          5,          15,          30,
                            MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE,
                            HOUR,   2 * HOUR,   3 * HOUR,   6 * HOUR,    12 * HOUR,
                            DAY,    2 * DAY,    7 * DAY,    14 * DAY};
    const double step = rough < 1 ? round_step(rough) : least_step(steps, COUNT_OF(steps), rough);
    const calendar exact = {.clock = UNI_CLOCK_SECONDS};
    for (int i = 0; i < MOST_TICKS; i++) {
        const double seconds = (ceil(from / step) + i) * step;
        if (!calendar_counts(ruler->axis.clock, seconds))
            continue;
        char *label = add_tick(ruler, calendar_stamp(ruler->axis.clock, seconds));
        if (!label)
            continue;
        char text[DATE_ROOM] = {0};
        calendar_format(text, &exact, seconds);
        if (step >= MINUTE)
            text[MINUTE_TEXT] = '\0';
        const bool midnight = fmod(seconds, DAY) == 0;
        text[DAY_TEXT] = midnight ? '\0' : ' ';
        const bool dated = midnight || ruler->tick_count == 1;
        snprintf(label, DATE_ROOM, "%s", dated ? text : text + DAY_TEXT + 1);
    }
}

void scale_choose_ticks(scale *ruler, double wanted)
{
    const calendar dates = {.clock = ruler->axis.clock};
    const double most_seconds = 1e12; /* past any date that can be written */
    if (ruler->axis.logarithmic) {
        logarithmic_ticks(ruler, wanted);
    } else if (dates.clock == UNI_CLOCK_PLAIN ||
               fmax(fabs(ruler->low), fabs(ruler->high)) > most_seconds) {
        linear_ticks(ruler, ruler->low, ruler->high, wanted);
    } else {
        const double from = calendar_seconds(&dates, ruler->low);
        const double rough = (calendar_seconds(&dates, ruler->high) - from) / wanted;
        const bool by_months = rough > 14 * DAY || dates.clock == UNI_CLOCK_MONTHS;
        (by_months ? month_ticks : day_ticks)(ruler, from, rough);
    }
}
