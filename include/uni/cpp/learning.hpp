/** @file
 * Making a model: from equations, from logs, or from both.
 */
#ifndef UNI_CPP_LEARNING_HPP
#define UNI_CPP_LEARNING_HPP

#include <uni/cpp/model.hpp>

namespace uni
{

inline model learn(const system &equations, double dt, const options &chosen = {})
{
    return {equations.rhs(), uni_learn, equations.get(), dt, chosen.get()};
}

inline model fit(const data &logs, const options &chosen = {})
{
    return {nullptr, uni_fit, logs.get(), chosen.get()};
}

/** The parameters of equations, as uni_estimate_constants() finds them. */
class estimates : public detail::handle<uni_estimates>
{
  public:
    estimates(const system &equations, const data &logs, const options &chosen = {})
        : handle(uni_estimates_free, equations.rhs(), uni_estimate_constants, equations.get(),
                 logs.get(), chosen.get())
    {
    }

    std::size_t count() const noexcept { return uni_estimates_count(get()); }
    std::string name(std::size_t i) const { return detail::text(uni_estimates_name(get(), i)); }
    double value(std::size_t i) const noexcept { return uni_estimates_value(get(), i); }
    std::string notices() const { return detail::text(uni_estimates_notices(get())); }

    double standard_error(std::size_t i) const noexcept
    {
        return uni_estimates_standard_error(get(), i);
    }

    model to_model(const data &logs) const
    {
        return {rhs(), uni_model_from_estimates, get(), logs.get()};
    }
};

} // namespace uni

#endif
