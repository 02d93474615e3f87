/* The held-out rows of a log: blocks in time, which the folds take in turn. */
#ifndef UNI_SELECT_LOGS_FOLDS_H
#define UNI_SELECT_LOGS_FOLDS_H

#include "select/logs/candidate.h"
#include "select/selector.h"

enum {
    UNI_MOST_FOLDS = 4
};

/* The rows of one block in one stretch. */
typedef struct uni_held_out_piece {
    size_t first, rows;
    size_t before; /* the stretch's rows before them */
    size_t block;
    size_t offset; /* among all held-out rows */
} uni_held_out_piece;

typedef struct uni_folds {
    size_t count; /* 1 for a long log, which holds out its last rows */
    uni_fold items[UNI_MOST_FOLDS], whole;
    size_t blocks;
    size_t piece_count, rows;
    uni_held_out_piece *pieces;
    size_t warmup; /* the rows that set a state, on top of a model's lags and dead time */
} uni_folds;

/* The first rows of a stretch are never held out: a warm-up, and `memory` more. */
uni_status uni_folds_init(uni_folds *folds, uni_pool *pool, const uni_prepared_log *log,
                          size_t memory);

static inline size_t uni_fold_of(const uni_folds *folds, const uni_held_out_piece *piece)
{
    return piece->block * folds->count / folds->blocks;
}

#endif
