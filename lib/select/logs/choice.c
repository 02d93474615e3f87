/* Choosing among the entries, by their losses on held-out blocks. */
#include "select/logs/search.h"

#include "estimate/calibrate.h"

/* In the logarithm of the mean square error: how far behind the best a member may be. */
static const double MARGIN = 1.0;

/* A mean square in standard deviations, and a factor on one: see most_error(). */
static const double FOLLOWS = 0.25, MOST_BIAS = 2;

static bool contends(const uni_entry *entry, uni_contenders among)
{
    const uni_proposal *proposal = uni_proposal_of(entry);
    const uni_family asked = uni_asked_family(proposal->log->options);
    if (uni_mean_loss(&entry->losses) == INFINITY)
        return false;
    if (among == UNI_ALLOWED_ENTRIES)
        return asked == UNI_FAMILY_AUTO || proposal->structure.architecture.family == asked;
    if (among == UNI_INTEGRATING_LINEAR_ENTRIES && proposal->structure.integrators == 0)
        return false;
    return among == UNI_ALL_ENTRIES ||
           (uni_proposal_is_linear(proposal) &&
            (among == UNI_LINEAR_ENTRIES || proposal->structure.order.value > 0));
}

static uni_losses without_block(uni_losses losses, size_t unseen)
{
    if (unseen < losses.blocks && losses.blocks > 1)
        losses.of_block[unseen] = losses.of_block[--losses.blocks];
    return losses;
}

/* Feedback biases free runs by no more than the disturbances, so a model whose free runs are far
 * worse than another's is wrong, whatever its one-step errors. But if no model follows the log in a
 * free run, or the user has said that the loop was closed, the plant may be unstable. */
static double most_error(const uni_selection *search)
{
    const uni_prepared_log *log = search->judge.log;
    double least = INFINITY;
    for (size_t i = 0; log->feedback && i < search->count; i++)
        if (contends(search->entries[i], UNI_ALL_ENTRIES) && !search->entries[i]->wild)
            least = fmin(least, search->entries[i]->error);
    return least < FOLLOWS && !log->options->log.closed_loop.given ? MOST_BIAS * least : NAN;
}

bool uni_selection_passes_over_best(const uni_selection *search)
{
    const uni_entry *best = search->entries[0];
    for (size_t i = 1; i < search->count; i++)
        if (uni_mean_loss(&search->entries[i]->losses) < uni_mean_loss(&best->losses))
            best = search->entries[i];
    return best->error > most_error(search) && best->error > 1;
}

/* Wild entries contend only if there is no other. */
static size_t list_contenders(const uni_selection *search, uni_contenders among, size_t unseen,
                              uni_entry **entries, uni_losses *losses)
{
    const double limit = most_error(search);
    size_t count = 0;
    for (int wild = 0; wild <= 1 && count == 0; wild++)
        for (size_t i = 0; i < search->count; i++) {
            uni_entry *entry = search->entries[i];
            if ((entry->wild || entry->error > limit) != wild || !contends(entry, among))
                continue;
            entries[count] = entry;
            losses[count++] = without_block(entry->losses, unseen);
        }
    return count;
}

uni_entry *uni_selection_choose(const uni_selection *search, uni_contenders among, bool simplest,
                                size_t unseen)
{
    uni_entry *entries[UNI_MOST_ENTRIES];
    uni_losses losses[UNI_MOST_ENTRIES];
    const size_t count = list_contenders(search, among, unseen, entries, losses);
    for (size_t i = 0; !simplest && i < count; i++)
        losses[i].complexity = 0;
    return count > 0 ? entries[uni_simplest_good(count, losses)] : NULL;
}

static size_t least_of(size_t count, const uni_losses *losses)
{
    size_t least = 0;
    for (size_t i = 1; i < count; i++)
        least = uni_mean_loss(&losses[i]) < uni_mean_loss(&losses[least]) ? i : least;
    return least;
}

/* The median stands for the mean of the members that are no outliers. */
static void combine(uni_choice_of_entries *chosen, const uni_judge *judge)
{
    double values[UNI_MAX_MEMBERS];
    for (size_t at = 0; at < uni_prediction_count(judge); at++) {
        for (size_t m = 0; m < chosen->count; m++)
            values[m] = chosen->entries[m]->predictions[at];
        chosen->predictions[at] = uni_median(chosen->count, values);
    }
}

/* An ensemble has one observer. Latent states need it to filter, and a filter of many lags costs
 * their cube. */
static bool filters_clash(const uni_entry *latent, const uni_entry *lagged)
{
    return uni_proposal_of(latent)->structure.order.value > 0 &&
           lagged->lags > UNI_MOST_FILTERED_LAGS;
}

void uni_selection_choose_entries(uni_choice_of_entries *chosen, const uni_selection *search,
                                  size_t most, size_t unseen)
{
    uni_entry *entries[UNI_MOST_ENTRIES] = {0};
    uni_losses losses[UNI_MOST_ENTRIES];
    const size_t count = list_contenders(search, UNI_ALLOWED_ENTRIES, unseen, entries, losses);
    chosen->count = 0;
    if (count == 0)
        return;
    const size_t asked = search->judge.log->options->members;
    const double limit = uni_mean_loss(&losses[least_of(count, losses)]) + MARGIN;
    size_t next = uni_simplest_good(count, losses);
    /* Under feedback a wrong dead time costs little in one-step errors, and much in the gain. */
    const uni_prepared_log *delayed = uni_proposal_of(entries[next])->log;
    for (size_t i = 0; delayed->feedback && i < count; i++)
        if (uni_proposal_of(entries[i])->log != delayed)
            losses[i].blocks = 0;
    do {
        chosen->entries[chosen->count++] = entries[next];
        losses[next].blocks = 0;
        for (size_t i = 0; i < count; i++)
            if (filters_clash(entries[next], entries[i]) ||
                filters_clash(entries[i], entries[next]))
                losses[i].blocks = 0;
        next = least_of(count, losses);
    } while (chosen->count < most && losses[next].blocks > 0 &&
             (uni_mean_loss(&losses[next]) < limit || chosen->count * search->folds.count < asked));
    if (chosen->predictions)
        combine(chosen, &search->judge);
}
