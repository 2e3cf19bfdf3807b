#include "backends/program_cache.h"

#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/hash.h"

/* A file is the checksum of its key and binary, then the binary. A driver may crash on a damaged one. */

static bool cache_path(uint64_t key, const char *suffix, char path[PATH_MAX])
{
    static const struct {
        const char *variable, *folder;
    } places[] = {{"PENDSWEEP_CACHE_DIR", ""},
                  {"XDG_CACHE_HOME", "/pendsweep/kernels"},
                  {"HOME", "/.cache/pendsweep/kernels"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *root = getenv(places[i].variable);
        if (root && *root)
            return snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".bin%s", root, places[i].folder, key,
                            suffix) < PATH_MAX;
    }
    return false;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

unsigned char *ps_cache_read(uint64_t key, size_t *size)
{
    char path[PATH_MAX];
    FILE *file = cache_path(key, "", path) ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;
    struct stat status;
    uint64_t checksum;
    unsigned char *binary = NULL;
    if (fstat(fileno(file), &status) == 0 && (size_t)status.st_size > sizeof checksum) {
        *size = (size_t)status.st_size - sizeof checksum;
        binary = malloc(*size);
    }
    if (binary && (fread(&checksum, sizeof checksum, 1, file) != 1 || fread(binary, *size, 1, file) != 1 ||
                   checksum != ps_hash(key, binary, *size))) {
        free(binary);
        binary = NULL;
    }
    fclose(file);
    return binary;
}

/* Renaming makes it appear whole, however many ranks write it at once. */
void ps_cache_write(uint64_t key, const unsigned char *binary, size_t size)
{
    char path[PATH_MAX], draft[PATH_MAX];
    if (!cache_path(key, "", path) || !cache_path(key, ".XXXXXX", draft))
        return;
    make_folders(path);
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return;
    uint64_t checksum = ps_hash(key, binary, size);
    bool is_written = write(descriptor, &checksum, sizeof checksum) == sizeof checksum &&
                      write(descriptor, binary, size) == (ssize_t)size;
    if (close(descriptor) != 0 || !is_written || rename(draft, path) != 0)
        unlink(draft);
}
