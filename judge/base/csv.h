// CSV as spreadsheets save it and open it.
#pragma once

#include "base/encoding.h"
#include "base/strings.h"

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
    bool marked;        // it had such a mark
    char separator;
    struct buffer values;
    struct sheet_cell *cells;
    struct sheet_row *rows;
    size_t cell_count, row_count;
};

// Takes UTF-8, and finds the separator by itself.
bool sheet_read(const char *text, struct sheet *table, struct error *error);
void sheet_free(struct sheet *table);
// Without the spaces around it; "" past the end of the row.
const char *sheet_value(const struct sheet *table, size_t row, size_t column);
// The line of the file on which a row starts, counting from 1.
int sheet_line(const struct sheet *table, size_t row);

// Appends a quoted cell that no spreadsheet takes for a formula.
void sheet_add_cell(struct buffer *out, const char *string);
