/** @file
 * A model, and its file.
 */
#ifndef UNI_CPP_MODEL_HPP
#define UNI_CPP_MODEL_HPP

#include <uni/cpp/system.hpp>

namespace uni
{

/** It never changes, so its copies share it, and so may threads. Whatever is made from a model
 * keeps it alive. */
class model : public detail::handle<const uni_model, std::shared_ptr<const uni_model>>
{
  public:
    /** What a C function makes, such as uni_train(), given its arguments after the first. `rhs` is
     * the rhs() of any system among them. */
    template <class... Parameters, class... Arguments>
    model(std::shared_ptr<detail::callback> rhs,
          uni_status (*function)(uni_model **, Parameters...), Arguments... arguments)
        : handle(uni_model_free, std::move(rhs), function, arguments...)
    {
    }

    static model load(const std::string &path) { return {nullptr, uni_model_load, path.c_str()}; }

    /** For a model that calls a C++ right-hand side, which its file cannot hold. */
    static model load(const std::string &path, const system &equations)
    {
        return {equations.rhs(), load_and_bind, path.c_str(), equations.get()};
    }

    static model from_text(const std::string &text)
    {
        return {nullptr, uni_model_from_text, text.data(), text.size()};
    }

    /** Nothing is learnt: the equations are stepped by the explicit method of `chosen`. */
    static model from_system(const system &equations, double dt, std::size_t substeps = 0,
                             const options &chosen = {})
    {
        return {equations.rhs(), uni_model_from_system, equations.get(), dt,
                substeps,        chosen.get()};
    }

    void save(const std::string &path) const { call(uni_model_save, path.c_str()); }
    std::string to_text() const { return detail::new_text(uni_model_to_text, get()); }
    std::string describe() const { return detail::new_text(uni_model_describe, get()); }
    std::string notices() const { return detail::text(uni_model_notices(get())); }

    std::size_t output_count() const noexcept { return uni_model_output_count(get()); }
    std::size_t input_count() const noexcept { return uni_model_input_count(get()); }
    std::size_t state_count() const noexcept { return uni_model_state_count(get()); }
    double dt() const noexcept { return uni_model_dt(get()); }
    double figure(uni_figure kind) const noexcept { return uni_model_figure(get(), kind); }
    uni_stop stop_reason() const noexcept { return uni_model_stop_reason(get()); }

    std::string output_name(std::size_t index) const
    {
        return detail::text(uni_model_output_name(get(), index));
    }

    std::string input_name(std::size_t index) const
    {
        return detail::text(uni_model_input_name(get(), index));
    }

    /** The outputs x (steps + 1) path from `y0` at t = 0, at the model's step. `u` has one column,
     * or one for each of the path's. A uni::stepper does more, and allocates nothing. */
    matrix simulate(span<const double> y0, std::size_t steps, columns<const double> u = {}) const
    {
        detail::require(steps + 1 > 0, "the result is too large");
        matrix path(output_count(), steps + 1);
        u = u.as_inputs(input_count(), steps + 1);
        const auto stepper = detail::make(uni_stepper_free, nullptr, uni_stepper_create, get());
        detail::call(rhs().get(), uni_stepper_run, stepper.get(), 0.0, dt(), steps,
                     y0.sized(output_count(), "starting values"), u.data(), u.stride(), path.data(),
                     nullptr);
        return path;
    }

  private:
    static uni_status load_and_bind(uni_model **made, const char *path, const uni_system *equations)
    {
        const uni_status status = uni_model_load(made, path);
        return status != UNI_OK ? status : uni_model_bind_system(*made, equations);
    }
};

namespace detail
{

/* The first base of whatever needs a model, so that the model is destroyed last. */
class with_model
{
  protected:
    explicit with_model(model source) : model_(std::move(source)) {}

    template <class T> T *outputs(span<T> y) const { return y.sized(outputs_, "outputs"); }
    template <class T> T *inputs(span<T> u) const { return u.sized(inputs_, "inputs"); }
    template <class T> T *state(span<T> x) const { return x.sized(states_, "states"); }

    model model_;
    std::size_t outputs_ = model_.output_count(), inputs_ = model_.input_count(),
                states_ = model_.state_count();
};

} // namespace detail
} // namespace uni

#endif
