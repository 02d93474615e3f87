#include "kernel/blas.h"

#include "base/team.h"
#include "kernel/cholesky.h"
#include "kernel/provider.h"
#include "support/arrays.h"

#include <stdatomic.h>
#include <unistd.h>

/* A = [1 3 5; 2 4 6] */
static const double a[] = {1, 2, 3, 4, 5, 6};

/* A leading dimension past 32 bits, of a matrix with one column. */
static const size_t huge = (size_t)1 << (4 * sizeof(size_t));

START_TEST(products_are_as_in_blas)
{
    double c[] = {1, 1, 1, 1};
    uni_gemm('N', 'T', 2, 2, 3, 1, a, 2, a, 2, 2, c, 2);
    assert_all_near(4, c, (double[]){37, 46, 46, 58}, 0);
    uni_syrk('T', 2, 2, 1, a, 2, 0, c, 2);
    assert_all_near(4, c, (double[]){5, 11, 46, 25}, 0);
    uni_gemv('T', 2, 3, -1, a, 2, a, 0, c);
    assert_all_near(3, c, (double[]){-5, -11, -17}, 0);
}
END_TEST

static void check_symmetric_product(char transpose, size_t n, size_t k, double beta)
{
    UNI_SCOPED_POOL(pool);
    uni_random random = uni_random_stream(n, k);
    const size_t height = transpose == 'T' ? k : n, lda = height + 1, ldc = n + 2;
    const double *factor = random_values(&pool, lda * (n + k - height) - 1, &random);
    double *c = random_values(&pool, ldc * n, &random);
    double *expected = UNI_COPY(&pool, double, c, ldc *n),
           *whole = UNI_COPY(&pool, double, c, ldc *n);
    uni_gemm(transpose, transpose == 'T' ? 'N' : 'T', n, n, k, 0.5, factor, lda, factor, lda, beta,
             whole, ldc);
    for (size_t j = 0; j < n; j++)
        uni_copy(n - j, whole + j * ldc + j, expected + j * ldc + j);
    uni_syrk(transpose, n, k, 0.5, factor, lda, beta, c, ldc);
    assert_all_near(ldc * n, c, expected, 1e-13);
}

START_TEST(symmetric_products_fill_the_lower_triangle_only)
{
    static const size_t terms[] = {1, 8, 13, 97, 257, 520};
    for (size_t n = 1; n < 60; n += 1 + n / 20)
        for (size_t i = 0; i < UNI_COUNT(terms); i++)
            check_symmetric_product("NT"[_i], n, terms[i], (double)((n + i) % 3));
    check_symmetric_product("NT"[_i], 401, 9, 1);
}
END_TEST

START_TEST(empty_sums_still_scale)
{
    double c[] = {1, 2, NAN, 4};
    uni_gemv('N', 2, 0, 1, NULL, 2, NULL, 2, c);
    uni_syrk('T', 2, 0, 1, NULL, 0, 3, c, 2);
    uni_gemm('T', 'N', 1, 1, 0, 1, NULL, 0, NULL, 0, 0, c + 2, 1);
    uni_gemm('N', 'N', 0, 2, 2, 1, NULL, 0, a, 2, 0, NULL, 0);
    uni_syrk('N', 0, 2, 1, NULL, 0, 0, NULL, 0);
    assert_all_near(4, c, (double[]){6, 12, 0, 12}, 0);
}
END_TEST

START_TEST(sizes_past_32_bits_are_not_truncated)
{
    double c[] = {NAN, NAN, NAN, NAN};
    uni_gemm('N', 'T', 2, 2, 1, 1, a, huge, a + 2, huge, 0, c, 2);
    assert_all_near(4, c, (double[]){3, 6, 4, 8}, 0);
    uni_syrk('N', 2, 1, 1, a, huge, 1, c, 2);
    assert_all_near(4, c, (double[]){4, 8, 4, 12}, 0);
    uni_gemv('T', 3, 1, 1, a, huge, a, 0, c);
    assert_near(c[0], 14, 0);
}
END_TEST

START_TEST(cholesky_solves_positive_definite_systems)
{
    UNI_SCOPED_POOL(pool);
    uni_random random = uni_random_stream(1, 0);
    const size_t n = 70, rows = 200, columns = (size_t)_i;
    const double *root = random_values(&pool, rows * n, &random);
    const double *x = random_values(&pool, n * columns, &random);
    double *matrix = UNI_TAKE(&pool, double, n *n), *b = UNI_TAKE(&pool, double, n *columns);
    uni_gemm('T', 'N', n, n, rows, 1, root, rows, root, rows, 0, matrix, n);
    uni_gemm('N', 'N', n, columns, n, 1, matrix, n, x, n, 0, b, n);
    ck_assert(uni_cholesky(n, matrix, n));
    uni_cholesky_solve(n, matrix, n, columns, b, n);
    assert_all_near(n * columns, b, x, 1e-12);
}
END_TEST

START_TEST(cholesky_refuses_the_rest)
{
    ck_assert(uni_cholesky(0, NULL, 0));
    ck_assert(!uni_cholesky(2, (double[]){1, 2, 0, 1}, 2));
    ck_assert(!uni_cholesky(2, (double[]){1, NAN, 0, 1}, 2));
    ck_assert(!uni_cholesky(2, (double[]){1, 0, 0, INFINITY}, 2));
}
END_TEST

static atomic_uint inside, most_inside;

static uni_status linger(void *context, size_t task, size_t worker)
{
    (void)context, (void)task, (void)worker;
    uni_provider_enter();
    const unsigned now = ++inside;
    for (unsigned most = most_inside; most < now;)
        atomic_compare_exchange_weak(&most_inside, &most, now);
    usleep(100000);
    inside--;
    uni_provider_leave();
    return UNI_OK;
}

char *openblas_get_config(void) __attribute__((weak));

START_TEST(no_more_threads_call_openblas_than_it_was_built_for)
{
    const char *entry = openblas_get_config ? strstr(openblas_get_config(), "MAX_THREADS=") : NULL;
    const size_t built_for = entry ? strtoul(strchr(entry, '=') + 1, NULL, 10) : 128;
    UNI_OWNED(uni_team) team = NULL;
    assert_ok(uni_team_create(&team, built_for + 20));
    assert_ok(uni_team_run(team, built_for + 20, linger, NULL, NULL));
    ck_assert_uint_le(most_inside, built_for);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_more_threads_call_openblas_than_it_was_built_for);
    tcase_add_test(tests, products_are_as_in_blas);
    tcase_add_loop_test(tests, symmetric_products_fill_the_lower_triangle_only, 0, 2);
    tcase_add_test(tests, empty_sums_still_scale);
    tcase_add_test(tests, sizes_past_32_bits_are_not_truncated);
    tcase_add_loop_test(tests, cholesky_solves_positive_definite_systems, 0, 3);
    tcase_add_test(tests, cholesky_refuses_the_rest);
}
