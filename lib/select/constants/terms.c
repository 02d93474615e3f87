#include "select/constants/terms.h"

#include "base/plain_locale.h"
#include "select/constants/estimates.h"

enum {
    USUAL_DEGREE = 3,
    LONGEST_PREFIX = 32
};

static const double STEEPEST_UNIT = 6; /* over half of a range */

typedef struct term_variable {
    const char *name;
    uni_range range;
} term_variable;

typedef struct offer {
    uni_pool *pool;
    uni_remainder_term *terms;
    size_t count, state, variable_count;
    term_variable *variables;
    double rate; /* the most that a term may add to the derivative */
    uni_text text;
} offer;

static void release_text(uni_text *text)
{
    uni_release(text->characters);
}

static void release(offer *self)
{
    release_text(&self->text);
}

static double size_of(uni_range range)
{
    return fmax(fabs(range.low), fabs(range.high));
}

/* The states and the inputs that vary. */
static void list_variables(offer *self, const uni_estimation *fit)
{
    const uni_constants_problem *problem = &fit->problem;
    const uni_signals *own = &problem->system->signals, *logged = &problem->data->signals;
    for (size_t i = 0; i < problem->states + own->inputs; i++) {
        uni_range range = UNI_NO_RANGE;
        for (size_t s = 0; i < problem->states && s < fit->shooting.count; s++)
            uni_range_include(&range, fit->best.loose_nodes[s * problem->states + i]);
        if (i >= problem->states && problem->feeds[i - problem->states] < logged->inputs)
            range = logged->ranges[logged->outputs + problem->feeds[i - problem->states]];
        if (i == self->state)
            self->rate = (size_of(range) + fit->best.scales[i]) / problem->usual_step;
        if (uni_range_has_width(range))
            self->variables[self->variable_count++] = (term_variable){own->names[i], range};
    }
}

/* Takes the text as a term of this size. */
static void add_term(offer *self, size_t degree, double size)
{
    const double bound = pow(10, ceil(log10(self->rate / size)));
    if (self->count < UNI_MOST_OFFERED_TERMS && self->text.status == UNI_OK && isnormal(bound))
        self->terms[self->count++] = (uni_remainder_term){
            self->state, degree,
            uni_pool_string(self->pool, self->text.length > 0 ? self->text.characters : ""), bound,
            0};
}

/* The products of degree `degree` that go on from the text with `left` more factors, of the
 * variables from `first` on. */
static void add_products(offer *self, size_t degree, size_t left, size_t first, double size)
{
    if (left == 0)
        add_term(self, degree, size);
    const size_t length = self->text.length;
    for (size_t v = first; v < self->variable_count && self->count < UNI_MOST_OFFERED_TERMS; v++)
        for (size_t power = left; power > 0; power--) {
            uni_text_append(&self->text, "%s%s", length > 0 ? "*" : "", self->variables[v].name);
            if (power > 1)
                uni_text_append(&self->text, "^%zu", power);
            add_products(self, degree, left - power, v + 1,
                         size * pow(size_of(self->variables[v].range), (double)power));
            self->text.length = length;
        }
}

static void add_signed_squares(offer *self)
{
    for (const term_variable *v = self->variables; v < self->variables + self->variable_count; v++)
        if (v->range.low < 0 && v->range.high > 0) {
            uni_text_append(&self->text, "%s*abs(%s)", v->name, v->name);
            add_term(self, 2, pow(size_of(v->range), 2));
            self->text.length = 0;
        }
}

/* Of one variable or two, and centred within their ranges. */
static void add_unit(offer *self, uni_random *random)
{
    const size_t count = self->variable_count, first = uni_random_below(random, count);
    const size_t chosen[] = {
        first, (first + uni_random_below(random, 2) * uni_random_below(random, count)) % count};
    uni_text_append(&self->text, "tanh(");
    for (size_t k = 0; k < (chosen[1] == first ? 1 : 2); k++) {
        const term_variable *v = &self->variables[chosen[k]];
        const double slope =
            pow(STEEPEST_UNIT, uni_random_uniform(random, 0, 1)) / uni_range_half_width(v->range);
        const double centre = uni_random_uniform(random, v->range.low, v->range.high);
        uni_text_append(&self->text, "%s%.3g*(%s %c %.6g)",
                        k == 0                        ? ""
                        : uni_random_below(random, 2) ? " + "
                                                      : " - ",
                        slope, v->name, centre < 0 ? '+' : '-', fabs(centre));
    }
    uni_text_append(&self->text, ")");
    add_term(self, 2, 1);
    self->text.length = 0;
}

uni_status uni_offer_terms(uni_remainder_term terms[UNI_MOST_OFFERED_TERMS], size_t *count,
                           uni_pool *pool, const uni_estimation *fit, size_t state,
                           uni_random *random)
{
    UNI_SCOPED_PLAIN_LOCALE(locale);
    const uni_architecture *architecture = &fit->problem.options->fixed.architecture;
    const bool units = architecture->family == UNI_FAMILY_MLP;
    const size_t degree = units || architecture->family == UNI_FAMILY_LINEAR ? 1
                          : architecture->degree > 0                         ? architecture->degree
                                                                             : USUAL_DEGREE;
    __attribute__((cleanup(release)))
    offer self = {pool, terms, .state = state,
                  .variables = UNI_TAKE(pool, term_variable,
                                        fit->problem.states + fit->problem.system->signals.inputs)};
    UNI_TRY(pool->status);
    list_variables(&self, fit);
    for (size_t d = 0; d <= degree; d++) {
        if (d == 2)
            add_signed_squares(&self);
        add_products(&self, d, d, 0, 1);
    }
    for (size_t k = self.count; units && self.variable_count > 0 && k < UNI_MOST_OFFERED_TERMS; k++)
        add_unit(&self, random);
    *count = self.count;
    UNI_TRY(self.text.status);
    return pool->status;
}

/* A start of names that the text does not hold. */
static void choose_prefix(char prefix[LONGEST_PREFIX], const char *text)
{
    char *end = stpcpy(prefix, "learnt");
    while (strstr(text, prefix) && end + 1 < prefix + LONGEST_PREFIX)
        end = stpcpy(end, "_");
}

uni_status uni_add_terms(uni_system **system, const uni_constants_problem *base,
                         const double *values, size_t count, const uni_remainder_term *terms)
{
    UNI_SCOPED_PLAIN_LOCALE(locale);
    UNI_SCOPED_POOL(pool);
    __attribute__((cleanup(release_text))) uni_text text = {0};
    const char **sums = UNI_TAKE(&pool, const char *, base->states);
    UNI_TRY(pool.status);
    char prefix[LONGEST_PREFIX];
    choose_prefix(prefix, base->system->rhs.equations->text);
    for (size_t i = 0; i < base->states; i++) {
        for (size_t k = 0; k < count; k++)
            if (terms[k].state == i)
                uni_text_append(&text, "%s%s%zu%s%s", text.length > 0 ? " + " : "", prefix, k + 1,
                                *terms[k].formula ? "*" : "", terms[k].formula);
        UNI_TRY(text.status);
        sums[i] = text.length > 0 ? uni_pool_string(&pool, text.characters) : NULL;
        text.length = 0;
    }
    UNI_TRY(pool.status);
    UNI_TRY(uni_write_guesses(&text, base->system, base->unknown_count, base->unknowns, values,
                              NULL, sums));
    for (size_t k = 0; k < count; k++)
        uni_text_append(&text, "param %s%zu = %.10g in [%g, %g]\n", prefix, k + 1,
                        terms[k].coefficient, -terms[k].bound, terms[k].bound);
    UNI_TRY(text.status);
    return uni_system_from_text(system, text.characters, text.length,
                                "the equations with their remainder");
}

uni_status uni_print_terms(const char **formula, uni_pool *pool, size_t state, size_t count,
                           const uni_remainder_term *terms, const double *coefficients)
{
    UNI_SCOPED_PLAIN_LOCALE(locale);
    __attribute__((cleanup(release_text))) uni_text text = {0};
    for (size_t k = 0; k < count; k++) {
        const bool negative = coefficients[k] < 0;
        if (terms[k].state == state)
            uni_text_append(&text, "%s%.6g%s%s",
                            text.length == 0 ? (negative ? "-" : "")
                            : negative       ? " - "
                                             : " + ",
                            fabs(coefficients[k]), *terms[k].formula ? "*" : "", terms[k].formula);
    }
    UNI_TRY(text.status);
    *formula = uni_pool_string(pool, text.characters);
    return pool->status;
}
