#include "approx/polynomial/polynomial.h"

#include "approx/formula.h"
#include "approx/strips.h"
#include "base/numbers.h"

enum {
    SPARSE = 10 /* a listed weight costs about as much as so many in a dense row */
};

static const size_t *term_at(const uni_approximator *polynomial, size_t j)
{
    return polynomial->shape + UNI_POLYNOMIAL_TERMS + j * polynomial->shape[UNI_POLYNOMIAL_FACTORS];
}

static uni_status measure(uni_approximator *polynomial)
{
    UNI_REQUIRE(polynomial->shape_count >= UNI_POLYNOMIAL_TERMS && polynomial->constant_count == 0,
                "a polynomial's shape is its highest power, the factors in a term, and its terms");
    const size_t top = polynomial->shape[UNI_POLYNOMIAL_TOP];
    const size_t factors = polynomial->shape[UNI_POLYNOMIAL_FACTORS];
    const size_t entries = polynomial->shape_count - UNI_POLYNOMIAL_TERMS;
    UNI_REQUIRE(top >= 1 && top <= UNI_MAX_DEGREE,
                "a polynomial's highest power, %zu, is not 1 to %d", top, UNI_MAX_DEGREE);
    UNI_REQUIRE(factors >= 2 && factors <= UNI_MAX_DEGREE && entries % factors == 0,
                "%zu entries do not make terms of %zu factors, from 2 to %d", entries, factors,
                UNI_MAX_DEGREE);
    polynomial->features = entries / factors;
    polynomial->tape_rows = 1 + polynomial->inputs * top;
    polynomial->scratch_rows = polynomial->tape_rows + 1;
    const size_t most_listed =
        (polynomial->features + polynomial->inputs + 1) * polynomial->outputs / SPARSE;
    polynomial->packed_count = polynomial->inputs + polynomial->outputs + 2 * most_listed;
    polynomial->kernels = UNI_FOR_THIS_CPU(uni_polynomial_simd);
    const size_t *entry = term_at(polynomial, 0);
    for (size_t e = 0; e < entries; e++)
        UNI_REQUIRE(entry[e] < polynomial->tape_rows &&
                        (e % factors == 0 || entry[e] == 0 || entry[e - 1] != 0),
                    "term %zu of the polynomial is not a product of powers of its %zu inputs",
                    e / factors + 1, polynomial->inputs);
    return UNI_OK;
}

typedef struct factor {
    size_t input, power;
} factor;

/* Of an entry other than the 1 that begins the table. */
static factor factor_of(const uni_approximator *polynomial, size_t entry)
{
    const size_t top = polynomial->shape[UNI_POLYNOMIAL_TOP];
    return (factor){(entry - 1) / top, (entry - 1) % top + 1};
}

/* The list begins with -1 if it would be too long to pay. */
static void list_weights(uni_approximator *polynomial)
{
    const size_t count = polynomial->basis * polynomial->outputs;
    const double *weights = uni_read_out(polynomial);
    size_t listed = 0;
    for (size_t i = 0; i < count; i++)
        listed += weights[i] != 0;
    double *next = uni_listed_weights(polynomial);
    *next = -1;
    for (size_t k = 0; k < polynomial->outputs && listed <= count / SPARSE; k++) {
        double *length = next++;
        *length = 0;
        for (size_t row = 0; row < polynomial->basis; row++, weights++)
            if (*weights != 0) {
                *next++ = (double)row;
                *next++ = *weights;
                ++*length;
            }
    }
}

static void pack(uni_approximator *polynomial)
{
    double *highest = polynomial->packed;
    uni_fill(polynomial->inputs, 0, highest);
    const size_t *end = term_at(polynomial, polynomial->features);
    for (const size_t *entry = term_at(polynomial, 0); entry < end; entry++)
        if (*entry != 0) {
            const factor f = factor_of(polynomial, *entry);
            highest[f.input] = fmax(highest[f.input], (double)f.power);
        }
    list_weights(polynomial);
}

static void features(const uni_approximator *polynomial, size_t lanes, const double *z, double *phi,
                     double *tape)
{
    const uni_polynomial_kernels *kernels = polynomial->kernels;
    kernels->features(polynomial, lanes, z, phi, tape);
}

static void pull_back(const uni_approximator *polynomial, const uni_sweep *sweep)
{
    const uni_polynomial_kernels *kernels = polynomial->kernels;
    kernels->pull_back(polynomial, sweep);
}

static void evaluate(const uni_approximator *polynomial, size_t lanes, const double *z, double *g,
                     double *scratch)
{
    const uni_polynomial_kernels *kernels = polynomial->kernels;
    const bool few = polynomial->outputs <= UNI_STRIP_OUTPUTS;
    if (few && lanes > 1) {
        kernels->evaluate(polynomial, lanes, z, g, scratch);
    } else if (few || *uni_listed_weights(polynomial) < 0) {
        uni_approximator_record(polynomial, lanes, z, g, scratch);
    } else {
        uni_approximator_record(polynomial, lanes, z, NULL, scratch);
        kernels->read_sparse(polynomial, lanes, scratch, g);
    }
}

/* The table of a lowered polynomial is [1; z; z^2; ...], so that each power is one instruction. */
static int32_t register_of(const uni_approximator *polynomial, uni_slice table, size_t entry)
{
    if (entry == 0)
        return table.first;
    const factor f = factor_of(polynomial, entry);
    return uni_slice_from(table, 1 + (f.power - 1) * polynomial->inputs + f.input).first;
}

static uni_slice lower(const uni_approximator *polynomial, uni_writer *writer, uni_slice z)
{
    const size_t terms = polynomial->features, inputs = polynomial->inputs;
    const size_t factors = polynomial->shape[UNI_POLYNOMIAL_FACTORS];
    uni_operation *products = UNI_TAKE(&writer->pool, uni_operation, terms);
    if (!products)
        return z;
    const uni_slice table =
        uni_write_unary(writer, UNI_OP_COPY, 1, uni_slice_of_constant(writer, 1));
    uni_slice latest = uni_write_unary(writer, UNI_OP_COPY, inputs, z);
    for (size_t power = 2; power <= polynomial->shape[UNI_POLYNOMIAL_TOP]; power++)
        latest = uni_write_binary(writer, UNI_OP_MULTIPLY, inputs, latest, z);
    for (size_t e = 1; e < factors; e++) {
        for (size_t j = 0; j < terms; j++) {
            const size_t *term = term_at(polynomial, j);
            const int32_t so_far =
                e == 1 ? register_of(polynomial, table, term[0]) : uni_slice_from(latest, j).first;
            products[j] =
                (uni_operation){UNI_OP_MULTIPLY, {so_far, register_of(polynomial, table, term[e])}};
        }
        latest = (uni_slice){(int32_t)uni_write_operations(writer, terms, products), 1};
    }
    return latest;
}

static void write_term(uni_equation *equation, const size_t *term, double weight)
{
    const uni_approximator *polynomial = equation->approximator;
    double coefficient = weight * polynomial->output_scales[equation->output].spread;
    size_t count = 0;
    for (; count < polynomial->shape[UNI_POLYNOMIAL_FACTORS] && term[count] != 0; count++) {
        const factor f = factor_of(polynomial, term[count]);
        coefficient /= pow(polynomial->input_scales[f.input].spread, (double)f.power);
    }
    uni_equation_term(equation, coefficient);
    for (size_t e = 0; e < count; e++) {
        const factor f = factor_of(polynomial, term[e]);
        uni_equation_factor(equation, f.input, f.power);
    }
}

static void describe(const uni_approximator *polynomial, const char *const *input_names,
                     const char *const *output_names, uni_text *text)
{
    size_t terms = 0;
    for (size_t e = 0; e < polynomial->parameter_count; e++)
        terms += polynomial->parameters[e] != 0;
    uni_text_append(text, "polynomial %zu-%zu, %zu terms\n", polynomial->inputs,
                    polynomial->outputs, terms);
    for (size_t k = 0; k < polynomial->outputs; k++) {
        uni_equation equation = {polynomial, input_names, k, text, 0};
        const double *weights = uni_read_out(polynomial) + k * polynomial->basis;
        uni_text_append(text, "  %s = ", output_names[k]);
        if (uni_output_value(polynomial, k, 0) != 0)
            uni_equation_term(&equation, uni_output_value(polynomial, k, 0));
        uni_equation_bypass(&equation);
        for (size_t j = 0; j < polynomial->features; j++)
            if (weights[j] != 0)
                write_term(&equation, term_at(polynomial, j), weights[j]);
        uni_equation_end(&equation);
    }
}

const uni_family_operations uni_polynomial_family = {
    .family = UNI_FAMILY_POLYNOMIAL,
    .sparse = true,
    .uncentred = true,
    .fitted_at_start = true,
    .least_squares = true,
    .start = uni_polynomial_start,
    .measure = measure,
    .pack = pack,
    .features = features,
    .pull_back = pull_back,
    .evaluate = evaluate,
    .lower = lower,
    .describe = describe,
};
