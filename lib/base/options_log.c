/* The setters of what a user knows of a log. */
#include "base/options.h"

#include "base/numbers.h"

uni_status uni_refuse_log_options(const uni_options *options)
{
    const uni_log_options *log = &uni_options_or_defaults(options)->log;
    UNI_REQUIRE(!log->outputs && log->period == 0 && !log->closed_loop.given &&
                    !log->screening.given,
                "a kind of output, a period, a closed loop and screening apply only to uni_fit()");
    return UNI_OK;
}

uni_status uni_options_declare_output(uni_options *options, uni_declared_output declared)
{
    declared.earlier = options->log.outputs;
    const uni_declared_output *copy = UNI_COPY(&options->pool, uni_declared_output, &declared, 1);
    UNI_TRY(uni_pool_recover(&options->pool));
    options->log.outputs = copy;
    return UNI_OK;
}

uni_status uni_options_set_output_kind(uni_options *options, size_t output, uni_output_kind kind)
{
    UNI_REQUIRE_GIVEN(options);
    UNI_REQUIRE((unsigned)kind <= UNI_OUTPUT_NON_NEGATIVE, "%d is no kind of output", (int)kind);
    return uni_options_declare_output(options,
                                      (uni_declared_output){.output = output, .kind = kind});
}

uni_status uni_options_set_period(uni_options *options, double rows)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(options);
    UNI_REQUIRE(rows == 0 || (rows >= 2 && isfinite(rows)),
                "the period is %g rows; it must be finite and at least 2", rows);
    options->log.period = rows;
    return UNI_OK;
}

uni_status uni_options_set_closed_loop(uni_options *options, int closed)
{
    UNI_REQUIRE_GIVEN(options);
    options->log.closed_loop = (uni_choice){true, closed != 0};
    return UNI_OK;
}

uni_status uni_options_set_screening(uni_options *options, int screening)
{
    UNI_REQUIRE_GIVEN(options);
    options->log.screening = (uni_choice){true, screening != 0};
    return UNI_OK;
}
