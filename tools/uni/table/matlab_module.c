#include "table/matlab_module.h"

#include <matio.h>
#include <stdio.h>

enum {
    MESSAGE_SIZE = 256,
    NAME_SIZE = 256
};

static char complaint[MESSAGE_SIZE];

static void keep_complaint(int level, char *message)
{
    if (level <= MATIO_LOG_LEVEL_WARNING && !*complaint)
        snprintf(complaint, sizeof complaint, "%s", message);
}

static double entry_of(const matvar_t *variable, size_t index)
{
#define ENTRY(class, type)                                                                         \
    case class:                                                                                    \
        return (double)((const type *)variable->data)[index]
    switch (variable->class_type) {
        ENTRY(MAT_C_SINGLE, float);
        ENTRY(MAT_C_INT8, int8_t);
        ENTRY(MAT_C_UINT8, uint8_t);
        ENTRY(MAT_C_INT16, int16_t);
        ENTRY(MAT_C_UINT16, uint16_t);
        ENTRY(MAT_C_INT32, int32_t);
        ENTRY(MAT_C_UINT32, uint32_t);
        ENTRY(MAT_C_INT64, int64_t);
        ENTRY(MAT_C_UINT64, uint64_t);
    default:
        return ((const double *)variable->data)[index];
    }
}

static bool hand_over(matvar_t *variable, const char *name, matlab_taker *take, void *user)
{
    if (!variable || variable->rank != 2 || !variable->data || variable->isComplex)
        return true;
    const size_t count = variable->dims[0] * variable->dims[1];
    if (variable->class_type == MAT_C_STRUCT && count == 1) {
        for (unsigned i = 0; i < Mat_VarGetNumberOfFields(variable); i++) {
            char field[NAME_SIZE];
            const int length = snprintf(field, sizeof field, "%s.%s", name,
                                        Mat_VarGetStructFieldnames(variable)[i]);
            if (length < NAME_SIZE &&
                !hand_over(Mat_VarGetStructFieldByIndex(variable, i, 0), field, take, user))
                return false;
        }
    }
    if (variable->class_type < MAT_C_DOUBLE || variable->class_type > MAT_C_UINT64 || count == 0)
        return true;
    double *entries = take(name, variable->dims[0], variable->dims[1], user);
    for (size_t i = 0; entries && i < count; i++)
        entries[i] = entry_of(variable, i);
    return entries != NULL;
}

const char *matlab_read_matrices(const char *path, matlab_taker *take, void *user)
{
    *complaint = '\0';
    Mat_LogInitFunc("uni", keep_complaint);
    mat_t *file = Mat_Open(path, MAT_ACC_RDONLY);
    if (!file)
        return "it is not a MATLAB file";
    bool going = true;
    for (matvar_t *variable; going && (variable = Mat_VarReadNext(file)); Mat_VarFree(variable))
        going =
            !*complaint && hand_over(variable, variable->name ? variable->name : "", take, user);
    Mat_Close(file);
    return *complaint ? complaint : going ? NULL : "it has too many columns";
}
