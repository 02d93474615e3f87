#include "identify/recipes.h"

#include "base/numbers.h"
#include "scheme/family.h"

enum {
    HIGHEST_ORDER = 24,
    MOST_UNITS = 48,
    MOST_HARMONICS = 5,
    USUAL_HARMONICS = 2,
    USUAL_DEGREE = 3,
    HIGHEST_DEGREE = 5,
    MOST_TERMS = 512, /* in all of a polynomial with latent states */
    LONG_LOG = 8192   /* rows: enough for larger networks */
};
static const double USUAL_CAUTION = 3, CAUTION_FACTOR = 4;

uni_family uni_asked_family(const uni_options *options)
{
    const uni_blueprint *blueprint = &options->blueprint;
    if (blueprint->family != UNI_FAMILY_AUTO)
        return blueprint->family;
    if (blueprint->degree > 0)
        return UNI_FAMILY_POLYNOMIAL;
    return blueprint->layers > 0 || blueprint->filters > 0 ||
                   blueprint->activation != UNI_ACTIVATION_TANH
               ? UNI_FAMILY_MLP
               : UNI_FAMILY_AUTO;
}

static uni_method asked_method(const uni_options *options)
{
    const bool lagged = uni_options_any_channel(options, UNI_OUTPUT_LAGS) ||
                        uni_options_any_channel(options, UNI_ERROR_LAGS) ||
                        uni_options_any_channel(options, UNI_INPUT_LAGS) ||
                        options->blueprint.filters > 0;
    if (options->method != UNI_METHOD_AUTO)
        return options->method;
    return lagged                     ? UNI_METHOD_NARMAX
           : options->step_high > 0   ? UNI_METHOD_MEAN
           : options->known_part.name ? UNI_METHOD_RK4
                                      : UNI_METHOD_AUTO;
}

static bool keeps_history(uni_method method)
{
    const uni_scheme_family *family = uni_method_find(method)->family;
    return family && family->history;
}

bool uni_recipe_is_linear(const uni_recipe *recipe)
{
    return recipe->dynamics == UNI_FAMILY_LINEAR && recipe->output_map == UNI_FAMILY_LINEAR;
}

bool uni_recipes_equal(const uni_recipe *a, const uni_recipe *b)
{
    return a->method == b->method && a->order == b->order && a->integrating == b->integrating &&
           a->lags == b->lags && a->error_lags == b->error_lags && a->dynamics == b->dynamics &&
           a->output_map == b->output_map && a->units == b->units &&
           a->output_units == b->output_units && a->transform == b->transform &&
           a->harmonics == b->harmonics && a->caution == b->caution;
}

static void bend_scheme(uni_recipe *recipe, const uni_menu *menu)
{
    const uni_study *study = menu->study;
    const uni_options *options = study->options;
    const uni_method asked = asked_method(options);
    const size_t outputs = study->data->signals.outputs;
    if (asked == UNI_METHOD_NARMAX && recipe->method != asked)
        recipe->lags = uni_divide_up(recipe->order, outputs);
    if (asked != UNI_METHOD_AUTO)
        recipe->method = asked;
    else if (study->uneven)
        recipe->method = UNI_METHOD_RK4;
    else if (uni_choice_or(options->order, 0) > 0)
        recipe->method = UNI_METHOD_MEAN;
    if (recipe->method != UNI_METHOD_NARMAX && recipe->lags > 1)
        recipe->order = uni_min(recipe->lags * outputs, HIGHEST_ORDER);
    if (keeps_history(recipe->method) || options->known_part.name ||
        options->approach == UNI_APPROACH_DIRECT)
        recipe->order = 0;
    recipe->order = uni_choice_or(options->order, uni_min(recipe->order, HIGHEST_ORDER));

    const bool narmax = recipe->method == UNI_METHOD_NARMAX;
    const bool forecasts = narmax && options->ahead > 0;
    recipe->lags = narmax ? uni_max(uni_min(recipe->lags, menu->most_lags), 1) : 0;
    recipe->error_lags = forecasts ? uni_min(recipe->error_lags, menu->most_lags / 2) : 0;
    const size_t drifting = uni_study_count(study, study->drifting);
    recipe->integrating &= drifting > 0 && recipe->order >= drifting && study->inputs_in_use > 0;
    if (recipe->integrating || options->known_part.name || !uni_study_count(study, study->skewed))
        recipe->transform = UNI_TRANSFORM_NONE;
    const double samples = study->season / study->dt; /* harmonics stay below half of them */
    recipe->harmonics =
        uni_min(uni_min(recipe->harmonics, MOST_HARMONICS), (size_t)(fmax(samples - 1, 0) / 2));
}

static size_t usual_units(const uni_study *study, size_t order)
{
    return study->rows >= LONG_LOG ? 4 + order : 6;
}

/* `size` is in units or, of a polynomial, the degree. */
static void bend_family(uni_family *family, size_t *size, const uni_study *study, size_t order)
{
    const uni_family asked = uni_asked_family(study->options);
    if (*family != UNI_FAMILY_LINEAR && asked != UNI_FAMILY_AUTO && asked != *family) {
        *family = asked;
        *size = asked == UNI_FAMILY_POLYNOMIAL ? USUAL_DEGREE : usual_units(study, order);
    }
    *size = *family == UNI_FAMILY_LINEAR       ? 0
            : *family == UNI_FAMILY_POLYNOMIAL ? uni_max(uni_min(*size, HIGHEST_DEGREE), 2)
                                               : uni_max(uni_min(*size, MOST_UNITS), 1);
}

static double polynomial_terms(const uni_recipe *recipe, const uni_study *study)
{
    const size_t arguments = recipe->order + study->inputs_in_use + 2 * recipe->harmonics;
    double terms = (double)recipe->order;
    for (size_t degree = 1; degree <= recipe->units; degree++)
        terms *= (double)(arguments + degree) / (double)degree;
    return terms;
}

static uni_recipe bend(const uni_menu *menu, uni_recipe recipe)
{
    const uni_study *study = menu->study;
    bend_scheme(&recipe, menu);
    /* A family that the user names is that of the dynamics. */
    const bool named = uni_asked_family(study->options) != UNI_FAMILY_AUTO;
    if (recipe.dynamics == UNI_FAMILY_LINEAR && recipe.output_map != UNI_FAMILY_LINEAR &&
        (named || recipe.order == 0 || recipe.integrating)) {
        recipe.dynamics = recipe.output_map;
        recipe.units = recipe.output_units;
    }
    if (recipe.order == 0 || recipe.integrating)
        recipe.output_map = UNI_FAMILY_LINEAR;
    bend_family(&recipe.dynamics, &recipe.units, study, recipe.order);
    bend_family(&recipe.output_map, &recipe.output_units, study, recipe.order);
    while (recipe.dynamics == UNI_FAMILY_POLYNOMIAL && recipe.units > 2 &&
           polynomial_terms(&recipe, study) > MOST_TERMS)
        recipe.units--;
    if (study->options->penalty_given || uni_recipe_is_linear(&recipe))
        recipe.caution = USUAL_CAUTION;
    return recipe;
}

static void offer(uni_menu *menu, uni_recipe recipe)
{
    recipe = bend(menu, recipe);
    for (size_t i = 0; i < menu->count; i++)
        if (uni_recipes_equal(&menu->recipes[i], &recipe))
            return;
    if (menu->count < UNI_MENU_SIZE)
        menu->recipes[menu->count++] = recipe;
}

static uni_recipe linear_states(size_t order)
{
    return (uni_recipe){.method = UNI_METHOD_MEAN,
                        .order = order,
                        .dynamics = UNI_FAMILY_LINEAR,
                        .output_map = UNI_FAMILY_LINEAR,
                        .caution = USUAL_CAUTION};
}

static uni_recipe linear_lags(size_t lags)
{
    uni_recipe recipe = linear_states(0);
    recipe.method = UNI_METHOD_NARMAX;
    recipe.lags = lags;
    return recipe;
}

static uni_recipe with_dynamics(uni_recipe recipe, uni_family family, size_t units)
{
    recipe.dynamics = family;
    recipe.units = units;
    return recipe;
}

static uni_recipe with_output_map(uni_recipe recipe, uni_family family, size_t units)
{
    recipe.output_map = family;
    recipe.output_units = units;
    return recipe;
}

static uni_recipe with_order(uni_recipe recipe, size_t order, bool integrating)
{
    recipe.order = order;
    recipe.integrating = integrating;
    return recipe;
}

/* The recipe as it is, with a season, and with a transform too. */
static void offer_dressed(uni_menu *menu, uni_recipe recipe, uni_transform last)
{
    offer(menu, recipe);
    recipe.harmonics = USUAL_HARMONICS;
    for (recipe.transform = UNI_TRANSFORM_NONE; recipe.transform <= last; recipe.transform++)
        offer(menu, recipe);
}

void uni_menu_linear(uni_menu *menu)
{
    static const size_t orders[] = {2, 4, 1, 3, 6, 8}, lags[] = {2, 1, 4, 9, 3, 6, 12, 24};
    const uni_study *study = menu->study;
    const size_t further = study->data->signals.outputs - 1;
    const size_t drifting = uni_study_count(study, study->drifting);
    const bool by_lags = study->options->ahead > 0 || study->inputs_in_use == 0;
    menu->count = 0;
    offer(menu, linear_states(0));
    for (size_t i = 0; by_lags && i < UNI_COUNT(lags); i++)
        offer_dressed(menu, linear_lags(lags[i]), UNI_TRANSFORM_LOG);
    for (size_t i = 0; study->options->ahead == 0 && i < (by_lags ? 2 : UNI_COUNT(orders)); i++)
        offer(menu, linear_states(orders[i] + further));
    for (size_t i = 0; !by_lags && drifting > 0 && i < 2; i++)
        offer(menu, with_order(linear_states(0), drifting + i + further, true));
    for (size_t i = 1; study->options->ahead > 0 && i <= 4; i *= 2) {
        uni_recipe averaging = linear_lags(i);
        averaging.error_lags = i;
        offer(menu, averaging);
    }
}

static void offer_latent(uni_menu *menu, uni_recipe guide)
{
    const uni_study *study = menu->study;
    const size_t drifting = uni_study_count(study, study->drifting);
    const size_t order = uni_max(guide.order, 2), units = usual_units(study, order);
    const uni_recipe network = with_dynamics(guide, UNI_FAMILY_MLP, units);
    const uni_recipe both = with_output_map(network, UNI_FAMILY_MLP, units / 2);
    const uni_recipe cubic = with_dynamics(guide, UNI_FAMILY_POLYNOMIAL, USUAL_DEGREE);
    for (size_t i = 0; menu->unsettled && drifting > 0 && i < 2; i++)
        offer(menu, with_order(network, 2 * drifting + i, true));
    offer(menu, with_order(network, order, guide.integrating));
    offer(menu, with_order(both, order + 1, false));
    offer(menu, with_order(with_dynamics(guide, UNI_FAMILY_MLP, usual_units(study, order + 2)),
                           order + 2, guide.integrating));
    offer(menu, with_order(cubic, order + 1, guide.integrating));
    if (drifting > 0)
        offer(menu, with_order(network, 2 * drifting, true));
    offer_dressed(menu, with_order(both, order, false), UNI_TRANSFORM_ROOT);
    offer(menu, with_order(with_output_map(guide, UNI_FAMILY_MLP, units), order, false));
    offer(menu, with_order(both, uni_max(order - 1, 2), false));
    offer(menu, with_order(both, order + 2, false));
    offer(menu, with_order(cubic, order, guide.integrating));
    offer(menu, with_order(with_output_map(cubic, UNI_FAMILY_POLYNOMIAL, USUAL_DEGREE), order + 1,
                           false));
}

void uni_menu_nonlinear(uni_menu *menu, const uni_recipe *guide, const uni_recipe *latent_guide)
{
    const uni_study *study = menu->study;
    menu->count = 0;
    if (uni_asked_family(study->options) == UNI_FAMILY_LINEAR)
        return;
    const size_t units = usual_units(study, study->data->signals.outputs);
    const uni_recipe lagged =
        guide->lags > 0
            ? *guide
            : linear_lags(uni_divide_up(guide->order + 1, study->data->signals.outputs));
    if (latent_guide && study->inputs_in_use > 0)
        offer_latent(menu, *latent_guide);
    offer(menu, with_dynamics(linear_states(0), UNI_FAMILY_POLYNOMIAL, USUAL_DEGREE));
    offer(menu, with_dynamics(linear_states(0), UNI_FAMILY_MLP, units));
    offer(menu, with_dynamics(lagged, UNI_FAMILY_MLP, units / 2));
    offer(menu, with_dynamics(lagged, UNI_FAMILY_POLYNOMIAL, USUAL_DEGREE));
    for (size_t lags = 1; lagged.harmonics > 0 && lags <= 2; lags++) {
        uni_recipe periodic =
            with_dynamics(lagged, UNI_FAMILY_POLYNOMIAL, 2); /* lags times season */
        periodic.lags = lags;
        periodic.error_lags = 0;
        offer(menu, periodic);
    }
    if (latent_guide && study->inputs_in_use == 0)
        offer_latent(menu, *latent_guide);
}

static size_t rescale(size_t value, bool up)
{
    const size_t change = uni_divide_up(value, up ? 2 : 3);
    return up ? value + uni_max(change, 1) : value - change;
}

typedef enum change {
    CHANGE_MEMORY,
    CHANGE_SIZE,
    CHANGE_CAUTION,
    CHANGE_OUTPUT_MAP,
    CHANGE_FAMILY,
    CHANGE_ERROR_LAGS,
    CHANGE_TRANSFORM,
    CHANGE_SEASON,
    CHANGE_INTEGRATING
} change;

static uni_recipe apply(uni_recipe recipe, change what, bool up, size_t units)
{
    const bool cubic = recipe.dynamics == UNI_FAMILY_POLYNOMIAL;
    switch (what) {
    case CHANGE_MEMORY:
        recipe.order = up && recipe.order ? recipe.order + 1 : recipe.order - (recipe.order > 1);
        recipe.lags = recipe.lags ? rescale(recipe.lags, up) : 0;
        break;
    case CHANGE_SIZE:
        recipe.units = cubic ? recipe.units + (up ? 1 : SIZE_MAX) : rescale(recipe.units, up);
        if (recipe.output_map != UNI_FAMILY_POLYNOMIAL)
            recipe.output_units = rescale(recipe.output_units, up);
        break;
    case CHANGE_CAUTION:
        recipe.caution *= up ? CAUTION_FACTOR : 1 / CAUTION_FACTOR;
        break;
    case CHANGE_OUTPUT_MAP:
        if (recipe.output_map == UNI_FAMILY_LINEAR)
            return with_output_map(recipe, cubic ? UNI_FAMILY_POLYNOMIAL : UNI_FAMILY_MLP,
                                   cubic ? recipe.units : units / 2);
        return with_output_map(
            recipe, recipe.dynamics == UNI_FAMILY_LINEAR ? recipe.output_map : UNI_FAMILY_LINEAR,
            recipe.output_units);
    case CHANGE_FAMILY:
        return recipe.dynamics == UNI_FAMILY_MLP
                   ? with_dynamics(recipe, UNI_FAMILY_POLYNOMIAL, USUAL_DEGREE)
                   : with_dynamics(recipe, UNI_FAMILY_MLP, units);
    case CHANGE_ERROR_LAGS:
        recipe.error_lags = rescale(recipe.error_lags, up);
        break;
    case CHANGE_TRANSFORM:
        recipe.transform = (recipe.transform + (up ? 1 : 2)) % (UNI_TRANSFORM_LOG + 1);
        break;
    case CHANGE_SEASON:
        recipe.harmonics = rescale(recipe.harmonics, up);
        break;
    default:
        recipe.integrating = !recipe.integrating;
    }
    return recipe;
}

uni_recipe uni_recipe_vary(const uni_menu *menu, uni_recipe recipe, uni_random *random)
{
    /* A change is drawn as often as it is listed. */
    static const change changes[] = {
        CHANGE_MEMORY,    CHANGE_MEMORY,  CHANGE_MEMORY,     CHANGE_SIZE,   CHANGE_SIZE,
        CHANGE_CAUTION,   CHANGE_CAUTION, CHANGE_OUTPUT_MAP, CHANGE_FAMILY, CHANGE_ERROR_LAGS,
        CHANGE_TRANSFORM, CHANGE_SEASON,  CHANGE_INTEGRATING};
    const size_t attempts = uni_recipe_is_linear(&recipe) ? UNI_COUNT(changes) : 2;
    for (size_t i = 0; i < attempts; i++) {
        const change what = changes[uni_random_below(random, UNI_COUNT(changes))];
        const bool up = uni_random_below(random, 5) < 3;
        const uni_recipe varied =
            bend(menu, apply(recipe, what, up, usual_units(menu->study, recipe.order)));
        if (!uni_recipes_equal(&varied, &recipe))
            return varied;
    }
    return recipe;
}

uni_recipe uni_recipe_deepen(const uni_menu *menu, uni_recipe recipe)
{
    recipe.order += recipe.order > 0;
    if (recipe.dynamics == UNI_FAMILY_MLP)
        recipe.units = uni_max(recipe.units, usual_units(menu->study, recipe.order));
    return bend(menu, recipe);
}

uni_status uni_recipes_check(const uni_study *study)
{
    const uni_options *options = study->options;
    const uni_menu menu = {.study = study, .most_lags = 1};
    const uni_recipe recipe = bend(&menu, linear_states(0));
    UNI_SCOPED_POOL(pool);
    uni_scheme scheme;
    UNI_TRY(uni_recipe_scheme(&scheme, &pool, &recipe, study));
    const char *name = uni_method_name(recipe.method);
    UNI_REQUIRE(!study->uneven || uni_scheme_takes_uneven_steps(&scheme),
                "the stamps are uneven, with steps from %g to %g, and '%s' needs one fixed step; "
                "choose a Runge-Kutta method or 'mean', or resample the log",
                study->steps.low, study->steps.high, name);
    UNI_REQUIRE(!study->uneven || !uni_options_any_channel(options, UNI_DEAD_TIME),
                "dead time is counted in steps, but the stamps are uneven; resample the log");
    if (options->approach != UNI_APPROACH_DIRECT)
        return UNI_OK;
    UNI_REQUIRE(!uni_scheme_has_derivative(&scheme),
                "the direct approach to '%s' needs values of f, which a log does not hold; "
                "choose the indirect approach, or the method 'mean'",
                name);
    UNI_REQUIRE(recipe.order == 0 && options->horizon <= 1,
                "the direct approach fits single measured steps, so it has no latent states and "
                "no horizon; choose the indirect approach");
    return UNI_OK;
}
