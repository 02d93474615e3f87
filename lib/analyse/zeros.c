/* The reduction of Emami-Naeini and Van Dooren (1982): orthogonal changes of coordinates remove
 * states and outputs, but no zeros, until D has full row rank. After the same on the dual system, D
 * is square and regular, and the zeros are the eigenvalues of A - B D^-1 C. */
#include "analyse/zeros.h"

#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/lu.h"

/* Relative to the norm of the system's matrix; and the distance at which a zero cancels a pole. */
static const double PRECISION = 1e-11, CANCELLING = 1e-7;

/* Entry (i, j) of a matrix or of its transpose. */
typedef struct view {
    double *values;
    size_t down, across;
} view;

static double *entry(view matrix, size_t i, size_t j)
{
    return matrix.values + i * matrix.down + j * matrix.across;
}

static view transposed(view matrix)
{
    return (view){matrix.values, matrix.across, matrix.down};
}

/* The system as it shrinks, in the corner of its first matrix. */
typedef struct pencil {
    view matrix;
    size_t states, inputs, outputs;
    double size; /* of A, as it was at first */
    double *v;   /* a Householder vector */
} pencil;

static double norm_down(view matrix, size_t first, size_t count, size_t column)
{
    double norm = 0;
    for (size_t i = 0; i < count; i++)
        norm += *entry(matrix, first + i, column) * *entry(matrix, first + i, column);
    return sqrt(norm);
}

/* Among the `count` rows from `first` and these columns, takes the longest column. Sets the unit v
 * for which I - 2 v v' gathers it in row `first + target`; false if it is negligible. */
static bool find_reflection(pencil *self, view matrix, size_t first, size_t count, size_t target,
                            size_t first_column, size_t columns)
{
    size_t longest = 0;
    double norm = 0;
    for (size_t j = first_column; j < first_column + columns; j++)
        if (norm_down(matrix, first, count, j) > norm)
            norm = norm_down(matrix, first, count, longest = j);
    if (norm <= PRECISION * self->size)
        return false;
    for (size_t i = 0; i < count; i++)
        self->v[i] = *entry(matrix, first + i, longest);
    self->v[target] += copysign(norm, self->v[target]);
    const double length = sqrt(uni_dot(count, self->v, self->v));
    for (size_t i = 0; i < count; i++)
        self->v[i] /= length;
    return true;
}

static void reflect_rows(const double *v, view matrix, size_t first, size_t count, size_t columns)
{
    for (size_t j = 0; j < columns; j++) {
        double along = 0;
        for (size_t i = 0; i < count; i++)
            along += v[i] * *entry(matrix, first + i, j);
        for (size_t i = 0; i < count; i++)
            *entry(matrix, first + i, j) -= 2 * along * v[i];
    }
}

/* Mixes the outputs so that only the first rows of D are not zero, and returns their number. */
static size_t compress_feedthrough(pencil *self)
{
    const size_t n = self->states, p = self->outputs;
    size_t rank = 0;
    for (; rank < uni_min(p, self->inputs) &&
           find_reflection(self, self->matrix, n + rank, p - rank, 0, n, self->inputs);
         rank++)
        reflect_rows(self->v, self->matrix, n + rank, p - rank, n + self->inputs);
    return rank;
}

/* Changes the states so that the outputs from `first` on read only the last of them, and returns
 * the number of those. */
static size_t compress_states(pencil *self, size_t first)
{
    const size_t n = self->states, p = self->outputs;
    const view dual = transposed(self->matrix);
    size_t rank = 0;
    for (; rank < uni_min(n, p - first) &&
           find_reflection(self, dual, 0, n - rank, n - rank - 1, n + first, p - first);
         rank++) {
        reflect_rows(self->v, dual, 0, n - rank, n + p);
        reflect_rows(self->v, self->matrix, 0, n - rank, n + self->inputs);
    }
    return rank;
}

/* Outputs that no input feeds hold the states that they read at zero. The equations of those states
 * become outputs in their turn. */
static void reduce(pencil *self)
{
    for (size_t held = 1; held > 0;) {
        const size_t fed = compress_feedthrough(self);
        held = compress_states(self, fed);
        self->states -= held;
        self->outputs = held + fed;
        for (size_t j = self->states; j < self->states + self->inputs; j++)
            for (size_t i = 0; i < self->states + self->outputs; i++)
                *entry(self->matrix, i, j) = *entry(self->matrix, i, j + held);
    }
}

static void take_dual(pencil *self)
{
    *self = (pencil){
        transposed(self->matrix), self->states, self->outputs, self->inputs, self->size, self->v};
}

static void normalise_columns(view matrix, size_t rows, size_t first, size_t count, double wanted)
{
    for (size_t j = first; j < first + count; j++) {
        const double norm = norm_down(matrix, 0, rows, j);
        for (size_t i = 0; norm > 0 && i < rows; i++)
            *entry(matrix, i, j) *= wanted / norm;
    }
}

/* The units of inputs and outputs move no zero, so they are chosen to match the size of A. */
static void equilibrate(pencil *self)
{
    const size_t n = self->states;
    double size = 0;
    for (size_t j = 0; j < n; j++)
        size = fmax(size, norm_down(self->matrix, 0, n, j));
    size = size > 0 ? size : 1;
    normalise_columns(self->matrix, n + self->outputs, n, self->inputs, size);
    normalise_columns(transposed(self->matrix), n + self->inputs, n, self->outputs, size);
    self->size = size;
}

/* A becomes A - B D^-1 C. */
static uni_status close_loop(uni_linear *system, uni_pool *pool)
{
    const size_t n = system->states, m = system->inputs, ld = system->ld;
    double *factors = UNI_TAKE(pool, double, (m * m));
    int *pivots = UNI_TAKE(pool, int, m);
    UNI_TRY(pool->status);
    uni_copy_block(m, m, uni_linear_d(system), ld, factors, m);
    if (m != system->outputs || (m > 0 && !uni_lu(m, factors, pivots)))
        return UNI_FAIL(UNI_ERR_NUMERIC, "rounding decides which zeros these channels have");
    for (size_t j = 0; j < n; j++)
        uni_lu_solve(m, factors, pivots, uni_linear_at(system, n, j));
    uni_gemm('N', 'N', n, n, m, -1, uni_linear_b(system), ld, uni_linear_c(system), ld, 1,
             system->matrix, ld);
    system->inputs = system->outputs = 0;
    return UNI_OK;
}

static void cancel(uni_roots *zeros, uni_roots poles)
{
    size_t kept = 0;
    for (size_t i = 0; i < zeros->count; i++) {
        const double complex zero = zeros->values[i];
        size_t k = 0;
        while (k < poles.count && cabs(poles.values[k] - zero) > CANCELLING * cabs(zero))
            k++;
        if (k < poles.count)
            poles.values[k] = poles.values[--poles.count];
        else
            zeros->values[kept++] = zero;
    }
    zeros->count = kept;
}

uni_status uni_linear_zeros(uni_roots *zeros, uni_pool *pool, const uni_linear *system)
{
    uni_linear rest;
    double *v = UNI_TAKE(pool, double, system->states + system->inputs + system->outputs);
    UNI_TRY(uni_linear_balanced(&rest, pool, system));
    pencil self = {{rest.matrix, 1, rest.ld}, rest.states, rest.inputs, rest.outputs, .v = v};
    equilibrate(&self);
    for (int side = 0; side < 2; side++) {
        reduce(&self);
        take_dual(&self);
    }
    rest.states = self.states;
    rest.inputs = self.inputs;
    rest.outputs = self.outputs;
    UNI_TRY(close_loop(&rest, pool));
    UNI_TRY(uni_linear_roots(zeros, pool, &rest, self.size));
    if (uni_linear_channels(system) > 1 || zeros->count == 0)
        return UNI_OK;
    uni_roots poles;
    UNI_TRY(uni_linear_poles(&poles, pool, system));
    cancel(zeros, poles);
    return UNI_OK;
}
