/* Training an entry's candidates across threads, and judging them. */
#include "select/logs/search.h"

#include "base/clock.h"

#include <stdio.h>

enum {
    /* A large candidate gets fewer rows, down to the least, so as to afford some iterations. */
    LEAST_ROWS = 2048,
    LEAST_ITERATIONS = 40,
    /* On the rows that it had not seen a candidate may be far off, so it takes them in over a
     * shorter horizon. */
    RENEWED_STEPS = 128,
    LAST_ITERATIONS = 60
};
static const double LEAST_LAST_DAMPING = 1e-6;

uni_status uni_selection_add(uni_selection *search, const uni_proposal *proposal, uni_entry **entry)
{
    uni_entry *made = *entry = UNI_TAKE(&search->pool, uni_entry, 1);
    double *predictions = UNI_TAKE(&search->pool, double, uni_prediction_count(&search->judge));
    UNI_TRY(search->pool.status);
    made->predictions = predictions;
    for (size_t f = 0; f < search->folds.count; f++)
        made->candidates[f] =
            (uni_candidate){.fold = &search->folds.items[f],
                            .proposal = *proposal,
                            .random = uni_random_stream(proposal->log->options->seed,
                                                        search->count * UNI_MOST_FOLDS + f)};
    search->entries[search->count++] = made;
    return UNI_OK;
}

void uni_selection_release(uni_selection *search)
{
    for (size_t i = 0; i < search->count; i++)
        for (size_t f = 0; f < search->folds.count; f++)
            uni_candidate_release(&search->entries[i]->candidates[f]);
    uni_data_free(UNI_MOVE(search->judge.stressed));
    uni_pool_free(&search->pool);
    search->count = 0;
}

double uni_entry_work(const uni_entry *entry)
{
    double work = 0;
    for (size_t f = 0; f < UNI_MOST_FOLDS; f++)
        work += entry->candidates[f].work;
    return work;
}

/* Under a time limit the clock decides or, with an effort too, whichever runs out first. */
double uni_selection_spent(const uni_selection *search)
{
    const uni_session *session = search->interrupt->session;
    const double of_work = search->work / search->budget;
    if (uni_is_interrupted(search->interrupt))
        return INFINITY;
    if (session->deadline == 0)
        return of_work;
    const double of_time =
        (uni_seconds() - search->began) / fmax(session->deadline - search->began, 1e-9);
    return session->options->effort > 0 ? fmax(of_time, of_work) : of_time;
}

typedef struct instalment {
    uni_selection *search;
    uni_entry *entry;
    double work;    /* of each candidate: in all or, if `last`, on top of what it has had */
    bool last;      /* on all rows */
    bool essential; /* there is no result without it */
    double error;   /* of the best entry so far, for the progress */
    bool tame[UNI_MOST_FOLDS];
    uni_status statuses[UNI_MOST_FOLDS];
    char messages[UNI_MOST_FOLDS][UNI_MESSAGE_SIZE];
} instalment;

typedef struct training_thread {
    const instalment *instalment;
    const uni_poller *poller;
} training_thread;

static bool is_interrupted(void *context)
{
    const training_thread *at = context;
    const uni_selection *search = at->instalment->search;
    const uni_session *session = search->interrupt->session;
    const double share =
        (uni_selection_spent(search) - session->from) / (session->to - session->from);
    if (at->poller->on_calling_thread)
        uni_interrupt_report(search->interrupt, share > 0 ? fmin(share, 1) : 0,
                             at->instalment->error);
    return uni_is_interrupted(search->interrupt);
}

static void take_all_rows(uni_candidate *candidate, const uni_folds *folds)
{
    candidate->fold = &folds->whole;
    candidate->finished = false;
    candidate->damping = fmax(candidate->damping, LEAST_LAST_DAMPING);
    if (folds->count > 1 && candidate->track)
        candidate->steps = uni_min(candidate->steps, RENEWED_STEPS);
    if (candidate->iterations == 0) /* it is all its start */
        uni_candidate_release(candidate);
}

/* An interrupt cuts an essential candidate's training short, but not its start. */
static uni_status train(const instalment *self, uni_candidate *candidate, uni_poller *poller)
{
    uni_candidate_budget budget = {.iterations = self->last ? LAST_ITERATIONS : SIZE_MAX,
                                   .work = self->work + (self->last ? candidate->work : 0),
                                   .rows = SIZE_MAX,
                                   .team = poller->team,
                                   .interrupted = is_interrupted,
                                   .context = &(training_thread){self, poller}};
    poller->grace = self->essential ? INFINITY : UNI_TRAINING_GRACE;
    UNI_TRY(uni_team_poll(poller->team));
    if (self->last)
        take_all_rows(candidate, &self->search->folds);
    if (!candidate->model)
        UNI_TRY(uni_candidate_start(candidate, &budget));
    const double affordable = budget.work / (LEAST_ITERATIONS * uni_candidate_row_cost(candidate));
    budget.rows = (size_t)uni_clamp(affordable, LEAST_ROWS, UNI_MAX_COUNT);

    poller->grace = UNI_TRAINING_GRACE;
    uni_status status = uni_candidate_train(candidate, &budget);
    if (status == UNI_OK)
        status = uni_candidate_extend_track(candidate, budget.rows, poller->team);
    return self->essential && status == UNI_ERR_CANCELLED ? UNI_OK : status;
}

static uni_status judge(instalment *self, size_t fold)
{
    uni_candidate *candidate = &self->entry->candidates[fold];
    const uni_judge *judge = &self->search->judge;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(uni_candidates_join(&model, 1, &(const uni_candidate *){candidate}, judge->log));
    UNI_TRY(uni_judge_predict(judge, model, fold, self->entry->predictions, &candidate->work));
    return uni_judge_tameness(judge, model, &candidate->proposal, NULL, &self->tame[fold]);
}

/* A candidate that breaks down is no failure of the search. */
static uni_status run_fold(void *context, size_t fold, uni_poller *poller)
{
    instalment *self = context;
    uni_status status = train(self, &self->entry->candidates[fold], poller);
    if (status == UNI_OK && !self->last)
        status = judge(self, fold);
    self->statuses[fold] = status;
    if (status != UNI_OK)
        (void)snprintf(self->messages[fold], UNI_MESSAGE_SIZE, "%s", uni_last_error());
    const bool broke_down = status == UNI_ERR_DIVERGED || status == UNI_ERR_NUMERIC ||
                            status == UNI_ERR_ARGUMENT || status == UNI_ERR_CANCELLED;
    return broke_down ? UNI_OK : status;
}

/* Threads go across the folds or, if there is one, across its windows. */
static uni_status run_instalment(instalment *self)
{
    uni_selection *search = self->search;
    const size_t folds = search->folds.count;
    const uni_entry *best = uni_selection_choose(search, UNI_ALL_ENTRIES, false, SIZE_MAX);
    self->error = best ? exp(uni_mean_loss(&best->losses)) : NAN;
    search->work -= uni_entry_work(self->entry);
    const uni_status status = uni_run_polled(
        search->interrupt, (uni_polled_job){folds, run_fold, self, UNI_TRAINING_GRACE, folds == 1});
    search->work += uni_entry_work(self->entry);
    return status;
}

/* Any linear model is simpler than any other, and a network, which is linear beyond the data, than
 * a polynomial. Then the free parameters count, and the dead times among them. A transform
 * wins a tie, since it steadies the variance that intervals rest on. */
static double complexity_of(const uni_candidate *candidate)
{
    const uni_scheme *scheme = candidate->model->members;
    const uni_proposal *proposal = &candidate->proposal;
    const uni_approximator *maps[] = {scheme->dynamics, scheme->output_map};
    double count = uni_transform_of(proposal) != UNI_TRANSFORM_NONE ? -0.25 : 0;
    for (size_t m = 0; m < UNI_COUNT(maps) && maps[m]; m++)
        for (size_t p = 0; p < maps[m]->parameter_count; p++)
            count += !maps[m]->frozen[p];
    for (size_t i = 0; i < scheme->inputs; i++)
        count += proposal->log->inputs[i].dead_time > 0;
    /* A change of basis takes up n^2 + n of them, and leaves an integrator's pole fixed. */
    count -= (double)(scheme->order * (scheme->order + 1)) - (scheme->order > 0 ? 0.5 : 0);
    const bool sparse = maps[0] && maps[0]->family->sparse;
    const int rank = uni_proposal_is_linear(proposal) ? 0 : sparse ? 2 : 1;
    return rank * (double)UNI_MAX_COUNT + count;
}

uni_status uni_entry_train(uni_entry *entry, uni_selection *search, double work)
{
    const size_t folds = search->folds.count;
    const uni_family asked = uni_asked_family(search->judge.log->options);
    const bool allowed =
        asked == UNI_FAMILY_AUTO || asked == uni_proposal_of(entry)->structure.architecture.family;
    const uni_entry *result = uni_selection_choose(
        search, allowed ? UNI_ALLOWED_ENTRIES : UNI_ALL_ENTRIES, false, SIZE_MAX);
    instalment self = {search, entry, work / (double)folds,
                       .essential = !result || result == entry};
    UNI_TRY(run_instalment(&self));
    entry->losses.blocks = 0;
    size_t tame = 0;
    for (size_t f = 0; f < folds; f++) {
        tame += self.tame[f];
        if (self.statuses[f] == UNI_OK)
            continue;
        if (self.statuses[f] != UNI_ERR_CANCELLED) {
            search->failure = self.statuses[f];
            memcpy(search->message, self.messages[f], sizeof search->message);
        }
        return UNI_OK;
    }
    uni_judge_losses(&search->judge, entry->predictions, &entry->losses);
    entry->wild = 2 * tame < folds;
    entry->error = uni_judge_mse(&search->judge, entry->predictions, true);
    const uni_scheme *scheme = entry->candidates->model->members;
    entry->lags = scheme->order > 0 ? 0 : scheme->outputs * scheme->output_channels->lags;
    entry->losses.complexity = complexity_of(entry->candidates);
    return UNI_OK;
}

uni_status uni_entry_finish(uni_entry *entry, uni_selection *search, double work)
{
    instalment self = {search, entry, work / (double)search->folds.count, .last = true,
                       .essential = true};
    return uni_is_interrupted(search->interrupt) ? UNI_OK : run_instalment(&self);
}
