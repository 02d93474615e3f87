#include <cmath>
#include <cstdio>
#include <uni/uni.hpp>

int main()
{
    const uni::system pendulum({{"theta", -1.5, 1.5}, {"omega", -3, 3}},
                               [](double, auto y, auto dydt) {
                                   dydt[0] = y[1];
                                   dydt[1] = -9.81 * std::sin(y[0]);
                               });
    const uni::model model = uni::learn(pendulum, 0.1);
    std::printf("theta(2) = %.4f\n", model.simulate({0.5, 0}, 20)(0, 20));
}
