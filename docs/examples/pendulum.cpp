// c++ pendulum.cpp $(pkg-config --cflags --libs uni)
#include <cmath>
#include <cstdio>
#include <uni/uni.h>

int main()
{
    const auto pendulum = [](double, const double y[], double dydt[], void *) {
        dydt[0] = y[1];
        dydt[1] = -9.81 * std::sin(y[0]);
        return 0;
    };
    uni_system *system = nullptr;
    uni_model *model = nullptr;
    double start[] = {0.5, 0}, path[21][2];
    const bool failed = uni_system_create(&system, 2, pendulum, nullptr) ||
                        uni_system_set_state(system, 0, "theta", -1.5, 1.5) ||
                        uni_system_set_state(system, 1, "omega", -3, 3) ||
                        uni_learn(&model, system, 0.1, nullptr) ||
                        uni_simulate(model, 0.1, 20, start, nullptr, *path, nullptr);
    if (failed)
        std::fprintf(stderr, "%s\n", uni_last_error());
    else
        std::printf("theta(2) = %.4f\n", path[20][0]);
    uni_model_free(model);
    uni_system_free(system);
    return failed;
}
