// The teacher's list of students: a gradebook of Canvas, Blackboard or Brightspace, a Moodle
// worksheet, or any table with an id column, as CSV or as a workbook (workbook.c).
//
// headings.c finds the ids and the names, columns.c tells the systems apart, and read.c makes a
// member of each row. A member is filed under every id, login and name that a download may use, and
// identity.c decides when such a match is safe. upload.c writes the grades in the form that the
// same system imports.
#pragma once

#include "base/csv.h"
#include "base/digest.h"
#include "grading/download/names.h"
#include "grading/lateness.h"

// columns.c: What a roster's headings say: whose table it is, and which column holds what.

enum roster_kind {
    ROSTER_NONE,
    ROSTER_PLAIN,
    ROSTER_CANVAS,
    ROSTER_MOODLE,
    ROSTER_BLACKBOARD,
    ROSTER_BRIGHTSPACE,
};

// A column that the table lacks is NO_COLUMN.
struct columns {
    enum roster_kind kind;
    size_t header_row;
    size_t id, username, name, last_name, first_name;
    size_t grade;
    size_t group, status, submitted, due, maximum, changeable, comment; // Moodle's
};

// `wanted` picks one of a gradebook's assignments, by title or id, and may be NULL.
bool columns_find(const struct sheet *table, const char *wanted, struct columns *columns,
                  struct error *error);
// The columns that the system's import takes, in its order. NO_COLUMN ends the list.
size_t *columns_to_upload(const struct sheet *table, const struct columns *columns);
// What starts with the maximum in a heading of Blackboard's or Brightspace's; otherwise NULL.
const char *heading_points(const char *heading);
bool is_blackboards(const struct sheet *table, size_t row);
// ROSTER_PLAIN unless the row has the headings of a system's export.
enum roster_kind kind_of_headings(const struct sheet *table, size_t row);

// headings.c: The words that people put over ids and names.

// --id-column, for every roster that is read later. Call it before any thread starts.
void roster_choose_id_column(const char *heading);
// Takes the choice from an earlier run's copy of its roster, for a list that has the same heading.
void roster_recall_id_column(const char *path);
// Marks that heading in the table's text, which the result folder keeps for --add and merge.
#define ID_COLUMN_MARK " (--id-column)"
bool headings_apply_choice(struct sheet *table, struct error *error);
// The row count if no row has a heading for ids.
size_t headings_row(const struct sheet *table);
// Whether it has such a row, and something under it.
bool has_headings(const struct sheet *table);
// Fills in only the row, and the columns of ids and names.
struct columns headings_in(const struct sheet *table, size_t row);
// Whether a column with this heading holds another id, a login or an e-mail address.
bool heading_is_alias(const char *heading);
size_t filled_cells(const struct sheet *table, size_t row);
// The first with the most cells that are not empty, in a table that has rows.
size_t widest_row(const struct sheet *table);
// For a message.
char *headings_listed(const struct sheet *table, size_t row);

// workbook.c: An Excel workbook, which openpyxl turns into CSV in the sandbox.

// By its name. Such a roster can be read only after sandbox_start.
bool is_workbook(const char *path);
bool workbook_parse(const struct buffer *bytes, struct sheet *table, struct error *error);

// roster.c
struct member {
    char *id, *name;
    char *group; // Moodle's, or ""
    char *group_key;
    const char *label; // the id as the table has it: "Participant 7301"
    size_t row;
    double maximum; // 0 if the roster states none
};

// Starts as {0}, which is no roster.
struct roster {
    struct sheet table;
    struct columns columns;
    size_t points_row; // Canvas's "Points Possible"
    bool has_points_row, decimal_comma;
    struct member *members; // in the table's order
    size_t count;
    json_t *ids, *logins, *aliases; // each maps to an index, or to null if it fits two members
    clock_time commonest_due, earliest_due; // in Moodle's "Due date"; an empty cell is 0
    struct strings warnings;
};
#define AUTO_ROSTER AUTO(roster_free)

void roster_free(struct roster *roster);
// The heading of the column that takes the grades; NULL if there is none.
const char *roster_grade_heading(const struct roster *roster);
const char *roster_cell(const struct roster *roster, const struct member *member, size_t column);

// What a Moodle worksheet says of the member's last hand-in.
struct handin_time roster_timing(const struct roster *roster, const struct member *member,
                                 clock_time due);

// Both file the newest member. A login is an alias too.
void roster_add_login(struct roster *roster, const char *login);
void roster_add_alias(struct roster *roster, const char *alias);

// NULL if nobody has that id.
const struct member *roster_find(const struct roster *roster, const char *id);
// By an id of any column, a login or an e-mail address, case aside; NULL if two members have it.
const struct member *roster_find_login(const struct roster *roster, const char *login);
bool roster_has_login(const struct roster *roster, const char *login);
// Case, spaces, punctuation and a number's leading zeros aside, so that "Quill, Ada" is also
// Canvas's "quillada".
char *alias_key(const char *alias);
// By the alias_key of a login or a name; NULL unless exactly one member fits.
const struct member *roster_find_alias(const struct roster *roster, const char *alias);

// identity.c: Which member of the roster an entry's id and name stand for. When in doubt, nobody.
struct identity {
    const struct member *member; // or NULL
    bool is_exact;               // found by an id or a login, not by a likeness
    const char *doubt;           // why a member who seems to fit was not taken; or NULL
};

// `slug` is how every clone's name starts.
struct identity identify(const struct roster *roster, const struct origin *origin,
                         const char *slug);
// The roster's spelling of the Moodle group that the entry is named for; or NULL.
const char *identify_group(const struct roster *roster, const struct origin *origin);
// Whether they may be one person's, spelt or ordered differently.
bool names_agree(const char *a, const char *b);
// Whether any word of `name` is in `text`, as Canvas runs them together.
bool name_has_part_of(const char *text, const char *name);

// `claims` is an object. Once every entry is noted, no two ids of one system share a member.
void claim_note(json_t *claims, const struct origin *origin, struct identity identity);
struct identity claim_settle(const json_t *claims, const struct origin *origin,
                             struct identity identity);

// read.c: Reads a roster's file.

// `column` picks one of a gradebook's assignments, by title or id, and may be NULL.
bool roster_read(const char *path, const char *column, struct roster *roster, struct error *error);

// upload.c: upload.csv has the grades, in the form that the roster's own system imports.
//
// Canvas, Blackboard and Brightspace take every cell for a change, so they get only the columns
// that name a student, the one assignment, and the rows that have a grade. Moodle skips a row that
// changed after the export, and gets its whole worksheet back.

struct new_cells {
    char *grade, *comment; // NULL leaves the cell as it is
};

// Starts as {.roster, .history, .overwrite}.
struct upload {
    const struct roster *roster;
    // What this result folder has written: {ID: {"grades": the latest last, "comments",
    // "was_missing", "zero_in": the digest of the export whose 0 for missing work was replaced}}.
    json_t *history;
    bool overwrite;          // replace grades that somebody else wrote
    struct new_cells *cells; // one a member
    struct hash export;      // of the roster, once it is needed
};

struct upload_grade {
    double score, max_score;
    const char *comment; // one line of plain text
};

// The score on the roster's own scale.
double upload_scale(const struct member *member, struct upload_grade grade);

enum upload_outcome {
    UPLOAD_SET,
    UPLOAD_EXCUSED,
    UPLOAD_KEPT,          // the cell has somebody else's grade
    UPLOAD_REPLACED_ZERO, // which was given while the work was missing
    UPLOAD_SET_ZERO,      // in place of an earlier grade
};

enum upload_outcome upload_set(struct upload *upload, const struct member *member,
                               struct upload_grade grade);
// A 0 that such a student gets meanwhile is replaced when the work arrives.
void upload_note_missing(struct upload *upload, const struct member *member);
// Adds to `history` the grades in `filled` that its `export` did not have.
void upload_recall(json_t *history, const struct roster *export, const struct roster *filled);
void upload_render(const struct upload *upload, struct buffer *out);
void upload_free(struct upload *upload);
