/* The library's side of outside.py.
 *
 *   reference               saves a model of every kind in the current folder
 *   reference MODEL STEPS   reads the doubles dt, y0 and u, and writes the path and its flags */
#include "model/stepper.h"
#include "support/zoo.h"

#include <stdio.h>
#include <stdlib.h>
#include <uni/store.h>

static uni_status save_zoo(void)
{
    for (int i = 0; i < zoo_size(); i++) {
        char path[64];
        snprintf(path, sizeof path, "%s.json", zoo_name(i));
        UNI_OWNED(uni_model) model = zoo_model(i);
        UNI_TRY(uni_model_save(model, path));
    }
    return UNI_OK;
}

static uni_status simulate(const char *file, size_t steps)
{
    UNI_OWNED(uni_model) model = NULL;
    UNI_OWNED(uni_stepper) stepper = NULL;
    UNI_TRY(uni_model_load(&model, file));
    UNI_TRY(uni_stepper_create(&stepper, model));
    const size_t outputs = uni_model_output_count(model), inputs = uni_model_input_count(model);
    const size_t rows = steps + 1, count = 1 + outputs + inputs * rows;
    UNI_SCOPED_POOL(pool);
    double *given = UNI_TAKE(&pool, double, count);
    double *path = UNI_TAKE(&pool, double, (outputs * rows));
    unsigned char *outside = UNI_TAKE(&pool, unsigned char, rows);
    UNI_TRY(pool.status);
    UNI_REQUIRE(fread(given, sizeof *given, count, stdin) == count, "too few numbers");
    UNI_TRY(uni_stepper_run(stepper, 0, given[0], steps, given + 1, given + 1 + outputs, inputs,
                            path, outside));
    fwrite(path, sizeof *path, outputs * rows, stdout);
    fwrite(outside, 1, rows, stdout);
    return UNI_OK;
}

int main(int argc, char **argv)
{
    if ((argc == 3 ? simulate(argv[1], strtoul(argv[2], NULL, 10)) : save_zoo()) == UNI_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", uni_last_error());
    return EXIT_FAILURE;
}
