/* Explicit Runge-Kutta methods:
 *     k_i = f(t + c_i h, y + h sum_j a_ij k_j),    y' = y + h sum_i b_i k_i. */
#include "scheme/family.h"
#include "scheme/known.h"

const uni_value *uni_write_runge_kutta(const uni_part *part, const uni_tableau *tableau,
                                       double from, double length, uni_value *y)
{
    uni_writer *writer = part->writer;
    const size_t n = uni_scheme_core(part->scheme);
    uni_value *k = uni_values(writer, n * tableau->stages), *point = uni_values(writer, n);
    if (!point)
        return NULL;
    for (size_t i = 0; i < tableau->stages; i++) {
        double node = 0;
        for (size_t s = 0; s < n; s++)
            point[s] = y[s];
        for (size_t j = 0; j < i; j++) {
            node += tableau->a[i][j];
            for (size_t s = 0; s < n; s++)
                point[s] = uni_add_step(writer, point[s], length * tableau->a[i][j], k[j * n + s]);
        }
        uni_write_slope(part, from + length * node, point, k + i * n);
    }
    for (size_t i = 0; i < tableau->stages; i++)
        for (size_t s = 0; s < n; s++)
            y[s] = uni_add_step(writer, y[s], length * tableau->b[i], k[i * n + s]);
    return k;
}

static void step(const uni_part *part, uni_value *next)
{
    const uni_scheme *scheme = part->scheme;
    const uni_adaptive_method *named = uni_adaptive_method_find(scheme->method);
    const size_t n = uni_scheme_core(scheme);
    for (size_t s = 0; s < n; s++)
        next[s] = part->x[s];
    /* No substep spans a change of a delayed input. */
    uni_part piece = *part;
    for (double from = 0; from < 1;) {
        const double to = uni_next_input_change(scheme, from);
        const size_t count = (size_t)ceil((to - from) * (double)scheme->substeps);
        const double length = (to - from) / (double)count;
        piece.middle = (from + to) / 2;
        for (size_t i = 0; i < count; i++) {
            uni_settle(part->writer, n, next);
            uni_write_runge_kutta(&piece, named ? named->tableau : &scheme->tableau,
                                  from + (double)i * length, length, next);
        }
        from = to;
    }
}

const uni_scheme_family uni_runge_kutta_family = {.step = step};
