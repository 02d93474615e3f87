/* The parts of an FMI 2.0 co-simulation FMU. */
#ifndef UNI_EXPORT_FMU_H
#define UNI_EXPORT_FMU_H

#include "export/code.h"
#include "store/replace.h"

typedef struct uni_fmu {
    uni_exported_model *exported;
    /* Its outputs and inputs: the model's, or those of a controller. Each of the latter has an
     * index among the model's outputs, their set-points, its inputs and the alerts. */
    uni_signals signals;
    size_t *signal_indices;
    /* The start values of the reals, by value reference: the outputs and inputs, the initial latent
     * states, and the offset of the model's clock. The importer's time has the next reference. */
    double *starts;
    size_t channels, latents;
    size_t *latent_indices; /* where those states are in x */
    bool reads_time;
    double start_time; /* of the default experiment */
    char guid[sizeof "{01234567-0123-0123-0123-0123456789ab}"];
} uni_fmu;

/* modelDescription.xml */
uni_status uni_fmu_describe(const uni_fmu *fmu, uni_text *xml);

/* Builds a shared library of the sources, put together in one folder; `binary` takes its bytes
 * from the pool. Gives UNI_ERR_UNSUPPORTED if there is no such compiler. */
uni_status uni_compile(const char *compiler, size_t count, const uni_file *sources, uni_pool *pool,
                       uni_file *binary);

/* Writes a zip archive that holds no date. */
uni_status uni_zip(const char *path, size_t count, const uni_file *entries);

#endif
