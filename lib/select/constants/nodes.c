#include "select/constants/nodes.h"

/* What is left of a positive state that a step would take below zero. */
static const double FRACTION_TO_ZERO = 0.1;

/* `outputs` if there is none. */
static size_t output_of(const uni_constants_problem *problem, size_t state)
{
    size_t k = 0;
    while (k < problem->outputs && problem->measures[k] != state)
        k++;
    return k;
}

/* At each node, the output's next value within the piece, or else its last one. */
static void copy_output(const uni_shooting *self, size_t output, double factor, double *node)
{
    const uni_constants_problem *problem = self->problem;
    const double *y = problem->measured + output * problem->rows;
    const bool *suspect = problem->suspect + output * problem->rows;
    double latest = NAN;
    size_t row = 0;
    for (const uni_stretch *segment = self->segments; segment < self->segments + self->count;
         segment++) {
        for (row = uni_max(row, segment->first);
             row < segment->piece->end && (isnan(y[row]) || suspect[row]);)
            row++;
        latest = row < segment->piece->end ? y[row] : latest;
        *node = factor * (isnan(latest) ? problem->spreads[output] : latest);
        node += problem->states;
    }
}

static void guess_hidden(const uni_shooting *self, size_t i, size_t attempt, uni_random *random)
{
    enum {
        LIKE_AN_OUTPUT,
        NEAR_ONE,
        ZERO,
        NEAR_AN_OUTPUT,
        WAYS
    };
    const uni_constants_problem *problem = self->problem;
    const uni_range start = problem->system->starts[i], range = problem->system->signals.ranges[i];
    const uni_range hint =
        uni_range_is_known(start) && (attempt % 2 == 0 || !uni_range_is_known(range)) ? start
                                                                                      : range;
    const double factor = pow(10, uni_random_uniform(random, -1.5, 0.5));
    double value = attempt % WAYS == ZERO ? 0 : factor;
    if (uni_range_is_known(hint))
        value =
            attempt == 0 ? uni_range_middle(hint) : uni_random_uniform(random, hint.low, hint.high);
    else if (attempt % WAYS == LIKE_AN_OUTPUT || attempt % WAYS == NEAR_AN_OUTPUT) {
        copy_output(self, uni_random_below(random, problem->outputs),
                    attempt % WAYS == LIKE_AN_OUTPUT ? 1 : factor, self->nodes + i);
        return;
    }
    for (size_t s = 0; s < self->count; s++)
        self->nodes[s * problem->states + i] = value;
}

/* As under a root or a logarithm: f is finite at the first node while all states are positive, and
 * not with this one negative. */
static uni_status find_positive(uni_shooting *self)
{
    const size_t n = self->problem->states;
    uni_walk *walk = &self->walk;
    uni_block_function *f = &walk->path.f.function;
    const size_t lanes = walk->path.lanes;
    for (size_t j = 0; j < self->problem->unknown_count; j++)
        self->values[j] = uni_unknown_value(&self->problem->unknowns[j], self->z[j]);
    uni_walk_set_unknowns(walk, self->values);
    uni_walk_begin(walk, 1, self->segments);
    uni_copy(lanes, walk->t.of, f->time);
    for (size_t first = 0; first < n; first += lanes - 1) {
        for (size_t i = 0; i < n; i++)
            for (size_t p = 0; p < lanes; p++)
                f->state[i * lanes + p] =
                    (p > 0 && first + p - 1 == i ? -1 : 1) * (fabs(self->nodes[i]) + 1e-9);
        UNI_TRY(uni_block_function_run(f, UNI_RUN_VALUES));
        for (size_t p = 1; p < lanes && first + p - 1 < n; p++) {
            self->positive[first + p - 1] = false;
            for (size_t i = 0; i < n; i++)
                self->positive[first + p - 1] |=
                    isfinite(f->results[i][0]) && isnan(f->results[i][p]);
        }
    }
    return UNI_OK;
}

uni_status uni_guess_nodes(uni_shooting *self, size_t attempt, uni_random *random)
{
    const uni_constants_problem *problem = self->problem;
    for (size_t i = 0; i < problem->states; i++) {
        const size_t k = output_of(problem, i);
        self->scales[i] = k < problem->outputs ? problem->spreads[k] : 0;
        if (k < problem->outputs)
            copy_output(self, k, 1, self->nodes + i);
        else
            guess_hidden(self, i, attempt, random);
    }
    /* A C function is not called where it may not expect to be: its declared range tells. */
    if (problem->rhs.equations)
        UNI_TRY(find_positive(self));
    for (size_t i = 0; !problem->rhs.equations && i < problem->states; i++) {
        const uni_range range = problem->system->signals.ranges[i];
        self->positive[i] = uni_range_is_known(range) && range.low >= 0;
    }
    uni_restrain_nodes(self, NULL);
    return UNI_OK;
}

void uni_restrain_nodes(uni_shooting *self, const double *before)
{
    const size_t n = self->problem->states;
    for (size_t s = 0; s < self->count; s++)
        for (size_t i = 0; i < n; i++) {
            double *node = &self->nodes[s * n + i];
            if (self->positive[i] && *node < 0)
                *node = before ? FRACTION_TO_ZERO * before[s * n + i] : -*node;
            if (!uni_shooting_begins_piece(self, s))
                continue;
            const uni_range start = uni_start_of(self->problem, self->segments[s].piece, i);
            *node = uni_clamp(*node, start.low, start.high);
        }
}

/* The change of a node that moves the outputs of its segment by about their spreads. */
static double visible_change(const uni_shooting *self, size_t state)
{
    const size_t lanes = self->walk.path.lanes,
                 rows = self->blocks * self->length * self->problem->outputs;
    double squares = 0;
    for (size_t r = 0; r < rows; r++) {
        const double *slopes = self->slopes + (r * self->columns + 1 + state) * lanes;
        double weighted[UNI_MOST_SHOT_LANES];
        for (size_t p = 0; p < lanes; p++)
            weighted[p] = self->row_weights[r * lanes + p] * slopes[p];
        squares += uni_dot(lanes, weighted, slopes);
    }
    return sqrt((double)self->problem->rows / squares);
}

/* A hidden state's scale is that change, or its own size if that is less. */
double uni_find_scales(uni_shooting *self)
{
    const uni_constants_problem *problem = self->problem;
    const size_t n = problem->states;
    double most = 1;
    for (size_t i = 0; i < n; i++) {
        if (output_of(problem, i) < problem->outputs)
            continue;
        double squares = 0;
        for (size_t s = 0; s < self->count; s++)
            squares += pow(self->ends[(s * n + i) * self->ld], 2);
        const double size = sqrt(squares / (double)self->count), before = self->scales[i];
        const double scale = fmin(visible_change(self, i), size > 0 ? size : INFINITY);
        self->scales[i] = scale > 1e-100 && scale < 1e100
                              ? scale
                              : uni_scale_of(problem->system->signals.ranges[i]);
        most = fmax(most, fmax(before / self->scales[i], self->scales[i] / before));
    }
    return most;
}
