#include "data/angles.h"

void uni_unwrap(uni_data *data, size_t output, double turn, double middle)
{
    for (size_t run = 0; run < data->runs; run++) {
        double before = middle;
        for (size_t row = data->run_starts[run]; row < data->run_starts[run + 1]; row++) {
            double *y = &data->values[row * data->width + 1 + output];
            if (!isnan(*y))
                before = *y += turn * round((before - *y) / turn);
        }
    }
}

uni_status uni_data_unwrapped(uni_data **copy, const uni_data *data, const uni_signals *signals)
{
    *copy = NULL;
    if (!signals->circles)
        return UNI_OK;
    UNI_TRY(uni_data_copy(copy, data));
    for (size_t i = 0; i < signals->outputs; i++)
        if (uni_turn_of(signals, i) > 0)
            uni_unwrap(*copy, i, uni_turn_of(signals, i), uni_middle_of(signals->ranges[i]));
    return UNI_OK;
}

double uni_wrapping(const uni_signals *signals, size_t output, double value)
{
    const double turn = uni_turn_of(signals, output);
    return turn > 0 ? -turn * floor((value - signals->circles[output].low) / turn) : 0;
}
