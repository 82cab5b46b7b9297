#include "grading/roster/roster.h"

#include <strings.h>

// Each list has the headings that mean one thing, the surest first. Moodle's are in English,
// German, Spanish and Portuguese.
#define SYSTEM_ID_HEADINGS                                                                         \
    WORDS("OrgDefinedId", "Identifier", "Identificador", "ID", "Student ID", "Username", "Login")
#define NUMBER_HEADINGS                                                                            \
    WORDS("Student number", "Student no", "Student nr", "Student num", "Student ID number",        \
          "ID number", "ID no", "SID", "SIS User ID", "SIS ID", "Campus ID", "University ID",      \
          "Banner ID", "EMPLID", "UID", "UIN", "Registration number", "Registration no", "Reg no", \
          "Roll number", "Roll no", "Enrollment number", "Enrolment number", "Enrollment no",      \
          "Matriculation number", "Matric number", "Matric no", "Candidate number",                \
          "Matrikelnummer", "Matrikelnr", "Matr.-Nr.", "Matrikel", "ID-Nummer", "Studentnummer",   \
          "Studentennummer", "Numéro étudiant", "Numéro d'étudiant", "Numero etudiant",            \
          "N° étudiant", "Code étudiant", "Matricule", "Matrícula", "Matricula", "Matricola",      \
          "Número de estudiante", "Número de aluno", "Nr albumu", "Numer albumu", "学号", "學號",  \
          "学籍番号", "학번")
#define LOGIN_HEADINGS                                                                             \
    WORDS("Username", "Login", "Login ID", "SIS Login ID", "User ID", "NetID", "Benutzername",     \
          "github_username")
#define EMAIL_HEADINGS                                                                             \
    WORDS("Email", "Email address", "Student email", "E-Mail-Adresse", "Dirección de correo",      \
          "Correo electrónico", "Endereço de e-mail", "Adresse de courriel", "Courriel")
#define NAME_HEADINGS                                                                              \
    WORDS("Student", "Full name", "Vollständiger Name", "Nombre completo", "Nome completo",        \
          "Student name", "Name of student", "Nom complet", "Apellidos y nombre", "Name", "Naam",  \
          "Nombre", "Nome", "姓名", "氏名", "이름", "성명")
#define LAST_NAME_HEADINGS                                                                         \
    WORDS("Last name", "Surname", "Family name", "Student last name", "Last", "Nachname",          \
          "Familienname", "Achternaam", "Nom de famille", "Nom", "Apellidos", "Apellido(s)",       \
          "Apellido", "Sobrenome", "Cognome", "Nazwisko")
#define FIRST_NAME_HEADINGS                                                                        \
    WORDS("First name", "First names", "Given name", "Given names", "Forename", "Forenames",       \
          "Student first name", "First", "Vorname", "Voornaam", "Prénom", "Prenom", "Nombres",     \
          "Imię")
#define MAX_HEADINGS_SHOWN 16

static const char *chosen_heading;
static char *recalled_heading;

void roster_choose_id_column(const char *heading) {
    chosen_heading = heading;
}

bool heading_is_alias(const char *heading) {
    if (sheet_heading_is(heading, WORDS(""))) // it has no ASCII to compare
        return is_one_of(heading, NUMBER_HEADINGS);
    return sheet_heading_is(heading, NUMBER_HEADINGS) ||
           sheet_heading_is(heading, LOGIN_HEADINGS) || sheet_heading_is(heading, EMAIL_HEADINGS) ||
           sheet_heading_is(heading, WORDS("Student ID"));
}

static size_t marked_column(const struct sheet *table, size_t row) {
    for (size_t column = 0; column < sheet_width(table, row); column++)
        if (ends_with(sheet_value(table, row, column), ID_COLUMN_MARK))
            return column;
    return NO_COLUMN;
}

static char *without_mark(const char *heading) {
    return xstrndup(heading, strlen(heading) - strlen(ID_COLUMN_MARK));
}

void roster_recall_id_column(const char *path) {
    AUTO(sheet_free) struct sheet table = {0};
    struct error unused; // There may have been no run, or no roster.
    if (!sheet_read(path, &table, &unused))
        return;
    for (size_t row = 0; row < table.row_count && !recalled_heading; row++)
        if (marked_column(&table, row) != NO_COLUMN)
            chosen_heading = recalled_heading =
                without_mark(sheet_value(&table, row, marked_column(&table, row)));
}

static size_t chosen_column(const struct sheet *table, size_t row) {
    AUTO_FREE char *marked = xformat("%s" ID_COLUMN_MARK, chosen_heading);
    for (size_t column = 0; column < sheet_width(table, row); column++) {
        const char *heading = sheet_value(table, row, column);
        if (*heading && (!strcasecmp(heading, chosen_heading) || !strcasecmp(heading, marked)))
            return column;
    }
    // Only the ASCII of a heading can be compared while the file's encoding is not known.
    return table->decoding.is_utf8 ? NO_COLUMN : sheet_column(table, row, WORDS(chosen_heading));
}

size_t filled_cells(const struct sheet *table, size_t row) {
    size_t count = 0;
    for (size_t column = 0; column < sheet_width(table, row); column++)
        count += *sheet_value(table, row, column) != '\0';
    return count;
}

static size_t count_names(const struct columns *columns) {
    return (size_t)(columns->name != NO_COLUMN) + (columns->last_name != NO_COLUMN) +
           (columns->first_name != NO_COLUMN);
}

struct columns headings_in(const struct sheet *table, size_t row) {
    struct columns columns = {.header_row = row,
                              .id = marked_column(table, row),
                              .username = sheet_column(table, row, WORDS("Username")),
                              .name = sheet_column(table, row, NAME_HEADINGS),
                              .last_name = sheet_column(table, row, LAST_NAME_HEADINGS),
                              .first_name = sheet_column(table, row, FIRST_NAME_HEADINGS)};
    if (columns.id == NO_COLUMN)
        columns.id = sheet_column(table, row, SYSTEM_ID_HEADINGS);
    if (columns.id == NO_COLUMN)
        columns.id = sheet_column(table, row, NUMBER_HEADINGS);
    if (columns.id == NO_COLUMN)
        columns.id = sheet_column(table, row, LOGIN_HEADINGS);
    // Beside a column that is not understood, an address may not be the id.
    if (columns.id == NO_COLUMN && filled_cells(table, row) == count_names(&columns) + 1)
        columns.id = sheet_column(table, row, EMAIL_HEADINGS);
    return columns;
}

// A title may say "ID" or "Name" too, but it has fewer of the words than the headings have.
size_t headings_row(const struct sheet *table) {
    size_t best = table->row_count, best_rank = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        struct columns columns = headings_in(table, row);
        bool is_chosen = chosen_heading && chosen_column(table, row) != NO_COLUMN;
        bool has_id = is_chosen || columns.id != NO_COLUMN || is_blackboards(table, row);
        size_t rank = has_id ? 1 + (size_t)(count_names(&columns) > 0) + 2 * (size_t)is_chosen : 0;
        if (rank > best_rank)
            best = row, best_rank = rank;
        if (rank == (chosen_heading ? 4 : 2))
            break;
    }
    return best;
}

bool has_headings(const struct sheet *table) {
    size_t row = headings_row(table);
    return row + 1 < table->row_count &&
           (!chosen_heading || recalled_heading || chosen_column(table, row) != NO_COLUMN);
}

size_t widest_row(const struct sheet *table) {
    size_t best = 0, most = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        size_t count = filled_cells(table, row);
        if (count > most)
            best = row, most = count;
    }
    return best;
}

char *headings_listed(const struct sheet *table, size_t row) {
    struct buffer list = {0};
    for (size_t column = 0, shown = 0; column < sheet_width(table, row); column++) {
        AUTO_FREE char *heading = name_spell_bytes(sheet_value(table, row, column));
        if (*heading && shown++ < MAX_HEADINGS_SHOWN)
            buffer_printf(&list, "%s\"%s\"", list.length ? ", " : "", heading);
    }
    return buffer_take(&list);
}

bool headings_apply_choice(struct sheet *table, struct error *error) {
    if (!chosen_heading || !table->row_count)
        return true;
    size_t row = headings_row(table);
    if (row == table->row_count)
        row = widest_row(table);
    size_t column = chosen_column(table, row), marked = marked_column(table, row);
    bool is_list = kind_of_headings(table, row) == ROSTER_PLAIN;
    if (recalled_heading && (column == NO_COLUMN || !is_list))
        return true;
    if (column == NO_COLUMN) {
        AUTO_FREE char *list = headings_listed(table, row);
        return fail(error, ERROR_INPUT, "--id-column \"%s\" is none of its headings, which are %s",
                    chosen_heading, list);
    }
    if (column == marked)
        return true;
    // A gradebook's headings go back to its system, which matches the rows by its own ids.
    if (!is_list)
        return fail(error, ERROR_INPUT,
                    "it is a gradebook, whose ids are known; leave out --id-column");
    if (marked != NO_COLUMN) {
        AUTO_FREE char *bare = without_mark(sheet_value(table, row, marked));
        if (!sheet_replace_cell(table, row, marked, bare, error))
            return false;
    }
    AUTO_FREE char *heading = xformat("%s" ID_COLUMN_MARK, sheet_value(table, row, column));
    return sheet_replace_cell(table, row, column, heading, error);
}
