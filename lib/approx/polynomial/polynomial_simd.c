#include "approx/polynomial/polynomial.h"
#include "approx/strips_simd.h"

/* Each loop over the lanes is compiled twice: for one lane, where it vanishes, and for blocks. */

UNI_INLINE void multiply(size_t lanes, const double *a, const double *b, double *product)
{
#pragma omp simd
    for (size_t p = 0; p < lanes; p++)
        product[p] = a[p] * b[p];
}

UNI_INLINE void tabulate(const uni_approximator *polynomial, size_t lanes, const double *z,
                         double *powers)
{
    const size_t top = polynomial->shape[UNI_POLYNOMIAL_TOP];
    for (size_t p = 0; p < lanes; p++)
        powers[p] = 1;
    for (size_t i = 0; i < polynomial->inputs; i++) {
        const double *below = powers;
        for (size_t power = 1; power <= top; power++) {
            double *row = powers + uni_power_entry(top, i, power) * lanes;
            multiply(lanes, below, z + i * lanes, row);
            below = row;
        }
    }
}

UNI_INLINE void features_of(const uni_approximator *polynomial, size_t lanes, const double *z,
                            double *phi, double *powers)
{
    const size_t factors = polynomial->shape[UNI_POLYNOMIAL_FACTORS];
    tabulate(polynomial, lanes, z, powers);
    const size_t *term = polynomial->shape + UNI_POLYNOMIAL_TERMS;
    for (size_t j = 0; j < polynomial->features; j++, term += factors, phi += lanes) {
        multiply(lanes, powers + term[0] * lanes, powers + term[1] * lanes, phi);
        for (size_t f = 2; f < factors && term[f] != 0; f++)
            multiply(lanes, phi, powers + term[f] * lanes, phi);
    }
}

static void features(const uni_approximator *polynomial, size_t lanes, const double *z, double *phi,
                     double *tape)
{
    if (lanes == 1)
        features_of(polynomial, 1, z, phi, tape);
    else
        features_of(polynomial, lanes & -(size_t)UNI_LANE_GROUP, z, phi, tape);
}

UNI_INLINE void store_strip(size_t vectors, const uni_vector *values, double *to)
{
    UNI_UNROLLED
    for (size_t v = 0; v < vectors; v++)
        uni_store(to + v * UNI_WIDTH, values[v]);
}

UNI_INLINE void multiply_strip(size_t vectors, const double *by, uni_vector *values)
{
    UNI_UNROLLED
    for (size_t v = 0; v < vectors; v++)
        values[v] *= uni_load(by + v * UNI_WIDTH);
}

/* Only the powers that the terms have, each from the last while that is in registers. */
UNI_INLINE void tabulate_strip(strip at, double *powers)
{
    const uni_approximator *polynomial = at.approximator;
    const size_t width = at.vectors * UNI_WIDTH, top = polynomial->shape[UNI_POLYNOMIAL_TOP];
    for (size_t p = 0; p < width; p++)
        powers[p] = 1;
    for (size_t i = 0; i < polynomial->inputs; i++) {
        uni_vector values[STRIP_VECTORS];
        load_strip(at.vectors, at.z + i * at.lanes, values);
        double *row = powers + uni_power_entry(top, i, 1) * width;
        store_strip(at.vectors, values, row);
        for (ptrdiff_t left = (ptrdiff_t)polynomial->packed[i]; left > 1; left--) {
            multiply_strip(at.vectors, at.z + i * at.lanes, values);
            store_strip(at.vectors, values, row += width);
        }
    }
}

UNI_INLINE void sum_features(strip at, strip_totals totals)
{
    const uni_approximator *polynomial = at.approximator;
    const size_t width = at.vectors * UNI_WIDTH,
                 factors = polynomial->shape[UNI_POLYNOMIAL_FACTORS];
    const size_t *term = polynomial->shape + UNI_POLYNOMIAL_TERMS;
    const double *powers = at.scratch;
    tabulate_strip(at, at.scratch);
    for (size_t j = 0; j < polynomial->features; j++, term += factors) {
        uni_vector values[STRIP_VECTORS];
        load_strip(at.vectors, powers + term[0] * width, values);
        multiply_strip(at.vectors, powers + term[1] * width, values);
        if (factors > 2 && term[2] != 0) {
            multiply_strip(at.vectors, powers + term[2] * width, values);
            for (size_t f = 3; f < factors && term[f] != 0; f++)
                multiply_strip(at.vectors, powers + term[f] * width, values);
        }
        read_entry(at, j, values, totals);
    }
}

static void evaluate(const uni_approximator *polynomial, size_t lanes, const double *z, double *g,
                     double *scratch)
{
    evaluate_strips(polynomial, 0, lanes, z, g, scratch);
}

static void read_sparse(const uni_approximator *polynomial, size_t lanes, const double *basis,
                        double *g)
{
    const double *list = uni_listed_weights(polynomial);
    for (size_t k = 0; k < polynomial->outputs; k++) {
        const double *first = list + 1;
        list = first + 2 * (ptrdiff_t)*list;
        if (lanes == 1) {
            double sum = 0;
            for (const double *entry = first; entry < list; entry += 2)
                sum = uni_multiply_add(entry[1], basis[(ptrdiff_t)entry[0]], sum);
            g[k] = sum;
        }
        for (size_t p = 0; lanes > 1 && p < lanes; p += UNI_WIDTH) {
            uni_vector sum = {0};
            for (const double *entry = first; entry < list; entry += 2)
                sum += entry[1] * uni_load(basis + (ptrdiff_t)entry[0] * (ptrdiff_t)lanes + p);
            uni_store(g + k * lanes + p, sum);
        }
    }
}

/* Back through the products, to each entry in the table of powers. */
UNI_INLINE void pull_back_terms(const uni_approximator *polynomial, const uni_sweep *sweep,
                                size_t lanes, double *powers_bar, double *others)
{
    const size_t factors = polynomial->shape[UNI_POLYNOMIAL_FACTORS];
    const size_t *term = polynomial->shape + UNI_POLYNOMIAL_TERMS;
    for (size_t j = 0; j < polynomial->features; j++, term += factors)
        for (size_t f = 0; f < factors && term[f] != 0; f++) {
            const double *product = sweep->seed + j * lanes;
            for (size_t other = 0; other < factors && term[other] != 0; other++)
                if (other != f) {
                    multiply(lanes, product, sweep->tape + term[other] * lanes, others);
                    product = others;
                }
#pragma omp simd
            for (size_t p = 0; p < lanes; p++)
                powers_bar[term[f] * lanes + p] += product[p];
        }
}

UNI_INLINE void pull_back_of(const uni_approximator *polynomial, const uni_sweep *sweep,
                             size_t lanes)
{
    const size_t top = polynomial->shape[UNI_POLYNOMIAL_TOP];
    double *powers_bar = sweep->scratch;
    for (size_t e = 0; e < polynomial->tape_rows * lanes; e++)
        powers_bar[e] = 0;
    pull_back_terms(polynomial, sweep, lanes, powers_bar,
                    powers_bar + polynomial->tape_rows * lanes);
    for (size_t i = 0; i < polynomial->inputs; i++) {
        const double *below = sweep->tape;
        for (size_t power = 1; power <= top; power++) {
            const size_t row = uni_power_entry(top, i, power) * lanes;
#pragma omp simd
            for (size_t p = 0; p < lanes; p++)
                sweep->z_bar[i * lanes + p] += (double)(int)power * below[p] * powers_bar[row + p];
            below = sweep->tape + row;
        }
    }
}

static void pull_back(const uni_approximator *polynomial, const uni_sweep *sweep)
{
    if (!sweep->z_bar)
        return;
    if (sweep->lanes == 1)
        pull_back_of(polynomial, sweep, 1);
    else
        pull_back_of(polynomial, sweep, sweep->lanes & -(size_t)UNI_LANE_GROUP);
}

enum {
    CHAINS = 4, /* independent sums, to hide the latency of adding */
    STRIDE = CHAINS * UNI_WIDTH
};

/* The sum of a * b over a block, and the products themselves unless `products` is NULL. */
UNI_INLINE double sum_products(const double *a, const double *b, double *products)
{
    uni_vector sums[CHAINS] = {0};
    for (size_t first = 0; first < UNI_MONOMIAL_LANES; first += STRIDE) {
        UNI_UNROLLED
        for (size_t c = 0; c < CHAINS; c++) {
            const size_t p = first + c * UNI_WIDTH;
            const uni_vector product = uni_load(a + p) * uni_load(b + p);
            if (products)
                uni_store(products + p, product);
            sums[c] += product;
        }
    }
    return uni_total((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

/* Depth-first order needs only the column's products with the ancestors of the monomial in hand,
 * and those stay in the first-level cache. */
static void correlate(const uni_monomials *monomials, const double *z, const double *column,
                      double *products)
{
    _Alignas(uni_vector) double ancestors[UNI_MAX_DEGREE][UNI_MONOMIAL_LANES];
    for (size_t p = 0; p < UNI_MONOMIAL_LANES; p += UNI_WIDTH) {
        uni_store(ancestors[0] + p, uni_load(column + p));
        products[0] += uni_total(uni_load(column + p));
    }
    for (size_t m = 1; m < monomials->count; m++) {
        const size_t degree = monomials->list[m].degree;
        const double *factor = z + (size_t)monomials->list[m].variable * UNI_MONOMIAL_LANES;
        products[m] += degree == monomials->degree
                           ? sum_products(ancestors[degree - 1], factor, NULL)
                           : sum_products(ancestors[degree - 1], factor, ancestors[degree]);
    }
}

const uni_polynomial_kernels UNI_PER_ISA(uni_polynomial_simd) = {features, pull_back, evaluate,
                                                                 read_sparse, correlate};
