#include "train/direct.h"

#include "base/numbers.h"
#include "train/direct_objective.h"

enum {
    MOST_PROJECTED = 1024 /* features, in a first-order fit: more would outweigh its gradients */
};

/* Per unit of cost; found by trial on a few dozen systems, and not critical within a factor of 3.
 */
static const double READ_OUT_PENALTY = 2e-2, INNER_PENALTY = 1e-4;

void uni_weight_penalties(const uni_approximator *approximator, double strength, double *penalties)
{
    uni_fill(approximator->parameter_count, strength, penalties);
    for (size_t k = 1; k <= approximator->outputs; k++)
        penalties[approximator->inner_count + k * approximator->basis - 1] = 0;
}

void uni_relative_penalties(const uni_approximator *approximator, double strength,
                            double *penalties)
{
    const double read_out = strength * READ_OUT_PENALTY / (double)approximator->outputs;
    uni_weight_penalties(approximator, read_out, penalties);
    uni_fill(approximator->inner_count, strength * INNER_PENALTY, penalties);
}

/* Where only the read-out is free, the projection is the whole fit. */
static uni_direct_order order_for(const uni_approximator *dynamics, uni_optimiser optimiser,
                                  bool linear)
{
    if (!linear && uni_optimiser_is_dense(optimiser, dynamics->parameter_count))
        return UNI_SECOND_ORDER;
    const bool projects = linear ? uni_optimiser_is_dense(optimiser, dynamics->basis)
                                 : dynamics->basis <= MOST_PROJECTED;
    return projects ? UNI_PROJECTING : UNI_FIRST_ORDER;
}

uni_status uni_direct_fit(const uni_scheme *scheme, const uni_examples *examples,
                          const uni_goal *goal, uni_session *session, uni_outcome *outcome)
{
    uni_approximator *dynamics = scheme->dynamics;
    const size_t count = dynamics->parameter_count;
    UNI_SCOPED_POOL(pool);
    double *theta = UNI_COPY(&pool, double, dynamics->parameters, count);
    bool *frozen = UNI_COPY(&pool, bool, dynamics->frozen, count);
    bool *all = UNI_TAKE(&pool, bool, count);
    UNI_TRY(pool.status);
    bool linear = true;
    for (size_t i = 0; i < count; i++) {
        frozen[i] |= goal->frozen && goal->frozen[i];
        linear &= i >= dynamics->inner_count || frozen[i];
    }
    const bool sampled_all = examples->subsets[UNI_TRAINING].total <=
                             uni_sample_limit(dynamics->inputs + dynamics->outputs);
    const bool fitted =
        dynamics->family->fitted_at_start && (sampled_all || !dynamics->family->least_squares);
    const uni_direct_order order =
        fitted ? UNI_FIRST_ORDER : order_for(dynamics, goal->optimiser, linear);
    UNI_OWNED(uni_direct) direct = NULL;
    UNI_TRY(uni_direct_create(&direct, scheme, examples, order, frozen, session));

    uni_goal own_goal = *goal;
    own_goal.frozen = frozen;
    if (linear && order == UNI_PROJECTING)
        direct->fixed_gram = UNI_TAKE(&pool, double, (dynamics->basis * dynamics->basis));
    if ((linear && order == UNI_PROJECTING) || fitted)
        own_goal.frozen = memset(all, true, count * sizeof *all);
    UNI_TRY(uni_blocks_keep(&direct->blocks, &pool));
    const uni_status status = uni_minimise(&direct->objective, &own_goal, session, theta, outcome);
    uni_direct_move(dynamics, theta);
    return status;
}

uni_status uni_direct_error(const uni_scheme *scheme, const uni_examples *examples,
                            uni_subset subset, uni_session *session, double *mse)
{
    *mse = NAN;
    if (examples->subsets[subset].total == 0)
        return UNI_OK;
    UNI_OWNED(uni_direct) direct = NULL;
    UNI_TRY(uni_direct_create(&direct, scheme, examples, UNI_FIRST_ORDER, NULL, session));
    double scaled = 0;
    UNI_TRY(uni_direct_measure(direct, subset, &scaled, mse));
    return uni_session_sum(session, 1, mse);
}
