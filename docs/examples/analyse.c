/* Finds the heating that holds a vessel at 45 degrees, and a first-order model there. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <uni/uni.h>

static const char heater[] = "state element\n"
                             "state vessel\n"
                             "input power in [0, 1]\n"
                             "let loss = vessel - 20\n"
                             "element' = (60*power - element + vessel)/5\n"
                             "vessel' = (element - vessel - loss - 0.005*loss^2)/12\n";

int main(void)
{
    uni_system *system = NULL;
    uni_analysis *analysis = NULL;
    double power, lag[UNI_FIRST_ORDER_FIGURES];
    const int failed =
        uni_system_from_text(&system, heater, strlen(heater), NULL) ||
        uni_analyse_system(&analysis, system, 1, (const char *[]){"vessel"}, (double[]){45}) ||
        uni_analysis_first_order(analysis, 1, 0, UNI_FIRST_ORDER_FIGURES, lag);
    uni_analysis_input(analysis, 0, &power, NULL, NULL);
    uni_analysis_free(analysis);
    uni_system_free(system);
    if (failed) {
        fprintf(stderr, "%s\n", uni_last_error());
        return 1;
    }
    printf("power %.4f: K %.1f, T %.1f, L %.1f\n", power, lag[UNI_FIRST_ORDER_GAIN],
           lag[UNI_FIRST_ORDER_TIME_CONSTANT], lag[UNI_FIRST_ORDER_DEAD_TIME]);
    return !(fabs(power - 0.46875) < 1e-9 && fabs(lag[UNI_FIRST_ORDER_GAIN] - 48) < 1e-9);
}
