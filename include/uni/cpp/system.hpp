/** @file
 * Known equations, recorded data, and the options of learning from either.
 */
#ifndef UNI_CPP_SYSTEM_HPP
#define UNI_CPP_SYSTEM_HPP

#include <functional>
#include <limits>
#include <locale>
#include <sstream>
#include <uni/cpp/views.hpp>

namespace uni
{

/** A state or an input. Learning over a box needs its range. */
struct channel {
    std::string name;
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
};

namespace detail
{

template <class Function, class... Arguments> int status_of(Function &f, Arguments... arguments)
{
    using result = decltype(f(arguments...));
    static_assert(std::is_void_v<result> || std::is_same_v<result, int>,
                  "a right-hand side returns nothing, or an int that is 0 on success");
    if constexpr (std::is_void_v<result>)
        return f(arguments...), 0;
    else
        return f(arguments...);
}

/* Gives the function spans or, if it does not take those, pointers. */
template <class Function, class... Spans> int evaluate(Function &f, double t, Spans... spans)
{
    if constexpr (std::is_invocable_v<Function &, double, Spans...>)
        return status_of(f, t, spans...);
    else
        return status_of(f, t, spans.data()...);
}

template <class Function> struct right_hand_side : callback {
    right_hand_side(Function f, std::size_t n, std::size_t m)
        : function(std::move(f)), states(n), inputs(m)
    {
    }

    template <bool driven> /* NOLINTNEXTLINE(readability-non-const-parameter): the span writes */
    static int from_c(double t, const double y[], const double u[], double dydt[], void *user)
    {
        auto &self = *static_cast<right_hand_side *>(user);
        const span<const double> state(y, self.states);
        const span<double> slope(dydt, self.states);
        return self.enter([&] {
            if constexpr (driven)
                return evaluate(self.function, t, state, span<const double>(u, self.inputs), slope);
            else
                return evaluate(self.function, t, state, slope);
        });
    }

    Function function;
    std::size_t states, inputs;
};

} // namespace detail

/** The equations y' = f(t, y, u). Models keep its function alive for as long as they need it. */
class system : public detail::handle<uni_system>
{
  public:
    /** f(t, y, dydt) takes uni::span or pointers. It may throw, and writes NaN outside its domain.
     * It is called from several threads at once only if you ask for threads. */
    template <class Function>
    system(const std::vector<channel> &states, Function f)
        : system(std::false_type(), states, {}, keep(std::move(f), states.size(), 0))
    {
    }

    /** The same for f(t, y, u, dydt). */
    template <class Function>
    system(const std::vector<channel> &states, const std::vector<channel> &inputs, Function f)
        : system(std::true_type(), states, inputs, keep(std::move(f), states.size(), inputs.size()))
    {
    }

    static system load(const std::string &path) { return {nullptr, uni_system_load, path.c_str()}; }

    static system from_text(const std::string &text)
    {
        return {nullptr, uni_system_from_text, text.data(), text.size(), "equations"};
    }

    void set_parameter(std::size_t input, const channel &range)
    {
        call(uni_system_set_parameter, input, range.name.c_str(), range.low, range.high);
    }

    void set_start(std::size_t state, double low, double high)
    {
        call(uni_system_set_start, state, low, high);
    }

    void set_span(double span) { call(uni_system_set_span, span); }
    void set_time(double low, double high) { call(uni_system_set_time, low, high); }
    std::size_t state_count() const noexcept { return uni_system_state_count(get()); }
    std::size_t input_count() const noexcept { return uni_system_input_count(get()); }

  private:
    template <class... Arguments>
    system(std::nullptr_t, Arguments... arguments) : handle(uni_system_free, nullptr, arguments...)
    {
    }

    template <class Function> static auto keep(Function f, std::size_t states, std::size_t inputs)
    {
        return std::make_shared<detail::right_hand_side<Function>>(std::move(f), states, inputs);
    }

    template <bool driven, class Rhs>
    system(std::bool_constant<driven>, const std::vector<channel> &states,
           const std::vector<channel> &inputs, const std::shared_ptr<Rhs> &f)
        : handle(uni_system_free, f, uni_system_create_driven, states.size(), inputs.size(),
                 Rhs::template from_c<driven>, f.get())
    {
        for (std::size_t i = 0; i < states.size() + inputs.size(); i++) {
            const bool is_state = i < states.size();
            const std::size_t index = is_state ? i : i - states.size();
            const channel &each = (is_state ? states : inputs)[index];
            if (each.low == channel().low && each.high == channel().high)
                call(uni_system_set_name, i, each.name.c_str());
            else
                call(is_state ? uni_system_set_state : uni_system_set_input, index,
                     each.name.c_str(), each.low, each.high);
        }
    }
};

/** Recorded runs. Each row of a log is a column here, and NaN marks a missing value. */
class data : public detail::handle<uni_data>
{
  public:
    explicit data(const std::vector<std::string> &outputs,
                  const std::vector<std::string> &inputs = {})
        : handle(uni_data_free, nullptr, uni_data_create, outputs.size(), inputs.size()),
          outputs_(outputs.size()), inputs_(inputs.size())
    {
        for (std::size_t i = 0; i < outputs_; i++)
            call(uni_data_set_output_name, i, outputs[i].c_str());
        for (std::size_t i = 0; i < inputs_; i++)
            call(uni_data_set_input_name, i, inputs[i].c_str());
    }

    void add_run(double dt, columns<const double> y, columns<const double> u = {})
    {
        shape(y, u);
        call(uni_data_add_run, y.count(), dt, y.data(), y.stride(), u.data(), u.stride());
    }

    void add_stamped_run(span<const double> t, columns<const double> y,
                         columns<const double> u = {})
    {
        shape(y, u);
        call(uni_data_add_stamped_run, y.count(), t.sized(y.count(), "stamps"), y.data(),
             y.stride(), u.data(), u.stride());
    }

  private:
    void shape(columns<const double> &y, columns<const double> &u) const
    {
        y = y.with_rows(outputs_, "outputs");
        u = u.with_rows(inputs_, "inputs");
        detail::require_size("columns of inputs", u.count(), inputs_ ? y.count() : 0);
    }

    std::size_t outputs_, inputs_;
};

/** An option by the name and the value that the command takes. */
struct option {
    template <class Value> option(std::string key, const Value &given) : name(std::move(key))
    {
        std::ostringstream words;
        words.imbue(std::locale::classic());
        words.precision(std::numeric_limits<double>::max_digits10);
        if constexpr (std::is_same_v<Value, bool>)
            words << (given ? "yes" : "no");
        else
            words << given;
        value = words.str();
    }

    std::string name, value;
};

/** As in uni::options{{"hidden", "30,20"}, {"rtol", 1e-3}}. */
class options : public detail::handle<uni_options>
{
  public:
    options() : handle(uni_options_free, nullptr, uni_options_create) {}

    options(std::initializer_list<option> list) : options()
    {
        for (const option &each : list)
            call(uni_options_set, each.name.c_str(), each.value.c_str());
    }

    template <class Value> void set(const std::string &name, const Value &value)
    {
        call(uni_options_set, name.c_str(), option(name, value).value.c_str());
    }

    /** The region to learn, as a column of `y` and of `u` for each state that a host has dumped. */
    void set_states(const system &equations, columns<const double> y, columns<const double> u = {})
    {
        const std::size_t n = equations.state_count(), m = equations.input_count();
        y = y.with_rows(n, "states");
        const matrix states = packed(y, n, y.count());
        const matrix inputs = packed(u.as_inputs(m, y.count()), m, y.count());
        call(uni_options_set_states, n, m, y.count(), nullptr, states.data(), inputs.data());
    }

    /** f(stage, fraction, error) returns true to stop with the best model so far. It may throw. */
    void set_progress(std::function<bool(const char *, double, double)> f)
    {
        auto kept = std::make_unique<progress>();
        kept->function = std::move(f);
        call(uni_options_set_progress, progress::from_c, kept.get());
        progress_ = std::move(kept);
    }

  private:
    struct progress : detail::callback {
        static int from_c(const char *stage, double fraction, double best, void *user)
        {
            auto &self = *static_cast<progress *>(user);
            return self.enter([&] { return int{self.function(stage, fraction, best)}; });
        }

        std::function<bool(const char *, double, double)> function;
    };

    static matrix packed(columns<const double> from, std::size_t rows, std::size_t count)
    {
        matrix to(rows, count);
        for (std::size_t j = 0; j < count; j++)
            for (std::size_t i = 0; i < rows; i++)
                to(i, j) = from.data()[j * from.stride() + i];
        return to;
    }

    std::unique_ptr<progress> progress_;
};

} // namespace uni

#endif
