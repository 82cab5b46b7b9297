// CSV as spreadsheets save it and open it.
#pragma once

#include "base/strings.h"
#include "base/utf8.h"

// `start` and `end` bound the cell in the table's text, quotes and all, so that it can be replaced
// while every other byte stays.
struct sheet_cell {
    uint32_t start, end;
    uint32_t value; // an offset into `values`
};

struct sheet_row {
    size_t first_cell, cell_count;
    int line;
};

// Starts as {0}. Blank lines make no row.
struct sheet {
    struct buffer text; // without its byte order mark
    struct decoding
        decoding; // unless it says UTF-8, `text` and the values are the file's own bytes
    char separator;
    const char *line_end; // "\r\n" or "\n"
    struct buffer values;
    struct sheet_cell *cells;
    struct sheet_row *rows;
    size_t cell_count, row_count;
};

#define NO_COLUMN SIZE_MAX
#define MAX_SHEET_BYTES (16 * MIB)

// Finds the separator by itself. An error names the file.
bool sheet_read(const char *path, struct sheet *table, struct error *error);
// The same for a file's bytes.
bool sheet_parse(const char *bytes, size_t length, struct sheet *table, struct error *error);
// Changes the table's text, and reads it again.
bool sheet_replace_cell(struct sheet *table, size_t row, size_t column, const char *value,
                        struct error *error);
void sheet_free(struct sheet *table);
// Without the spaces around it; "" past the end of the row.
const char *sheet_value(const struct sheet *table, size_t row, size_t column);
size_t sheet_width(const struct sheet *table, size_t row);
// Only ASCII letters and digits are compared, and not their case, so that a heading is found
// whatever its encoding.
bool sheet_heading_is(const char *heading, const char *const headings[]);
// Where the row has the first of these headings that it has at all; or NO_COLUMN. One without ASCII
// must be there exactly.
size_t sheet_column(const struct sheet *table, size_t row, const char *const headings[]);
// A number such as -2, 12.5 or 12,5.
bool sheet_number(const char *cell, double *number);
// Whether its mark may be a thousands separator, as in 1,250 and 1.000.
bool sheet_number_is_doubtful(const char *cell);
// The line of the file on which a row starts, counting from 1.
int sheet_line(const struct sheet *table, size_t row);

// Appends a quoted cell that no spreadsheet takes for a formula.
void sheet_add_cell(struct buffer *out, const char *string);
// The same, but it quotes only where that is needed, as a person would type it.
void sheet_add_plain_cell(struct buffer *out, const char *string);
// Appends a cell as the file spells it, with quotes added if it holds the new separator.
void sheet_copy_cell(const struct sheet *table, size_t row, size_t column, char separator,
                     struct buffer *out);
