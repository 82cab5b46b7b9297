// CSV as spreadsheets save it and open it.
#pragma once

#include "base/error.h"
#include "base/text.h"

// `start` and `end` bound the cell in the table's text, quotes and all, so that it can be replaced
// while every other byte stays.
struct csv_cell {
    uint32_t start, end;
    uint32_t value; // an offset into `values`
};

struct csv_row {
    size_t first_cell, cell_count;
    int line;
};

// Starts as {0}. Blank lines make no row.
struct csv_table {
    struct text text; // without its byte order mark
    bool marked;      // it had such a mark
    char separator;
    struct text values;
    struct csv_cell *cells;
    struct csv_row *rows;
    size_t cell_count, row_count;
};

#define CSV_MARK "\uFEFF"

// Takes UTF-8, and finds the separator by itself.
bool csv_table_read(const char *text, struct csv_table *table, struct error *error);
void csv_table_free(struct csv_table *table);
// Without the spaces around it; "" past the end of the row.
const char *csv_value(const struct csv_table *table, size_t row, size_t column);
// The line of the file on which a row starts, counting from 1.
int csv_line(const struct csv_table *table, size_t row);

// Appends a quoted cell that no spreadsheet takes for a formula.
void csv_add_text(struct text *out, const char *string);
