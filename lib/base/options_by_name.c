/* uni_options_set(): from an option's name and text to its typed setter. */
#include "base/options.h"

#include "base/numbers.h"
#include "base/plain_locale.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <uni/tolerance.h>

enum {
    LONGEST_NUMBER = 127, /* characters */
    MOST_WORDS = 5,       /* listed in a row of the table */
    MAX_ENUMERATOR = 64
};

/* Numbers */

/* A part of the user's text. */
typedef struct item {
    const char *start;
    size_t length;
} item;

static size_t count_items(const char *text, char separator)
{
    size_t count = 1;
    for (; *text; text++)
        count += *text == separator;
    return count;
}

/* The text up to the separator, without spaces around it. Moves `*text` past the separator. */
static item next_item(const char **text, char separator)
{
    item next = {*text + strspn(*text, " "), 0};
    const char *end = next.start + strcspn(next.start, (char[]){separator, '\0'});
    for (next.length = (size_t)(end - next.start);
         next.length > 0 && next.start[next.length - 1] == ' ';)
        next.length--;
    *text = *end ? end + 1 : end;
    return next;
}

/* Decimal, with an exponent after E or Fortran's D; NaN if it is no such number. */
static double real_of(item text)
{
    char copy[LONGEST_NUMBER + 1] = "", *end = NULL;
    if (text.length == 0 || text.length > LONGEST_NUMBER ||
        strspn(text.start, "0123456789+-.eEdD") < text.length)
        return NAN;
    memcpy(copy, text.start, text.length);
    char *exponent = strpbrk(copy, "dD");
    if (exponent)
        *exponent = 'e';
    const double value = strtod(copy, &end);
    return *end ? NAN : value;
}

static uni_status read_real(item text, double *real)
{
    *real = real_of(text);
    UNI_REQUIRE(isfinite(*real), "'%.*s' is not a finite number",
                (int)uni_min(text.length, LONGEST_NUMBER), text.start);
    return UNI_OK;
}

/* Digits, which are exact up to 2^64, or a whole number in another spelling, such as 1e6. */
static uni_status read_whole(item text, uint64_t *whole)
{
    const double real = real_of(text);
    const bool digits = text.length > 0 && strspn(text.start, "0123456789") == text.length;
    errno = 0;
    *whole = digits ? strtoull(text.start, NULL, 10) : 0;
    UNI_REQUIRE(digits ? errno == 0 : real >= 0 && real <= 0x1p53 && real == floor(real),
                "'%.*s' is not a whole number, 0 or more",
                (int)uni_min(text.length, LONGEST_NUMBER), text.start);
    if (!digits)
        *whole = (uint64_t)real;
    return UNI_OK;
}

static uni_status read_count(item text, size_t *count)
{
    uint64_t whole = 0;
    UNI_TRY(read_whole(text, &whole));
    *count = whole < SIZE_MAX ? (size_t)whole : SIZE_MAX;
    return UNI_OK;
}

/* Options that take several numbers */

static uni_status set_channels(uni_options *options, uni_channel_setting setting, const char *text)
{
    const size_t count = count_items(text, ',');
    UNI_REQUIRE(count <= UNI_MAX_CHANNELS, "there are %zu values; the limit is %d", count,
                UNI_MAX_CHANNELS);
    options->fixed.channels[setting] = (uni_channel_values){.listed = count};
    for (size_t i = 0, value = 0; i < count; i++) {
        UNI_TRY(read_count(next_item(&text, ','), &value));
        UNI_TRY(uni_structure_set_channel(&options->fixed, &options->pool, setting,
                                          count == 1 ? UNI_ALL : i, value));
    }
    return UNI_OK;
}

static uni_status set_output_lags(uni_options *options, const char *text)
{
    return set_channels(options, UNI_OUTPUT_LAGS, text);
}

static uni_status set_input_lags(uni_options *options, const char *text)
{
    return set_channels(options, UNI_INPUT_LAGS, text);
}

static uni_status set_error_lags(uni_options *options, const char *text)
{
    return set_channels(options, UNI_ERROR_LAGS, text);
}

static uni_status set_dead_time(uni_options *options, const char *text)
{
    return set_channels(options, UNI_DEAD_TIME, text);
}

static uni_status set_hidden(uni_options *options, const char *text)
{
    size_t widths[UNI_MAX_LAYERS] = {0};
    const size_t layers = count_items(text, ',');
    for (size_t i = 0; i < uni_min(layers, UNI_MAX_LAYERS); i++)
        UNI_TRY(read_count(next_item(&text, ','), &widths[i]));
    return uni_options_set_hidden(options, layers, widths);
}

static uni_status set_convolution(uni_options *options, const char *text)
{
    size_t filters = 0, length = 0;
    UNI_REQUIRE(count_items(text, ',') == 2, "'%.64s' is not FILTERS,LENGTH", text);
    UNI_TRY(read_count(next_item(&text, ','), &filters));
    UNI_TRY(read_count(next_item(&text, ','), &length));
    return uni_options_set_convolution(options, filters, length);
}

static uni_status set_svr(uni_options *options, const char *text)
{
    double values[3];
    UNI_REQUIRE(count_items(text, ',') == UNI_COUNT(values), "'%.64s' is not C,EPSILON,GAMMA",
                text);
    for (size_t i = 0; i < UNI_COUNT(values); i++)
        UNI_TRY(read_real(next_item(&text, ','), &values[i]));
    UNI_TRY(uni_options_set_svr(options, values[0], values[1], values[2]));
    options->fixed.architecture.svr_given = true;
    return UNI_OK;
}

static uni_status set_step_range(uni_options *options, const char *text)
{
    double low = 0, high = 0;
    UNI_REQUIRE(count_items(text, ':') == 2, "'%.64s' is not a range LOW:HIGH", text);
    UNI_TRY(read_real(next_item(&text, ':'), &low));
    UNI_TRY(read_real(next_item(&text, ':'), &high));
    return uni_options_set_step_range(options, low, high);
}

static uni_status copy_item(char **copy, uni_options *options, item text)
{
    *copy = UNI_TAKE(&options->pool, char, text.length + 1);
    UNI_TRY(uni_pool_recover(&options->pool));
    memcpy(*copy, text.start, text.length);
    return UNI_OK;
}

static uni_status declare_outputs(uni_options *options, uni_output_kind kind, const char *names)
{
    for (size_t count = count_items(names, ','); count > 0; count--) {
        char *name = NULL;
        UNI_TRY(copy_item(&name, options, next_item(&names, ',')));
        UNI_TRY(
            uni_options_declare_output(options, (uni_declared_output){.name = name, .kind = kind}));
    }
    return UNI_OK;
}

static uni_status set_angles(uni_options *options, const char *names)
{
    return declare_outputs(options, UNI_OUTPUT_ANGLE, names);
}

static uni_status set_integrals(uni_options *options, const char *names)
{
    return declare_outputs(options, UNI_OUTPUT_INTEGRAL, names);
}

static uni_status set_non_negative(uni_options *options, const char *names)
{
    return declare_outputs(options, UNI_OUTPUT_NON_NEGATIVE, names);
}

/* A number for all states, or NAME=NUMBER for one. */
static uni_status add_absolute(uni_options *options, item text)
{
    const char *equals = memchr(text.start, '=', text.length);
    double value = 0;
    if (!equals) {
        UNI_TRY(read_real(text, &value));
        UNI_REQUIRE(value > 0, "the absolute tolerance is %g; it must be positive", value);
        options->tolerance.absolute = value;
        return UNI_OK;
    }
    const char *rest = equals + 1, *start = text.start;
    const item name = next_item(&start, '=');
    UNI_TRY(read_real(next_item(&rest, ','), &value));
    char *copy = NULL;
    UNI_TRY(copy_item(&copy, options, name));
    return uni_options_add_absolute(options,
                                    (uni_absolute_tolerance){.name = copy, .value = value});
}

static uni_status set_absolute_tolerances(uni_options *options, const char *text)
{
    for (size_t count = count_items(text, ','); count > 0; count--)
        UNI_TRY(add_absolute(options, next_item(&text, ',')));
    return UNI_OK;
}

/* Options that take one number */

static uni_status set_relative_tolerance(uni_options *options, double relative)
{
    return uni_options_set_tolerance(options, relative, options->tolerance.absolute);
}

static uni_status set_seed(uni_options *options, const char *text)
{
    return read_whole(next_item(&text, '\0'), &options->seed);
}

static uni_status set_lags(uni_options *options, size_t lags)
{
    UNI_TRY(uni_options_set_output_lags(options, UNI_ALL, lags));
    return uni_options_set_input_lags(options, UNI_ALL, lags);
}

/* Options that take a word. Each setter gets the value of the enumeration. */

/* A tableau needs coefficients, and the implicit Adams methods make no model. */
static const char *method_word(int value)
{
    const bool implicit_adams = value >= UNI_METHOD_AM1 && value <= UNI_METHOD_AM4;
    return value != UNI_METHOD_TABLEAU && !implicit_adams ? uni_method_name((uni_method)value)
                                                          : NULL;
}

static const char *family_word(int value)
{
    return value != UNI_FAMILY_CUSTOM ? uni_family_name((uni_family)value) : NULL;
}

static uni_status set_method(uni_options *options, int value)
{
    return uni_options_set_method(options, (uni_method)value);
}

static uni_status set_approach(uni_options *options, int value)
{
    return uni_options_set_approach(options, (uni_approach)value);
}

static uni_status set_family(uni_options *options, int value)
{
    return uni_options_set_family(options, (uni_family)value);
}

static uni_status set_optimiser(uni_options *options, int value)
{
    return uni_options_set_optimiser(options, (uni_optimiser)value);
}

static uni_status set_hold(uni_options *options, int value)
{
    UNI_TRY(uni_options_set_hold(options, (uni_hold)value));
    options->fixed.hold_given = true;
    return UNI_OK;
}

static uni_status set_activation(uni_options *options, int value)
{
    UNI_TRY(uni_options_set_activation(options, (uni_activation)value));
    options->fixed.architecture.activation_given = true;
    return UNI_OK;
}

static uni_status set_membership(uni_options *options, int value)
{
    UNI_TRY(uni_options_set_membership(options, (uni_membership)value));
    options->fixed.architecture.membership_given = true;
    return UNI_OK;
}

static uni_status set_sampling(uni_options *options, int value)
{
    UNI_TRY(uni_options_set_sampling(options, (uni_sampling)value));
    options->sampling_given = true;
    return UNI_OK;
}

static uni_status set_no_fallback(uni_options *options, int value)
{
    return uni_options_set_fallback(options, !value);
}

/* The table */

/* An option has one setter. Its words are listed at their values, or else `word_of` gives them. */
typedef struct option {
    const char *name;
    uni_status (*set_count)(uni_options *options, size_t count);
    uni_status (*set_real)(uni_options *options, double real);
    uni_status (*set_text)(uni_options *options, const char *text);
    uni_status (*set_word)(uni_options *options, int value);
    const char *words[MOST_WORDS];
    const char *(*word_of)(int value);
} option;

static const option table[] = {
    {"method", .set_word = set_method, .word_of = method_word},
    {"approach", .set_word = set_approach, .words = {NULL, "direct", "indirect"}},
    {"hold", .set_word = set_hold, .words = {"zero", "linear"}},
    {"step-range", .set_text = set_step_range},
    {"order", .set_count = uni_options_set_order},
    {"lags", .set_count = set_lags},
    {"output-lags", .set_text = set_output_lags},
    {"input-lags", .set_text = set_input_lags},
    {"error-lags", .set_text = set_error_lags},
    {"dead-time", .set_text = set_dead_time},
    {"feedthrough", .set_word = uni_options_set_feedthrough, .words = {"no", "yes"}},
    {"approximator", .set_word = set_family, .word_of = family_word},
    {"hidden", .set_text = set_hidden},
    {"activation", .set_word = set_activation, .words = {"tanh", "logistic", "relu"}},
    {"convolution", .set_text = set_convolution},
    {"bypass", .set_word = uni_options_set_bypass, .words = {"no", "yes"}},
    {"membership", .set_word = set_membership, .words = {"gaussian", "triangular"}},
    {"degree", .set_count = uni_options_set_degree},
    {"svr", .set_text = set_svr},
    {"patterns", .set_count = uni_options_set_patterns},
    {"sampling", .set_word = set_sampling, .words = {"space-filling", "uniform"}},
    {"forward-only", .set_word = uni_options_set_forward_only, .words = {"no", "yes"}},
    {"rtol", .set_real = set_relative_tolerance},
    {"atol", .set_text = set_absolute_tolerances},
    {"no-fallback", .set_word = set_no_fallback, .words = {"no", "yes"}},
    {"optimiser", .set_word = set_optimiser, .words = {NULL, "lm", "adam", "lbfgs", "genetic"}},
    {"target-mse", .set_real = uni_options_set_target_mse},
    {"max-iterations", .set_count = uni_options_set_max_iterations},
    {"horizon", .set_count = uni_options_set_horizon},
    {"penalty", .set_real = uni_options_set_penalty},
    {"ahead", .set_count = uni_options_set_ahead},
    {"members", .set_count = uni_options_set_members},
    {"angle", .set_text = set_angles},
    {"integral", .set_text = set_integrals},
    {"non-negative", .set_text = set_non_negative},
    {"period", .set_real = uni_options_set_period},
    {"loop", .set_word = uni_options_set_closed_loop, .words = {"open", "closed"}},
    {"screening", .set_word = uni_options_set_screening, .words = {"no", "yes"}},
    {"effort", .set_real = uni_options_set_effort},
    {"time-limit", .set_real = uni_options_set_time_limit},
    {"seed", .set_text = set_seed},
    {"threads", .set_count = uni_options_set_threads},
};

static const option *find_option(const char *name)
{
    for (size_t i = 0; name && i < UNI_COUNT(table); i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

static const char *word_at(const option *row, int value)
{
    return row->word_of ? row->word_of(value) : value < MOST_WORDS ? row->words[value] : NULL;
}

const char *uni_option_name(size_t index)
{
    return index < UNI_COUNT(table) ? table[index].name : NULL;
}

const char *uni_option_word(const char *name, size_t index)
{
    const option *row = find_option(name);
    for (int value = 0; row && value < MAX_ENUMERATOR; value++)
        if (word_at(row, value) && index-- == 0)
            return word_at(row, value);
    return NULL;
}

/* Lists the option's words or, for NULL, the names of all options. */
static uni_status refuse_unknown(const char *given, const option *row)
{
    uni_set_message("'%.40s' is unknown; the names on offer are", given);
    for (size_t i = 0;; i++) {
        const char *offered = row ? uni_option_word(row->name, i) : uni_option_name(i);
        if (!offered)
            return UNI_ERR_ARGUMENT;
        uni_set_message("%s%s %s", uni_last_error(), i > 0 ? "," : "", offered);
    }
}

static uni_status set_option(uni_options *options, const option *row, const char *text)
{
    if (row->set_text)
        return row->set_text(options, text);
    if (row->set_count) {
        size_t count = 0;
        UNI_TRY(read_count(next_item(&text, '\0'), &count));
        return row->set_count(options, count);
    }
    if (row->set_real) {
        double real = 0;
        UNI_TRY(read_real(next_item(&text, '\0'), &real));
        return row->set_real(options, real);
    }
    const char *rest = text;
    const item word = next_item(&rest, '\0');
    for (int value = 0; value < MAX_ENUMERATOR; value++) {
        const char *offered = word_at(row, value);
        if (offered && strlen(offered) == word.length &&
            strncasecmp(offered, word.start, word.length) == 0)
            return row->set_word(options, value);
    }
    return refuse_unknown(text, row);
}

uni_status uni_options_set(uni_options *options, const char *name, const char *value)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(options);
    UNI_REQUIRE_GIVEN(name);
    UNI_REQUIRE_GIVEN(value);
    UNI_SCOPED_PLAIN_LOCALE(locale);
    const option *row = find_option(name);
    if (!row)
        return refuse_unknown(name, NULL);
    uni_options changed = *options; /* a list may be refused halfway */
    const uni_status status = set_option(&changed, row, value);
    options->pool = changed.pool;
    if (status != UNI_OK)
        return UNI_FAIL(status, "%s: %s", name, uni_last_error());
    *options = changed;
    return UNI_OK;
}
