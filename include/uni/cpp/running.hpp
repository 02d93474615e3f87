/** @file
 * Steps, batches and trajectories; and a model along a log.
 */
#ifndef UNI_CPP_RUNNING_HPP
#define UNI_CPP_RUNNING_HPP

#include <uni/cpp/model.hpp>

namespace uni
{

/** The workspace of one thread. Its calls allocate nothing, unless they throw. */
class stepper : detail::with_model, public detail::handle<uni_stepper>
{
  public:
    explicit stepper(const model &source)
        : with_model(source),
          handle(uni_stepper_free, source.rhs(), uni_stepper_create, source.get())
    {
    }

    void set_threads(std::size_t threads) { call(uni_stepper_set_threads, threads); }

    /** Fills the state `x`, of model::state_count() values, from the outputs `y`. */
    void start(double t, double dt, span<const double> y, span<const double> u, span<double> x)
    {
        call(uni_stepper_start, t, dt, outputs(y), inputs(u), state(x));
    }

    /** Advances `x` in place. Returns whether it started outside the trained region. */
    bool step(double t, double dt, span<double> x, span<const double> u = {})
    {
        unsigned char outside = 0;
        call(uni_stepper_step, t, dt, state(x), inputs(u), nullptr, &outside);
        return outside != 0;
    }

    void output(double t, span<const double> x, span<const double> u, span<double> y)
    {
        call(uni_stepper_output, t, state(x), inputs(u), outputs(y));
    }

    /** Fills `path`, of outputs x (steps + 1), from `y0`. `u` has as many columns, or one. */
    void run(double t0, double dt, span<const double> y0, columns<const double> u,
             columns<double> path, span<unsigned char> outside = {})
    {
        path = path.with_rows(outputs_, "outputs");
        const std::size_t count = path.count();
        detail::require(count > 0 && path.stride() == outputs_,
                        "the path must be contiguous, and have a column for the start");
        u = u.as_inputs(inputs_, count);
        call(uni_stepper_run, t0, dt, count - 1, outputs(y0), u.data(), u.stride(), path.data(),
             outside.sized_or_none(count, "flags"));
    }

    /** Advances each column of `y` in place, under its own column of `u` or one for all. */
    void run_batch(double t0, double dt, std::size_t steps, columns<double> y,
                   columns<const double> u = {}, span<unsigned char> outside = {})
    {
        y = y.with_rows(outputs_, "outputs");
        u = u.as_inputs(inputs_, y.count());
        unsigned char *const flags = outside.sized_or_none(y.count(), "flags");
        if (y.count() > 0)
            call(uni_stepper_run_batch, t0, dt, steps, y.count(), y.data(), y.stride(), u.data(),
                 u.stride(), flags);
    }
};

/** Runs a model along recorded data: freely after a warm-up, or some steps ahead. */
class predictor : detail::with_model, public detail::handle<uni_predictor>
{
  public:
    explicit predictor(const model &source)
        : with_model(source),
          handle(uni_predictor_free, source.rhs(), uni_predictor_create, source.get())
    {
    }

    void set_warmup(std::size_t rows) { call(uni_predictor_set_warmup, rows); }
    void set_ahead(std::size_t steps) { call(uni_predictor_set_ahead, steps); }
    void set_beyond(std::size_t rows) { call(uni_predictor_set_beyond, rows); }
    void set_level(double level) { call(uni_predictor_set_level, level); }

    /** Returns the outputs x rows. */
    matrix run(const data &logs, std::size_t index = 0)
    {
        call(uni_predictor_run, logs.get(), index);
        return copy(uni_predictor_outputs(get()));
    }

    /** The intervals of the latest run; empty if the model does not know its errors. */
    matrix lower() const { return copy(uni_predictor_lower(get())); }
    matrix upper() const { return copy(uni_predictor_upper(get())); }

  private:
    matrix copy(const double *values) const
    {
        return {outputs_, values ? uni_predictor_rows(get()) : 0, values};
    }
};

} // namespace uni

#endif
