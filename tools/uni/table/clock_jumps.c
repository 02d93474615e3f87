/* A jump of known size is put down to the clock only if the step that remains without it is like
 * the steps around it. */
#include "table/clock_jumps.h"

#include <math.h>
#include <string.h>

enum {
    HOUR = 3600,
    NEIGHBOURS = 16 /* steps on each side */
};

typedef struct stamp_run {
    const double *t;
    size_t first, end;
} stamp_run;

typedef struct jump {
    size_t row;
    double size; /* to be added from this row on */
} jump;

typedef struct jump_list {
    arena *memory;
    size_t count;
    jump *found;
} jump_list;

/* Whether a step into `row` lies within the range of the rising steps around it, widened on each
 * side by its own width and by the rounding of printed stamps. */
static bool is_usual(const stamp_run *run, size_t row, double step)
{
    const double rounding = 1e-3;
    double low = INFINITY, high = 0;
    for (size_t i = row > run->first + NEIGHBOURS ? row - NEIGHBOURS : run->first + 1;
         i < run->end && i <= row + NEIGHBOURS; i++) {
        const double other = run->t[i] - run->t[i - 1];
        if (i != row && other > 0) {
            low = fmin(low, other);
            high = fmax(high, other);
        }
    }
    const double slack = high - low + rounding * high;
    return step > 0 && step >= low - slack && step <= high + slack;
}

/* A time of day that falls by over half a day has passed midnight. */
static void find_midnights(jump_list *jumps, const stamp_run *run)
{
    for (size_t row = run->first + 1; row < run->end; row++)
        if (run->t[row - 1] < SECONDS_PER_DAY &&
            2 * (run->t[row - 1] - run->t[row]) > SECONDS_PER_DAY)
            APPEND(jumps->memory, jumps->found, jumps->count, (jump){row, SECONDS_PER_DAY});
}

/* Of a counter of 32 bits, or 31 and an unused sign, as it is or divided down to a larger unit. */
static void find_overflows(jump_list *jumps, const stamp_run *run)
{
    static const double ranges[] = {0x1p32,       0x1p31,       0x1p32 / 1e3,
                                    0x1p31 / 1e3, 0x1p32 / 1e6, 0x1p31 / 1e6};
    for (size_t row = run->first + 1; row < run->end; row++) {
        const double fall = run->t[row - 1] - run->t[row];
        for (size_t i = 0; fall > 0 && i < COUNT_OF(ranges); i++)
            if (2 * fall > ranges[i] && run->t[row - 1] < ranges[i] &&
                is_usual(run, row, ranges[i] - fall)) {
                APPEND(jumps->memory, jumps->found, jumps->count, (jump){row, ranges[i]});
                break;
            }
    }
}

/* Clocks are changed between 23:00 on a Saturday and 04:00, in March, April or September to
 * November. Returns 1 or 2 for the half of the year if the time is such a night, and otherwise 0.
 */
static int season_of_change(double seconds)
{
    const double early = seconds + HOUR;
    if (weekday_of(early) != SUNDAY || time_of_day(early) > 5 * HOUR)
        return 0;
    const int month = date_of(early).month;
    return month == 3 || month == 4 ? 1 : month >= 9 && month <= 11 ? 2 : 0;
}

/* Whether the step into `row` is unusual, and usual with `size` added. */
static bool is_explained(const stamp_run *run, size_t row, double size)
{
    const double step = run->t[row] - run->t[row - 1];
    return !is_usual(run, row, step) && is_usual(run, row, step + size);
}

/* The season of the first stamp that fails to rise (`size` > 0), or of the first gap in a log of
 * steps below an hour, that a change of the clocks explains. 0 if there is none, or if the log has
 * such a jump on an ordinary day too. */
static int season_of_jump(const stamp_run *run, double size)
{
    int first = 0;
    for (size_t row = run->first + 1; row < run->end; row++) {
        const double step = run->t[row] - run->t[row - 1];
        if (!(size > 0 ? step <= 0 : step > HOUR && step < 2 * HOUR) ||
            !is_explained(run, row, size))
            continue;
        const int season = season_of_change(run->t[row - 1]);
        if (!season)
            return 0;
        first = first ? first : season;
    }
    return first;
}

/* In a log of hours or longer steps, the skipped hour looks like a lost row. There it is taken for
 * summer time only if the log also shows the clocks going back, in the other half of the year. */
static void find_summer_time(jump_list *jumps, const stamp_run *run)
{
    const double *t = run->t;
    const int autumn = season_of_jump(run, HOUR);
    if (!autumn && !season_of_jump(run, -HOUR))
        return;
    double last = 0;
    for (size_t row = run->first + 1; row < run->end; row++) {
        const int season = season_of_change(t[row - 1]);
        const double size = season == autumn ? HOUR : -HOUR;
        if (season && size != last && is_explained(run, row, size)) {
            APPEND(jumps->memory, jumps->found, jumps->count, (jump){row, size});
            last = size;
        }
    }
}

/* `offset` is added to the first rows. */
static void shift_stamps(column *stamps, const jump_list *jumps, const stamp_run *run,
                         double offset)
{
    for (size_t row = run->first, next = 0; row < run->end; row++) {
        if (next < jumps->count && jumps->found[next].row == row)
            offset += jumps->found[next++].size;
        stamps->values[row] += offset;
    }
}

void undo_clock_jumps(table *read, column *stamps, size_t first, size_t end)
{
    SCOPED_ARENA(memory);
    const stamp_run run = {stamps->values, first, end};
    jump_list jumps = {.memory = &memory};
    if (stamps->kind == COLUMN_TIMES)
        find_midnights(&jumps, &run);
    else if (stamps->kind == COLUMN_NUMBERS)
        find_overflows(&jumps, &run);
    else if (stamps->kind == COLUMN_DATES && !(stamps->spelling & DATE_WITH_ZONE))
        find_summer_time(&jumps, &run);
    if (!jumps.count)
        return;
    const char *place = table_place(read, jumps.found->row);
    double offset = 0;
    if (stamps->kind == COLUMN_TIMES) {
        notice("%s: the clock passes midnight, and counts on into the next day", place);
    } else if (stamps->kind == COLUMN_NUMBERS) {
        notice("%s: the clock rolls over, and is counted on by adding %.15g", place,
               jumps.found->size);
    } else {
        notice("%s: the clocks go %s an hour, which is taken for %s summer time and not for %s",
               place, jumps.found->size > 0 ? "back" : "forward",
               jumps.found->size > 0 ? "the end of" : "the start of",
               jumps.found->size > 0 ? "rows out of order" : "a gap");
        /* The last rows keep their stamps, so that a forecast goes on in local time. */
        for (size_t i = 0; i < jumps.count; i++)
            offset -= jumps.found[i].size;
        if (!stamps->local_times)
            stamps->local_times = memcpy(TAKE(&read->memory, double, stamps->length),
                                         stamps->values, stamps->length * sizeof(double));
    }
    shift_stamps(stamps, &jumps, &run, offset);
}
