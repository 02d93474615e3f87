/** @file
 * What training found, as values: whatever a summary says in words.
 */
#ifndef UNI_REPORT_H
#define UNI_REPORT_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

/* Notices */

/** What a notice is about. Each comment lists the notice's values, in order. */
typedef enum uni_notice_kind {
    /** Words alone, as in a file of release 0.1.0. */
    UNI_NOTICE_OTHER = 0,

    /* From uni_fit() */

    /** The channel, an output, never varies. */
    UNI_NOTICE_CONSTANT_OUTPUT = 1,
    /** The channel, an input, never varies, and was left out. */
    UNI_NOTICE_CONSTANT_INPUT = 2,
    /** Only a part of a long log was used: the rows of a block, and n, for one block in every n. */
    UNI_NOTICE_LONG_LOG = 3,
    /** The structure that did best: how many of its latent states are pure integrators. */
    UNI_NOTICE_CHOSEN = 4,
    /** The model is an ensemble: its number of members. */
    UNI_NOTICE_ENSEMBLE = 5,
    /** The channel, an input, has a dead time: its steps. */
    UNI_NOTICE_DEAD_TIME = 6,
    /** The stamps lie on no grid: the shortest and the longest step. */
    UNI_NOTICE_UNEVEN_STAMPS = 7,
    /** The number of structures tried; the RMS error on held-out rows of the best, and of the best
     * linear one (NaN if none was tried), over the outputs' standard deviation; and the steps ahead
     * at which they were judged, 0 for free runs. */
    UNI_NOTICE_SEARCH = 8,

    /* From uni_learn() and uni_train() */

    /** Some steps of the runs could not be used: the number that were, and the number in all. */
    UNI_NOTICE_UNUSED_STEPS = 9,
    /** Some starts blew up or left the domain of f, and were replaced: their number. */
    UNI_NOTICE_REPLACED_STARTS = 10,
    /** The method does not follow the system at this step, even with the true f: the step. */
    UNI_NOTICE_UNSTABLE_METHOD = 11,
    /** See uni_model_is_usable(): the worst error of a step over the range, and the typical error
     * over the true change. */
    UNI_NOTICE_UNUSABLE = 12,
    /** The model is less accurate than plain Euler on the equations. */
    UNI_NOTICE_WORSE_THAN_EULER = 13,

    /* From uni_fit() */

    /** Values of the channel were set aside: their uni_fault and their number. uni_model_fault()
     * has the rows. */
    UNI_NOTICE_SET_ASIDE = 14,
    /** The channel, an output, is a wrapped angle: one turn. */
    UNI_NOTICE_ANGLE = 15,
    /** The channel, an input, moves together with another: that channel, and their correlation. */
    UNI_NOTICE_COLLINEAR_INPUTS = 16,
    /** The log was, or may have been, taken under feedback. */
    UNI_NOTICE_FEEDBACK = 17,
    /** The channel, an input, shows little: the number of its levels, and of its moves. */
    UNI_NOTICE_FEW_LEVELS = 18,
    /** Uneven stamps were put on a grid, for the sake of a dead time: its step. */
    UNI_NOTICE_RESAMPLED = 19,
    /** Many outputs were modelled through their principal components: the number of those. */
    UNI_NOTICE_PRINCIPAL_COMPONENTS = 20,
    /** The plant seems unstable and under feedback, but a stable model follows the log, and was
     * kept.
     */
    UNI_NOTICE_MAY_BE_UNSTABLE = 21,
    /** The outputs retrace one path again and again. */
    UNI_NOTICE_ONE_PATH = 22
} uni_notice_kind;

/** The channel of a notice that is about none. */
#define UNI_NO_CHANNEL ((size_t)-1)

/** As the model file and `--json` spell it; NULL for a value that has no name. */
UNI_API const char *uni_notice_kind_name(uni_notice_kind kind);

/** There is one notice for each line of uni_model_notices(). */
UNI_API size_t uni_model_notice_count(const uni_model *model);

/** The line, without its end; NULL past the last index. */
UNI_API const char *uni_model_notice_text(const uni_model *model, size_t index);

UNI_API uni_notice_kind uni_model_notice_kind(const uni_model *model, size_t index);

/** Channels count the outputs first, and then the inputs. */
UNI_API size_t uni_model_notice_channel(const uni_model *model, size_t index);

/** The `*count` values that the notice's kind lists; `count` may be NULL. */
UNI_API const double *uni_model_notice_values(const uni_model *model, size_t index, size_t *count);

/* What uni_fit() set aside */

typedef enum uni_fault {
    UNI_FAULT_NONE = 0,
    UNI_FAULT_SPIKE = 1,    /**< The signal leaps away and comes straight back. */
    UNI_FAULT_SENTINEL = 2, /**< A value far from all others, such as -9999. */
    UNI_FAULT_FROZEN = 3,   /**< A noisy sensor stays at one value. */
    UNI_FAULT_HELD = 4      /**< Each reading is repeated; only the repeats are set aside. */
} uni_fault;

/** As the model file and `--json` spell it; NULL for a value that has no name. */
UNI_API const char *uni_fault_name(uni_fault fault);

/** The fault of `*rows` successive rows of a channel, from row `*first` of the data's run `*run`,
 * both counted from 0. UNI_FAULT_NONE past the last index, or if a pointer is NULL. */
UNI_API uni_fault uni_model_fault(const uni_model *model, size_t index, size_t *channel,
                                  size_t *run, size_t *first, size_t *rows);

/* The structure of each member, counted from 0. Past the last member or channel, a query gives 0,
 * AUTO or NaN. */

/** The approximators of a member. It has an output map only if it has latent states. */
typedef enum uni_map {
    UNI_MAP_DYNAMICS = 0,
    UNI_MAP_OUTPUT = 1
} uni_map;

UNI_API uni_method uni_member_method(const uni_model *model, size_t member);

/** UNI_FAMILY_AUTO if the member has no such map. */
UNI_API uni_family uni_member_family(const uni_model *model, size_t member, uni_map map);

/** The map's nonlinear features: the units of its last hidden layer, or its centres, wavelets,
 * rules, support vectors or terms. 0 for a linear map. */
UNI_API size_t uni_member_size(const uni_model *model, size_t member, uni_map map);

UNI_API size_t uni_member_parameter_count(const uni_model *model, size_t member, uni_map map);

/** 1 if a linear map runs beside the features; otherwise 0. */
UNI_API int uni_member_has_bypass(const uni_model *model, size_t member, uni_map map);

typedef enum uni_property {
    /* Of the member; the channel is not read. */
    UNI_PROPERTY_ORDER = 0,       /**< Latent states; 0 if the outputs are the state. */
    UNI_PROPERTY_FEEDTHROUGH = 1, /**< 1 if y(k) depends on u(k); otherwise 0. */
    UNI_PROPERTY_SEASON = 2,      /**< Its period, in the unit of time; 0 if there is none. */
    UNI_PROPERTY_HARMONICS = 3,   /**< Of the season. */
    UNI_PROPERTY_SUBSTEPS = 4,    /**< Of a Runge-Kutta method, in one step; otherwise 1. */

    /* Of an output */
    UNI_PROPERTY_OUTPUT_LAGS = 5, /**< 1 but for NARMAX. */
    UNI_PROPERTY_ERROR_LAGS = 6,
    /** The member works on (y + shift)^power, where the power 0 stands for the logarithm. */
    UNI_PROPERTY_POWER = 7,
    UNI_PROPERTY_SHIFT = 8,

    /* Of an input */
    UNI_PROPERTY_INPUT_LAGS = 9, /**< 0 if it is left out; otherwise 1 but for NARMAX. */
    UNI_PROPERTY_DEAD_TIME = 10  /**< In steps. */
} uni_property;

/** `channel` is the index of an output or of an input, as the property says. */
UNI_API double uni_member_property(const uni_model *model, size_t member, uni_property property,
                                   size_t channel);

UNI_END_DECLARATIONS

#endif
