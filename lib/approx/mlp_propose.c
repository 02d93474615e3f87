/* Candidates for the new units of a growing perceptron of one hidden layer.
 *
 * What a trained network still misses mostly varies along the directions that its units have found,
 * along pairs of them, or along a few inputs. It may be broad or sharp, so steepness varies widely.
 */
#include "approx/mlp.h"

#include "base/numbers.h"

enum {
    MOST_SPARSE_INPUTS = 4,
    MANY_INPUTS = 10 /* with more, half the candidates read one input each */
};
static const double PAIRED = 0.4,
                    PARALLEL = 0.3; /* shares of the candidates; the rest are sparse */
static const double USUAL_NORM = 0.7, NORM_RANGE = 5.5, PARALLEL_NORM_RANGE = 2;
static const double REACH = 1.3; /* of a unit's middle from the centre of the box */

static double about_one(uni_random *random, double range)
{
    return pow(range, uni_random_uniform(random, -1, 1));
}

/* Writes a direction, and gives the norm that it is to have. */
static double draw_direction(const uni_approximator *network, size_t trained, uni_random *random,
                             double *weights)
{
    const size_t inputs = network->inputs;
    const double *one = network->parameters + (inputs + 1) * uni_random_below(random, trained);
    const double *other = network->parameters + (inputs + 1) * uni_random_below(random, trained);
    if (inputs > MANY_INPUTS && uni_random_below(random, 2) == 0) {
        uni_fill(inputs, 0, weights);
        weights[uni_random_below(random, inputs)] = 1;
        return USUAL_NORM * about_one(random, PARALLEL_NORM_RANGE);
    }
    const double kind = uni_random_uniform(random, 0, 1);
    if (kind < PARALLEL) {
        uni_copy(inputs, one, weights);
        return sqrt(uni_dot(inputs, one, one)) * about_one(random, PARALLEL_NORM_RANGE);
    }
    if (kind < PARALLEL + PAIRED) {
        const double angle = uni_random_uniform(random, 0, M_PI);
        for (size_t i = 0; i < inputs; i++)
            weights[i] = cos(angle) * one[i] + sin(angle) * other[i];
    } else {
        uni_fill(inputs, 0, weights);
        for (size_t count = 1 + uni_random_below(random, MOST_SPARSE_INPUTS); count > 0; count--) {
            const size_t input = uni_random_below(random, inputs);
            weights[input] = uni_random_normal(random);
        }
    }
    return USUAL_NORM * about_one(random, NORM_RANGE);
}

void uni_mlp_propose(uni_approximator *network, size_t first, uni_random *random)
{
    const size_t inputs = network->inputs;
    for (size_t unit = first; unit < network->features; unit++) {
        double *weights = network->parameters + unit * (inputs + 1);
        const double norm = draw_direction(network, first, random, weights);
        const double length = sqrt(uni_dot(inputs, weights, weights));
        for (size_t i = 0; length > 0 && i < inputs; i++)
            weights[i] *= norm / length;
        weights[inputs] = fmax(norm, 1) * uni_random_uniform(random, -REACH, REACH);
    }
}
