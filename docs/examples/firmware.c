/* An exported model in a program that has no libuni: cc -I. firmware.c plant.c -lm */
#include "plant.h"

#include <math.h>
#include <stdio.h>

int main(void)
{
    double x[PLANT_STATES], y[PLANT_OUTPUTS] = {0.5, 0}, u[PLANT_INPUTS] = {0.1};
    plant_start(0, y, u, x);
    for (int k = 0; k < 20; k++) {
        if (plant_step(k * PLANT_DT, x, u, NULL) != PLANT_OK)
            break;
        plant_output((k + 1) * PLANT_DT, x, u, y);
    }
    printf("theta(2) = %.3f\n", y[0]);
    return fabs(y[0] - 0.497) > 5e-3;
}
