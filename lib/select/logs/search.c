/* The stages of the search: dead times, linear models, nonlinear ones, and forward selection from
 * the best. */
#include "select/logs/search.h"

#include "base/clock.h"
#include "select/logs/excitation.h"
#include "select/logs/stress.h"

enum {
    RESTARTED_ENTRIES = 3,
    MOST_RESTARTS = 9
};

/* The budget is so many nominal seconds times (values / 1000)^BUDGET_EXPONENT. */
static const double BUDGET = 12;
static const double BUDGET_EXPONENT = 0.6;

/* The shares of the budget by which the stages end. The rest is for the fit to all rows. */
static const double DEAD_TIME_END = 0.05, LINEAR_END = 0.25, NONLINEAR_END = 0.8, GROWTH_END = 0.9;

/* Of a stage's budget. */
static const double FIRST_RUNG = 0.55;

/* Forward selection has instalments of this share of the budget. Past its end it goes on, up to so
 * many budgets, while an instalment or two lower the logarithm of the mean square by this much. */
static const double INSTALMENT = 0.1, MOST_OVERRUN = 6, OVERRUN_GAIN = 0.04;

/* A linear integrator adds up all that it has wrong, such as friction. So nonlinear ones are tried
 * even if its loss is this far behind. */
static const double INTEGRATOR_MARGIN = 2;

/* A root mean square error of a millionth leaves nothing to search for. */
static const double PERFECT = 1.1e-12;

static size_t fixed_memory(const uni_prepared_log *log)
{
    size_t longest = 0;
    const uni_signals *signals = &log->data->signals;
    for (uni_channel_setting setting = UNI_OUTPUT_LAGS; setting <= UNI_INPUT_LAGS; setting++)
        for (size_t i = 0; i < uni_max(signals->outputs, signals->inputs); i++)
            longest = uni_max(
                longest, uni_choice_or(uni_structure_channel(&log->options->fixed, setting, i), 0));
    return longest;
}

static size_t longest_dead_time(const uni_prepared_log *log)
{
    size_t longest = 0;
    for (size_t i = 0; i < log->data->signals.inputs; i++)
        longest = uni_max(longest, log->inputs[i].dead_time);
    return longest;
}

static double budget_for(const uni_prepared_log *log, const uni_session *session)
{
    const uni_options *options = log->options;
    const double thousands = (double)(log->rows * log->data->signals.outputs) / 1000;
    const double usual =
        (options->effort > 0 ? options->effort : 1) * BUDGET * pow(thousands, BUDGET_EXPONENT);
    if (options->time_limit == 0)
        return usual;
    return fmin(options->time_limit * (double)uni_team_size(session->team),
                options->effort > 0 ? usual : INFINITY);
}

static bool is_accurate_enough(const uni_selection *search)
{
    const uni_entry *best = uni_selection_choose(search, UNI_ALLOWED_ENTRIES, false, SIZE_MAX);
    if (!best || uni_mean_loss(&best->losses) <= log(PERFECT))
        return best;
    const double target = search->judge.log->options->target_mse;
    return target > 0 && uni_judge_mse(&search->judge, best->predictions, false) <= target;
}

typedef struct race {
    uni_selection *search;
    const uni_table *table;
    double end;
    uni_entry *entries[UNI_MOST_PROPOSALS];
} race;

static uni_entry *find_entry(const uni_selection *search, const uni_proposal *proposal)
{
    for (size_t i = 0; i < search->count; i++)
        if (uni_proposals_equal(uni_proposal_of(search->entries[i]), proposal))
            return search->entries[i];
    return NULL;
}

static bool is_finished(const uni_entry *entry, size_t folds)
{
    bool finished = true;
    for (size_t f = 0; f < folds; f++)
        finished &= entry->candidates[f].finished;
    return finished || uni_mean_loss(&entry->losses) == INFINITY;
}

/* The first proposal is always tried, so that there is something to keep. */
static uni_status train(void *context, size_t index, double budget, bool last,
                        uni_standing *standing)
{
    (void)last;
    race *self = context;
    uni_selection *search = self->search;
    const bool has_result = uni_selection_choose(search, UNI_ALLOWED_ENTRIES, false, SIZE_MAX);
    const bool timed = search->interrupt->session->deadline > 0;
    uni_entry **entry = &self->entries[index];
    standing->finished = true;
    if (has_result && (is_accurate_enough(search) ||
                       uni_selection_spent(search) >= (timed ? self->end : INFINITY)))
        return UNI_OK;
    if (!*entry)
        UNI_TRY(uni_selection_add(search, &self->table->proposals[index], entry));
    if (budget > uni_entry_work(*entry))
        UNI_TRY(uni_entry_train(*entry, search, budget));
    *standing = (uni_standing){uni_entry_work(*entry), uni_mean_loss(&(*entry)->losses),
                               is_finished(*entry, search->folds.count)};
    return UNI_OK;
}

/* Races the table's proposals but those that have been tried, and empties it. */
static uni_status run_stage(uni_selection *search, uni_table *table, const char *name, double end,
                            double all_rungs)
{
    uni_session *session = search->interrupt->session;
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++)
        if (!find_entry(search, &table->proposals[i]))
            table->proposals[count++] = table->proposals[i];
    table->count = 0;
    if (count == 0)
        return UNI_OK;
    const double share = fmax(end - search->work / search->budget, (end - session->to) / 2);
    uni_session_stage(session, name, end);
    race self = {search, table, end, {0}};
    return uni_select(
        &(uni_selector){&self, count, share * search->budget, FIRST_RUNG, all_rungs, train},
        session);
}

/* What the race has left of its budget goes to the best entries that it did not finish, but not to
 * those too large to have had any iteration. */
static uni_status finish_leaders(uni_selection *search, double end)
{
    while (uni_selection_spent(search) < end && !is_accurate_enough(search)) {
        uni_entry *next = NULL;
        for (uni_entry **at = search->entries; at < search->entries + search->count; at++)
            if (!is_finished(*at, search->folds.count) && (*at)->candidates->iterations > 0 &&
                (!next || uni_mean_loss(&(*at)->losses) < uni_mean_loss(&next->losses)))
                next = *at;
        if (!next)
            break;
        const double before = uni_entry_work(next);
        UNI_TRY(uni_entry_train(next, search, before + INSTALMENT * search->budget));
    }
    return UNI_OK;
}

/* A larger model that is no clear gain on its parent is only a dearer copy of it. */
static uni_status try_larger(uni_selection *search, const uni_entry *parent, bool deeper)
{
    const uni_proposal larger = uni_proposal_enlarge(*uni_proposal_of(parent), deeper);
    if (!uni_candidate_may_grow(parent->candidates, &larger))
        return UNI_OK;
    uni_entry *entry = NULL;
    UNI_TRY(uni_selection_add(search, &larger, &entry));
    for (size_t f = 0; f < search->folds.count; f++)
        UNI_TRY(uni_candidate_grow(&entry->candidates[f], &parent->candidates[f]));
    UNI_TRY(uni_entry_train(entry, search, INSTALMENT * search->budget));
    if (!uni_is_clearly_better(&entry->losses, &parent->losses))
        entry->losses.blocks = 0;
    return UNI_OK;
}

/* Trains the best entry to its end, and adds units while they help, and then states, in turn. */
static uni_status select_forward(uni_selection *search)
{
    uni_session_stage(search->interrupt->session, "larger models", GROWTH_END);
    const bool timed = search->interrupt->session->deadline > 0;
    bool deeper = false, stalled = false;
    for (size_t failures = 0; failures < 3 && search->count < UNI_MOST_ENTRIES - UNI_MAX_MEMBERS;) {
        const double spent = uni_selection_spent(search);
        const bool overruns = !timed && search->folds.count == 1;
        if (spent >= (overruns ? MOST_OVERRUN : GROWTH_END) || is_accurate_enough(search))
            break;
        uni_entry *best = uni_selection_choose(search, UNI_ALLOWED_ENTRIES, false, SIZE_MAX);
        const double before = uni_mean_loss(&best->losses);
        const bool grows = stalled || is_finished(best, search->folds.count);
        UNI_TRY(grows ? try_larger(search, best, deeper)
                      : uni_entry_train(best, search,
                                        uni_entry_work(best) + INSTALMENT * search->budget));
        best = uni_selection_choose(search, UNI_ALLOWED_ENTRIES, false, SIZE_MAX);
        if (!best)
            break;
        stalled =
            uni_mean_loss(&best->losses) > before - OVERRUN_GAIN * (spent < GROWTH_END ? 0.25 : 1);
        failures = stalled ? failures + grows : 0;
        deeper ^= stalled && grows;
    }
    return UNI_OK;
}

static uni_status explain_failure(const uni_selection *search)
{
    const uni_session *session = search->interrupt->session;
    if (session->interrupt == UNI_STOP_CANCELLED)
        return UNI_FAIL(UNI_ERR_CANCELLED, "cancelled before there was any model to keep");
    if (search->failure != UNI_OK)
        return UNI_FAIL(search->failure, "%s", search->message);
    return UNI_FAIL(UNI_ERR_CANCELLED, "the time limit of %g s ran out before there was a model",
                    session->options->time_limit);
}

/* A network ends in another minimum from each start. So what is left of the budget goes to restarts
 * of the best, which are also made until there are as many members as the user asks for. */
static uni_status restart_leaders(uni_selection *search)
{
    uni_choice_of_entries leaders = {0};
    uni_selection_choose_entries(&leaders, search, RESTARTED_ENTRIES, SIZE_MAX);
    const size_t members = search->judge.log->options->members, folds = search->folds.count;
    for (size_t i = 0;
         i < uni_max(MOST_RESTARTS, members) && !uni_is_interrupted(search->interrupt); i++) {
        const uni_entry *leader = leaders.entries[i % leaders.count];
        const uni_structure *structure = &uni_proposal_of(leader)->structure;
        const bool random = structure->architecture.family == UNI_FAMILY_MLP ||
                            structure->output_map.family == UNI_FAMILY_MLP;
        const bool affordable = random && folds > 1 && !is_accurate_enough(search) &&
                                uni_selection_spent(search) < GROWTH_END;
        uni_entry *entry = NULL;
        if ((i + 1) * folds >= members && !affordable)
            continue;
        UNI_TRY(uni_selection_add(search, uni_proposal_of(leader), &entry));
        UNI_TRY(uni_entry_train(entry, search, INSTALMENT * search->budget));
    }
    return UNI_OK;
}

static void propose_nonlinear(uni_table *table, const uni_selection *search)
{
    const uni_prepared_log *log = search->judge.log;
    const uni_entry *best = uni_selection_choose(search, UNI_LINEAR_ENTRIES, true, SIZE_MAX);
    const uni_entry *latent =
        uni_selection_choose(search, UNI_LATENT_LINEAR_ENTRIES, true, SIZE_MAX);
    const uni_entry *integrating =
        uni_selection_choose(search, UNI_INTEGRATING_LINEAR_ENTRIES, false, SIZE_MAX);
    const uni_family asked = uni_asked_family(log->options);
    /* One step test cannot tell a nonlinearity from the shape of its transient. */
    if (!best || asked == UNI_FAMILY_LINEAR || (asked == UNI_FAMILY_AUTO && log->step_test))
        return;
    if (integrating &&
        uni_mean_loss(&integrating->losses) < uni_mean_loss(&best->losses) + INTEGRATOR_MARGIN)
        uni_propose_integrating(table, uni_proposal_of(integrating));
    /* A model that reads the position could learn a retraced path by heart. */
    if (table->count == 0 || !uni_retraces_path(uni_proposal_of(best)->log))
        uni_propose_nonlinear(table, uni_proposal_of(best),
                              latent ? uni_proposal_of(latent) : NULL);
}

uni_status uni_selection_run(uni_selection *search, const uni_prepared_log *log,
                             size_t variant_count, const uni_prepared_log *const *variants,
                             uni_interrupt *interrupt)
{
    *search = (uni_selection){.interrupt = interrupt,
                              .judge = {log, &search->folds, NULL},
                              .budget = budget_for(variants[0], interrupt->session),
                              .began = uni_seconds()};
    const size_t memory = uni_max(fixed_memory(log), uni_seasonal_memory(variants[0])) +
                          longest_dead_time(variants[variant_count - 1]);
    UNI_TRY(uni_folds_init(&search->folds, &search->pool, variants[0], memory));
    UNI_TRY(uni_make_stress_log(&search->judge.stressed, log, search->folds.warmup + memory));
    uni_table *table = UNI_TAKE(&search->pool, uni_table, 1);
    UNI_TRY(search->pool.status);
    table->most_lags = uni_max(search->folds.warmup, 2) - 1;

    /* Every dead time is tried, whatever the budget. The likeliest is the second. */
    for (size_t v = 1; v <= variant_count; v++)
        uni_propose_lags(table, variants[v % variant_count]);
    UNI_TRY(run_stage(search, table, "dead time", DEAD_TIME_END, INFINITY));
    const uni_entry *best = uni_selection_choose(search, UNI_ALL_ENTRIES, true, SIZE_MAX);
    uni_propose_linear(table, best ? uni_proposal_of(best)->log : variants[0]);
    UNI_TRY(run_stage(search, table, "linear models", LINEAR_END, 1));

    search->misled = uni_selection_passes_over_best(search) && !uni_is_interrupted(interrupt);
    if (search->misled)
        return UNI_OK;
    propose_nonlinear(table, search);
    UNI_TRY(run_stage(search, table, "nonlinear models", NONLINEAR_END, 1));
    if (search->folds.count > 1)
        UNI_TRY(finish_leaders(search, NONLINEAR_END));
    if (uni_selection_choose(search, UNI_ALLOWED_ENTRIES, false, SIZE_MAX) && !log->step_test)
        UNI_TRY(select_forward(search));
    if (!uni_selection_choose(search, UNI_ALLOWED_ENTRIES, false, SIZE_MAX))
        return explain_failure(search);
    return restart_leaders(search);
}
