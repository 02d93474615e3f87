#include "table/matlab_module.h"

#include <endian.h>
#include <matio.h>
#include <stdio.h>
#include <zlib.h>

enum {
    MESSAGE_SIZE = 256,
    NAME_SIZE = 256,
    HEADER_BYTES = 128, /* of version 5; the last two tell the order of bytes */
    BLOCK_BYTES = 1 << 14
};

static char complaint[MESSAGE_SIZE], damaged[] = "it is damaged or cut short";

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

static bool is_numeric(const matvar_t *variable)
{
    return variable->class_type >= MAT_C_DOUBLE && variable->class_type <= MAT_C_UINT64;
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
    if (!is_numeric(variable) || count == 0)
        return true;
    double *entries = take(name, variable->dims[0], variable->dims[1], user);
    for (size_t i = 0; entries && i < count; i++)
        entries[i] = entry_of(variable, i);
    return entries != NULL;
}

/* Whether the next `length` bytes inflate to the end, where zlib compares their checksum. */
static bool inflates(FILE *stream, size_t length)
{
    unsigned char packed[BLOCK_BYTES], unpacked[BLOCK_BYTES];
    z_stream state = {0};
    int outcome = inflateInit(&state);
    while (outcome == Z_OK) {
        if (state.avail_in == 0) {
            state.next_in = packed;
            state.avail_in =
                (uInt)fread(packed, 1, length < BLOCK_BYTES ? length : BLOCK_BYTES, stream);
            length -= state.avail_in;
        }
        state.next_out = unpacked;
        state.avail_out = BLOCK_BYTES;
        outcome = inflate(&state, Z_NO_FLUSH);
    }
    inflateEnd(&state);
    return outcome == Z_STREAM_END;
}

/* matio stops short of the checksum of a compressed variable, and so takes damage for numbers. */
static bool checksums_hold(const char *path)
{
    FILE *stream = fopen(path, "rb");
    char header[HEADER_BYTES];
    bool whole = stream && fread(header, sizeof header, 1, stream);
    const bool big_endian = whole && header[HEADER_BYTES - 2] == 'M';
    for (uint32_t tag[2]; whole && fread(tag, sizeof tag, 1, stream);) {
        const uint32_t type = big_endian ? be32toh(tag[0]) : le32toh(tag[0]);
        const uint32_t length = big_endian ? be32toh(tag[1]) : le32toh(tag[1]);
        const off_t next = ftello(stream) + length;
        whole = (type != MAT_T_COMPRESSED || inflates(stream, length)) &&
                fseeko(stream, next, SEEK_SET) == 0;
    }
    if (stream)
        fclose(stream);
    return whole;
}

/* The variable without a name is MATLAB's own store of objects, such as strings and tables. */
static bool may_hold_columns(const matvar_t *variable)
{
    return variable->name && *variable->name &&
           (is_numeric(variable) || variable->class_type == MAT_C_STRUCT);
}

/* The others are not read: matio fails on some kinds of object. */
static bool hand_over_all(mat_t *file, matlab_taker *take, void *user)
{
    bool going = true;
    for (matvar_t *variable; going && (variable = Mat_VarReadNextInfo(file));
         Mat_VarFree(variable)) {
        if (!may_hold_columns(variable))
            continue;
        if (Mat_VarReadDataAll(file, variable) != 0)
            keep_complaint(MATIO_LOG_LEVEL_ERROR, damaged);
        going = !*complaint && hand_over(variable, variable->name, take, user);
    }
    return going;
}

const char *matlab_read_matrices(const char *path, matlab_taker *take, void *user)
{
    *complaint = '\0';
    Mat_LogInitFunc("uni", keep_complaint);
    mat_t *file = Mat_Open(path, MAT_ACC_RDONLY);
    if (!file)
        return "it is not a MATLAB file";
    const bool whole = Mat_GetVersion(file) != MAT_FT_MAT5 || checksums_hold(path);
    const bool taken = whole && hand_over_all(file, take, user);
    Mat_Close(file);
    if (!whole)
        return damaged;
    return *complaint ? complaint : taken ? NULL : "it has too many columns";
}
