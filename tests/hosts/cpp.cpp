// <uni/uni.hpp>: views, ownership, and exceptions through C.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <uni/uni.hpp>
#if __has_include(<Eigen/Core>)
#include <Eigen/Core>
#endif

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define EXPECT_REFUSAL(statement, words) expect(refuses([&] { statement; }, words), words, __LINE__)

namespace
{

void expect(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    std::fprintf(stderr, "cpp.cpp:%d: %s\n", line, condition);
    std::exit(1);
}

template <class Error = uni::error, class Body> bool refuses(Body body, const char *words)
{
    try {
        body();
    } catch (const Error &error) {
        return std::string(error.what()).find(words) != std::string::npos;
    }
    return false;
}

bool near(double a, double b, double tolerance = 1e-6)
{
    return std::abs(a - b) <= tolerance;
}

// a' = u - a and b' = -2 b, whose steps are known.
constexpr double dt = 0.1;

double next_a(double a, double u)
{
    return u + (a - u) * std::exp(-dt);
}

uni::model lags()
{
    const auto rate = std::make_shared<double>(2); // the model has to keep this alive
    const uni::system equations({{"a", -5, 5}, {"b", -5, 5}}, {{"u", -5, 5}},
                                [rate](double, auto y, auto u, auto dydt) {
                                    dydt[0] = u[0] - y[0];
                                    dydt[1] = -*rate * y[1];
                                });
    return uni::model::from_system(equations, dt, 8);
}

void takes_any_contiguous_range()
{
    uni::stepper stepper(lags());
    std::vector<double> flat{1, 1, 2, 1};
    std::vector<std::array<double, 2>> pairs{{1, 1}, {2, 1}};
    double plain[2][2] = {{1, 1}, {2, 1}}, padded[] = {1, 1, 7, 2, 1, 7};
    const std::array<double, 2> u{0, 3};
    stepper.run_batch(0, dt, 1, flat, u);
    stepper.run_batch(0, dt, 1, pairs, {0, 3});
    stepper.run_batch(0, dt, 1, plain, {3});
    stepper.run_batch(0, dt, 1, {padded, 2, 2, 3}, u);
    EXPECT(near(flat[0], next_a(1, 0)) && near(flat[2], next_a(2, 3)));
    EXPECT(pairs[1][0] == flat[2] && plain[1][0] == flat[2] && padded[3] == flat[2]);
    EXPECT(near(plain[0][0], next_a(1, 3)) && padded[2] == 7 && padded[5] == 7);

    std::array<double, 2> x{9, 0};
    EXPECT(stepper.step(0, dt, x, {0}) && near(x[0], next_a(9, 0)));
    std::vector<unsigned char> outside(2);
    flat[2] = 9;
    stepper.run_batch(0, dt, 1, flat, u, outside);
    EXPECT(!outside[0] && outside[1]);

    flat.push_back(0);
    EXPECT_REFUSAL(stepper.run_batch(0, dt, 1, flat, u), "outputs is 5");
    EXPECT_REFUSAL(stepper.run_batch(0, dt, 1, pairs, {1, 2, 3}), "columns of inputs is 3");
    EXPECT_REFUSAL(stepper.run_batch(0, dt, 1, pairs), "columns of inputs is 0");
    EXPECT_REFUSAL(stepper.step(0, dt, flat, {0}), "states is 5");
    EXPECT_REFUSAL(lags().simulate({1, 1}, SIZE_MAX / 2, {0}), "too large");
}

void views_eigen_in_place()
{
#if __has_include(<Eigen/Core>)
    uni::stepper stepper(lags());
    Eigen::MatrixXd cells = Eigen::MatrixXd::Ones(4, 3);
    stepper.run_batch(0, dt, 1, cells.middleRows(1, 2), cells.topRows(1) /* its stride is 4 */);
    EXPECT(cells(0, 2) == 1 && near(cells(1, 2), 1) && near(cells(2, 2), std::exp(-2 * dt)));
    Eigen::Matrix<double, 3, 2, Eigen::RowMajor> by_rows;
    by_rows.setOnes();
    stepper.run_batch(0, dt, 1, by_rows.transpose(), {0});
    Eigen::Vector2d x(1, 1);
    stepper.step(0, dt, x, {0});
    EXPECT(near(by_rows(2, 0), x(0), 1e-12) && near(by_rows(2, 1), x(1), 1e-12));
    EXPECT_REFUSAL(stepper.step(0, dt, cells.row(0).head(2), {0}), "not contiguous");
    EXPECT_REFUSAL(stepper.run_batch(0, dt, 1, cells, {0}), "outputs is 4");
#else
    std::puts("Eigen is not installed, so its views are not tested");
#endif
}

void exceptions_come_back()
{
    const uni::system fragile({{"y", 0, 10}}, [](double, const double *y, double *dydt) {
        if (y[0] > 5)
            throw std::domain_error("too hot");
        dydt[0] = -y[0];
    });
    EXPECT(refuses<std::domain_error>([&] { uni::learn(fragile, dt); }, "too hot"));
    EXPECT(refuses<std::domain_error>([&] { uni::learn(fragile, dt, {{"threads", 2}}); }, "hot"));

    const uni::model model = uni::model::from_system(fragile, dt, 1);
    uni::stepper threaded(model);
    threaded.set_threads(2);
    for (const std::size_t hot : {0, 2000, 3999}) {
        std::vector<double> y(4000, 1);
        y[hot] = 6;
        EXPECT(refuses<std::domain_error>([&] { threaded.run_batch(0, dt, 1, y); }, "too hot"));
    }

    // One thread's exceptions do not disturb another's steps.
    std::thread thrower([&] {
        for (int i = 0; i < 200; i++)
            EXPECT(refuses<std::domain_error>([&] { model.simulate({6}, 1); }, "too hot"));
    });
    for (int i = 0; i < 200; i++)
        EXPECT(near(model.simulate({1}, 10)(0, 10), std::exp(-1), 1e-5));
    thrower.join();

    uni::options chosen;
    chosen.set_progress([](const char *, double, double) -> bool { throw std::range_error("no"); });
    const uni::system decay = uni::system::from_text("state y in [0, 1]\ny' = -y\n");
    EXPECT(refuses<std::range_error>([&] { uni::learn(decay, dt, chosen); }, "no"));
    EXPECT_REFUSAL(chosen.set("method", "magic"), "rk4");
    EXPECT_REFUSAL(uni::model::load("absent.json"), "absent.json");
}

void binds_a_loaded_model()
{
    const uni::system decay({{"y", 0, 1}}, [](double, auto y, auto dydt) { dydt[0] = -y[0]; });
    uni::model::from_system(decay, dt, 4).save("decay.json");
    EXPECT(near(uni::model::load("decay.json", decay).simulate({1}, 1)(0, 1), std::exp(-dt)));
    EXPECT_REFUSAL(uni::model::load("decay.json").simulate({1}, 1), "bind");
}

void goes_from_a_log_to_a_loop()
{
    std::vector<double> u(200), y(200);
    for (std::size_t k = 0; k + 1 < y.size(); k++) {
        u[k] = std::sin(1.7 * std::floor(static_cast<double>(k) / 12));
        y[k + 1] = next_a(y[k], u[k]);
    }
    uni::data logs({"a"}, {"u"});
    logs.add_run(dt, y, u);
    const uni::model model = uni::fit(logs, {{"approximator", "linear"}, {"effort", 0.02}});
    EXPECT(uni::model::from_text(model.to_text()).input_name(0) == "u");
    EXPECT(uni::validation(model, logs, 10).score(UNI_REACH_FREE_RUN) < 1e-3);
    const uni::analysis linear(model, {{"u", 0.2}});
    EXPECT(near(linear.gain(0, 0), 1, 1e-2) && near(linear.poles().at(0).real(), -1, 1e-2));

    uni::predictor predictor(model);
    predictor.set_warmup(10);
    EXPECT(near(predictor.run(logs)(0, 150), y[150], 1e-3) && predictor.upper().cols() == 200);
    uni::observer observer(model);
    observer.warm_up(logs);
    EXPECT(near(observer.forecast(200, {0.5})(0, 199), 0.5, 1e-2));

    uni::controller controller(model);
    controller.set_setpoint({0.4});
    double a = 0, applied[1];
    for (int k = 0; k < 80; k++) {
        controller.step(k * dt, {a}, applied);
        a = next_a(a, applied[0]);
    }
    EXPECT(near(a, 0.4, 1e-3));

    const uni::estimates found(
        uni::system::from_text("param k in [0.1, 10]\nstate a\ninput u\na' = k*(u - a)\n"), logs);
    EXPECT(found.name(0) == "k" && near(found.value(0), 1, 1e-3));
}

} // namespace

int main()
try {
    takes_any_contiguous_range();
    views_eigen_in_place();
    exceptions_come_back();
    binds_a_loaded_model();
    goes_from_a_log_to_a_loop();
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
