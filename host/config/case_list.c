#include "config/case_list.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/csv.h"
#include "config/keys.h"
#include "config/number.h"
#include "config/series.h"
#include "config/spelling.h"
#include "config/text.h"

#define DIGITS "0123456789"

enum { MAX_TITLE_LINES = 100, FIRST_CAPACITY = 1024 };

typedef struct {
    char name[PS_CELL_SIZE], unit[PS_CELL_SIZE];
    ps_input *input; /* NULL when the column has no name */
} column;

typedef struct {
    const char *name;
    ps_sweep *sweep;
    ps_error *error;
    ps_keys parameters;
    ps_csv csv;
    ps_row row;
    column columns[PS_MAX_CELLS];
    size_t column_count;
    uint64_t rows, capacity;
    size_t point_line, comma_line; /* where each decimal mark first appears, or 0 */
    bool comma_is_decimal;         /* some comma cannot be a separator of thousands */
} table;

__attribute__((format(printf, 3, 4))) static void table_error(const table *t, size_t line, const char *format,
                                                              ...)
{
    char cause[sizeof t->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ps_error_set(t->error, PS_BAD_INPUT, "%s:%zu: %s", t->name, line, cause);
}
#define refuse(...) (table_error(__VA_ARGS__), false)

/* Takes `Drive Phase (deg)` apart. The # is what NumPy puts before a header. */
static column read_heading(const table *t, const char *heading)
{
    column c = {.input = NULL};
    heading += strspn(heading, "# ");
    size_t length = strcspn(heading, "([");
    if (heading[length] && strchr(")]", heading[strlen(heading) - 1]))
        memcpy(c.unit, heading + length + 1, strlen(heading + length) - 2);
    else
        length = strlen(heading);
    while (length > 0 && heading[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < length; i++)
        c.name[i] = (char)(heading[i] == ' ' || heading[i] == '-' ? '_' : heading[i]);
    for (int i = 0; t->parameters.items[i]; i++)
        if (strcasecmp(c.name, t->parameters.items[i]) == 0 &&
            (!c.input || strcmp(c.name, t->parameters.items[i]) == 0))
            c.input = &t->sweep->parameters[i];
    return c;
}

/* How much the row looks like a header: above 0 when it has a parameter's name, or nearly. */
static int header_score(const table *t)
{
    int score = 0;
    for (size_t i = 0; i < t->row.count && i < PS_MAX_CELLS; i++) {
        column c = read_heading(t, t->row.cells[i]);
        score += c.input ? 2 : ps_likely_meaning(c.name, t->parameters.items) != NULL;
    }
    return score;
}

static bool is_all_numbers(const ps_row *row)
{
    ps_error ignored;
    double value;
    for (size_t i = 0; i < row->count && i < PS_MAX_CELLS; i++)
        if (!ps_parse_number(row->cells[i], NULL, &value, &ignored))
            return false;
    return row->count > 0;
}

/* The header is the likeliest line above the first line of numbers, under any separator. Leaves it in
 * t->row, and t->csv behind it. */
static bool find_header(table *t)
{
    ps_csv best = {0}, lines = t->csv;
    int best_score = 1;
    size_t best_width = 0;
    for (bool in_data = false; !in_data && *lines.rest && lines.line <= MAX_TITLE_LINES;) {
        ps_csv after = lines;
        for (const char *separator = ",;\t"; *separator; separator++) {
            ps_csv start = {lines.rest, lines.line, *separator};
            after = start;
            ps_next_row(&after, &t->row);
            in_data = in_data || is_all_numbers(&t->row);
            int score = header_score(t);
            bool wins_tie = best.line != start.line || t->row.width > best_width;
            if (score > best_score || (score == best_score && wins_tie)) {
                best = start;
                best_score = score;
                best_width = t->row.width;
            }
        }
        lines = after;
    }
    if (!best.rest)
        return refuse(t, 1,
                      "found no header above the numbers: it names a parameter in each column, separated "
                      "by commas, semicolons or tabs; %s",
                      ps_advise("", t->parameters.items).text);
    t->csv = best;
    ps_next_row(&t->csv, &t->row);
    if (t->row.width == 1)
        t->csv.separator = '\0';
    return true;
}

static bool add_column(table *t, const char *heading)
{
    column *c = &t->columns[t->column_count++];
    *c = read_heading(t, heading);
    if (!*heading)
        return true;
    if (!c->input)
        return refuse(t, t->row.line, "column `%s` is no parameter of %s%s: %s", ps_shown(heading).text,
                      t->sweep->model->name,
                      t->csv.separator || !strpbrk(heading, " |")
                          ? ps_typography_hint(heading, strlen(heading))
                          : " (separate columns by commas, semicolons or tabs)",
                      ps_advise(c->name, t->parameters.items).text);
    const ps_field *field = c->input->field;
    if (c->input->series)
        return refuse(t, t->row.line, "column `%s` is repeated", field->name);
    if (strcmp(c->unit, field->units) == 0 || strcmp(c->unit, "-") == 0)
        c->unit[0] = '\0';
    return ps_attach_series(c->input, PS_COLUMN, t->capacity) || ps_out_of_memory(t->error);
}

static bool read_header(table *t)
{
    if (t->row.count > PS_MAX_CELLS)
        return refuse(t, t->row.line, "has more than %d columns", PS_MAX_CELLS);
    for (size_t i = 0; i < t->row.count; i++)
        if (!add_column(t, t->row.cells[i]))
            return false;
    return true;
}

static bool may_separate_thousands(const char *cell, const char *comma)
{
    const char *first = cell + strspn(cell, "+-");
    return *first != '0' && comma > first && comma - first <= 3 && strspn(comma + 1, DIGITS) == 3;
}

/* Turns a decimal comma into a point. A file keeps to one mark: the other would separate thousands. */
static bool unify_decimal_mark(table *t, char *cell)
{
    char *comma = strchr(cell, ',');
    if (strchr(cell, '.') && !t->point_line)
        t->point_line = t->row.line;
    if (comma && !t->comma_line)
        t->comma_line = t->row.line;
    if (t->point_line && t->comma_line)
        return refuse(t, t->row.line,
                      "`%s` is ambiguous: numbers have a point on line %zu and a comma on line "
                      "%zu; use one decimal mark, and do not separate thousands",
                      ps_shown(cell).text, t->point_line, t->comma_line);
    if (comma && !strchr(comma + 1, ',')) {
        t->comma_is_decimal = t->comma_is_decimal || !may_separate_thousands(cell, comma);
        *comma = '.';
    }
    return true;
}

static bool read_value(table *t, const column *c, char *cell)
{
    const ps_field *field = c->input->field;
    double *value = &c->input->series->values[t->rows];
    if (!*cell)
        return refuse(t, t->row.line, "%s: the cell is empty", field->name);
    if (!unify_decimal_mark(t, cell))
        return false;
    char with_unit[2 * PS_CELL_SIZE];
    if (*c->unit)
        snprintf(with_unit, sizeof with_unit, "%s %s", cell, c->unit);
    if (!ps_parse_number(*c->unit ? with_unit : cell, field->units, value, t->error))
        return refuse(t, t->row.line, "%s: %s", field->name, t->error->message);
    const char *wanted = ps_domain_violation(field, *value);
    return !wanted ||
           refuse(t, t->row.line, "%s: must be %s, but is %s", field->name, wanted, ps_shown(cell).text);
}

/* pandas and R write row numbers into a first column without a name. */
static bool check_unnamed(const table *t, size_t index, const char *cell)
{
    bool is_row_number = index == 0 && cell[strspn(cell, DIGITS)] == '\0';
    return !*cell || is_row_number ||
           refuse(t, t->row.line, "column %zu has the value `%s`, but no name", index + 1,
                  ps_shown(cell).text);
}

static bool resize_columns(table *t, uint64_t capacity)
{
    t->capacity = capacity;
    for (const column *c = t->columns; c < t->columns + t->column_count; c++) {
        if (!c->input)
            continue;
        ps_series *series = c->input->series;
        double *values = realloc(series->values, capacity * sizeof *values);
        if (!values)
            return ps_out_of_memory(t->error);
        series->values = values;
        series->length = capacity;
    }
    return true;
}

static bool read_row(table *t)
{
    ps_row *row = &t->row;
    if (row->unclosed)
        return refuse(t, row->line, "a quote is not closed");
    if (row->count > t->column_count || row->width < t->column_count)
        return refuse(t, row->line, "has %zu cell%s, but the header has %zu%s", row->count,
                      row->count == 1 ? "" : "s", t->column_count,
                      row->count > t->column_count && t->csv.separator == ','
                          ? " (with decimal commas, separate the cells by semicolons)"
                          : "");
    if (t->rows == PS_MAX_CASE_ROWS)
        return refuse(t, row->line, "a case list has at most %d rows", PS_MAX_CASE_ROWS);
    if (t->rows == t->capacity && !resize_columns(t, 2 * t->capacity))
        return false;
    for (size_t i = 0; i < t->column_count; i++)
        if (!(t->columns[i].input ? read_value(t, &t->columns[i], row->cells[i])
                                  : check_unnamed(t, i, row->cells[i])))
            return false;
    t->rows++;
    return true;
}

static bool read_rows(table *t)
{
    size_t header_line = t->row.line;
    while (ps_next_row(&t->csv, &t->row)) {
        /* The space tells a comment from a spreadsheet's #N/A or ####. */
        bool is_comment = strncmp(t->row.cells[0], "# ", 2) == 0;
        if (t->row.count > 0 && !is_comment && !read_row(t))
            return false;
    }
    if (t->rows == 0)
        return refuse(t, header_line, "there is no case below the header");
    if (t->comma_line && !t->comma_is_decimal && t->csv.separator != ';')
        return refuse(t, t->comma_line,
                      "a comma before three digits may be a decimal mark or separate "
                      "thousands; use a decimal point, and do not separate thousands");
    return resize_columns(t, t->rows);
}

bool ps_parse_case_list(const char *text, const char *name, ps_sweep *sweep, uint64_t *rows, ps_error *error)
{
    table t = {.name = name,
               .sweep = sweep,
               .error = error,
               .parameters = ps_keys_of(sweep->model, "parameters"),
               .csv = {.rest = text, .line = 1},
               .capacity = FIRST_CAPACITY};
    bool ok = find_header(&t) && read_header(&t) && read_rows(&t);
    *rows = t.rows;
    return ok;
}
