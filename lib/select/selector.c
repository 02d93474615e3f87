#include "select/selector.h"

#include "base/numbers.h"

/* Two models that nearly agree differ with a tiny standard error. A loss is the logarithm of a mean
 * square, so this is 1% of the error. */
static const double LEAST_GAIN = 0.02;

typedef struct contender {
    size_t candidate;
    uni_standing standing;
} contender;

static int compare_contenders(const void *first, const void *second)
{
    const contender *a = first, *b = second;
    const int order = uni_compare_numbers(&a->standing.score, &b->standing.score);
    return order ? order : (a->candidate > b->candidate) - (a->candidate < b->candidate);
}

uni_status uni_select(const uni_selector *selector, uni_session *session)
{
    UNI_SCOPED_POOL(pool);
    contender *left = UNI_TAKE(&pool, contender, selector->count);
    UNI_TRY(pool.status);
    size_t count = selector->count;
    for (size_t i = 0; i < count; i++)
        left[i] = (contender){i, {.score = INFINITY}};
    double spent = 0, budget = selector->first_rung * selector->budget / (double)count;
    while (count > 1) {
        size_t unfinished = 0;
        for (contender *next = left; next < left + count; next++) {
            const double before = next->standing.spent;
            if (spent < selector->all_rungs * selector->budget &&
                session->interrupt == UNI_STOP_NONE)
                UNI_TRY(selector->train(selector->context, next->candidate, budget, false,
                                        &next->standing));
            spent += next->standing.spent - before;
            if (!next->standing.finished)
                left[unfinished++] = *next;
        }
        qsort(left, unfinished, sizeof *left, compare_contenders);
        count = uni_divide_up(unfinished, 2);
        budget *= 2;
    }
    if (count == 0)
        return UNI_OK;
    return selector->train(selector->context, left->candidate,
                           left->standing.spent + selector->budget - spent, true, &left->standing);
}

double uni_mean_loss(const uni_losses *losses)
{
    double sum = 0;
    for (size_t b = 0; b < losses->blocks; b++)
        sum += losses->of_block[b];
    return sum < INFINITY && losses->blocks > 0 ? sum / (double)losses->blocks : INFINITY;
}

bool uni_is_clearly_better(const uni_losses *a, const uni_losses *b)
{
    const double gain = uni_mean_loss(b) - uni_mean_loss(a), blocks = (double)a->blocks;
    if (!isfinite(gain) || a->blocks < 2)
        return gain > 0;
    double squares = 0;
    for (size_t i = 0; i < a->blocks; i++)
        squares += pow(b->of_block[i] - a->of_block[i] - gain, 2);
    return gain > fmax(sqrt(squares / (blocks * (blocks - 1))), LEAST_GAIN);
}

size_t uni_simplest_good(size_t count, const uni_losses *losses)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = uni_mean_loss(&losses[i]) < uni_mean_loss(&losses[best]) ? i : best;
    size_t simplest = best;
    for (size_t i = 0; i < count; i++) {
        const double simpler = losses[simplest].complexity - losses[i].complexity;
        const bool lower = uni_mean_loss(&losses[i]) < uni_mean_loss(&losses[simplest]);
        if ((simpler > 0 || (simpler == 0 && lower)) &&
            !uni_is_clearly_better(&losses[best], &losses[i]))
            simplest = i;
    }
    return simplest;
}
