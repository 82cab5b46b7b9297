#include "base/csv.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>

#include "base/files.h"
#include "base/utf8.h"

#define SEPARATORS ",;\t|"
#define NO_BREAK_SPACE "\u00A0"

// A header has no decimal commas or "Last, First" names, so the first line that has a few of one
// separator settles it. Commas with a space after them may be a title's, and are forgotten if a
// later line has only another separator.
static char guess_separator(const char *text) {
    size_t counts[sizeof SEPARATORS] = {0}, best = 0, tight_commas = 0;
    bool quoted = false, has_comma = false, has_other = false;
    for (;; text++) {
        quoted ^= *text == '"';
        if (*text && !quoted && strchr(SEPARATORS, *text)) {
            counts[strchr(SEPARATORS, *text) - SEPARATORS]++;
            *(*text == ',' ? &has_comma : &has_other) = true;
            tight_commas += *text == ',' && text[1] != ' ';
        }
        if (*text && (quoted || (*text != '\n' && *text != '\r')))
            continue;
        if (has_other && !has_comma)
            counts[0] = tight_commas;
        has_comma = has_other = false;
        for (size_t i = 0; SEPARATORS[i]; i++)
            best = counts[i] > counts[best] ? i : best;
        if (!*text || (best ? counts[best] : tight_commas) > 2)
            return SEPARATORS[best];
    }
}

struct csv_reading {
    struct sheet *table;
    uint32_t at, cell_start;
    size_t row_start;
    uint32_t counted; // the text before this has `breaks` line breaks
    int breaks;
};

// The offsets asked for never go back.
static int line_at(struct csv_reading *reading, size_t offset) {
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
    struct csv_reading *reading = context;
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
    struct csv_reading *reading = context;
    struct sheet *table = reading->table;
    *PUSH(table->rows, table->row_count) =
        (struct sheet_row){reading->row_start, table->cell_count - reading->row_start,
                           line_at(reading, table->cells[reading->row_start].start)};
    reading->row_start = table->cell_count;
}

static bool parse(struct sheet *table, struct error *error) {
    table->line_end = strstr(buffer_string(&table->text), "\r\n") ? "\r\n" : "\n";
    AUTO(csv_free) struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, table->separator);
    struct csv_reading reading = {.table = table};
    // A byte at a time, since libcsv does not say where a cell lies.
    while (reading.at < table->text.length &&
           csv_parse(&parser, table->text.data + reading.at, 1, end_cell, end_row, &reading) == 1)
        reading.at++;
    return (reading.at == table->text.length && !csv_fini(&parser, end_cell, end_row, &reading)) ||
           fail(error, ERROR_INPUT, "line %d: a quotation mark is out of place or never closed",
                line_at(&reading, reading.cell_start + 1));
}

bool sheet_parse(const char *bytes, size_t length, struct sheet *table, struct error *error) {
    table->decoding = decode_text(bytes, length, &table->text);
    const char *text = buffer_string(&table->text);
    if (strlen(text) != table->text.length)
        return fail(error, ERROR_INPUT, "it is %s; save it as CSV UTF-8",
                    starts_with(text, "PK")                 ? "a workbook or an archive"
                    : starts_with(text, "\xD0\xCF\x11\xE0") ? "an old workbook, or has a password"
                                                            : "not text");
    table->separator = guess_separator(text);
    return parse(table, error);
}

bool sheet_read(const char *path, struct sheet *table, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    return read_file(path, MAX_SHEET_BYTES, &bytes, error) &&
           (sheet_parse(buffer_string(&bytes), bytes.length, table, error) ||
            fail_within(error, "%s", path));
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

size_t sheet_width(const struct sheet *table, size_t row) {
    return table->rows[row].cell_count;
}

static const char *next_alphanumeric(const char *at) {
    while (*at && !isalnum((unsigned char)*at))
        at++;
    return at;
}

static bool headings_agree(const char *a, const char *b) {
    for (;; a++, b++) {
        a = next_alphanumeric(a);
        b = next_alphanumeric(b);
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

bool sheet_heading_is(const char *heading, const char *const headings[]) {
    for (; *headings; headings++)
        if (headings_agree(heading, *headings))
            return true;
    return false;
}

size_t sheet_column(const struct sheet *table, size_t row, const char *const headings[]) {
    for (; *headings; headings++)
        for (size_t column = 0; column < sheet_width(table, row); column++)
            if ((*next_alphanumeric(*headings) ? headings_agree
                                               : equal)(sheet_value(table, row, column), *headings))
                return column;
    return NO_COLUMN;
}

bool sheet_number(const char *cell, double *number) {
    AUTO_FREE char *signed_plainly = replace_all(cell, "\u2212", "-");
    AUTO_FREE char *text = replace_all(signed_plainly, ",", ".");
    char *end;
    *number = strtod(text, &end);
    // strtod also reads "nan" and "0x10".
    bool is_decimal = !text[strspn(text, DIGIT_SET "+-.Ee")];
    return is_decimal && end != text && !*end && fabs(*number) < 1e9;
}

bool sheet_number_is_doubtful(const char *cell) {
    cell += *cell == '-' || *cell == '+';
    size_t whole = strspn(cell, DIGIT_SET);
    return whole >= 1 && whole <= 3 && *cell != '0' && cell[whole] && strchr(".,", cell[whole]) &&
           strspn(cell + whole + 1, DIGIT_SET) == 3 && !cell[whole + 4];
}

int sheet_line(const struct sheet *table, size_t row) {
    return table->rows[row].line;
}

static void add_quoted(struct buffer *out, const char *bytes, size_t length) {
    size_t size = csv_write(NULL, 0, bytes, length);
    csv_write(buffer_extend(out, size), size, bytes, length);
}

bool sheet_replace_cell(struct sheet *table, size_t row, size_t column, const char *value,
                        struct error *error) {
    const struct sheet_cell *cell = &table->cells[table->rows[row].first_cell + column];
    struct sheet changed = {.decoding = table->decoding, .separator = table->separator};
    buffer_add_bytes(&changed.text, table->text.data, cell->start);
    add_quoted(&changed.text, value, strlen(value));
    buffer_add(&changed.text, table->text.data + cell->end);
    sheet_free(table);
    *table = changed;
    return parse(table, error);
}

void sheet_add_cell(struct buffer *out, const char *string) {
    AUTO_FREE char *printable = utf8_printable(string, false);
    // Where the list separator is a semicolon, Excel starts a cell there in spite of the quotes.
    AUTO_FREE char *whole = replace_all(printable, ";", ",");
    char first = whole[strspn(whole, " ")];
    AUTO_FREE char *inert = xformat("%s%s", first && strchr("=+-@", first) ? "'" : "", whole);
    add_quoted(out, inert, strlen(inert));
}

void sheet_add_plain_cell(struct buffer *out, const char *string) {
    AUTO_BUFFER struct buffer quoted = {0};
    sheet_add_cell(&quoted, string);
    bool is_plain =
        quoted.length == strlen(string) + strlen("\"\"") && !strpbrk(string, SEPARATORS);
    buffer_add(out, is_plain ? string : quoted.data);
}

void sheet_copy_cell(const struct sheet *table, size_t row, size_t column, char separator,
                     struct buffer *out) {
    if (column >= sheet_width(table, row))
        return;
    const struct sheet_cell *cell = &table->cells[table->rows[row].first_cell + column];
    const char *bytes = table->text.data + cell->start;
    size_t length = cell->end - cell->start;
    if (!memchr(bytes, '"', length) && memchr(bytes, separator, length))
        add_quoted(out, bytes, length);
    else
        buffer_add_bytes(out, bytes, length);
}
