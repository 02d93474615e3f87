#include "select/constants/shooting.h"

enum {
    SHORTEST_SEGMENT = 2,
    LONGEST_SEGMENT = 64
};

/* Of the tolerance: the share that a state's own size adds, once its scale is known; and the share
 * that is absolute, until then. */
static const double RELATIVE_SHARE = 0.01, ABSOLUTE_SHARE = 1e-6;

/* Half the mean squared change over `lag` rows, or 0. */
static double variogram(const uni_constants_problem *problem, size_t output, size_t lag)
{
    const double *y = problem->measured + output * problem->rows;
    const bool *suspect = problem->suspect + output * problem->rows;
    const size_t stride = 1 + problem->rows / 256;
    double squares = 0, count = 0;
    for (const uni_piece *piece = problem->pieces; piece < problem->pieces + problem->piece_count;
         piece++)
        for (size_t row = piece->first; row + lag < piece->end; row += stride) {
            const double change = y[row + lag] - y[row];
            if (!isnan(change) && !suspect[row] && !suspect[row + lag]) {
                squares += change * change;
                count++;
            }
        }
    return count > 0 ? squares / (2 * count) : 0;
}

/* A segment ends before any output has lost half of its correlation, apart from that of its noise.
 * That is a sixth of the period of an oscillation. */
static size_t choose_length(const uni_constants_problem *problem)
{
    size_t length = uni_min(uni_divide_up(problem->rows, UNI_MOST_SHOT_LANES), LONGEST_SEGMENT);
    for (size_t k = 0; k < problem->outputs; k++) {
        const double noise = variogram(problem, k, 1), spread = problem->spreads[k];
        for (size_t lag = 2; lag < length; lag *= 2)
            if (2 * variogram(problem, k, lag) > spread * spread + noise)
                length = lag;
    }
    size_t longest = 0;
    for (size_t i = 0; i < problem->piece_count; i++)
        longest = uni_max(longest, problem->pieces[i].end - problem->pieces[i].first);
    return uni_max(uni_min(length, longest), SHORTEST_SEGMENT);
}

static uni_status cut_segments(uni_shooting *self, uni_pool *pool)
{
    const uni_constants_problem *problem = self->problem;
    self->length = choose_length(problem);
    self->segments =
        UNI_TAKE(pool, uni_stretch, problem->rows / self->length + problem->piece_count);
    UNI_TRY(pool->status);
    for (const uni_piece *piece = problem->pieces; piece < problem->pieces + problem->piece_count;
         piece++)
        for (size_t first = piece->first; first < piece->end; first += self->length)
            self->segments[self->count++] =
                (uni_stretch){first, uni_min(first + self->length, piece->end), piece};
    self->blocks = uni_divide_up(self->count, UNI_MOST_SHOT_LANES);
    return UNI_OK;
}

uni_status uni_shooting_init(uni_shooting *self, uni_pool *pool,
                             const uni_constants_problem *problem, uni_session *session)
{
    const size_t n = problem->states, p = problem->unknown_count, m = problem->outputs;
    const size_t columns = 1 + n + p, ld = uni_round_up(columns, UNI_LANE_GROUP);
    *self = (uni_shooting){.problem = problem, .session = session, .columns = columns, .ld = ld};
    UNI_TRY(cut_segments(self, pool));
    const size_t lanes = uni_round_up(uni_divide_up(self->count, self->blocks), UNI_LANE_GROUP);
    self->blocks = uni_divide_up(self->count, lanes);
    const size_t values = self->blocks * self->length * m * lanes, nodes = self->count * n;
    UNI_TRY(uni_check_memory(
        sizeof(double) * (double)ld *
            (2.0 * (double)values + 4.0 * (double)nodes + (double)((ld + 10 * n) * lanes)),
        "multiple shooting"));
    UNI_TRY(uni_walk_init(&self->walk, pool, problem, lanes));
    const struct {
        double **array;
        size_t count;
    } arrays[] = {{&self->z, p},
                  {&self->values, p},
                  {&self->kept_z, p},
                  {&self->change, ld},
                  {&self->nodes, nodes},
                  {&self->kept_nodes, nodes},
                  {&self->base_nodes, nodes},
                  {&self->direction, nodes},
                  {&self->pivots, nodes},
                  {&self->scales, n},
                  {&self->weights, m},
                  {&self->shapes, problem->rows * m},
                  {&self->row_weights, values},
                  {&self->slopes, values * columns},
                  {&self->ends, nodes * ld},
                  {&self->moves, nodes * ld},
                  {&self->kept_moves, nodes * ld},
                  {&self->gains, nodes * ld},
                  {&self->quadratic, columns * ld},
                  {&self->product, columns * ld},
                  {&self->gram, columns * (columns + 1) / 2 * lanes}};
    for (size_t i = 0; i < UNI_COUNT(arrays); i++)
        *arrays[i].array = UNI_TAKE(pool, double, arrays[i].count);
    self->positive = UNI_TAKE(pool, bool, n);
    self->left_out = UNI_COPY(pool, bool, problem->suspect, (problem->rows * m));
    self->solver = uni_bounded_solver_make(pool, p);
    UNI_TRY(pool->status);
    uni_fill(problem->rows * m, 1, self->shapes);
    for (size_t k = 0; k < m; k++)
        self->weights[k] = 1 / problem->spreads[k];
    uni_shooting_weigh(self);
    return UNI_OK;
}

/* Among the row_weights, of a segment's first row. */
static size_t place_of(const uni_shooting *self, size_t segment, size_t output)
{
    const size_t lanes = self->walk.path.lanes;
    return (segment / lanes * self->length * self->problem->outputs + output) * lanes +
           segment % lanes;
}

void uni_shooting_weigh(uni_shooting *self)
{
    const uni_constants_problem *problem = self->problem;
    const size_t stride = problem->outputs * self->walk.path.lanes;
    self->used = 0;
    for (size_t k = 0; k < problem->outputs; k++)
        for (size_t s = 0; s < self->count; s++) {
            double *weight = self->row_weights + place_of(self, s, k);
            for (size_t row = self->segments[s].first; row < self->segments[s].end;
                 row++, weight += stride) {
                const size_t i = k * problem->rows + row;
                const bool used = !isnan(problem->measured[i]) && !self->left_out[i];
                *weight = used ? pow(self->weights[k] * self->shapes[i], 2) : 0;
                self->used += used;
            }
        }
}

static void subtract_measured(const uni_shooting *self, double *outputs)
{
    const uni_constants_problem *problem = self->problem;
    const size_t lanes = self->walk.path.lanes;
    for (size_t k = 0; k < problem->outputs; k++, outputs += self->columns * lanes)
        for (size_t p = 0; p < lanes; p++) {
            const double y = problem->measured[k * problem->rows + self->walk.rows[p]];
            outputs[p] = isnan(y) ? 0 : outputs[p] - y;
        }
}

static uni_status shoot_block(uni_shooting *self, size_t block, bool *finite)
{
    uni_walk *walk = &self->walk;
    const size_t n = self->problem->states, lanes = walk->path.lanes, first = block * lanes;
    const size_t count = uni_min(lanes, self->count - first);
    const size_t size = self->problem->outputs * self->columns * lanes;
    uni_walk_begin(walk, count, self->segments + first);
    for (size_t i = 0; i < n; i++)
        for (size_t p = 0; p < lanes; p++)
            uni_walk_state(walk, i, 0)[p] = self->nodes[(first + uni_min(p, count - 1)) * n + i];
    for (size_t r = 0; *finite && r < self->length; r++) {
        double *outputs = self->slopes + (block * self->length + r) * size;
        UNI_TRY(uni_walk_measure(walk, outputs));
        subtract_measured(self, outputs);
        UNI_TRY(uni_walk_step(walk, finite));
    }
    self->was_stiff |= walk->path.stiff;
    for (size_t p = 0; p < count; p++)
        for (size_t i = 0; i < n; i++)
            for (size_t c = 0; c < self->columns; c++)
                self->ends[((first + p) * n + i) * self->ld + c] = uni_walk_state(walk, i, c)[p];
    return UNI_OK;
}

uni_status uni_shoot(uni_shooting *self, bool *finite)
{
    const uni_constants_problem *problem = self->problem;
    uni_sensitivities *path = &self->walk.path;
    for (size_t j = 0; j < problem->unknown_count; j++)
        self->values[j] = uni_unknown_value(&problem->unknowns[j], self->z[j]);
    for (size_t i = 0; i < problem->states; i++) {
        path->absolute[i] =
            self->tolerance * (self->scales[i] > 0 ? self->scales[i] : ABSOLUTE_SHARE);
        path->relative[i] = self->tolerance * (self->scales[i] > 0 ? RELATIVE_SHARE : 1);
    }
    self->passes++;
    self->was_stiff = false;
    *finite = uni_walk_set_unknowns(&self->walk, self->values);
    for (size_t block = 0; *finite && block < self->blocks; block++)
        UNI_TRY(shoot_block(self, block, finite));
    return uni_session_report(self->session, self->session->fraction, self->session->error);
}

bool uni_condense(uni_shooting *self)
{
    UNI_FOR_THIS_CPU(uni_condensing)->condense(self);
    return uni_all_finite(self->columns * self->ld, self->quadratic) && isfinite(self->cost) &&
           isfinite(self->move);
}

/* One column of an output's errors along a segment, once the nodes have followed. */
static void reduce(const uni_shooting *self, size_t segment, size_t output, size_t column,
                   double *to)
{
    const size_t n = self->problem->states, lanes = self->walk.path.lanes, lane = segment % lanes;
    const size_t rows = self->segments[segment].end - self->segments[segment].first;
    const size_t stride = self->problem->outputs * self->columns * lanes;
    const double *from =
        self->slopes + (place_of(self, segment, output) - lane) * self->columns + lane;
    for (size_t r = 0; r < rows; r++)
        to[r] = from[r * stride + column * lanes];
    for (size_t i = 0; i < n; i++) {
        const double move = self->moves[(segment * n + i) * self->ld + column];
        for (size_t r = 0; r < rows; r++)
            to[r] += move * from[r * stride + (1 + i) * lanes];
    }
}

void uni_shooting_residuals(const uni_shooting *self, size_t output, double *residuals)
{
    const uni_constants_problem *problem = self->problem;
    for (size_t s = 0; s < self->count; s++)
        reduce(self, s, output, 0, residuals + self->segments[s].first);
    for (size_t row = 0; row < problem->rows; row++)
        if (isnan(problem->measured[output * problem->rows + row]))
            residuals[row] = NAN;
}

void uni_shooting_errors(const uni_shooting *self, uni_errors *errors)
{
    const uni_constants_problem *problem = self->problem;
    for (size_t k = 0; k < problem->outputs; k++) {
        size_t *rows = errors->rows + k * errors->capacity, count = 0;
        for (size_t row = 0, i = k * problem->rows; row < problem->rows; row++, i++)
            if (!isnan(problem->measured[i]) && !self->left_out[i])
                rows[count++] = row;
        errors->counts[k] = count;
        for (size_t c = 0; c <= problem->unknown_count; c++) {
            double *column = uni_errors_column(errors, k, c);
            for (size_t s = 0; s < self->count; s++)
                reduce(self, s, k, c > 0 ? problem->states + c : 0,
                       column + self->segments[s].first);
            const double weight =
                self->weights[k] *
                (c > 0 ? uni_unknown_slope(&problem->unknowns[c - 1], self->z[c - 1]) : 1);
            for (size_t i = 0; i < count; i++)
                column[i] = weight * self->shapes[k * problem->rows + rows[i]] * column[rows[i]];
        }
    }
    errors->fitted_states = 0;
    for (size_t s = 0; s < self->count; s++)
        for (size_t i = 0; uni_shooting_begins_piece(self, s) && i < problem->states; i++)
            errors->fitted_states += isfinite(self->pivots[s * problem->states + i]) != 0;
}
