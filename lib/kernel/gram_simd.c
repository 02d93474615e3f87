#include "kernel/gram.h"

#include "base/numbers.h"
#include "kernel/vector.h"

/* A tile of C is summed in registers. At the matrix's edge it is moved back to fit, or repeats the
 * last column of A; only the entries that are its own are stored. */
enum {
    DOT_ROWS = 4,
    DOT_COLUMNS = UNI_WIDTH == 8 ? 6 : 3,
    OUTER_VECTORS = UNI_WIDTH == 8 ? 3 : 2,
    OUTER_COLUMNS = UNI_WIDTH == 8 ? 8 : 6,
    /* Without FMA, the provider may well have better instructions than these. */
    LARGEST_ORDER = UNI_WIDTH == 2 ? 32 : UNI_WIDTH == 4 ? 240 : 400
};

UNI_INLINE uni_vector positions(void)
{
    static const double counting[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return uni_load(counting);
}

/* A'A: a vector holds terms of one sum. */

UNI_INLINE void add_products(const double *const *left, const double *const *right, size_t l,
                             uni_mask kept, uni_vector sums[DOT_COLUMNS][DOT_ROWS])
{
    uni_vector factors[DOT_COLUMNS];
    UNI_UNROLLED
    for (size_t q = 0; q < DOT_COLUMNS; q++)
        factors[q] = (uni_vector)((uni_mask)uni_load(right[q] + l) & kept);
    UNI_UNROLLED
    for (size_t p = 0; p < DOT_ROWS; p++) {
        const uni_vector factor = uni_load(left[p] + l);
        UNI_UNROLLED
        for (size_t q = 0; q < DOT_COLUMNS; q++)
            sums[q][p] += factors[q] * factor;
    }
}

UNI_INLINE void dot_tile(const uni_gram *g, const double *const *right, size_t i, size_t j,
                         bool whole)
{
    const double *left[DOT_ROWS];
    UNI_UNROLLED
    for (size_t p = 0; p < DOT_ROWS; p++)
        left[p] = g->a + (whole ? i + p : uni_min(i + p, g->n - 1)) * g->lda;
    uni_vector sums[DOT_COLUMNS][DOT_ROWS] = {0};
    const size_t odd = g->k % UNI_WIDTH;
    if (odd)
        add_products(left, right, g->k - UNI_WIDTH, positions() >= (double)(UNI_WIDTH - odd), sums);
    for (size_t l = 0; l < g->k - odd; l += UNI_WIDTH)
        add_products(left, right, l, ~(uni_mask){0}, sums);
    UNI_UNROLLED
    for (size_t q = 0; q < DOT_COLUMNS; q++) {
        UNI_UNROLLED
        for (size_t p = 0; p < DOT_ROWS; p += 2) {
            const uni_pair totals = g->alpha * uni_totals(sums[q][p], sums[q][p + 1]);
            const size_t at = (j + q) * g->ldc + i + p;
            if (whole)
                *(uni_pair *)(g->c + at) += totals;
            for (size_t e = 0; !whole && e < 2; e++)
                if (i + p + e >= j + q && i + p + e < g->n)
                    g->c[at + e] += totals[e];
        }
    }
}

static void of_columns(uni_gram g)
{
    const size_t n = g.n;
    for (size_t j = 0; j < n; j += DOT_COLUMNS) {
        const double *right[DOT_COLUMNS];
        for (size_t q = 0; q < DOT_COLUMNS; q++)
            right[q] = g.a + uni_min(j + q, n - 1) * g.lda;
        for (size_t i = j; i < n; i += DOT_ROWS) {
            if (i >= j + DOT_COLUMNS && i + DOT_ROWS <= n)
                dot_tile(&g, right, i, j, true);
            else
                dot_tile(&g, right, i, j, false);
        }
    }
}

/* AA': a vector holds entries of one column of C. */

UNI_INLINE void outer_tile(const uni_gram *g, size_t i, size_t j, size_t vectors)
{
    const size_t top = uni_min(i, g->n - vectors * UNI_WIDTH),
                 first = uni_min(j, g->n - OUTER_COLUMNS);
    uni_vector sums[OUTER_COLUMNS][OUTER_VECTORS] = {0};
    for (size_t l = 0; l < g->k; l++) {
        const double *column = g->a + l * g->lda;
        UNI_UNROLLED
        for (size_t q = 0; q < OUTER_COLUMNS; q++) {
            UNI_UNROLLED
            for (size_t v = 0; v < vectors; v++)
                sums[q][v] += column[first + q] * uni_load(column + top + v * UNI_WIDTH);
        }
    }
    UNI_UNROLLED
    for (size_t q = 0; q < OUTER_COLUMNS; q++) {
        const double own_from = (double)(ptrdiff_t)(first + q < j ? g->n : uni_max(i, first + q)) -
                                (double)(ptrdiff_t)top;
        UNI_UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            double *entries = g->c + (first + q) * g->ldc + top + v * UNI_WIDTH;
            const uni_vector before = uni_load(entries);
            uni_store(entries, uni_select(positions() + (double)(v * UNI_WIDTH) >= own_from,
                                          before + g->alpha * sums[q][v], before));
        }
    }
}

static void of_rows(uni_gram g)
{
    const size_t n = g.n;
    const size_t height = (size_t)OUTER_VECTORS * UNI_WIDTH;
    for (size_t j = 0; j < n; j += OUTER_COLUMNS) {
        size_t i = j;
        for (; n >= height && i + height < n + UNI_WIDTH; i += height)
            outer_tile(&g, i, j, OUTER_VECTORS);
        for (; i < n; i += UNI_WIDTH)
            outer_tile(&g, i, j, 1);
    }
}

const uni_gram_kernels UNI_PER_ISA(uni_grams) = {LARGEST_ORDER, of_columns, of_rows};
