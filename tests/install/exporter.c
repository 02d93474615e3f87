/* Exports model.json, by way of the installed companion library. */
#include <stdio.h>
#include <uni/export.h>
#include <uni/store.h>

int main(void)
{
    uni_model *model = NULL;
    const int failed = uni_model_load(&model, "model.json") || uni_export_c(model, 0, "linked.c");
    if (failed)
        fprintf(stderr, "%s\n", uni_last_error());
    uni_model_free(model);
    return failed;
}
