/* Eigenvalues at a given point are split off by Kublanovskaya's staircase algorithm, which decides
 * ranks and so is not misled by a Jordan block. */
#include "analyse/poles.h"

#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/eigen.h"
#include "kernel/lu.h"
#include "kernel/svd.h"

/* Of a Jacobian by the chain rule, relative to its norm; and a condition number far from that. */
static const double PRECISION = 1e-13, PLAIN_CONDITION = 1e9;

/* Of the size of its terms: a smaller coefficient is their rounding. */
static const double NEGLIGIBLE_RESIDUE = 1e-11, NEGLIGIBLE_GAIN = 1e-14;

/* A smaller damping ratio is none. */
static const double LEAST_DAMPING = 1e-10;

/* A balanced copy of a system, in coordinates in which A - shift I = [N X; 0 R], with N nilpotent
 * and R regular. */
typedef struct staircase {
    uni_linear system;
    size_t null, depth; /* the size of N, and the power at which it vanishes */
} staircase;

/* Changes the states from `first` on to the rows of `vt`, in reverse order. */
static void rotate_states(const uni_linear *system, size_t first, double *vt, double *room)
{
    const size_t k = system->states - first, columns = system->states + system->inputs;
    const size_t rows = system->states + system->outputs, ld = system->ld;
    for (size_t i = 0; i < k; i++)
        for (size_t j = 0; j < k; j++)
            room[i + j * k] = vt[k - 1 - i + j * k];
    uni_copy(k * k, room, vt);
    uni_gemm('N', 'N', k, columns, k, 1, vt, k, uni_linear_at(system, first, 0), ld, 0, room, k);
    uni_copy_block(k, columns, room, k, uni_linear_at(system, first, 0), ld);
    uni_gemm('N', 'T', rows, k, k, 1, uni_linear_at(system, 0, first), ld, vt, k, 0, room, rows);
    uni_copy_block(rows, k, room, rows, uni_linear_at(system, 0, first), ld);
}

/* A cheap test, where singular values would cost thirty times as much: two steps of inverse
 * iteration on A, which is destroyed, fall short of the norm of its inverse by no great factor. */
static bool is_plainly_regular(size_t n, double *a, int *pivots, double *x, double size)
{
    size = fmax(size, sqrt(uni_dot(n * n, a, a)));
    if (!uni_lu(n, a, pivots))
        return false;
    for (size_t i = 0; i < n; i++)
        x[i] = cos((double)(i * i));
    bool regular = true;
    for (int step = 0; step < 2; step++) {
        const double before = sqrt(uni_dot(n, x, x));
        uni_lu_solve(n, a, pivots, x);
        regular &= sqrt(uni_dot(n, x, x)) * size < PLAIN_CONDITION * before;
    }
    return regular;
}

static uni_status staircase_init(staircase *form, uni_pool *pool, const uni_linear *source,
                                 double shift, double size)
{
    const size_t n = source->states;
    *form = (staircase){0};
    double *room = UNI_TAKE(pool, double, n *(n + uni_max(source->inputs, source->outputs)));
    double *u = UNI_TAKE(pool, double, (2 * n + 1) * n);
    int *pivots = UNI_TAKE(pool, int, n);
    UNI_TRY(uni_linear_balanced(&form->system, pool, source));
    const uni_linear *system = &form->system;
    double *vt = u + n * n, *values = vt + n * n, norm = fmax(size, source->dt > 0);
    for (size_t i = 0; i < n; i++)
        *uni_linear_at(system, i, i) -= shift;
    while (form->null < n) {
        const size_t first = form->null, k = n - first;
        uni_copy_block(k, k, uni_linear_at(system, first, first), system->ld, room, k);
        if (first == 0 &&
            is_plainly_regular(k, memcpy(u, room, k * k * sizeof *u), pivots, vt, norm))
            break;
        UNI_TRY(uni_svd(k, k, room, u, values, vt));
        norm = fmax(norm, values[0]);
        if (values[k - 1] > PRECISION * norm)
            break;
        rotate_states(system, first, vt, room);
        for (size_t i = k; i-- > 0 && values[i] <= PRECISION * norm;)
            uni_fill(k, 0, uni_linear_at(system, first, form->null++));
        form->depth++;
    }
    return UNI_OK;
}

/* Makes the eigenvalues that are `point` to within the precision exactly that. */
static uni_status snap(const uni_linear *system, double point, double size, double complex *values)
{
    UNI_SCOPED_POOL(pool);
    staircase form;
    UNI_TRY(staircase_init(&form, &pool, system, point, size));
    for (size_t done = 0; done < form.null; done++) {
        size_t nearest = done;
        for (size_t i = done; i < system->states; i++)
            if (cabs(values[i] - point) < cabs(values[nearest] - point))
                nearest = i;
        values[nearest] = values[done];
        values[done] = point;
    }
    return UNI_OK;
}

static int compare_roots(const void *a, const void *b)
{
    const double complex first = *(const double complex *)a, second = *(const double complex *)b;
    const int by_real = (creal(first) < creal(second)) - (creal(first) > creal(second));
    return by_real ? by_real : (cimag(first) < cimag(second)) - (cimag(first) > cimag(second));
}

uni_status uni_linear_roots(uni_roots *roots, uni_pool *pool, const uni_linear *system, double size)
{
    const size_t n = system->states;
    const bool sampled = system->dt > 0;
    double complex *values = UNI_TAKE(pool, double complex, n);
    UNI_TRY(pool->status);
    UNI_SCOPED_POOL(scratch);
    double *a = UNI_TAKE(&scratch, double, (n * n));
    UNI_TRY(scratch.status);
    uni_copy_block(n, n, system->matrix, system->ld, a, n);
    UNI_TRY(uni_eigenvalues(n, a, values));

    /* The lags of an input give z = 0 exactly, and each would cost a step of the staircase. */
    size_t exact = 0;
    for (size_t i = 0; i < n; i++)
        exact += values[i] == 0;
    if (sampled && exact == 0)
        UNI_TRY(snap(system, 0, size, values));
    UNI_TRY(snap(system, sampled, size, values));

    *roots = (uni_roots){0, values};
    for (size_t i = 0; i < n; i++) {
        if (sampled && cabs(values[i]) <= PRECISION)
            continue;
        const double complex s = sampled ? clog(values[i]) / system->dt : values[i];
        values[roots->count++] = fabs(creal(s)) > LEAST_DAMPING * cabs(s) ? s : s - creal(s);
    }
    qsort(values, roots->count, sizeof *values, compare_roots);
    return UNI_OK;
}

uni_stability uni_stability_of(uni_roots poles)
{
    uni_stability stability = UNI_STABILITY_STABLE;
    for (size_t i = 0; i < poles.count && creal(poles.values[i]) >= 0; i++) {
        if (creal(poles.values[i]) > 0)
            return UNI_STABILITY_UNSTABLE;
        if (stability != UNI_STABILITY_UNDAMPED)
            stability = poles.values[i] == 0 ? UNI_STABILITY_INTEGRATING : UNI_STABILITY_UNDAMPED;
    }
    return stability;
}

static double norm_of(size_t count, const double *values, size_t stride)
{
    double norm = 0;
    for (size_t i = 0; i < count; i++)
        norm = hypot(norm, values[i * stride]);
    return norm;
}

/* With v = x2, x1 = w + Y v separates the two parts if Y R = X + N Y. Since N is nilpotent,
 * iterating that equation ends. Y is `null` x k. */
static uni_status separate(const staircase *form, uni_pool *pool, double *y)
{
    const uni_linear *system = &form->system;
    const size_t null = form->null, k = system->states - null, ld = system->ld;
    double *transposed = UNI_TAKE(pool, double, (k + null) * k);
    int *pivots = UNI_TAKE(pool, int, k);
    UNI_TRY(pool->status);
    double *sides = transposed + k * k;
    for (size_t i = 0; i < k; i++)
        for (size_t j = 0; j < k; j++)
            transposed[j + i * k] = *uni_linear_at(system, null + i, null + j);
    for (size_t pass = 0, regular = k > 0 && null > 0 && uni_lu(k, transposed, pivots);
         regular && pass < form->depth; pass++) {
        uni_gemm('T', 'T', k, null, null, 1, y, null, system->matrix, ld, 0, sides, k);
        for (size_t i = 0; i < null; i++) {
            for (size_t j = 0; j < k; j++)
                sides[j + i * k] += *uni_linear_at(system, i, null + j);
            uni_lu_solve(k, transposed, pivots, sides + i * k);
            for (size_t j = 0; j < k; j++)
                y[i + j * null] = sides[j + i * k];
        }
    }
    return UNI_OK;
}

/* The terms C1 N^i b / s^(i + 1) of one input, where b = B1 - Y B2 is made of terms of `size`. */
static void find_integrators(const staircase *form, double *b, double size, double *room,
                             uni_asymptote *asymptotes)
{
    const uni_linear *system = &form->system;
    const size_t n = system->states, null = form->null;
    const double step = system->dt > 0 ? system->dt : 1;
    double growth = 0;
    for (size_t j = 0; j < null; j++)
        growth = hypot(growth, norm_of(null, uni_linear_at(system, 0, j), 1));
    for (size_t order = 1; order <= form->depth; order++) {
        uni_gemv('N', system->outputs, null, 1, uni_linear_c(system), system->ld, b, 0, room);
        for (size_t i = 0; i < system->outputs; i++)
            if (fabs(room[i]) >
                NEGLIGIBLE_RESIDUE * size * norm_of(n, uni_linear_c(system) + i, system->ld)) {
                asymptotes[i].integrators = order;
                asymptotes[i].leading = room[i] / pow(step, (double)order);
            }
        uni_gemv('N', null, null, 1, system->matrix, system->ld, b, 0, room);
        uni_copy(null, room, b);
        size *= growth;
    }
}

/* G(s) = C1 (s - N)^-1 (B1 - Y B2) + (C1 Y + C2) (s - R)^-1 B2 + D, with z - 1 for s if sampled. */
uni_status uni_linear_asymptotes(const uni_linear *source, uni_asymptote *asymptotes)
{
    UNI_SCOPED_POOL(pool);
    staircase form;
    UNI_TRY(staircase_init(&form, &pool, source, source->dt > 0, 0));
    const uni_linear *system = &form.system;
    const size_t n = system->states, null = form.null, k = n - null, p = system->outputs;
    double *factors = UNI_TAKE(&pool, double, (n * k) + 2 * n + p);
    int *pivots = UNI_TAKE(&pool, int, k);
    UNI_TRY(pool.status);
    double *y = factors + k * k, *x = y + null * k, *room = x + n;
    UNI_TRY(separate(&form, &pool, y));
    uni_copy_block(k, k, uni_linear_at(system, null, null), system->ld, factors, k);
    if (k > 0)
        uni_lu(k, factors, pivots);
    for (size_t j = 0; j < system->inputs; j++, asymptotes += p) {
        double *b = uni_linear_at(system, 0, n + j);
        uni_copy(k, b + null, x + null);
        uni_lu_solve(k, factors, pivots, x + null);
        uni_gemv('N', null, k, 1, y, null, x + null, 0, x);
        uni_gemv('N', p, n, -1, uni_linear_c(system), system->ld, x, 1, b + n);
        for (size_t i = 0; i < p; i++) {
            const double size = norm_of(n, uni_linear_c(system) + i, system->ld) * norm_of(n, x, 1);
            const double gain = fabs(b[n + i]) > NEGLIGIBLE_GAIN * size ? b[n + i] : 0;
            asymptotes[i] = (uni_asymptote){0, gain, gain};
        }
        const double size = norm_of(n, b, 1) * (1 + norm_of(null * k, y, 1));
        uni_gemv('N', null, k, -1, y, null, b + null, 1, b);
        find_integrators(&form, b, size, room, asymptotes);
    }
    return UNI_OK;
}
