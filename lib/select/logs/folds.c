#include "select/logs/folds.h"

#include "base/numbers.h"

enum {
    LONG_LOG = 16000,      /* values: one fold is then enough to validate by */
    MOST_HELD_OUT = 16384, /* rows */
    SHORTEST_BLOCK = 4,
    SHORTEST_WARMUP = 16,
    LONGEST_WARMUP = 50
};

static size_t usual_warmup(const uni_prepared_log *log)
{
    const size_t wanted = uni_min(uni_max(log->rows / 30, SHORTEST_WARMUP), LONGEST_WARMUP);
    return uni_min(wanted, uni_min(uni_divide_up(log->typical_rows, 3), log->rows / 8));
}

/* Cuts the last folds->rows of the `open` rows, those after each stretch's lead, into blocks. */
static void cut_pieces(uni_folds *folds, uni_row_ranges stretches, size_t lead, size_t open)
{
    size_t skipped = open - folds->rows, offset = 0;
    for (size_t s = 0; s < stretches.count; s++) {
        const uni_row_range stretch = stretches.items[s];
        size_t k = uni_min(lead + skipped, stretch.rows);
        skipped -= k - uni_min(lead, k);
        while (k < stretch.rows) {
            const size_t block = offset * folds->blocks / folds->rows;
            const size_t end = uni_divide_up((block + 1) * folds->rows, folds->blocks);
            const size_t rows = uni_min(end - offset, stretch.rows - k);
            folds->pieces[folds->piece_count++] =
                (uni_held_out_piece){stretch.first + k, rows, k, block, offset};
            k += rows;
            offset += rows;
        }
    }
}

static uni_status make_fold(uni_folds *folds, uni_pool *pool, const uni_prepared_log *log,
                            size_t index)
{
    bool *held_out = UNI_TAKE(pool, bool, log->data->rows);
    uni_row_range *items = UNI_TAKE(pool, uni_row_range, log->stretches.count + folds->piece_count);
    UNI_TRY(pool->status);
    for (const uni_held_out_piece *at = folds->pieces; at < folds->pieces + folds->piece_count;
         at++)
        if (uni_fold_of(folds, at) == index)
            memset(held_out + at->first, true, at->rows);
    size_t count = 0;
    for (size_t s = 0; s < log->stretches.count; s++) {
        const uni_row_range stretch = log->stretches.items[s];
        for (size_t row = stretch.first; row < stretch.first + stretch.rows; row++) {
            if (!held_out[row] && (row == stretch.first || held_out[row - 1]))
                items[count++].first = row;
            if (!held_out[row])
                items[count - 1].rows++;
        }
    }
    folds->items[index] = (uni_fold){{count, items}, folds->count > 1 ? held_out : NULL};
    return UNI_OK;
}

uni_status uni_folds_init(uni_folds *folds, uni_pool *pool, const uni_prepared_log *log,
                          size_t memory)
{
    *folds = (uni_folds){.whole = {log->stretches, NULL}, .warmup = usual_warmup(log)};
    const size_t lead = folds->warmup + memory + uni_max(log->options->ahead, 1) - 1;
    size_t open = 0;
    for (size_t s = 0; s < log->stretches.count; s++)
        open += log->stretches.items[s].rows - uni_min(lead, log->stretches.items[s].rows);
    UNI_REQUIRE(open > 0,
                "no run has the %zu rows that it takes to set a state and judge a forecast; give "
                "longer runs, use fewer lags or look less far ahead",
                lead + 1);
    const bool long_log = log->rows * log->data->signals.outputs >= LONG_LOG;
    folds->rows = long_log ? uni_min(uni_divide_up(open, 5), MOST_HELD_OUT) : open;
    folds->blocks = uni_min(uni_divide_up(folds->rows, SHORTEST_BLOCK), UNI_MOST_BLOCKS);
    folds->count = long_log ? 1 : uni_min(folds->blocks, UNI_MOST_FOLDS);
    folds->pieces = UNI_TAKE(pool, uni_held_out_piece, log->stretches.count + folds->blocks);
    UNI_TRY(pool->status);
    cut_pieces(folds, log->stretches, lead, open);
    for (size_t f = 0; f < folds->count; f++)
        UNI_TRY(make_fold(folds, pool, log, f));
    return UNI_OK;
}
