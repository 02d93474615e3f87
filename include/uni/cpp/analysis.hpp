/** @file
 * How good a model is, and what it is.
 */
#ifndef UNI_CPP_ANALYSIS_HPP
#define UNI_CPP_ANALYSIS_HPP

#include <complex>
#include <uni/cpp/model.hpp>

namespace uni
{

/** Scores on recorded data, beside simple baselines. */
class validation : public detail::handle<uni_validation>
{
  public:
    validation(const model &scored, const data &logs, std::size_t warmup, std::size_t ahead = 0)
        : handle(uni_validation_free, scored.rhs(), uni_validate, scored.get(), logs.get(), warmup,
                 ahead)
    {
    }

    double score(uni_reach reach, uni_measure measure = UNI_MEASURE_RMSE,
                 std::size_t output = UNI_ALL,
                 uni_forecaster forecaster = UNI_FORECASTER_MODEL) const noexcept
    {
        return uni_validation_score(get(), forecaster, reach, measure, output);
    }

    bool has_skill() const noexcept { return uni_validation_has_skill(get()) != 0; }
    std::string verdict() const { return detail::text(uni_validation_verdict(get())); }
};

/** A linearisation at the operating point that some named inputs or outputs set. */
class analysis : public detail::handle<uni_analysis>
{
  public:
    using point = std::vector<std::pair<std::string, double>>;

    explicit analysis(const model &subject, const point &at = {})
        : analysis(named_values(at), subject)
    {
    }

    double gain(std::size_t output, std::size_t input) const noexcept
    {
        return uni_analysis_gain(get(), UNI_BAND_MODEL, output, input);
    }

    double dead_time(std::size_t input) const noexcept
    {
        return uni_analysis_dead_time(get(), input);
    }

    std::vector<std::complex<double>> poles() const
    {
        std::size_t count = 0;
        const double *parts = uni_analysis_poles(get(), &count);
        std::vector<std::complex<double>> found;
        for (std::size_t i = 0; i < count; i++)
            found.emplace_back(parts[2 * i], parts[2 * i + 1]);
        return found;
    }

    /** A, B, C or D, for the sampling time dt(), which is 0 in continuous time. */
    uni::matrix matrix(uni_matrix which) const
    {
        const std::size_t n = uni_analysis_state_count(get());
        const bool to_state = which == UNI_MATRIX_A || which == UNI_MATRIX_B;
        const bool from_state = which == UNI_MATRIX_A || which == UNI_MATRIX_C;
        const std::size_t rows = to_state ? n : uni_analysis_output_count(get());
        return {which == UNI_MATRIX_INPUT_DELAY ? 1 : rows,
                from_state ? n : uni_analysis_input_count(get()),
                uni_analysis_matrix(get(), which)};
    }

    double dt() const noexcept { return uni_analysis_dt(get()); }
    uni_stability stability() const noexcept { return uni_analysis_stability(get()); }
    std::string notices() const { return detail::text(uni_analysis_notices(get())); }

  private:
    struct named_values {
        explicit named_values(const point &at)
        {
            for (const auto &[name, value] : at) {
                names.push_back(name.c_str());
                values.push_back(value);
            }
        }

        std::vector<const char *> names;
        std::vector<double> values;
    };

    analysis(const named_values &at, const model &subject)
        : handle(uni_analysis_free, subject.rhs(), uni_analyse, subject.get(), at.names.size(),
                 at.names.data(), at.values.data())
    {
    }
};

} // namespace uni

#endif
