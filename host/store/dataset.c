#include "store/dataset.h"

#include <stdlib.h>
#include <string.h>

/* A chunk that does not fit in the cache is decompressed again for every read. */
enum { CACHE_BYTES = 1 << 26, CACHE_SLOTS = 10007 };

hid_t ps_dataset_open(hid_t file, const char *name)
{
    hid_t properties = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(properties, CACHE_SLOTS, CACHE_BYTES, 1);
    hid_t dataset = H5Dopen2(file, name, properties);
    ps_hdf_release(properties);
    return dataset;
}

/* Selects the largest box that starts at element `first` and is a stretch of at most `most` elements. Returns
 * a space of its shape. */
static hid_t select_box(hid_t space, uint64_t first, uint64_t most)
{
    hsize_t lengths[H5S_MAX_RANK], start[H5S_MAX_RANK], counts[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(space, lengths, NULL);
    for (int d = rank - 1; d >= 0; d--) {
        start[d] = first % lengths[d];
        counts[d] = ps_least(lengths[d] - start[d], ps_most(most, 1));
        most = counts[d] == lengths[d] ? most / lengths[d] : 0;
        first /= lengths[d];
    }
    if (rank > 0)
        H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, counts, NULL);
    return H5Screate_simple(rank, counts, NULL);
}

static bool read_kinds(hid_t dataset, hid_t box, hid_t space, double *values)
{
    size_t count = (size_t)H5Sget_simple_extent_npoints(box);
    char **names = calloc(count, sizeof *names);
    hid_t type = ps_hdf_type(PS_KIND_NAME);
    bool ok = names && H5Dread(dataset, type, box, space, H5P_DEFAULT, names) >= 0;
    for (size_t i = 0; ok && i < count; i++) {
        int kind = names[i] ? PS_KIND_COUNT - 1 : PS_UNDECIDED;
        while (kind > PS_UNDECIDED && strcmp(names[i], ps_kind_names[kind]) != 0)
            kind--;
        values[i] = kind;
        H5free_memory(names[i]);
    }
    ps_hdf_release(type);
    free(names);
    return ok;
}

bool ps_dataset_read(hid_t dataset, ps_type type, uint64_t first, uint64_t count, double *values)
{
    hid_t space = H5Dget_space(dataset);
    hssize_t elements = H5Sget_simple_extent_npoints(space);
    bool ok = elements > 0 && first + count <= (uint64_t)elements;
    for (uint64_t done = 0; ok && done < count;) {
        hid_t box = select_box(space, first + done, count - done);
        ok = box >= 0 && (type == PS_KIND_NAME ? read_kinds(dataset, box, space, values + done)
                                               : H5Dread(dataset, H5T_NATIVE_DOUBLE, box, space, H5P_DEFAULT,
                                                         values + done) >= 0);
        done += (uint64_t)H5Sget_simple_extent_npoints(box);
        ps_hdf_release(box);
    }
    ps_hdf_release(space);
    return ok;
}
