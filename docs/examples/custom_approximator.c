/* A user's own approximator: sine waves with trained frequencies and phases. It learns a pendulum
 * inside RK4, is saved by name, and is bound again after loading. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <uni/uni.h>

/* Wave j is sin(w . z + phase), and its parameters are w and then the phase. */
static double angle(size_t inputs, const double *wave, const double *z)
{
    double sum = wave[inputs];
    for (size_t i = 0; i < inputs; i++)
        sum += wave[i] * z[i];
    return sum;
}

static int measure(uni_custom_shape *shape, void *user)
{
    (void)user;
    if (shape->features == 0)
        shape->features = 8;
    shape->parameters = shape->features * (shape->inputs + 1);
    return 0;
}

static void features(const uni_custom_shape *shape, size_t count, const double *z, const double *a,
                     double *phi, void *user)
{
    (void)user;
    const size_t n = shape->inputs;
    for (size_t p = 0; p < count; p++)
        for (size_t j = 0; j < shape->features; j++)
            *phi++ = sin(angle(n, a + j * (n + 1), z + p * n));
}

static void derivatives(const uni_custom_shape *shape, size_t count, const double *z,
                        const double *a, const double *phi_bar, double *z_bar, double *a_bar,
                        void *user)
{
    (void)user;
    const size_t n = shape->inputs;
    for (size_t p = 0; p < count; p++, z += n, z_bar += n)
        for (size_t j = 0; j < shape->features; j++, a_bar += n + 1) {
            const double *wave = a + j * (n + 1);
            const double slope = *phi_bar++ * cos(angle(n, wave, z));
            for (size_t i = 0; i < n; i++) {
                z_bar[i] += slope * wave[i];
                a_bar[i] += slope * z[i];
            }
            a_bar[n] += slope;
        }
}

static const uni_custom waves = {.size = sizeof waves,
                                 .name = "waves",
                                 .measure = measure,
                                 .features = features,
                                 .derivatives = derivatives};

static int swing(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = -9.81 * sin(y[0]) - 0.2 * y[1];
    return 0;
}

int main(void)
{
    uni_system *system = NULL;
    uni_options *options = NULL;
    uni_model *trained = NULL, *loaded = NULL;
    char *file = NULL;
    double error = NAN, euler = NAN;
    const int failed =
        uni_system_create(&system, 2, swing, NULL) ||
        uni_system_set_state(system, 0, "theta", -2, 2) ||
        uni_system_set_state(system, 1, "omega", -4, 4) || uni_options_create(&options) ||
        uni_options_set_method(options, UNI_METHOD_RK4) ||
        uni_options_set_custom(options, &waves) || uni_learn(&trained, system, 0.1, options) ||
        uni_model_to_text(&file, trained) || uni_model_from_text(&loaded, file, strlen(file)) ||
        uni_model_bind_custom(loaded, &waves) ||
        uni_compare_with_euler(loaded, system, 0.1, 1, &error, &euler);
    if (failed)
        fprintf(stderr, "%s\n", uni_last_error());
    else
        printf("%.0f times closer than Euler\n", euler / error);
    uni_text_free(file);
    uni_model_free(loaded);
    uni_model_free(trained);
    uni_options_free(options);
    uni_system_free(system);
    return euler > 100 * error ? 0 : 1;
}
