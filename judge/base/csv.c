#include "base/csv.h"

#include <csv.h>
#include <ctype.h>

#include "base/utf8.h"

#define SEPARATORS ",;\t|"
#define NO_BREAK_SPACE "\u00A0"

// A header has no decimal commas or "Last, First" names, so the first line that has a few of one
// separator settles it.
static char guess_separator(const char *text) {
    size_t counts[sizeof SEPARATORS] = {0}, best = 0;
    bool quoted = false;
    for (; *text; text++) {
        const char *separator = strchr(SEPARATORS, *text);
        quoted ^= *text == '"';
        if (!quoted && separator && ++counts[separator - SEPARATORS] > counts[best])
            best = separator - SEPARATORS;
        if (!quoted && (*text == '\n' || *text == '\r') && counts[best] > 2)
            break;
    }
    return SEPARATORS[best];
}

struct reading {
    struct sheet *table;
    uint32_t at, cell_start;
    size_t row_start;
    uint32_t counted; // the text before this has `breaks` line breaks
    int breaks;
};

// The offsets asked for never go back.
static int line_at(struct reading *reading, size_t offset) {
    for (; reading->counted < offset; reading->counted++) {
        const char *at = reading->table->text.data + reading->counted;
        reading->breaks += *at == '\n' || (*at == '\r' && at[1] != '\n');
    }
    return reading->breaks + 1;
}

static void add_trimmed(struct buffer *values, const char *bytes, size_t length) {
    const size_t wide = strlen(NO_BREAK_SPACE);
    while (length) {
        if (isspace((unsigned char)bytes[length - 1]))
            length--;
        else if (length >= wide && memcmp(bytes + length - wide, NO_BREAK_SPACE, wide) == 0)
            length -= wide;
        else if (isspace((unsigned char)*bytes))
            bytes++, length--;
        else if (length >= wide && memcmp(bytes, NO_BREAK_SPACE, wide) == 0)
            bytes += wide, length -= wide;
        else
            break;
    }
    buffer_add_bytes(values, bytes, length);
    buffer_add_bytes(values, "", 1);
}

static void end_cell(void *bytes, size_t length, void *context) {
    struct reading *reading = context;
    struct sheet *table = reading->table;
    uint32_t start = reading->cell_start;
    if (table->cell_count == reading->row_start)
        start += strspn(table->text.data + start, "\r\n");
    *PUSH(table->cells, table->cell_count) =
        (struct sheet_cell){start, reading->at, table->values.length};
    add_trimmed(&table->values, bytes, length);
    reading->cell_start = reading->at + 1;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    struct reading *reading = context;
    struct sheet *table = reading->table;
    *PUSH(table->rows, table->row_count) =
        (struct sheet_row){reading->row_start, table->cell_count - reading->row_start,
                           line_at(reading, table->cells[reading->row_start].start)};
    reading->row_start = table->cell_count;
}

bool sheet_read(const char *text, struct sheet *table, struct error *error) {
    table->marked = starts_with(text, BYTE_ORDER_MARK);
    buffer_add(&table->text, text + (table->marked ? strlen(BYTE_ORDER_MARK) : 0));
    table->separator = guess_separator(buffer_string(&table->text));
    AUTO(csv_free) struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, table->separator);
    struct reading reading = {.table = table};
    // A byte at a time, since libcsv does not say where a cell lies.
    while (reading.at < table->text.length &&
           csv_parse(&parser, table->text.data + reading.at, 1, end_cell, end_row, &reading) == 1)
        reading.at++;
    return (reading.at == table->text.length && !csv_fini(&parser, end_cell, end_row, &reading)) ||
           fail(error, ERROR_INPUT, "line %d: a quotation mark is out of place or never closed",
                line_at(&reading, reading.cell_start + 1));
}

void sheet_free(struct sheet *table) {
    buffer_free(&table->text);
    buffer_free(&table->values);
    free(table->cells);
    free(table->rows);
    *table = (struct sheet){0};
}

const char *sheet_value(const struct sheet *table, size_t row, size_t column) {
    const struct sheet_row *cells = &table->rows[row];
    return column < cells->cell_count
               ? table->values.data + table->cells[cells->first_cell + column].value
               : "";
}

int sheet_line(const struct sheet *table, size_t row) {
    return table->rows[row].line;
}

void sheet_add_cell(struct buffer *out, const char *string) {
    AUTO_FREE char *printable = utf8_printable(string, false);
    // Where the list separator is a semicolon, Excel starts a cell there in spite of the quotes.
    AUTO_FREE char *whole = replace_all(printable, ";", ",");
    char first = whole[strspn(whole, " ")];
    AUTO_FREE char *inert = xformat("%s%s", first && strchr("=+-@", first) ? "'" : "", whole);
    size_t length = strlen(inert), size = csv_write(NULL, 0, inert, length);
    csv_write(buffer_extend(out, size), size, inert, length);
}
