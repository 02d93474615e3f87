#include "analyse/linear.h"

#include "base/numbers.h"
#include "kernel/eigen.h"

void uni_copy_block(size_t rows, size_t columns, const double *from, size_t ldfrom, double *to,
                    size_t ldto)
{
    for (size_t j = 0; j < columns; j++)
        uni_copy(rows, from + j * ldfrom, to + j * ldto);
}

uni_status uni_linear_init(uni_linear *system, uni_pool *pool, size_t states,
                           const uni_linear *like)
{
    const size_t rows = states + like->outputs, size = rows * (states + like->inputs);
    double *matrix = UNI_TAKE(pool, double, size + like->inputs);
    UNI_TRY(pool->status);
    *system =
        (uni_linear){states, like->inputs, like->outputs, like->dt, matrix, rows, matrix + size};
    return UNI_OK;
}

static size_t index_at(uni_indices list, size_t i)
{
    return list.indices ? list.indices[i] : i;
}

static uni_status select_part(uni_linear *part, uni_pool *pool, const uni_linear *whole,
                              uni_indices states, uni_indices outputs, uni_indices inputs)
{
    const size_t n = states.count;
    const uni_linear like = {.inputs = inputs.count, .outputs = outputs.count, .dt = whole->dt};
    UNI_TRY(uni_linear_init(part, pool, n, &like));
    for (size_t j = 0; j < n + inputs.count; j++) {
        const size_t column = j < n ? index_at(states, j) : whole->states + index_at(inputs, j - n);
        for (size_t i = 0; i < n + outputs.count; i++)
            *uni_linear_at(part, i, j) = *uni_linear_at(
                whole, i < n ? index_at(states, i) : whole->states + index_at(outputs, i - n),
                column);
    }
    for (size_t j = 0; j < inputs.count; j++)
        part->delays[j] = whole->delays[index_at(inputs, j)];
    return UNI_OK;
}

/* Marks the states that the `inputs` reach or, `backward`, those from which the outputs are. */
static void mark_reached(const uni_linear *system, uni_indices channels, bool backward,
                         size_t *queue, bool *reached)
{
    size_t length = 0;
    for (size_t k = 0; k < channels.count + length; k++) {
        const size_t from =
            k < channels.count ? system->states + index_at(channels, k) : queue[k - channels.count];
        for (size_t i = 0; i < system->states; i++)
            if (!reached[i] &&
                *(backward ? uni_linear_at(system, from, i) : uni_linear_at(system, i, from)) != 0)
                reached[queue[length++] = i] = true;
    }
}

uni_status uni_linear_between(uni_linear *part, uni_pool *pool, const uni_linear *whole,
                              uni_indices outputs, uni_indices inputs)
{
    const size_t n = whole->states;
    size_t *list = UNI_TAKE(pool, size_t, n), count = 0;
    bool *driven = UNI_TAKE(pool, bool, n), *seen = UNI_TAKE(pool, bool, n);
    UNI_TRY(pool->status);
    mark_reached(whole, inputs, false, list, driven);
    mark_reached(whole, outputs, true, list, seen);
    for (size_t i = 0; i < n; i++)
        if (driven[i] && seen[i])
            list[count++] = i;
    return select_part(part, pool, whole, (uni_indices){count, list}, outputs, inputs);
}

static bool is_idle(const uni_linear *system, const bool *dropped, size_t state)
{
    const size_t n = system->states;
    bool written = false, read = false;
    for (size_t j = 0; j < n + system->inputs; j++)
        written |= (j >= n || !dropped[j]) && *uni_linear_at(system, state, j) != 0;
    for (size_t i = 0; i < n + system->outputs; i++)
        read |= (i >= n || !dropped[i]) && *uni_linear_at(system, i, state) != 0;
    return !written || !read;
}

uni_status uni_linear_without_idle_states(uni_linear *kept, uni_pool *pool, const uni_linear *whole)
{
    const size_t n = whole->states;
    size_t *list = UNI_TAKE(pool, size_t, n), count = n + 1;
    bool *dropped = UNI_TAKE(pool, bool, n);
    UNI_TRY(pool->status);
    for (size_t before = 0; count != before;) {
        before = count;
        count = 0;
        for (size_t i = 0; i < n; i++) {
            dropped[i] = dropped[i] || is_idle(whole, dropped, i);
            if (!dropped[i])
                list[count++] = i;
        }
    }
    return select_part(kept, pool, whole, (uni_indices){count, list},
                       (uni_indices){whole->outputs, NULL}, (uni_indices){whole->inputs, NULL});
}

uni_status uni_linear_balanced(uni_linear *copy, uni_pool *pool, const uni_linear *system)
{
    const size_t n = system->states;
    double *scales = UNI_TAKE(pool, double, n);
    UNI_TRY(select_part(copy, pool, system, (uni_indices){n, NULL},
                        (uni_indices){system->outputs, NULL}, (uni_indices){system->inputs, NULL}));
    uni_balance(n, copy->matrix, copy->ld, scales);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < system->inputs; j++)
            *uni_linear_at(copy, i, n + j) /= scales[i];
        for (size_t k = 0; k < system->outputs; k++)
            *uni_linear_at(copy, n + k, i) *= scales[i];
    }
    return UNI_OK;
}

static size_t excess_of(const uni_linear *system, const double *kept, size_t input)
{
    return (size_t)round((system->delays[input] - kept[input]) / system->dt);
}

size_t uni_linear_excess_delay(const uni_linear *system, const double *kept)
{
    size_t total = 0;
    for (size_t j = 0; j < system->inputs; j++)
        total += excess_of(system, kept, j);
    return total;
}

/* Adds column `from` of a system, whose states start at `first`, to column `to` of the mean. */
static void add_column(const uni_linear *mean, size_t to, const uni_linear *system, size_t from,
                       size_t first, double weight)
{
    uni_copy(system->states, uni_linear_at(system, 0, from), uni_linear_at(mean, first, to));
    for (size_t k = 0; k < system->outputs; k++)
        *uni_linear_at(mean, mean->states + k, to) +=
            weight * *uni_linear_at(system, system->states + k, from);
}

uni_status uni_linear_mean(uni_linear *mean, uni_pool *pool, size_t count,
                           const uni_linear *systems, const double *kept)
{
    size_t states = 0;
    for (size_t k = 0; k < count; k++)
        states += systems[k].states + uni_linear_excess_delay(&systems[k], kept);
    UNI_TRY(uni_linear_init(mean, pool, states, systems));
    uni_copy(mean->inputs, kept, mean->delays);
    size_t next = 0;
    for (const uni_linear *system = systems; system < systems + count; system++) {
        const size_t first = next;
        for (size_t i = 0; i < system->states; i++)
            add_column(mean, next++, system, i, first, 1 / (double)count);
        for (size_t j = 0; j < system->inputs; j++) {
            size_t source = states + j;
            for (size_t lag = excess_of(system, kept, j); lag-- > 0; source = next++)
                *uni_linear_at(mean, next, source) = 1;
            add_column(mean, source, system, system->states + j, first, 1 / (double)count);
        }
    }
    return UNI_OK;
}
