#include "select/constants/notices.h"

#include "base/plain_locale.h"

static const double SAME = 0.02, POOR_FIT = 0.15;
static const double RIVAL_ERRORS = 4; /* a rival differs by so many standard errors */

/* "a, b and c", of those with a part in the direction. */
static void list_names(uni_estimates *self, const double *direction, size_t parts)
{
    for (size_t j = 0, listed = 0; j < self->count; j++)
        if (direction[j] != 0) {
            listed++;
            uni_text_append(&self->notices, "%s%s",
                            listed == 1       ? ""
                            : listed == parts ? " and "
                                              : ", ",
                            self->unknowns[j].name);
        }
}

/* What stays the same as two constants move: a product of simple powers, or else a weighted sum. */
static void name_combination(uni_estimates *self, const double *direction, size_t a, size_t b)
{
    static const struct {
        double power;
        const char *before, *after;
    } forms[] = {{1, "*", ""},    {-1, "/", ""},    {2, "*", "^2"},
                 {-2, "/", "^2"}, {0.5, "^2*", ""}, {-0.5, "^2/", ""}};
    const char *first = self->unknowns[a].name, *second = self->unknowns[b].name;
    const double weight = -direction[a] / direction[b],
                 power = weight * self->values[b] / self->values[a];
    /* Two equal values cannot tell a + b from a*b, and a sum's weight is then exact. */
    const bool sum = fabs(fabs(weight) - 1) < 1e-4;
    for (size_t i = 0; i < UNI_COUNT(forms); i++)
        if (fabs(power / forms[i].power - 1) < (sum ? 1e-4 : SAME)) {
            uni_text_append(&self->notices, "%s%s%s%s", first, forms[i].before, second,
                            forms[i].after);
            return;
        }
    uni_text_append(&self->notices, "%s %c ", first, weight > 0 ? '+' : '-');
    if (!sum)
        uni_text_append(&self->notices, "%.3g*", fabs(weight));
    uni_text_append(&self->notices, "%s", second);
}

static void describe_direction(uni_estimates *self, const double *direction)
{
    size_t parts = 0, first = 0, last = 0;
    bool common_factor = true;
    for (size_t j = 0; j < self->count; j++) {
        if (direction[j] == 0)
            continue;
        first = parts++ == 0 ? j : first;
        last = j;
        common_factor &=
            fabs(direction[j] * self->values[first] / (direction[first] * self->values[j]) - 1) <
            SAME;
    }
    if (parts == 0)
        return;
    uni_text_append(&self->notices, "the log does not determine ");
    list_names(self, direction, parts);
    if (parts == 2) {
        uni_text_append(&self->notices, ", only ");
        name_combination(self, direction, first, last);
    } else if (parts > 2 && common_factor) {
        uni_text_append(&self->notices, ", only their ratios");
    } else if (parts > 2) {
        uni_text_append(&self->notices, ": they can change together, in the proportions");
        for (size_t j = first; j <= last; j++)
            if (direction[j] != 0)
                uni_text_append(&self->notices, "%s %.3g", j > first ? " :" : "",
                                direction[j] / direction[first]);
    }
    uni_text_append(&self->notices, "\n");
}

static void describe_rival(uni_estimates *self, const double *rival)
{
    size_t listed = 0;
    for (size_t j = 0; j < self->count; j++) {
        const double value = uni_unknown_value(&self->unknowns[j], rival[j]);
        if (self->covariance.determined[j] && fabs(rival[j] - self->z[j]) > SAME &&
            fabs(value - self->values[j]) > RIVAL_ERRORS * uni_estimates_standard_error(self, j))
            uni_text_append(&self->notices, "%s %s = %.4g",
                            listed++ ? "," : "another fit is as good, with", self->unknowns[j].name,
                            value);
    }
    if (listed > 0)
        uni_text_append(&self->notices, "; narrow the ranges to choose\n");
}

static void describe_fit(uni_estimates *self, const uni_estimation *estimation)
{
    const uni_constants_problem *problem = &estimation->problem;
    const bool simulated = self->figures[UNI_ESTIMATES_PREDICTED] == 0;
    if (estimation->rivalled && simulated)
        describe_rival(self, estimation->rival);
    for (size_t k = 0; simulated && k < problem->outputs; k++) {
        const char *name = problem->data->signals.names[k];
        const double share = pow(self->rmse[k] / problem->spreads[k], 2);
        if (estimation->noise.proportional[k])
            uni_text_append(&self->notices,
                            "the noise of %s grows with its size, and it was weighted so\n", name);
        if (share > POOR_FIT && !uni_residuals_are_white(&estimation->noise))
            uni_text_append(&self->notices,
                            "the fit leaves %.0f%% of the variance of %s, and that is no white "
                            "noise; check the equations and the ranges\n",
                            100 * share, name);
    }
}

uni_status uni_write_notices(uni_estimates *estimates, const uni_estimation *estimation)
{
    UNI_SCOPED_PLAIN_LOCALE(locale);
    for (size_t d = 0; d < estimates->covariance.free_count; d++)
        describe_direction(estimates, uni_estimates_free_direction(estimates, d));
    for (size_t j = 0; j < estimates->count; j++)
        if (uni_estimates_bound(estimates, j) != 0)
            uni_text_append(&estimates->notices, "%s ended on its %s bound, %g\n",
                            estimates->unknowns[j].name, estimates->z[j] > 0 ? "upper" : "lower",
                            estimates->values[j]);
    describe_fit(estimates, estimation);
    const double outliers = estimates->figures[UNI_ESTIMATES_OUTLIERS];
    if (outliers > 0)
        uni_text_append(&estimates->notices, "%.0f measured value%s left out as %s\n", outliers,
                        outliers > 1 ? "s were" : " was", outliers > 1 ? "outliers" : "an outlier");
    if (estimation->agreeing == 1 && !estimation->white)
        uni_text_append(&estimates->notices,
                        "only one of %zu starts led to this fit, so there may be a better one; "
                        "raise the effort or narrow the ranges\n",
                        estimation->starts);
    return estimates->notices.status;
}
