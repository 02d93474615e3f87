#include "table/zip_module.h"

#include <stdbool.h>
#include <zip.h>

static const char damaged[] = "it is damaged or cut short";

/* A read may return fewer bytes than it is asked for. libzip compares the checksum when one meets
 * the end, so a further byte is asked for. */
static bool read_member(zip_file_t *member, char *room, uint64_t size)
{
    for (uint64_t done = 0; done < size;) {
        const zip_int64_t count = zip_fread(member, room + done, size - done);
        if (count <= 0)
            return false;
        done += (uint64_t)count;
    }
    char beyond;
    return zip_fread(member, &beyond, 1) == 0;
}

static const char *unpack(zip_t *archive, zip_taker *take, void *user)
{
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        zip_stat_t about;
        if (zip_stat_index(archive, (zip_uint64_t)i, 0, &about) != 0)
            return damaged;
        if (about.encryption_method != ZIP_EM_NONE)
            return "it has a password; unpack it first";
        if (!zip_compression_method_supported(about.comp_method, 0))
            return "it is compressed by an unusual method; unpack it first";
        char *room = take(about.name, about.size, user);
        if (!room)
            return NULL;
        zip_file_t *member = zip_fopen_index(archive, (zip_uint64_t)i, 0);
        if (!member)
            return damaged;
        const bool whole = read_member(member, room, about.size);
        if (zip_fclose(member) != 0 || !whole)
            return damaged;
    }
    return NULL;
}

const char *zip_unpack_members(const char *bytes, size_t length, zip_taker *take, void *user)
{
    zip_source_t *source = zip_source_buffer_create(bytes, length, 0, NULL);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!archive) {
        zip_source_free(source);
        return "it is cut short, has a password, or is not what its extension says";
    }
    const char *complaint = unpack(archive, take, user);
    zip_discard(archive);
    return complaint;
}
