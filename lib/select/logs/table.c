#include "select/logs/table.h"

#include "base/numbers.h"

enum {
    DISTURBANCE_LAGS = 2, /* of past errors */
    HARMONICS = 3,        /* of the shortest period */
    LONGEST_SEASONAL_LAG = 400,
    LONGEST_SEASONAL_ERROR_LAG = 32,
    RECENT_LAGS = 2 /* at most, of a model with seasonal lags */
};

static void propose(uni_table *table, uni_proposal proposal)
{
    proposal = uni_proposal_constrain(proposal, table->most_lags);
    for (size_t i = 0; i < table->count; i++)
        if (uni_proposals_equal(&table->proposals[i], &proposal))
            return;
    if (table->count < UNI_MOST_PROPOSALS)
        table->proposals[table->count++] = proposal;
}

/* Forms */

static uni_proposal with_order(uni_proposal proposal, size_t order, size_t integrators)
{
    proposal.structure.order.value = order;
    proposal.structure.integrators = integrators;
    return proposal;
}

static uni_proposal with_lags(uni_proposal proposal, size_t lags, size_t error_lags)
{
    proposal.structure.method = UNI_METHOD_NARMAX;
    uni_set_common(&proposal.structure, UNI_OUTPUT_LAGS, lags);
    uni_set_common(&proposal.structure, UNI_ERROR_LAGS, error_lags);
    return with_order(proposal, 0, 0);
}

static uni_proposal with_dynamics(uni_proposal proposal, uni_family family, size_t size)
{
    proposal.structure.architecture = uni_sized(family, size);
    return proposal;
}

static uni_proposal with_output_map(uni_proposal proposal, uni_family family, size_t size)
{
    proposal.structure.output_map = uni_sized(family, size);
    return proposal;
}

static uni_proposal with_transform(uni_proposal proposal, uni_transform transform)
{
    uni_set_common(&proposal.structure, UNI_OUTPUT_TRANSFORM, transform);
    return proposal;
}

static uni_proposal with_season(uni_proposal proposal, uni_period period, size_t harmonics)
{
    proposal.season = period.phased ? period.rows : 0;
    proposal.structure.harmonics = harmonics;
    return proposal;
}

static uni_proposal short_horizon(uni_proposal proposal)
{
    proposal.short_horizon = true;
    return proposal;
}

static uni_proposal whitened(uni_proposal proposal)
{
    proposal.whitened = true;
    return proposal;
}

/* Series, and forecasts of any log */

static bool is_series(const uni_prepared_log *log)
{
    return log->options->ahead > 0 || log->inputs_in_use == 0;
}

/* How many of the periods can be lags. */
static size_t seasonal_lags(const uni_prepared_log *log)
{
    size_t count = 0;
    while (is_series(log) && !log->uneven && count < UNI_MOST_PERIODS &&
           log->periods[count].rows > 0 && log->periods[count].rows <= LONGEST_SEASONAL_LAG &&
           4 * log->periods[count].rows <= (double)log->typical_rows)
        count++;
    return count;
}

size_t uni_seasonal_memory(const uni_prepared_log *log)
{
    const size_t count = seasonal_lags(log);
    return count > 0 ? (size_t)round(log->periods[count - 1].rows) : 0;
}

/* Harmonics of each period, with and without a trend; then lags of the periods. */
static void propose_seasonal(uni_table *table, uni_proposal plain)
{
    const uni_period *periods = plain.log->periods;
    for (size_t p = 0; p < UNI_MOST_PERIODS && periods[p].rows > 0; p++) {
        /* A week's harmonics include those of the day. */
        const double multiple = periods[p].rows / periods[0].rows;
        const size_t harmonics = (size_t)(multiple < 8 ? multiple : 1) * HARMONICS;
        for (size_t lags = 1; lags <= 4; lags *= 2)
            propose(table, with_season(with_lags(plain, lags, 0), periods[p], harmonics));
        uni_proposal detailed = with_season(with_lags(plain, 1, 0), periods[p], 2 * harmonics);
        propose(table, detailed);
        detailed.trend = periods[p].phased;
        propose(table, detailed);
    }
    for (size_t p = 0; p < seasonal_lags(plain.log); p++) {
        plain.seasonal_lags = p + 1;
        propose(table, short_horizon(with_lags(plain, 1, 0)));
        propose(table, short_horizon(with_lags(plain, RECENT_LAGS, 0)));
        if (periods[p].rows <= LONGEST_SEASONAL_ERROR_LAG)
            propose(table, short_horizon(with_lags(plain, 1, 1)));
    }
}

static void propose_series(uni_table *table, uni_proposal plain)
{
    static const size_t lags[] = {2, 1, 4, 9, 3, 6, 12, 24};
    const uni_prepared_log *log = plain.log;
    for (size_t i = 0; i < UNI_COUNT(lags); i++)
        propose(table, with_lags(plain, lags[i], 0));
    propose_seasonal(table, plain);
    for (size_t i = 1; i <= 4; i *= 2)
        propose(table, short_horizon(with_lags(plain, i, i)));
    uni_proposal trend = with_lags(plain, 2, 0);
    trend.trend = log->data->signals.clock != UNI_CLOCK_PLAIN;
    propose(table, trend);
    propose_seasonal(table, with_transform(plain, UNI_TRANSFORM_LOG));
    for (uni_transform transform = UNI_TRANSFORM_ROOT; transform <= UNI_TRANSFORM_LOG; transform++)
        for (size_t i = 0; i < 4; i++)
            propose(table, with_transform(with_lags(plain, lags[i], 0), transform));
    propose(table, with_transform(with_season(with_lags(plain, 2, 0), log->periods[0], HARMONICS),
                                  UNI_TRANSFORM_ROOT));
}

/* Plants */

void uni_propose_lags(uni_table *table, const uni_prepared_log *log)
{
    const uni_proposal plain = uni_linear_states(log, 0);
    if (log->options->ahead > 0) {
        propose(table, with_lags(plain, 2, 0));
        return;
    }
    propose(table, plain);
    propose(table, with_order(plain, log->data->signals.outputs + 1, 0));
    if (log->feedback)
        propose(table, short_horizon(with_lags(plain, 2, DISTURBANCE_LAGS)));
}

static void propose_plant(uni_table *table, uni_proposal plain)
{
    const uni_prepared_log *log = plain.log;
    const size_t outputs = log->data->signals.outputs;
    const uni_proposal second = with_order(plain, outputs + 1, 0);
    propose(table, with_order(plain, outputs, 0));
    propose(table, with_order(plain, outputs + 2, 0));
    for (size_t i = 0; log->drifting > 0 && i < 3; i++)
        propose(table, with_order(plain, outputs + i, log->drifting));
    for (size_t order = 1; order < uni_min(outputs, 4); order++)
        propose(table, with_order(plain, order, 0));
    propose(table, short_horizon(with_lags(plain, 1, 1)));
    propose(table, short_horizon(with_lags(plain, 2, DISTURBANCE_LAGS)));
    if (log->step_test)
        return;
    propose(table, whitened(with_order(plain, outputs, 0)));
    propose(table, whitened(second));
    propose(table, short_horizon(with_lags(plain, 4, DISTURBANCE_LAGS)));
    propose(table, short_horizon(with_lags(plain, 12, 0)));
    if (log->feedback)
        propose(table, short_horizon(second));
    propose(table, with_transform(second, UNI_TRANSFORM_ROOT));
    propose(table, with_transform(second, UNI_TRANSFORM_LOG));
    for (size_t p = 0; p < UNI_MOST_PERIODS; p++)
        propose(table, with_season(second, log->periods[p], 2));
    propose(table, whitened(with_order(plain, outputs + 3, 0)));
    for (size_t further = 3; further <= 7; further += 2)
        propose(table, with_order(plain, outputs + further, 0));
}

void uni_propose_linear(uni_table *table, const uni_prepared_log *log)
{
    const uni_proposal plain = uni_linear_states(log, 0);
    uni_propose_lags(table, log);
    if (is_series(log))
        propose_series(table, plain);
    else
        propose_plant(table, plain);
}

void uni_propose_integrating(uni_table *table, const uni_proposal *linear)
{
    const size_t positions = linear->log->drifting, outputs = linear->log->data->signals.outputs;
    const size_t order = outputs + positions;
    uni_proposal network =
        short_horizon(with_order(uni_linear_states(linear->log, 0), order, positions));
    network = with_dynamics(network, UNI_FAMILY_MLP, uni_usual_units(linear->log, order));
    propose(table, network);
    network.structure.input_affine = true;
    propose(table, with_dynamics(network, UNI_FAMILY_MLP, 2 * positions));
    network.short_horizon = false;
    propose(table, whitened(with_dynamics(network, UNI_FAMILY_MLP, 2 * positions)));
}

/* The nonlinearity is in the dynamics, at the outputs (Wiener), at the inputs (Hammerstein), or in
 * two of those places. A linear model spends states on mimicking one, so fewer are tried too. */
static void propose_latent(uni_table *table, uni_proposal linear)
{
    const uni_prepared_log *log = linear.log;
    const size_t outputs = log->data->signals.outputs, integrators = linear.structure.integrators;
    const size_t order = uni_max(linear.structure.order.value, 2);
    const size_t units = uni_usual_units(log, order), least = uni_min(order, outputs + 1);
    linear.short_horizon = linear.whitened = false;
    const uni_proposal network = with_dynamics(linear, UNI_FAMILY_MLP, units);
    const uni_proposal networks = with_output_map(network, UNI_FAMILY_MLP, units / 2);
    const uni_proposal cubic = with_dynamics(linear, UNI_FAMILY_POLYNOMIAL, UNI_USUAL_DEGREE);
    uni_proposal hammerstein = with_dynamics(linear, UNI_FAMILY_MLP, 2 + log->inputs_in_use);
    hammerstein.state_affine = true;
    propose(table, with_order(network, order, integrators));
    propose(table, with_order(networks, order + 1, 0));
    propose(table, hammerstein);
    propose(table, whitened(with_order(network, order, integrators)));
    propose(table, short_horizon(with_order(network, order, integrators)));
    propose(table, with_order(with_output_map(linear, UNI_FAMILY_MLP, units / 2), order, 0));
    propose(table, with_order(with_dynamics(linear, UNI_FAMILY_MLP, 2), least, integrators));
    propose(table, with_order(cubic, least, integrators));
    propose(table, with_order(networks, least, 0));
    propose(table, with_order(network, order + 2, integrators));
    propose(table, with_order(with_dynamics(linear, UNI_FAMILY_POLYNOMIAL, 2), order, integrators));
    propose(table, whitened(with_order(networks, least, 0)));
    propose(table, with_order(cubic, order, integrators));
    propose(table, with_transform(with_order(networks, order, 0), UNI_TRANSFORM_ROOT));
}

/* With the outputs, or their lags, as the state. */
static void propose_measured(uni_table *table, uni_proposal linear)
{
    const uni_prepared_log *log = linear.log;
    const size_t units = uni_usual_units(log, log->data->signals.outputs);
    const size_t lags = uni_common(&linear.structure, UNI_OUTPUT_LAGS);
    uni_proposal states = uni_linear_states(log, 0);
    linear.seasonal_lags = 0;
    linear.trend = linear.short_horizon = linear.whitened = false;
    linear.structure.harmonics = uni_min(linear.structure.harmonics, HARMONICS);
    if (log->options->ahead == 0) {
        propose(table, with_dynamics(states, UNI_FAMILY_MLP, units));
        propose(table, with_dynamics(states, UNI_FAMILY_POLYNOMIAL, UNI_USUAL_DEGREE));
    }
    /* Where unmeasured disturbances make most of the error, a model that is trained on free runs
     * spends its weights on them. One that is trained on one-step errors does not. */
    for (size_t few = 2; !is_series(log) && few <= 3; few++) {
        const uni_proposal lagged = short_horizon(with_lags(linear, few, DISTURBANCE_LAGS));
        propose(table, with_dynamics(lagged, UNI_FAMILY_POLYNOMIAL, UNI_USUAL_DEGREE));
        propose(table, with_dynamics(lagged, UNI_FAMILY_MLP, units / few));
    }
    const size_t tried[] = {uni_max(lags, 1), 2, 4, 9};
    for (size_t i = 0; i < (is_series(log) ? UNI_COUNT(tried) : 1); i++) {
        const uni_proposal lagged = with_lags(linear, lags > 0 || i > 0 ? tried[i] : 2, 0);
        propose(table, with_dynamics(lagged, UNI_FAMILY_MLP, units / 2));
        if (!is_series(log))
            continue;
        propose(table, with_dynamics(lagged, UNI_FAMILY_POLYNOMIAL, 2 + i % 2));
        propose(table, with_dynamics(lagged, UNI_FAMILY_MLP, units));
    }
}

void uni_propose_nonlinear(uni_table *table, const uni_proposal *best, const uni_proposal *latent)
{
    if (latent && best->log->options->ahead == 0)
        propose_latent(table, *latent);
    propose_measured(table, latent && !is_series(best->log) ? *latent : *best);
}
