/* Every method's coefficients. */
#include "base/numbers.h"
#include "scheme/family.h"

static const uni_tableau euler = {.stages = 1, .b = {1}};

static const uni_tableau midpoint = {.stages = 2, .a = {{0}, {0.5}}, .b = {0, 1}};

static const uni_tableau heun3 = {
    .stages = 3, .a = {{0}, {1.0 / 3}, {0, 2.0 / 3}}, .b = {0.25, 0, 0.75}};

static const uni_tableau kutta3 = {
    .stages = 3, .a = {{0}, {0.5}, {-1, 2}}, .b = {1.0 / 6, 4.0 / 6, 1.0 / 6}};

static const uni_tableau rk4 = {
    .stages = 4, .a = {{0}, {0.5}, {0, 0.5}, {0, 0, 1}}, .b = {1.0 / 6, 2.0 / 6, 2.0 / 6, 1.0 / 6}};

/* The fifth-order half of Dormand and Prince's pair (1980). Its seventh stage, f at the new point,
 * only serves the error estimate. */
static const uni_tableau dormand_prince = {
    .stages = 6,
    .a = {{0},
          {1.0 / 5},
          {3.0 / 40, 9.0 / 40},
          {44.0 / 45, -56.0 / 15, 32.0 / 9},
          {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
          {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656}},
    .b = {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}};

const double uni_bashforth_weights[UNI_MAX_ADAMS_ORDER + 1][UNI_MAX_ADAMS_ORDER] = {
    [1] = {1},
    [2] = {3.0 / 2, -1.0 / 2},
    [3] = {23.0 / 12, -16.0 / 12, 5.0 / 12},
    [4] = {55.0 / 24, -59.0 / 24, 37.0 / 24, -9.0 / 24}};

const double uni_moulton_weights[UNI_MAX_ADAMS_ORDER + 1][UNI_MAX_ADAMS_ORDER] = {
    [1] = {1},
    [2] = {1.0 / 2, 1.0 / 2},
    [3] = {5.0 / 12, 8.0 / 12, -1.0 / 12},
    [4] = {9.0 / 24, 19.0 / 24, -5.0 / 24, 1.0 / 24}};

static const uni_method_row methods[] = {
    [UNI_METHOD_MEAN] = {.family = &uni_mean_family},
    [UNI_METHOD_NARMAX] = {.family = &uni_narmax_family},
    [UNI_METHOD_EULER] = {.family = &uni_runge_kutta_family, .order = 1, .tableau = &euler},
    [UNI_METHOD_MIDPOINT] = {.family = &uni_runge_kutta_family, .order = 2, .tableau = &midpoint},
    [UNI_METHOD_HEUN3] = {.family = &uni_runge_kutta_family, .order = 3, .tableau = &heun3},
    [UNI_METHOD_KUTTA3] = {.family = &uni_runge_kutta_family, .order = 3, .tableau = &kutta3},
    [UNI_METHOD_RK4] = {.family = &uni_runge_kutta_family, .order = 4, .tableau = &rk4},
    [UNI_METHOD_RK45] = {.family = &uni_runge_kutta_family, .order = 5, .tableau = &dormand_prince},
    [UNI_METHOD_TABLEAU] = {.family = &uni_runge_kutta_family},
    [UNI_METHOD_AB1] = {.family = &uni_adams_family, .order = 1},
    [UNI_METHOD_AB2] = {.family = &uni_adams_family, .order = 2},
    [UNI_METHOD_AB3] = {.family = &uni_adams_family, .order = 3},
    [UNI_METHOD_AB4] = {.family = &uni_adams_family, .order = 4},
    [UNI_METHOD_ABM1] = {.family = &uni_adams_family, .order = 1, .corrected = true},
    [UNI_METHOD_ABM2] = {.family = &uni_adams_family, .order = 2, .corrected = true},
    [UNI_METHOD_ABM3] = {.family = &uni_adams_family, .order = 3, .corrected = true},
    [UNI_METHOD_ABM4] = {.family = &uni_adams_family, .order = 4, .corrected = true},
    [UNI_METHOD_AM1] = {.order = 1},
    [UNI_METHOD_AM2] = {.order = 2},
    [UNI_METHOD_AM3] = {.order = 3},
    [UNI_METHOD_AM4] = {.order = 4},
};

const uni_method_row *uni_method_find(uni_method method)
{
    return &methods[(size_t)method < UNI_COUNT(methods) ? method : UNI_METHOD_AUTO];
}
