/* The two rules by which a structure is chosen.
 *
 * Successive halving (Jamieson and Talwalkar, 2016). All candidates are trained under a small
 * budget of work; the worse half is dropped, and the others go on under twice the budget, until one
 * is left to have the rest. The owner keeps the best of those that finish.
 *
 * The one-standard-error rule (Breiman and others, 1984). Where scores are noisy, the owner keeps
 * the simplest candidate that is not clearly worse than the best. */
#ifndef UNI_SELECT_SELECTOR_H
#define UNI_SELECT_SELECTOR_H

#include "optimise/session.h"

/* Where a candidate stands after its training so far. */
typedef struct uni_standing {
    double spent;  /* in all */
    double score;  /* the lower, the more promising */
    bool finished; /* it needs no more training, or cannot gain by any */
} uni_standing;

typedef struct uni_selector {
    void *context;
    size_t count; /* of the candidates, the likeliest first */
    double budget;

    /* Shares of the budget: for the first rung, and at most for all rungs. Each later rung spends
     * about half as much as the first. */
    double first_rung, all_rungs;

    /* Trains a candidate until it has spent the budget in all. With `last`, it will get no more. */
    uni_status (*train)(void *context, size_t candidate, double budget, bool last,
                        uni_standing *standing);
} uni_selector;

/* After an interrupt, the most promising candidate is asked to finish with what it has. */
uni_status uni_select(const uni_selector *selector, uni_session *session);

enum {
    UNI_MOST_BLOCKS = 8
};

/* A candidate's loss on blocks of held-out data. The lower, the better; infinite if it failed. */
typedef struct uni_losses {
    size_t blocks;
    double of_block[UNI_MOST_BLOCKS];
    double complexity; /* only its order matters */
} uni_losses;

double uni_mean_loss(const uni_losses *losses);

/* Whether `a` has the lower mean by more than one standard error of the paired differences, and by
 * enough to matter. */
bool uni_is_clearly_better(const uni_losses *a, const uni_losses *b);

/* The index of the simplest candidate within one standard error of the best. */
size_t uni_simplest_good(size_t count, const uni_losses *losses);

#endif
