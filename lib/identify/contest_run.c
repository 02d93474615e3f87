/* The course of the search. */
#include "identify/contest.h"

#include "base/numbers.h"

/* The shares of the budget by which the phases end. A long log keeps more for the finals, in which
 * its leaders first see all the rows. */
static const double LINEAR_END = 0.2, SHORT_SEARCH_END = 0.8, LONG_SEARCH_END = 0.45;
static const double FINALS_END = 0.9;

/* Of two linear models, the lower order guides the search unless its merit is worse by this. */
static const double GUIDE_MARGIN = 0.1;

/* A root mean square error of a millionth leaves nothing to search for. */
static const double PERFECT = 1e-12;

/* Past its budget, a final goes on while each tenth of the budget lowers the error by this share.
 */
static const double OVERTIME_GAIN = 0.03, MOST_OVERTIME = 4;

enum {
    PATIENT_ROUNDS = 12, /* without a new leader */
    MOST_ROUNDS = 100000,
    MOST_DRAWS = 64,
    FINALISTS = 3
};

static bool is_won(const uni_contest *self)
{
    const uni_study *study = self->study;
    const uni_family asked = uni_asked_family(study->options);
    if (self->leader_count == 0 ||
        (asked != UNI_FAMILY_AUTO && self->leaders[0]->recipe.dynamics != asked))
        return false;
    double largest = 0;
    for (size_t i = 0; i < study->data->signals.outputs; i++)
        largest = fmax(largest, study->scales[i].spread);
    return self->leaders[0]->error <= fmax(PERFECT, study->options->target_mse / pow(largest, 2));
}

/* The first round is always run, so that there is something to keep. */
static uni_status enter_menu(uni_contest *self, double end, double *merits)
{
    const uni_menu *menu = &self->menu;
    uni_fill(menu->count, INFINITY, merits);
    for (size_t first = 0; first < menu->count && !is_won(self); first += UNI_ROUND_SIZE) {
        if (first > 0 && uni_contest_spent(self) >= end &&
            (self->leader_count > 0 || self->stopped))
            break;
        UNI_TRY(uni_contest_enter(self, uni_min(UNI_ROUND_SIZE, menu->count - first),
                                  menu->recipes + first, merits + first));
    }
    return UNI_OK;
}

/* The smallest of the good linear recipes, among all or among those with latent states. */
static const uni_recipe *find_guide(const uni_menu *menu, const double *merits, bool latent)
{
    const uni_recipe *guide = NULL;
    double best = INFINITY;
    for (size_t i = 0; i < menu->count; i++)
        if (!latent || menu->recipes[i].order > 0)
            best = fmin(best, merits[i]);
    for (size_t i = 0; i < menu->count; i++) {
        const uni_recipe *recipe = &menu->recipes[i];
        if ((latent && recipe->order == 0) || merits[i] > best + (latent ? GUIDE_MARGIN : 0))
            continue;
        guide = !guide || recipe->order < guide->order ? recipe : guide;
    }
    return guide;
}

static uni_status enter_menus(uni_contest *self, double end)
{
    double merits[UNI_MENU_SIZE];
    uni_session_stage(self->session, "linear models", LINEAR_END);
    uni_menu_linear(&self->menu);
    UNI_TRY(enter_menu(self, LINEAR_END, merits));
    const uni_menu linear = self->menu;
    uni_session_stage(self->session, "nonlinear models", end);
    uni_menu_nonlinear(&self->menu, find_guide(&linear, merits, false),
                       find_guide(&linear, merits, true));
    const bool needed = uni_asked_family(self->study->options) != UNI_FAMILY_AUTO;
    return self->stopped && !needed ? UNI_OK : enter_menu(self, end, merits);
}

/* Whether the last of the recipes would only give a model that is there already. */
static bool is_repeat(const uni_contest *self, const uni_recipe *recipes, size_t last)
{
    bool repeated = false;
    for (size_t i = 0; i < self->leader_count; i++)
        repeated |= uni_recipes_equal(&recipes[last], &self->leaders[i]->recipe);
    for (size_t i = 0; i < last; i++)
        repeated |= uni_recipes_equal(&recipes[last], &recipes[i]);
    return repeated && recipes[last].dynamics != UNI_FAMILY_MLP &&
           recipes[last].output_map != UNI_FAMILY_MLP;
}

/* The better a leader, the more often it is varied. */
static uni_status vary_leaders(uni_contest *self, double end)
{
    const uni_options *options = self->study->options;
    uni_random random = uni_random_stream(options->seed, 0);
    const size_t patience = options->time_limit > 0 ? MOST_ROUNDS : PATIENT_ROUNDS;
    for (size_t stale = 0; stale < patience && uni_contest_spent(self) < end && !is_won(self);) {
        uni_recipe recipes[UNI_ROUND_SIZE];
        size_t count = 0;
        for (size_t draw = 0; draw < MOST_DRAWS && count < UNI_ROUND_SIZE; draw++) {
            const double place =
                pow(uni_random_uniform(&random, 0, 1), 3) * (double)self->leader_count;
            recipes[count] =
                uni_recipe_vary(&self->menu, self->leaders[(size_t)place]->recipe, &random);
            count += !is_repeat(self, recipes, count);
        }
        const double before = self->leaders[0]->merit;
        UNI_TRY(uni_contest_enter(self, count, recipes, NULL));
        stale = self->leaders[0]->merit < before - GUIDE_MARGIN / 10 ? 0 : stale + 1;
    }
    return UNI_OK;
}

/* Restarts of the winner, until there are candidates for the members that the user asks for. */
static uni_status enter_restarts(uni_contest *self)
{
    const size_t wanted = uni_divide_up(self->study->options->members, self->fold_count);
    const uni_recipe recipe = self->leaders[0]->recipe;
    const uni_recipe recipes[UNI_ROUND_SIZE] = {recipe, recipe, recipe, recipe};
    for (size_t entered = 1; entered < wanted && !self->stopped; entered += UNI_ROUND_SIZE)
        UNI_TRY(uni_contest_enter(self, uni_min(UNI_ROUND_SIZE, wanted - entered), recipes, NULL));
    return UNI_OK;
}

static uni_status teach_leaders(uni_contest *self, size_t count, double share, size_t rows,
                                bool fresh)
{
    uni_candidate *candidates[FINALISTS] = {0};
    count = uni_min(count, self->leader_count);
    for (size_t i = 0; i < count; i++) {
        candidates[i] = self->leaders[i]->candidates;
        candidates[i]->finished &= !fresh;
    }
    const uni_lesson lesson = {
        .iterations = SIZE_MAX, .work = share * self->budget / (double)count, .rows = rows};
    UNI_TRY(uni_contest_teach(self, count, candidates, lesson));
    uni_contest_rank(self);
    return UNI_OK;
}

/* The leaders of a long log have seen only some of its rows, and for only a few iterations. */
static uni_status run_finals(uni_contest *self)
{
    const double tenth = 0.1;
    uni_session_stage(self->session, "the best models", FINALS_END);
    if (is_won(self) || self->stopped)
        return UNI_OK;
    UNI_TRY(teach_leaders(self, FINALISTS, 2 * tenth, self->study->rows / 4 + 8193, true));
    const double last = self->session->deadline > 0 ? FINALS_END : MOST_OVERTIME;
    for (bool fresh = true; self->leader_count > 0 && uni_contest_spent(self) < last;
         fresh = false) {
        const double before = self->leaders[0]->error;
        UNI_TRY(teach_leaders(self, 1, tenth, SIZE_MAX, fresh));
        if (self->leader_count == 0 || self->leaders[0]->candidates->finished || is_won(self) ||
            (uni_contest_spent(self) >= FINALS_END &&
             self->leaders[0]->error > (1 - OVERTIME_GAIN) * before))
            break;
    }
    return UNI_OK;
}

static uni_status check_leader(const uni_contest *self)
{
    const uni_family asked = uni_asked_family(self->study->options);
    if (self->leader_count > 0 &&
        (asked == UNI_FAMILY_AUTO || self->leaders[0]->recipe.dynamics == asked))
        return UNI_OK;
    if (self->session->interrupt == UNI_STOP_CANCELLED)
        return UNI_FAIL(UNI_ERR_CANCELLED, "cancelled before there was any model to keep");
    if (self->failure != UNI_OK)
        return UNI_FAIL(self->failure, "%s", self->message);
    return UNI_FAIL(UNI_ERR_DIVERGED, "every model diverged on the held-out rows; give more data, "
                                      "or leave more choices open");
}

uni_status uni_contest_run(uni_contest *contest)
{
    const bool long_log = contest->fold_count == 1;
    const double search_end = long_log ? LONG_SEARCH_END : SHORT_SEARCH_END;
    UNI_TRY(enter_menus(contest, search_end));
    UNI_TRY(check_leader(contest));
    UNI_TRY(vary_leaders(contest, search_end));
    UNI_TRY(enter_restarts(contest));
    if (long_log)
        UNI_TRY(run_finals(contest));
    return check_leader(contest);
}
