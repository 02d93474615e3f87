/** @file
 * The observer and the controller. Their steps allocate nothing, unless they throw.
 */
#ifndef UNI_CPP_CONTROL_HPP
#define UNI_CPP_CONTROL_HPP

#include <uni/cpp/model.hpp>

namespace uni
{

/** An extended Kalman filter. The spans that it returns last until its next call. */
class observer : detail::with_model, public detail::handle<uni_observer>
{
  public:
    explicit observer(const model &source)
        : with_model(source),
          handle(uni_observer_free, source.rhs(), uni_observer_create, source.get())
    {
    }

    void set_noise(std::size_t output, double deviation)
    {
        call(uni_observer_set_noise, output, deviation);
    }

    void set_drift(double ratio) { call(uni_observer_set_drift, ratio); }
    void reset() noexcept { uni_observer_reset(get()); }

    void warm_up(const data &logs, std::size_t run = 0)
    {
        call(uni_observer_warm_up, logs.get(), run);
    }

    /** Takes one row of a log, and returns the filtered outputs. */
    span<const double> update(double t, span<const double> y, span<const double> u = {})
    {
        call(uni_observer_update, t, outputs(y), inputs(u));
        return {uni_observer_outputs(get()), outputs_};
    }

    /** Empty before the first update. */
    span<const double> state() const noexcept
    {
        const double *x = uni_observer_state(get());
        return {x, x ? states_ : 0};
    }

    /** The outputs x steps to come, under a column of `u` for each, one for all, or the last. */
    matrix forecast(std::size_t steps, columns<const double> u = {})
    {
        matrix y(outputs_, steps);
        u = u.count() > 0 ? u.as_inputs(inputs_, steps) : columns<const double>();
        call(uni_observer_forecast, steps, u.data(), u.stride(), y.data());
        return y;
    }
};

/** Any other setting goes through call(), as in call(uni_controller_set_filter, 5.0). */
class controller : detail::with_model, public detail::handle<uni_controller>
{
  public:
    explicit controller(const model &source, uni_control structure = UNI_CONTROL_PREDICTIVE,
                        std::size_t horizon = 0)
        : with_model(source), handle(uni_controller_free, source.rhs(), uni_controller_create,
                                     source.get(), structure, horizon)
    {
    }

    std::size_t horizon() const noexcept { return uni_controller_horizon(get()); }
    void set_setpoint(span<const double> y) { call(uni_controller_set_setpoint, outputs(y)); }

    void set_reference(columns<const double> y)
    {
        y = y.with_rows(outputs_, "outputs");
        call(uni_controller_set_reference, y.count(), y.data(), y.stride());
    }

    void set_zone(std::size_t output, double low, double high)
    {
        call(uni_controller_set_zone, output, low, high);
    }

    void set_disturbance(std::size_t input, span<const double> values)
    {
        call(uni_controller_set_disturbance, input, values.size(), values.data());
    }

    void set_input_limits(std::size_t input, double low, double high)
    {
        call(uni_controller_set_input_limits, input, low, high);
    }

    void set_rate_limits(std::size_t input, double low, double high)
    {
        call(uni_controller_set_rate_limits, input, low, high);
    }

    void set_output_limits(std::size_t output, double low, double high)
    {
        call(uni_controller_set_output_limits, output, low, high);
    }

    void reset(span<const double> u = {})
    {
        call(uni_controller_reset, u.sized_or_none(inputs_, "inputs"));
    }

    /** Writes the inputs to hold from now on, and returns the bits of uni_alert. If it throws for
     * lack of a new plan, `u` follows the previous one, within the limits. */
    unsigned step(double t, span<const double> y, span<double> u)
    {
        unsigned alerts = 0;
        call(uni_controller_step, t, outputs(y), inputs(u), &alerts);
        return alerts;
    }

    std::string explain(uni_alert alert)
    {
        return detail::text(uni_controller_explain(get(), alert));
    }
};

} // namespace uni

#endif
