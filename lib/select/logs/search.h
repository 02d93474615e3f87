/* The search of uni_fit(): each proposal of the table is trained once on each fold, under
 * successive halving, and is judged on the rows that it has not seen. */
#ifndef UNI_SELECT_LOGS_SEARCH_H
#define UNI_SELECT_LOGS_SEARCH_H

#include "select/logs/interrupt.h"
#include "select/logs/judge.h"
#include "select/logs/table.h"

enum {
    UNI_MOST_ENTRIES = 512,
    UNI_MOST_SCORED_ROWS = 20000
};

/* A proposal, as far as it has been trained. */
typedef struct uni_entry {
    uni_candidate candidates[UNI_MOST_FOLDS];
    double *predictions; /* see judge.h */
    uni_losses losses;   /* infinite if it broke down */
    double error;        /* the mean square of what a user would see, in standard deviations */
    size_t lags;         /* of all its outputs together; 0 with latent states */
    bool wild;           /* most of its candidates failed the test of tameness */
} uni_entry;

typedef struct uni_selection {
    uni_pool pool;
    uni_interrupt *interrupt;
    uni_folds folds;
    uni_judge judge;

    double budget, work; /* in seconds of a nominal core */
    double began;        /* by the clock, for a time limit */

    size_t count;
    uni_entry *entries[UNI_MOST_ENTRIES];
    bool misled;        /* see uni_selection_run() */
    uni_status failure; /* of the latest candidate that broke down, with its message */
    char message[UNI_MESSAGE_SIZE];
} uni_selection;

static inline const uni_proposal *uni_proposal_of(const uni_entry *entry)
{
    return &entry->candidates->proposal;
}

/* entry.c */

/* A new entry, not yet trained. */
uni_status uni_selection_add(uni_selection *search, const uni_proposal *proposal,
                             uni_entry **entry);

/* Trains it until it has had this much work in all, and judges it. */
uni_status uni_entry_train(uni_entry *entry, uni_selection *search, double work);

/* Trains its candidates further on all rows, with this much work more. */
uni_status uni_entry_finish(uni_entry *entry, uni_selection *search, double work);

double uni_entry_work(const uni_entry *entry);

/* The share of the budget that is spent; infinite after an interrupt. */
double uni_selection_spent(const uni_selection *search);

/* How many of the log's rows a finished model is scored on. */
static inline size_t uni_scored_rows(const uni_selection *search)
{
    return uni_is_interrupted(search->interrupt) ? UNI_FEW_ROWS : UNI_MOST_SCORED_ROWS;
}

void uni_selection_release(uni_selection *search);

/* choice.c */

/* Which entries a choice is among. */
typedef enum uni_contenders {
    UNI_ALL_ENTRIES,
    UNI_LINEAR_ENTRIES,
    UNI_LATENT_LINEAR_ENTRIES,
    UNI_INTEGRATING_LINEAR_ENTRIES,
    UNI_ALLOWED_ENTRIES /* those of the family that the user has asked for, if any */
} uni_contenders;

/* By the one-standard-error rule or, unless `simplest`, the best; NULL if all broke down. The block
 * `unseen`, if there is such a one, has no say. */
uni_entry *uni_selection_choose(const uni_selection *search, uni_contenders among, bool simplest,
                                size_t unseen);

/* Whether the best entry is passed over, because its free runs are far worse than another's. */
bool uni_selection_passes_over_best(const uni_selection *search);

typedef struct uni_choice_of_entries {
    size_t count;
    uni_entry *entries[UNI_MAX_MEMBERS];
    double *predictions; /* theirs together; if the caller gives the room */
} uni_choice_of_entries;

/* The entry of the one-standard-error rule, and then the best others that are not far behind. */
void uni_selection_choose_entries(uni_choice_of_entries *chosen, const uni_selection *search,
                                  size_t most, size_t unseen);

/* search.c */

/* `log` is the user's, and `variants` are what candidates train on: one for each set of dead times,
 * the shortest first. On success an allowed entry has been trained; or else the search has ended
 * `misled`: feedback was only detected, and one-step errors favour a model that cannot follow the
 * log in a free run, though another can. Follow it by uni_selection_release(), even if it fails. */
uni_status uni_selection_run(uni_selection *search, const uni_prepared_log *log,
                             size_t variant_count, const uni_prepared_log *const *variants,
                             uni_interrupt *interrupt);

/* final_model.c */

/* The chosen entries, trained on all rows and calibrated, with the figures of the search. */
uni_status uni_selection_build_model(uni_model **model, uni_selection *search,
                                     uni_choice_of_entries *chosen);

#endif
