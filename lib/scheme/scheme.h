/* The scheme seam: what makes a step and an output of an approximator. */
#ifndef UNI_SCHEME_SCHEME_H
#define UNI_SCHEME_SCHEME_H

#include "approx/call.h"
#include "data/data.h"
#include "flow/flow.h"

/* A scheme may work on w = (y + shift)^power, or its logarithm, instead of y. */
typedef enum uni_transform {
    UNI_TRANSFORM_NONE,
    UNI_TRANSFORM_ROOT, /* power 1/2 */
    UNI_TRANSFORM_LOG
} uni_transform;

typedef struct uni_output_channel {
    size_t lags, error_lags; /* NARMAX; at least one lag is kept in the state */
    bool known;              /* the known part is its whole derivative */
    uni_transform transform;
    double shift;
    size_t measures;   /* with known states: one of those or, after them, an `output` line */
    bool non_negative; /* the output is the greater of zero and what the state gives */
} uni_output_channel;

typedef struct uni_input_channel {
    size_t lags; /* NARMAX; for any scheme, 0 leaves the input out */
    size_t dead_time;
} uni_input_channel;

/* What feeds an input of the known part. */
typedef struct uni_source {
    size_t input; /* of the model; their number stands for the constant `value` */
    double value;
    double delay; /* in steps, within the input's dead time; it is left out if that is 0 */
} uni_source;

/* The steps at which a learnt f holds. Trained through a scheme, it takes up that scheme's
 * truncation error: it is the modified field of backward error analysis (Hairer, Lubich and Wanner,
 * 2006). */
typedef enum uni_validity {
    UNI_AT_ANY_STEP,
    UNI_AT_OWN_STEP,
    UNI_IN_STEP_RANGE /* the model's */
} uni_validity;

/* The dynamics' arguments z are, in this order:
 *   NARMAX: each output's lags, each input's lags, each output's error lags (newest first);
 *   others: the core state, the inputs in use and, for a mean derivative under a linear hold,
 *           their next values;
 *   then t, the season's sine and cosine for each harmonic, and h, each where it is used.
 * The output map's arguments are the core state and, with feed-through, the inputs in use.
 *
 * The state x begins with the core: the latent states, or else the (transformed) outputs. The
 * family's history follows, and then the inputs that dead time holds back. */
typedef struct uni_scheme {
    uni_method method;
    uni_tableau tableau; /* UNI_METHOD_TABLEAU only */
    size_t substeps;     /* Runge-Kutta only; at least 1 */
    size_t outputs, inputs;
    size_t order;             /* latent states; mean-derivative and Runge-Kutta schemes only */
    uni_range *latent_ranges; /* what each was seen to cover; its middle is the state of rest */
    double *latent_moments;   /* order x (1 + order): their mean, then their covariance; or NULL */
    double *latent_gains;     /* order x outputs, for a start and then for a correction; or NULL */
    uni_output_channel *output_channels;
    uni_input_channel *input_channels;
    uni_hold hold;
    uni_validity validity;
    bool feedthrough, uses_time, uses_step;
    double season; /* its period, in the unit of t */
    size_t harmonics;
    double clip; /* if not 0, a step keeps the core within so many half-widths of the middle of its
                    range: the latent one, or else that of its input scale */
    uni_callback known_part;
    size_t source_count;
    uni_source *sources; /* NULL: the known part takes the model's inputs, after their dead time */
    uni_flow *flow;      /* if not NULL, it takes the step: see scheme/flow.c */
    uni_approximator *dynamics;   /* NULL for a known system */
    uni_approximator *output_map; /* with latent states that are not known */
} uni_scheme;

/* The scheme of the structure, without approximators. Its arrays come from the pool, and
 * its latent ranges are [-1, 1]. */
uni_status uni_scheme_init(uni_scheme *scheme, uni_pool *pool, size_t outputs, size_t inputs,
                           const uni_structure *structure);

/* Refuses a scheme that makes no sense, or whose approximators (if any) do not fit it. */
uni_status uni_scheme_check(const uni_scheme *scheme);

static inline size_t uni_scheme_core(const uni_scheme *scheme)
{
    return scheme->order > 0 ? scheme->order : scheme->outputs;
}

/* Whether its latent states are those of the known part, which then gives the outputs too. */
static inline bool uni_scheme_has_known_states(const uni_scheme *scheme)
{
    return scheme->order > 0 && scheme->known_part.name;
}

/* Of such a scheme: whether no output is an `output` line. */
static inline bool uni_scheme_measures_only_states(const uni_scheme *scheme)
{
    bool only = true;
    for (size_t k = 0; k < scheme->outputs; k++)
        only &= scheme->output_channels[k].measures < uni_scheme_core(scheme);
    return only;
}

static inline size_t uni_scheme_known_inputs(const uni_scheme *scheme)
{
    return scheme->sources ? scheme->source_count : scheme->inputs;
}

/* The unit in which the latent gains take an output's innovation. */
static inline double uni_innovation_scale(const uni_scheme *scheme, size_t output)
{
    const double spread = scheme->output_map ? scheme->output_map->output_scales[output].spread : 1;
    return spread != 0 ? spread : 1;
}

UNI_COMPANION_API size_t uni_scheme_states(const uni_scheme *scheme);

/* The numbers of arguments and values of the dynamics, and of arguments of the output map. */
size_t uni_scheme_arguments(const uni_scheme *scheme);
size_t uni_scheme_values(const uni_scheme *scheme);
size_t uni_scheme_output_arguments(const uni_scheme *scheme);

/* One argument of the dynamics. */
typedef struct uni_argument {
    enum uni_argument_kind {
        UNI_ARGUMENT_CORE,
        UNI_ARGUMENT_INPUT,
        UNI_ARGUMENT_ERROR,
        UNI_ARGUMENT_TIME,
        UNI_ARGUMENT_SINE,
        UNI_ARGUMENT_COSINE,
        UNI_ARGUMENT_STEP
    } kind;
    size_t channel; /* or the harmonic, from 1 */
    ptrdiff_t lag;  /* steps into the past, on top of any dead time; -1: the next input */
} uni_argument;

/* Lists all uni_scheme_arguments() of them. */
void uni_scheme_list_arguments(const uni_scheme *scheme, uni_argument *arguments);

/* What an entry of the state x holds. */
typedef struct uni_state_entry {
    enum uni_entry_kind {
        UNI_ENTRY_CORE,  /* present or lagged */
        UNI_ENTRY_SLOPE, /* a past f */
        UNI_ENTRY_INPUT, /* lagged, held or delayed */
        UNI_ENTRY_ERROR  /* of a past prediction */
    } kind;
    size_t channel; /* in the core, or among the inputs */
} uni_state_entry;

/* Lists all uni_scheme_states() of them. */
void uni_scheme_list_states(const uni_scheme *scheme, uni_state_entry *entries);

/* An output as the scheme works on it. */
double uni_transformed(const uni_output_channel *channel, double y);

/* How many measured steps fill the history with true values. */
size_t uni_scheme_memory(const uni_scheme *scheme);

/* Whether the dynamics are an instantaneous derivative f. */
bool uni_scheme_has_derivative(const uni_scheme *scheme);

/* Whether they are the mean derivative over a step. */
bool uni_scheme_has_mean_derivative(const uni_scheme *scheme);

/* Whether they give the next core itself, from lagged values, and not a rate of change. */
bool uni_scheme_is_difference_equation(const uni_scheme *scheme);

/* Whether its step may be cut into substeps. */
bool uni_scheme_takes_substeps(const uni_scheme *scheme);

/* Whether it runs at steps other than that of its training, and backward. */
bool uni_scheme_takes_any_step(const uni_scheme *scheme);

/* Whether each step may differ from the last: true of Runge-Kutta without dead time, and of a mean
 * derivative that has the step as an input. */
bool uni_scheme_takes_uneven_steps(const uni_scheme *scheme);

/* The direct approach's pattern at `row`, in the user's units: the dynamics' arguments, and the
 * target for them, less the known part. For an instantaneous derivative without samples of f it
 * is the central quotient, and past errors are zero: both only a start. It reads the rows from
 * row - uni_scheme_lookback() to row + 1 (for samples of f, `row` alone), which must be in one
 * run. Missing values give NaN. Not for latent states. */
uni_status uni_scheme_pattern(const uni_scheme *scheme, const uni_data *data, size_t row, double *z,
                              double *target);
size_t uni_scheme_lookback(const uni_scheme *scheme);

/* The same at `count` rows, into the first lanes of two blocks (kernel/isa.h). */
typedef struct uni_pattern_block {
    size_t count, lanes;
    const size_t *rows;
    bool reversed; /* each step is taken from its end to its start; there must be no lookback */
    double *z, *targets;
} uni_pattern_block;

uni_status uni_scheme_patterns(const uni_scheme *scheme, const uni_data *data,
                               uni_pattern_block block);

/* The programs of a model. */
typedef enum uni_role {
    UNI_ROLE_START,   /* x from t, h, u and the measured y */
    UNI_ROLE_SEED,    /* the same where measured steps follow: cheaply, and latent states at rest */
    UNI_ROLE_STEP,    /* the next x from t, h, x, u and u_next */
    UNI_ROLE_OUTPUT,  /* y from t, x and u */
    UNI_ROLE_CORRECT, /* x from t, x, u and the measured y, none of it missing */
    UNI_ROLE_COUNT
} uni_role;

/* One member's share of a program. */
typedef struct uni_part {
    uni_writer *writer;
    const uni_scheme *scheme;
    size_t parameter_offset; /* the dynamics' parameters, then the output map's */
    uni_value t;
    const uni_value *x, *u, *u_next, *y;
    const uni_value *delay_lines; /* within x; NULL leaves the delays of sources out */
    double fraction, middle;      /* for delays, as shares of the step: now, and amid the substep */
} uni_part;

void uni_scheme_write(const uni_part *part, uni_role role, uni_value *results);

/* f(t, y, u), or the mean derivative: the known part plus the dynamics. */
void uni_scheme_write_derivative(const uni_part *part, uni_value t, const uni_value *y,
                                 const uni_value *u, uni_value *f);

#endif
