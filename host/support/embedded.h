/* Files that scripts/cmake/embed.cmake builds into the binary. */
#ifndef PS_EMBEDDED_H
#define PS_EMBEDDED_H

/* A table of these ends with a NULL name. */
typedef struct {
    const char *name; /* relative to the folder that was embedded */
    const char *text;
} ps_embedded;

#endif
