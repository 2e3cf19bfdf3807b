#include "config/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "config/spelling.h"

enum { REPLACEMENT = 0xFFFD };

typedef struct {
    char *bytes; /* with room for a closing zero */
    size_t size;
} buffer;

/* Reads to the end, or until there is more than `limit`: a pipe does not tell its size. */
static bool read_all(FILE *file, size_t limit, buffer *content)
{
    for (size_t capacity = (size_t)1 << 16;; capacity = capacity * 2 > limit ? limit + 1 : capacity * 2) {
        char *larger = realloc(content->bytes, capacity + 1);
        if (!larger)
            return false;
        content->bytes = larger;
        content->size += fread(larger + content->size, 1, capacity - content->size, file);
        if (content->size < capacity || content->size > limit)
            return !ferror(file);
    }
}

static bool read_file(const char *path, size_t limit_mib, buffer *content, ps_error *error)
{
    size_t limit = limit_mib << 20;
    FILE *file = fopen(path, "rb");
    if (!file)
        return ps_fail(error, PS_BAD_INPUT, "%s: cannot be read: %s", path, strerror(errno));
    struct stat about;
    bool too_large = fstat(fileno(file), &about) == 0 && (uint64_t)about.st_size > limit;
    bool ok = too_large || read_all(file, limit, content);
    int cause = errno;
    fclose(file);
    if (!ok)
        return ps_fail(error, PS_BAD_INPUT, "%s: cannot be read: %s", path, strerror(cause));
    if (too_large || content->size > limit)
        return ps_fail(error, PS_BAD_INPUT, "%s: is larger than the limit of %zu MiB", path, limit_mib);
    return true;
}

static bool starts_with(const buffer *content, const char *mark)
{
    return content->size >= strlen(mark) && memcmp(content->bytes, mark, strlen(mark)) == 0;
}

static bool convert_utf16(buffer *content)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    size_t left = content->size, room = content->size / 2 * 3;
    char *converted = malloc(room + 1), *from = content->bytes, *to = converted;
    bool ok = converted && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    free(content->bytes);
    *content = (buffer){converted, ok ? (size_t)(to - converted) : 0};
    return ok;
}

static bool decode(const char *path, buffer *content, ps_error *error)
{
    if (starts_with(content, "\x89HDF"))
        return ps_fail(error, PS_BAD_INPUT, "%s: is an HDF5 file, where a text file is needed", path);
    if (starts_with(content, "PK\3\4") || starts_with(content, "\xD0\xCF\x11\xE0"))
        return ps_fail(error, PS_BAD_INPUT, "%s: is a workbook or an archive; save it as CSV or text", path);
    bool is_utf16 = starts_with(content, "\xFF\xFE") || starts_with(content, "\xFE\xFF");
    if ((is_utf16 && !convert_utf16(content)) || memchr(content->bytes, 0, content->size))
        return ps_fail(error, PS_BAD_INPUT,
                       "%s: is neither UTF-8 text nor UTF-16 with a byte order mark; save it as UTF-8", path);
    size_t mark = starts_with(content, "\xEF\xBB\xBF") ? 3 : 0;
    content->bytes[content->size] = '\0';
    memmove(content->bytes, content->bytes + mark, content->size - mark + 1);
    return true;
}

char *ps_read_text(const char *path, size_t limit_mib, ps_error *error)
{
    buffer content = {0};
    if (read_file(path, limit_mib, &content, error) && decode(path, &content, error))
        return content.bytes;
    free(content.bytes);
    return NULL;
}

size_t ps_line_at(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset && text[i]; i++)
        line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return line;
}

uint32_t ps_next_character(const char **text)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    int more = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    uint32_t code = bytes[0] & (0x3FU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return REPLACEMENT;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code < 0xE000;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || code < smallest[more] || code > 0x10FFFF || is_surrogate)
        return REPLACEMENT;
    *text += more;
    return code;
}

ps_excerpt ps_shown(const char *text)
{
    ps_excerpt shown = {{0}};
    size_t size = 0;
    while (*text && size < sizeof shown.text - 8) {
        const char *start = text;
        uint32_t code = ps_next_character(&text);
        if (code < ' ' || (code >= 0x7F && code < 0xA0) || code == REPLACEMENT)
            shown.text[size++] = code == '\t' || code == '\n' ? ' ' : '?';
        else
            while (start < text)
                shown.text[size++] = *start++;
    }
    if (*text)
        memset(shown.text + size, '.', 3);
    return shown;
}

const char *ps_typography_hint(const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        uint32_t code = ps_next_character(&text);
        if (code >= 0x2018 && code <= 0x201F)
            return " (it has typographic quotes: use plain ones, or none)";
        if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
            return " (it has a typographic dash: use a plain -)";
        if (code == 0xA0 || code == 0x202F || code == 0x3000 || (code >= 0x2000 && code <= 0x200A))
            return " (it has a non-breaking or typographic space: use a plain one)";
        if (code == 0xFEFF || code == 0xAD || code == 0x2060 || (code >= 0x200B && code <= 0x200F))
            return " (it has an invisible character: type it again)";
    }
    return "";
}

ps_advice ps_advise(const char *word, const char *const *known)
{
    ps_advice advice = {{0}};
    const char *meant = ps_likely_meaning(word, known);
    if (meant) {
        snprintf(advice.text, sizeof advice.text, "did you mean `%s`?", meant);
        return advice;
    }
    for (size_t i = 0, size = 0; known[i] && size < sizeof advice.text; i++)
        size += (size_t)snprintf(advice.text + size, sizeof advice.text - size, "%s%s",
                                 i ? ", " : "choose from ", known[i]);
    return advice;
}

int ps_word_index(const char *word, const char *const *known)
{
    for (int i = 0; known[i]; i++)
        if (strcmp(word, known[i]) == 0)
            return i;
    return -1;
}
