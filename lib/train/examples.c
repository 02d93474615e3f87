#include "train/examples.h"

#include "base/numbers.h"

/* Of each ten patterns, one validates and one tests. A run is split in time if that leaves each
 * of those a few examples; shorter runs are assigned whole, like patterns. */
enum {
    GROUP = 10,
    TRAINING_PER_GROUP = GROUP - 2,
    LEAST_TO_SPLIT = 3 * GROUP
};

/* Successive examples, or successive usable patterns, from `row` on; `before` precede them. */
typedef struct uni_example_span {
    size_t row, before;
} uni_example_span;

typedef struct span_list {
    uni_example_span *spans; /* NULL: only count */
    size_t span_count, count, next_row;
} span_list;

uni_window uni_window_of(const uni_scheme *scheme, double dt, size_t ahead)
{
    return (uni_window){.lookback = uni_scheme_lookback(scheme),
                        .ahead = ahead,
                        .dt = dt,
                        .longest = uni_scheme_takes_uneven_steps(scheme) ? UNI_GAP * fabs(dt) : 0,
                        .last_inputs = scheme->hold == UNI_HOLD_LINEAR || scheme->feedthrough};
}

static void append(span_list *list, size_t row, size_t stride)
{
    if (list->count == 0 || row != list->next_row) {
        if (list->spans)
            list->spans[list->span_count] = (uni_example_span){row, list->count};
        list->span_count++;
    }
    list->count++;
    list->next_row = row + stride;
}

/* Which of its ten the validation pattern is; the test pattern is five on. The place varies, so
 * that patterns on a grid are not split by one of their coordinates. */
static size_t held_out_place(size_t ten)
{
    return (size_t)(((ten + 1) * UINT64_C(0x9E3779B97F4A7C15)) >> 32) % GROUP;
}

/* The last ten, if incomplete, holds out its last patterns: 725 give 580, 73 and 72. */
static uni_subset subset_of(size_t index, size_t total)
{
    const size_t ten = index / GROUP, place = index % GROUP, rest = total % GROUP;
    if (ten == total / GROUP) {
        const size_t training = (rest * TRAINING_PER_GROUP + GROUP / 2) / GROUP;
        return place < training ? UNI_TRAINING : place == training ? UNI_VALIDATION : UNI_TEST;
    }
    const size_t offset = (place + GROUP - held_out_place(ten)) % GROUP;
    return offset == 0 ? UNI_VALIDATION : offset == GROUP / 2 ? UNI_TEST : UNI_TRAINING;
}

static size_t share_of_ten(uni_subset subset)
{
    return subset == UNI_TRAINING ? TRAINING_PER_GROUP : 1;
}

/* How many of the first `end` patterns go to the subset. */
static size_t assigned_before(uni_subset subset, size_t end, size_t total)
{
    size_t count = end / GROUP * share_of_ten(subset);
    for (size_t index = end - end % GROUP; index < end; index++)
        count += subset_of(index, total) == subset;
    return count;
}

/* Which pattern is number `rank` of the subset: subset_of() undone. */
static size_t assigned_pattern(uni_subset subset, size_t rank, size_t total)
{
    const size_t ten = subset == UNI_TRAINING ? rank / TRAINING_PER_GROUP : rank;
    if (ten >= total / GROUP) {
        size_t to_skip = rank - total / GROUP * share_of_ten(subset), index = total - total % GROUP;
        while (subset_of(index, total) != subset || to_skip-- > 0)
            index++;
        return index;
    }
    const size_t held_out = held_out_place(ten), earlier = held_out % (GROUP / 2);
    if (subset != UNI_TRAINING)
        return ten * GROUP + (held_out + (subset == UNI_TEST ? GROUP / 2 : 0)) % GROUP;
    const size_t place = rank % TRAINING_PER_GROUP;
    return ten * GROUP + place + (place >= earlier) + (place + 1 >= earlier + GROUP / 2);
}

size_t uni_patterns_for(size_t training)
{
    return uni_divide_up(training, TRAINING_PER_GROUP) * GROUP;
}

static bool step_fits(const uni_examples *examples, size_t row)
{
    const uni_data *data = examples->data;
    const uni_window *window = &examples->window;
    const double h = uni_row_time(data, row) - uni_row_time(data, row - 1);
    if (window->longest == 0)
        return uni_same_step(h, window->dt, uni_row_time(data, row));
    return data->kind == UNI_DATA_PATTERNS || fabs(h) <= window->longest;
}

/* Counts the examples of a run, and if there are lists, assigns them by their number: those
 * below bounds[s] go to list s. */
static size_t scan_run(const uni_examples *examples, size_t run, const size_t *bounds,
                       span_list *lists)
{
    const uni_data *data = examples->data;
    const uni_window *window = &examples->window;
    size_t count = 0, whole = 0; /* rows in an unbroken chain up to the previous one */
    for (size_t row = data->run_starts[run]; row < data->run_starts[run + 1]; row++) {
        if (whole > 0 && !step_fits(examples, row))
            whole = 0;
        const bool outputs = uni_all_finite(data->signals.outputs, uni_row_outputs(data, row));
        const bool inputs =
            uni_all_finite(data->width - 1 - data->signals.outputs, uni_row_inputs(data, row));
        if (whole >= window->lookback + window->ahead && outputs &&
            (inputs || !window->last_inputs)) {
            if (lists)
                append(&lists[(count >= bounds[0]) + (count >= bounds[1])], row - window->ahead, 1);
            count++;
        }
        whole = outputs && inputs ? whole + 1 : 0;
    }
    return count;
}

static size_t pattern_length(const uni_data *data)
{
    return data->run_starts[1] - data->run_starts[0];
}

/* Patterns have one list, of those that are whole; the subsets follow by arithmetic. */
static void list_patterns(const uni_examples *examples, span_list *list)
{
    const uni_data *data = examples->data;
    for (size_t run = 0; run < data->runs; run++)
        if (scan_run(examples, run, NULL, NULL) == examples->per_pattern)
            append(list, data->run_starts[run], pattern_length(data));
}

static size_t count_short_runs(const uni_examples *examples)
{
    size_t short_runs = 0;
    for (size_t run = 0; run < examples->data->runs; run++) {
        const size_t count = scan_run(examples, run, NULL, NULL);
        short_runs += count > 0 && count < LEAST_TO_SPLIT;
    }
    return short_runs;
}

static void list_runs(const uni_examples *examples, span_list *lists)
{
    const size_t short_runs = examples->pattern_total;
    size_t short_run = examples->patterns_before;
    for (size_t run = 0; run < examples->data->runs; run++) {
        const size_t count = scan_run(examples, run, NULL, NULL);
        size_t bounds[] = {count - 2 * (count / GROUP), count - count / GROUP};
        if (count > 0 && count < LEAST_TO_SPLIT && short_runs >= GROUP) {
            const uni_subset subset = subset_of(short_run++, short_runs);
            bounds[0] = subset == UNI_TRAINING ? count : 0;
            bounds[1] = subset == UNI_TEST ? 0 : count;
        }
        scan_run(examples, run, bounds, lists);
    }
}

/* The sums of `count` over the lower ranks, and over all. */
static uni_status count_over_ranks(uni_session *session, size_t count, size_t *before,
                                   size_t *total)
{
    *before = 0;
    *total = count;
    if (!session->shared)
        return UNI_OK;
    const size_t rank = session->options->rank, ranks = session->options->ranks;
    UNI_SCOPED_POOL(pool);
    double *counts = UNI_TAKE(&pool, double, ranks);
    UNI_TRY(pool.status);
    counts[rank] = (double)count;
    UNI_TRY(uni_session_sum(session, ranks, counts));
    for (size_t other = 0; other < ranks; other++) {
        *before += other < rank ? (size_t)counts[other] : 0;
        *total += other != rank ? (size_t)counts[other] : 0;
    }
    return UNI_OK;
}

static span_list with_room(uni_pool *pool, const span_list *counted)
{
    return (span_list){.spans = UNI_TAKE(pool, uni_example_span, counted->span_count)};
}

static uni_status split_patterns(uni_examples *examples, uni_pool *pool, uni_session *session)
{
    span_list counted = {0};
    list_patterns(examples, &counted);
    span_list list = with_room(pool, &counted);
    UNI_TRY(pool->status);
    if (counted.count == examples->data->runs) /* all are whole: one span, from row 0 */
        list = (span_list){list.spans, .span_count = 1, .count = counted.count};
    else
        list_patterns(examples, &list);
    UNI_TRY(count_over_ranks(session, list.count, &examples->patterns_before,
                             &examples->pattern_total));

    const size_t first = examples->patterns_before, total = examples->pattern_total;
    for (uni_subset subset = 0; subset < UNI_SUBSET_COUNT; subset++) {
        const size_t before = assigned_before(subset, first, total);
        const size_t own = assigned_before(subset, first + list.count, total) - before;
        examples->subsets[subset] = (uni_example_list){
            .count = own * examples->per_pattern,
            .total = assigned_before(subset, total, total) * examples->per_pattern,
            .before = before * examples->per_pattern,
            .whole_before = before * examples->per_pattern,
            .spans = list.spans,
            .span_count = list.span_count};
    }
    return UNI_OK;
}

static uni_status split_runs(uni_examples *examples, uni_pool *pool, uni_session *session)
{
    UNI_TRY(count_over_ranks(session, count_short_runs(examples), &examples->patterns_before,
                             &examples->pattern_total));
    span_list lists[UNI_SUBSET_COUNT] = {0};
    list_runs(examples, lists);
    for (uni_subset subset = 0; subset < UNI_SUBSET_COUNT; subset++)
        lists[subset] = with_room(pool, &lists[subset]);
    UNI_TRY(pool->status);
    list_runs(examples, lists);
    for (uni_subset subset = 0; subset < UNI_SUBSET_COUNT; subset++) {
        uni_example_list *list = &examples->subsets[subset];
        *list = (uni_example_list){.count = lists[subset].count,
                                   .spans = lists[subset].spans,
                                   .span_count = lists[subset].span_count};
        UNI_TRY(count_over_ranks(session, list->count, &list->before, &list->total));
        list->whole_before = list->before;
    }
    return UNI_OK;
}

uni_status uni_examples_init(uni_examples *examples, uni_pool *pool, const uni_data *data,
                             uni_window window, uni_session *session)
{
    UNI_REQUIRE(data->runs > 0, "the data set is empty; add runs or patterns to it");
    if (data->kind == UNI_DATA_DERIVATIVES)
        window = (uni_window){.dt = window.dt, .last_inputs = true};
    *examples =
        (uni_examples){.data = data, .window = window, .exact = data->kind != UNI_DATA_RUNS};
    const size_t rows = window.lookback + 1 + window.ahead;
    if (data->kind == UNI_DATA_RUNS) {
        UNI_TRY(split_runs(examples, pool, session));
    } else {
        UNI_REQUIRE(pattern_length(data) >= rows,
                    "this model needs %zu successive rows, and each pattern has %zu; give runs "
                    "instead, or choose a method without history",
                    rows, pattern_length(data));
        examples->per_pattern = pattern_length(data) - rows + 1;
        UNI_TRY(split_patterns(examples, pool, session));
    }
    UNI_REQUIRE(examples->subsets[UNI_TRAINING].total > 0,
                "nothing to learn from: the model needs %zu successive rows, %g apart, with no "
                "missing value; give longer runs, or use uni_fit(), which accepts missing values",
                rows, fabs(window.dt));
    return UNI_OK;
}

static size_t unthinned(double stride, size_t index)
{
    return (size_t)((double)index * stride);
}

/* How many of the first `end` examples a thinned list keeps. */
static size_t kept_before(double stride, size_t end)
{
    size_t count = (size_t)((double)end / stride);
    while (unthinned(stride, count) < end)
        count++;
    return count;
}

uni_examples uni_examples_thinned(const uni_examples *examples, size_t wanted)
{
    /* The golden ratio's fraction keeps the stride out of step with any grid or period. */
    const size_t whole_stride = examples->subsets[UNI_TRAINING].total / wanted;
    const double stride = (double)whole_stride - (3 - sqrt(5)) / 2;
    uni_examples thinned = *examples;
    for (uni_subset subset = UNI_TRAINING; stride > 1 && subset <= UNI_VALIDATION; subset++) {
        uni_example_list *list = &thinned.subsets[subset];
        list->stride = stride;
        list->before = kept_before(stride, list->whole_before);
        list->count = kept_before(stride, list->whole_before + list->count) - list->before;
        list->total = kept_before(stride, list->total);
    }
    return thinned;
}

static const uni_example_span *span_holding(const uni_example_list *list, size_t index)
{
    size_t low = 0, high = list->span_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (list->spans[middle].before <= index)
            low = middle;
        else
            high = middle;
    }
    return &list->spans[low];
}

size_t uni_example_row(const uni_examples *examples, uni_subset subset, size_t index)
{
    const uni_example_list *list = &examples->subsets[subset];
    const size_t each = examples->per_pattern;
    if (list->stride > 0)
        index = unthinned(list->stride, list->before + index) - list->whole_before;
    if (each == 0) {
        const uni_example_span *span = span_holding(list, index);
        return span->row + index - span->before;
    }
    /* Mostly a pattern is one example, and the division is saved. */
    const size_t number = list->whole_before + index, rank = each > 1 ? number / each : number;
    const size_t pattern =
        assigned_pattern(subset, rank, examples->pattern_total) - examples->patterns_before;
    const uni_example_span *span = span_holding(list, pattern);
    return span->row + (pattern - span->before) * pattern_length(examples->data) +
           examples->window.lookback + number - rank * each;
}

uni_status uni_example_patterns(const uni_examples *examples, const uni_scheme *scheme,
                                uni_example_range range, size_t lanes, double *z, double *targets)
{
    size_t rows[UNI_MOST_LANES];
    for (size_t p = 0; p < range.count; p++) {
        rows[p] = uni_example_row(examples, range.subset, range.first + p * range.stride);
        /* A large set comes from memory while the other rows are being found. */
        const double *row = examples->data->values + rows[p] * examples->data->width;
        __builtin_prefetch(row);
        __builtin_prefetch(row + examples->data->width);
    }
    UNI_TRY(uni_scheme_patterns(
        scheme, examples->data,
        (uni_pattern_block){range.count, lanes, rows, examples->reversed, z, targets}));
    const double *defects = examples->reversed ? NULL : examples->subsets[range.subset].defects;
    const size_t values = defects ? uni_scheme_values(scheme) : 0;
    for (size_t k = 0; k < values; k++)
        for (size_t p = 0; p < range.count; p++)
            targets[k * lanes + p] += defects[(range.first + p * range.stride) * values + k];
    return UNI_OK;
}

uni_status uni_example_pattern(const uni_examples *examples, const uni_scheme *scheme,
                               uni_subset subset, size_t index, double *z, double *target)
{
    return uni_example_patterns(examples, scheme, (uni_example_range){subset, index, 1, 1}, 1, z,
                                target);
}
