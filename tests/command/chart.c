#include "command.h"

#include "draw/chart.h"

#include <stdlib.h>

static const char *drawn(arena *memory, chart plot, series data)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    chart_add(&plot, data);
    charts_write(stream, &plot, 1);
    fclose(stream);
    const char *copy = arena_text(memory, text, length);
    free(text);
    ck_assert_msg(!strstr(copy, "nan") && !strstr(copy, "inf"), "a number is not finite");
    return copy;
}

START_TEST(a_million_points_stay_small)
{
    SCOPED_ARENA(memory);
    const size_t count = 1000000;
    double *values = TAKE(&memory, double, count + 1);
    unsigned char *flags = TAKE(&memory, unsigned char, count);
    values[0] = 0.3;
    for (size_t i = 0; i < count; i++) {
        values[i + 1] = fmod(values[i] * 997 + 0.123, 1);
        flags[i] = values[i] > 0.5;
    }
    const series_style style = (series_style)_i;
    const bool free_x = style == STYLE_PATH;
    const series data = {.style = style,
                         .count = count,
                         .x = {free_x ? values + 1 : NULL, 1},
                         .y = {values, 1},
                         .upper = {values + 1, 1},
                         .flags = flags};
    if (style <= STYLE_PATH || style >= STYLE_BAND)
        ck_assert_uint_lt(strlen(drawn(&memory, (chart){0}, data)), free_x ? 700000 : 40000);
}
END_TEST

START_TEST(a_lone_spike_survives_thinning)
{
    SCOPED_ARENA(memory);
    double *values = TAKE(&memory, double, 100000);
    values[50001] = 1;
    const char *text = drawn(&memory, (chart){0}, (series){.count = 100000, .y = {values, 1}});
    ck_assert_ptr_nonnull(strstr(text, " 9.4L")); /* a twenty-second of the height from the top */
}
END_TEST

static const struct {
    axis axis;
    double ends[2];
    const char *label;
} axes[] = {
    {{0}, {0, 1}, ">0.4<"},
    {{0}, {-3e-9, 5e-9}, ">2e-09<"},
    {{0}, {1700, 1979}, ">1800<"},
    {{0}, {5, 5}, ">5.0<"},
    {{0}, {NAN, INFINITY}, ">0.4<"},
    {{0}, {-1e308, 1e308}, ">0.4<"},
    {{.logarithmic = true}, {1e-12, 1}, ">1e-06<"},
    {{.logarithmic = true}, {1, 100}, ">20<"},
    {{.logarithmic = true}, {2, 3}, ">2.4<"},
    {{.clock = UNI_CLOCK_MONTHS}, {-480, 300}, ">1950<"},
    {{.clock = UNI_CLOCK_DAYS}, {0, 365}, ">1970-07<"},
    {{.clock = UNI_CLOCK_DAYS}, {0, 7}, ">1970-01-05<"},
    {{.clock = UNI_CLOCK_SECONDS}, {0, 86400}, ">12:00<"},
    {{.clock = UNI_CLOCK_SECONDS}, {60, 61}, ">00:01:00.500<"},
};

START_TEST(ticks_are_round)
{
    SCOPED_ARENA(memory);
    const series data = {.count = 2, .x = {axes[_i].ends, 1}, .y = {(double[]){70, 90}, 1}};
    const char *text = drawn(&memory, (chart){.x = axes[_i].axis}, data);
    ck_assert_msg(strstr(text, axes[_i].label), "there is no tick %s", axes[_i].label);
}
END_TEST

START_TEST(markup_stays_text)
{
    SCOPED_ARENA(memory);
    const char *name = "<b a=\"1\">&\a";
    const char *text = drawn(&memory, (chart){name, {.label = name}, {.label = name}},
                             (series){name, .count = 1, .y = {(double[]){1}, 1}});
    ck_assert(!strstr(text, "<b") && !strchr(text, '\a'));
    ck_assert_ptr_nonnull(strstr(text, "&#60;b a=&#34;1&#34;&#62;&#38;"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_million_points_stay_small, STYLE_LINE, STYLE_SHADE + 1);
    tcase_add_test(tests, a_lone_spike_survives_thinning);
    add_each(tests, ticks_are_round, axes);
    tcase_add_test(tests, markup_stays_text);
}
