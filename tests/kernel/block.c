/* The products on blocks, against BLAS. */
#include "kernel/block.h"

#include "kernel/blas.h"
#include "support/arrays.h"

static const struct {
    size_t inputs, outputs;
} sizes[] = {{0, 3}, {1, 1}, {2, 30}, {31, 2}, {7, 11}, {13, 17}, {150, 120}};
static const size_t lane_counts[] = {1, 8, 24, 80};

static void check_products(const uni_affine *map, size_t lanes, uni_pool *pool, uni_random *random)
{
    const uni_block_kernels *blocks = UNI_FOR_THIS_CPU(uni_blocks);
    const size_t inputs = map->inputs, outputs = map->outputs;
    double *x = random_values(pool, (inputs + 1) * lanes, random);
    double *y = random_values(pool, outputs * lanes, random);
    double *expected = UNI_TAKE(pool, double, (inputs + outputs) * lanes);
    uni_fill(lanes, map->biases ? 1 : 0, x + inputs * lanes);

    blocks->apply(map, lanes, x, y);
    uni_gemm('N', 'N', lanes, outputs, inputs + 1, 1, x, lanes, map->weights, map->ld, 0, expected,
             lanes);
    assert_all_near(outputs * lanes, y, expected, 1e-13);

    blocks->apply_transposed(map, lanes, y, x, false);
    blocks->apply_transposed(map, lanes, y, x, true);
    uni_gemm('N', 'T', lanes, inputs, outputs, 2, y, lanes, map->weights, map->ld, 0, expected,
             lanes);
    assert_all_near(inputs * lanes, x, expected, 1e-12);
}

static void check_outer_products(const uni_affine *map, size_t lanes, uni_pool *pool,
                                 uni_random *random)
{
    const uni_block_kernels *blocks = UNI_FOR_THIS_CPU(uni_blocks);
    const size_t count = map->ld * map->outputs;
    double *x = random_values(pool, (map->inputs + 1) * lanes, random);
    const double *y_bar = random_values(pool, map->outputs * lanes, random);
    uni_fill(lanes, map->biases ? 1 : 0, x + map->inputs * lanes);
    double *gradient = random_values(pool, count, random);
    double *expected = UNI_COPY(pool, double, gradient, count);
    double *by_lane = UNI_TAKE(pool, double, count *lanes);
    blocks->spread(count, lanes, gradient, by_lane);
    blocks->add_outer(map, lanes, x, y_bar, by_lane);
    for (size_t lane = 0; lane < lanes; lane++) {
        double *own = UNI_COPY(pool, double, gradient, count);
        uni_gemm('T', 'N', map->inputs + 1, map->outputs, 1, 1, x + lane, lanes, y_bar + lane,
                 lanes, 1, own, map->ld);
        for (size_t e = 0; e < count; e++)
            assert_all_near(1, by_lane + e * lanes + lane, own + e, 1e-15);
    }

    blocks->add_outer_sum(map, lanes, x, y_bar, gradient);
    uni_gemm('T', 'N', map->inputs + 1, map->outputs, lanes, 1, x, lanes, y_bar, lanes, 1, expected,
             map->ld);
    assert_all_near(count, gradient, expected, 1e-13);
}

START_TEST(products_match_blas)
{
    uni_random random = uni_random_stream(1, (uint64_t)_i);
    for (size_t i = 0; i < 2 * UNI_COUNT(lane_counts); i++) {
        UNI_SCOPED_POOL(pool);
        uni_affine map = {
            .inputs = sizes[_i].inputs, .outputs = sizes[_i].outputs, .ld = sizes[_i].inputs + 3};
        map.weights = random_values(&pool, map.ld * map.outputs, &random);
        map.biases = i % 2 ? map.weights + map.inputs : NULL;
        check_products(&map, lane_counts[i / 2], &pool, &random);
        check_outer_products(&map, lane_counts[i / 2], &pool, &random);
    }
}
END_TEST

START_TEST(any_lane_can_be_lost_or_outside)
{
    const uni_block_kernels *blocks = UNI_FOR_THIS_CPU(uni_blocks);
    double x[16] = {0}, distances[16] = {0}, expected[16] = {0};
    ck_assert(blocks->all_finite(16, x));
    x[_i] = _i % 2 ? -3 : 4;
    expected[_i] = 2;
    blocks->keep_farthest(16, -1, 2, x, distances);
    x[_i] = 2.5;
    blocks->keep_farthest(16, -1, 2, x, distances);
    assert_all_near(16, distances, expected, 0);
    x[_i] = _i % 3 ? NAN : -INFINITY;
    ck_assert(!blocks->all_finite(16, x));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_lane_can_be_lost_or_outside, 0, 16);
    tcase_add_loop_test(tests, products_match_blas, 0, UNI_COUNT(sizes));
}
