/* The step is the polynomial through y whose slope is f at the five nodes. With Z the increments
 * of the state there and D the matrix that differentiates such a polynomial, D Z = h F(y + Z).
 * Newton's method solves (D x I - I x hJ) dZ = h F - D Z, and in the eigenvectors of D that falls
 * apart into one system (lambda I - hJ) for each conjugate pair of eigenvalues. */
#include "truth/radau.h"

#include "base/numbers.h"
#include "kernel/lu.h"

#include <complex.h>

enum {
    STAGES = UNI_RADAU_STAGES,
    MODES = 3,
    MOST_ITERATIONS = 16
};

/* In scales: the error that Newton's method may leave, and the size below which its corrections
 * are taken for rounding noise once they stop shrinking. */
#define NEWTON_TOLERANCE 1e-14
#define NEWTON_NOISE 1e-11

static const double nodes[STAGES + 1] = {
    0, 0.057104196114517682, 0.276843013638123828, 0.583590432368916820, 0.860240135656219448, 1};

/* The real eigenvalue comes first. The right vectors of the others are doubled, to stand for their
 * conjugates too. These digits bear only on how fast Newton's method converges. */
static const struct mode {
    double complex value, left[STAGES], right[STAGES];
} modes[MODES] = {
    {6.286704751729,
     {27.69769377568, 12.7833379113, 3.208489386713, -0.951490412249, 0.741550496026},
     {0.01357686734495, 0.001617900401719, 0.07915785334745, 0.4122560826805, 1}},
    {5.700953298672 + 3.210265600309 * I,
     {-16.52094010676 - 4.305721989937 * I, -8.688476739532 + 4.849995704764 * I,
      -0.08606453162698 + 0.9573643198485 * I, -0.04958488899124 + 1.209346003042 * I,
      0.2656140579191 - 0.5237317439677 * I},
     {-0.02295703051046 + 0.02803971778575 * I, -0.01533766149836 - 0.04941715685304 * I,
      0.03879692799766 - 0.1636007074075 * I, 0.8152023425604 - 0.3993648557736 * I, 2}},
    {3.655694325464 + 6.54373689936 * I,
     {2.672093218917 + 1.87402990372 * I, 2.29680778388 - 1.992482868172 * I,
      -1.51818016173 - 0.522207820804 * I, 0.5253300951157 + 0.592049284069 * I,
      -0.1363893059321 - 0.2249588850784 * I},
     {-0.02048409563582 - 0.09534775458059 * I, 0.1003457290347 + 0.1886636383632 * I,
      -0.4610790680868 - 0.2054060907603 * I, 0.7557878044977 - 0.933488260665 * I, 2}}};

/* The slope at node i of the Lagrange polynomial of node j, by the product rule. */
static double lagrange_slope(size_t i, size_t j)
{
    double sum = 0;
    for (size_t k = 0; k <= STAGES; k++) {
        if (k == j)
            continue;
        double product = 1 / (nodes[j] - nodes[k]);
        for (size_t m = 0; m <= STAGES; m++)
            if (m != j && m != k)
                product *= (nodes[i] - nodes[m]) / (nodes[j] - nodes[m]);
        sum += product;
    }
    return sum;
}

void uni_radau_init(uni_radau *radau, uni_pool *pool, uni_field *field)
{
    const size_t n = field->states;
    *radau = (uni_radau){.field = field,
                         .jacobian = UNI_TAKE(pool, double, n *n),
                         .increments = UNI_TAKE(pool, double, n *STAGES),
                         .residuals = UNI_TAKE(pool, double, n *STAGES),
                         .point = UNI_TAKE(pool, double, n),
                         .factors = UNI_TAKE(pool, double complex, MODES *n *n),
                         .solution = UNI_TAKE(pool, double complex, n),
                         .pivots = UNI_TAKE(pool, int, MODES *n)};
    for (size_t i = 0; i <= STAGES; i++)
        for (size_t j = 0; j < STAGES; j++)
            radau->differences[i][j] = lagrange_slope(i, j + 1);
}

static bool factorise(uni_radau *radau, double h)
{
    const size_t n = radau->field->states;
    for (size_t m = 0; m < MODES; m++) {
        double complex *matrix = radau->factors + m * n * n;
        for (size_t k = 0; k < n * n; k++)
            matrix[k] = -h * radau->jacobian[k];
        for (size_t k = 0; k < n; k++)
            matrix[k * n + k] += modes[m].value;
        if (!uni_complex_lu(n, matrix, radau->pivots + m * n))
            return false;
    }
    return true;
}

/* h times what the polynomial's slope at a node lacks of `slope`, for state k. */
static double defect(const uni_radau *radau, size_t node, size_t k, double h, double slope)
{
    double sum = h * slope;
    for (size_t j = 0; j < STAGES; j++)
        sum -= radau->differences[node][j] * radau->increments[j * radau->field->states + k];
    return sum;
}

static bool find_residuals(uni_radau *radau, double tau, double h, const double *y)
{
    const size_t n = radau->field->states;
    for (size_t i = 0; i < STAGES; i++) {
        double *residual = radau->residuals + i * n;
        for (size_t k = 0; k < n; k++)
            radau->point[k] = y[k] + radau->increments[i * n + k];
        if (!uni_field_evaluate(radau->field, tau + nodes[i + 1] * h, radau->point, residual))
            return false;
        for (size_t k = 0; k < n; k++)
            residual[k] = defect(radau, i + 1, k, h, residual[k]);
    }
    return true;
}

/* One Newton correction. Returns its size, relative to the larger of each state and its scale. */
static double correct(uni_radau *radau, const double *y)
{
    const size_t n = radau->field->states;
    double size = 0;
    for (size_t m = 0; m < MODES; m++) {
        for (size_t k = 0; k < n; k++) {
            radau->solution[k] = 0;
            for (size_t i = 0; i < STAGES; i++)
                radau->solution[k] += modes[m].left[i] * radau->residuals[i * n + k];
        }
        uni_complex_lu_solve(n, radau->factors + m * n * n, radau->pivots + m * n, radau->solution);
        for (size_t k = 0; k < n; k++) {
            const double complex amount = radau->solution[k];
            for (size_t i = 0; i < STAGES; i++)
                radau->increments[i * n + k] += creal(modes[m].right[i] * amount);
            size += (fabs(creal(amount)) + fabs(cimag(amount))) /
                    (radau->field->scales[k] + fabs(y[k]));
        }
    }
    return size;
}

static bool solve_stages(uni_radau *radau, double tau, double h, const double *y)
{
    uni_fill(STAGES * radau->field->states, 0, radau->increments);
    double previous = 0;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        if (!find_residuals(radau, tau, h, y))
            return false;
        const double size = correct(radau, y);
        if (size <= NEWTON_TOLERANCE)
            return true;
        if (iteration > 0) {
            const double rate = size / previous;
            if (!(rate < 1))
                return size <= NEWTON_NOISE;
            if (size * rate / (1 - rate) <= NEWTON_TOLERANCE)
                return true;
        }
        previous = size;
    }
    return false;
}

bool uni_radau_step(uni_radau *radau, double tau, double h, const double *slope, double *y,
                    double *end_slope, double *error)
{
    const size_t n = radau->field->states;
    if (!uni_field_jacobian(radau->field, tau, y, slope, radau->jacobian) || !factorise(radau, h) ||
        !solve_stages(radau, tau, h, y))
        return false;
    /* The defect at the start estimates the error; the real mode's matrix damps its stiff part. */
    for (size_t k = 0; k < n; k++)
        radau->solution[k] = defect(radau, 0, k, h, slope[k]);
    uni_complex_lu_solve(n, radau->factors, radau->pivots, radau->solution);
    for (size_t k = 0; k < n; k++) {
        error[k] = creal(radau->solution[k]);
        radau->point[k] = y[k] + radau->increments[(STAGES - 1) * n + k];
    }
    if (!uni_field_evaluate(radau->field, tau + h, radau->point, end_slope))
        return false;
    uni_copy(n, radau->point, y);
    return true;
}
