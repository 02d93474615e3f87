#include "export/fmu.h"

#include <sys/stat.h>
#include <zip.h>

enum {
    FIRST_DAY = 1 << 5 | 1, /* 1980-01-01, as MS-DOS packs it */
    READABLE_FILE = S_IFREG | S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH
};

static bool add(zip_t *archive, const uni_file *entry)
{
    zip_source_t *source = zip_source_buffer(archive, entry->bytes, entry->length, 0);
    const zip_int64_t index = source ? zip_file_add(archive, entry->path, source, 0) : -1;
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    /* FMI allows only deflate. */
    const zip_uint64_t at = (zip_uint64_t)index;
    return zip_set_file_compression(archive, at, ZIP_CM_DEFLATE, 0) == 0 &&
           zip_file_set_dostime(archive, at, 0, FIRST_DAY, 0) == 0 &&
           zip_file_set_external_attributes(archive, at, 0, ZIP_OPSYS_UNIX,
                                            (zip_uint32_t)READABLE_FILE << 16) == 0;
}

static bool fill(zip_source_t *buffer, size_t count, const uni_file *entries)
{
    zip_t *archive = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
    if (!archive)
        return false;
    zip_source_keep(buffer); /* the archive lets go of it on closing */
    bool added = true;
    for (size_t i = 0; added && i < count; i++)
        added = add(archive, &entries[i]);
    if (added && zip_close(archive) == 0)
        return true;
    zip_discard(archive);
    return false;
}

static void *read_back(zip_source_t *buffer, uni_pool *pool, size_t *length)
{
    zip_stat_t facts;
    if (zip_source_stat(buffer, &facts) != 0 || zip_source_open(buffer) != 0)
        return NULL;
    *length = facts.size;
    void *bytes = uni_pool_take(pool, *length, 1);
    const bool whole = bytes && zip_source_read(buffer, bytes, *length) == (zip_int64_t)*length;
    zip_source_close(buffer);
    return whole ? bytes : NULL;
}

uni_status uni_zip(const char *path, size_t count, const uni_file *entries)
{
    UNI_SCOPED_POOL(pool);
    uni_file file = {.path = path};
    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    if (buffer && fill(buffer, count, entries))
        file.bytes = read_back(buffer, &pool, &file.length);
    zip_source_free(buffer);
    /* Nothing else can go wrong with an archive in memory. */
    return file.bytes ? uni_replace_files(1, &file) : UNI_FAIL(UNI_ERR_MEMORY, "out of memory");
}
