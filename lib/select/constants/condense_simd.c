/* The linearised problem of multiple shooting, solved for the nodes by Riccati's recursion.
 *
 * With a = [1, the change of a node, that of the unknowns], the least cost from a segment on is
 * a' V a. The next node changes by G a + w, where G comes from the segment's end and the defect w
 * has a weight. Going backward, each entry of w is eliminated from V as a pivot, G is substituted,
 * and the segment's own rows are added. A first node is the same with G = 0. Unlike the normal
 * equations of all nodes, this loses nothing as the weight grows, and unlike eliminating the nodes
 * forward it is stable where the system is not. */
#include "select/constants/shooting.h"

#include "kernel/vector.h"

UNI_INLINE void add_scaled(size_t ld, double weight, const double *from, double *to)
{
    for (size_t c = 0; c < ld; c += UNI_WIDTH)
        uni_add_to(to + c, weight * uni_load(from + c));
}

/* Of a linear function, the part that does not depend on the node. */
UNI_INLINE void copy_without_states(size_t ld, size_t n, const double *from, double *to)
{
    static const double counting[UNI_LANE_GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (size_t c = 0; c < ld; c += UNI_WIDTH) {
        const uni_vector column = uni_load(counting) + (double)c;
        uni_store(to + c, uni_select((column == 0) | (column > (double)n), uni_load(from + c),
                                     (uni_vector){0}));
    }
}

/* The lower triangle of J'WJ over the rows of each segment of a block. */
static void sum_rows(const uni_shooting *self, size_t block)
{
    const size_t lanes = self->walk.path.lanes, columns = self->columns;
    const size_t rows = self->length * self->problem->outputs;
    for (size_t p = 0; p < lanes; p += UNI_WIDTH) {
        const double *weights = self->row_weights + block * rows * lanes + p;
        const double *slopes = self->slopes + block * rows * columns * lanes + p;
        double *gram = self->gram + p;
        for (size_t a = 0; a < columns; a++)
            for (size_t b = 0; b <= a; b += 2) {
                const size_t second = uni_min(b + 1, a);
                uni_vector sums[2] = {0};
                for (size_t r = 0; r < rows; r++) {
                    const double *row = slopes + r * columns * lanes;
                    const uni_vector weighted =
                        uni_load(weights + r * lanes) * uni_load(row + a * lanes);
                    sums[0] += weighted * uni_load(row + b * lanes);
                    sums[1] += weighted * uni_load(row + second * lanes);
                }
                uni_store(gram + (a * (a + 1) / 2 + b) * lanes, sums[0]);
                uni_store(gram + (a * (a + 1) / 2 + second) * lanes, sums[1]);
            }
    }
}

/* It also undoes the rounding that would make V unsymmetric. */
UNI_INLINE void add_segment(uni_shooting *self, size_t ld, size_t lane)
{
    const size_t lanes = self->walk.path.lanes;
    const double *gram = self->gram + lane;
    double *v = self->quadratic;
    self->cost += *gram;
    for (size_t a = 0; a < self->columns; a++)
        for (size_t b = 0; b <= a; b++, gram += lanes)
            v[a * ld + b] = v[b * ld + a] = v[a * ld + b] + *gram;
}

/* Per squared scale. A first state that is given, or pressed against its bound, does not move. */
static double weight_of(const uni_shooting *self, size_t segment, size_t i, double slope)
{
    if (!uni_shooting_begins_piece(self, segment))
        return self->tightness * (double)self->length;
    const uni_range start = uni_start_of(self->problem, self->segments[segment].piece, i);
    const double node = self->nodes[segment * self->problem->states + i];
    return (node <= start.low && slope >= 0) || (node >= start.high && slope <= 0)
               ? INFINITY
               : self->hesitation;
}

UNI_INLINE void eliminate(uni_shooting *self, size_t ld, size_t segment)
{
    const size_t n = self->problem->states;
    double *v = self->quadratic, *row = self->product;
    for (size_t i = 0; i < n; i++) {
        double *gain = self->gains + (segment * n + i) * ld;
        const double *own = v + (1 + i) * ld;
        const double weight =
            weight_of(self, segment, i, own[0]) / (self->scales[i] * self->scales[i]);
        const double pivot = self->pivots[segment * n + i] =
            (own[1 + i] > 0 ? own[1 + i] : 0) + weight;
        const double reciprocal = -1 / pivot;
        for (size_t c = 0; c < ld; c += UNI_WIDTH) {
            uni_store(row + c, uni_load(own + c));
            uni_store(gain + c, reciprocal * uni_load(own + c));
        }
        for (size_t a = 0; a < self->columns; a++)
            add_scaled(ld, row[a], gain, v + a * ld);
    }
}

/* Writes the G that leads to a segment's node where its move will be. */
UNI_INLINE void find_transition(uni_shooting *self, size_t ld, size_t segment)
{
    const size_t n = self->problem->states;
    double *g = self->moves + segment * n * ld;
    if (uni_shooting_begins_piece(self, segment)) {
        uni_fill(n * ld, 0, g);
        return;
    }
    static const double first[UNI_LANE_GROUP] = {1};
    for (size_t i = 0; i < n; i++, g += ld) {
        const double *end = self->ends + ((segment - 1) * n + i) * ld;
        const double node = self->nodes[segment * n + i], defect = (*end - node) / self->scales[i];
        for (size_t c = 0; c < ld; c += UNI_WIDTH)
            uni_store(g + c, uni_load(end + c) - (c == 0 ? node : 0) * uni_load(first));
        self->cost += self->tightness * (double)self->length * defect * defect;
    }
}

/* V <- T' V T, where T is the identity with G in the rows of the states. */
UNI_INLINE void substitute(const uni_shooting *self, size_t ld, const double *g)
{
    const size_t n = self->problem->states;
    double *v = self->quadratic, *u = self->product;
    for (size_t a = 0; a < self->columns; a++) {
        copy_without_states(ld, n, v + a * ld, u + a * ld);
        for (size_t i = 0; i < n; i++)
            add_scaled(ld, v[a * ld + 1 + i], g + i * ld, u + a * ld);
    }
    for (size_t a = 0; a < self->columns; a++) {
        for (size_t c = 0; c < ld; c += UNI_WIDTH)
            uni_store(v + a * ld + c, a == 0 || a > n ? uni_load(u + a * ld + c) : (uni_vector){0});
        for (size_t i = 0; i < n; i++)
            add_scaled(ld, g[i * ld + a], u + (1 + i) * ld, v + a * ld);
    }
}

/* Replaces a segment's G by its node's move, given that of the node before. Returns its squared
 * size. A first state that the log hardly sees counts for that little. */
UNI_INLINE double find_move(const uni_shooting *self, size_t ld, size_t segment)
{
    const size_t n = self->problem->states;
    const bool first = uni_shooting_begins_piece(self, segment);
    double *move = self->moves + segment * n * ld, *sum = self->product, squares = 0;
    for (size_t i = 0; !first && i < n; i++) {
        copy_without_states(ld, n, move + i * ld, sum);
        for (size_t j = 0; j < n; j++)
            add_scaled(ld, move[i * ld + 1 + j], move - (n - j) * ld, sum);
        copy_without_states(ld, n, sum, move + i * ld);
    }
    for (size_t i = n; i-- > 0;) {
        const double *gain = self->gains + (segment * n + i) * ld;
        copy_without_states(ld, n, gain, sum);
        for (size_t j = 0; j < n; j++)
            add_scaled(ld, gain[1 + j], move + j * ld, sum);
        add_scaled(ld, 1, sum, move + i * ld);
        const double scale = self->scales[i], size = move[i * ld] / scale;
        squares +=
            size * size *
            (first ? fmin(1, self->pivots[segment * n + i] * scale * scale / (double)self->length)
                   : 1);
    }
    return squares;
}

UNI_INLINE void condense_with(uni_shooting *self, size_t ld)
{
    const size_t n = self->problem->states, lanes = self->walk.path.lanes;
    self->cost = 0;
    uni_fill(self->columns * ld, 0, self->quadratic);
    for (size_t block = self->blocks; block-- > 0;) {
        sum_rows(self, block);
        for (size_t lane = uni_min(lanes, self->count - block * lanes); lane-- > 0;) {
            const size_t segment = block * lanes + lane;
            add_segment(self, ld, lane);
            eliminate(self, ld, segment);
            find_transition(self, ld, segment);
            substitute(self, ld, self->moves + segment * n * ld);
        }
    }
    double squares = 0;
    for (size_t segment = 0; segment < self->count; segment++)
        squares += find_move(self, ld, segment);
    self->move = sqrt(squares / (double)(self->count * n));
    self->reduced = fmax(self->quadratic[0], 0);
}

static void condense(uni_shooting *self)
{
    if (self->ld == UNI_LANE_GROUP)
        condense_with(self, UNI_LANE_GROUP);
    else
        condense_with(self, self->ld);
}

const uni_condense_kernels UNI_PER_ISA(uni_condensing) = {condense};
