// What the files of store/ share: the connection, and a short way to ask it something.
#pragma once

#include <pthread.h>
#include <sqlite3.h>

#include "base/scratch.h"
#include "base/secret.h"
#include "grading/store/store.h"

#define DATABASE_FILE "judge.db"
#define LINKS_FILE "links.csv"

struct store {
    sqlite3 *connection;
    pthread_mutex_t lock; // recursive; a query or a transaction holds it
    char *folder;         // NULL on a practice server
    char *path;           // of the database, for messages
    int folder_lock;      // or -1
    int64_t receipts;     // how many hand-ins it holds
    ino_t inodes[2];      // of the database and its log, as the server opened them
    struct scratch *copy; // of a database that cannot be read where it lies; or NULL
};

// database.c

// A value for one "?" of a statement. It must outlive the query.
struct argument {
    enum {
        ARGUMENT_END,
        ARGUMENT_INTEGER,
        ARGUMENT_REAL,
        ARGUMENT_TEXT,
        ARGUMENT_BYTES
    } kind;
    int64_t integer;
    double real;
    const char *text; // NULL is SQL's NULL
    const struct buffer *bytes;
};
#define SQL_INTEGER(value)                                                                         \
    { .kind = ARGUMENT_INTEGER, .integer = (value) }
#define SQL_REAL(value)                                                                            \
    { .kind = ARGUMENT_REAL, .real = (value) }
#define SQL_TEXT(value)                                                                            \
    { .kind = ARGUMENT_TEXT, .text = (value) }
#define SQL_BYTES(value)                                                                           \
    { .kind = ARGUMENT_BYTES, .bytes = (value) }
#define ARGUMENTS(...) ((const struct argument[]){__VA_ARGS__, {0}})

struct query {
    struct store *store;
    sqlite3_stmt *statement;
    int result;
};

// `arguments` may be NULL. Any failure is told by query_end, which must follow.
struct query query_begin(struct store *store, const char *sql, const struct argument *arguments);
bool query_next(struct query *query);
bool query_end(struct query *query, struct error *error);
int64_t query_integer(const struct query *query, int column);
// "" for NULL.
const char *query_text(const struct query *query, int column);
void query_bytes(const struct query *query, int column, struct buffer *bytes);

bool database_run(struct store *store, const char *sql, const struct argument *arguments,
                  struct error *error);
// The first column of the first row; 0 if there is none.
bool database_number(struct store *store, const char *sql, int64_t *number, struct error *error);
// Several statements, without arguments.
bool database_script(struct store *store, const char *sql, struct error *error);

// What can be made again need not wait for the disk, and only a transaction does.
bool transaction_begin(struct store *store, struct error *error);
// Commits if all went well, and otherwise changes nothing.
bool transaction_end(struct store *store, bool went_well, struct error *error);

// data_folder.c

// SQLite would go on writing to a file that has been deleted or replaced.
bool check_in_place(const struct store *store, struct error *error);
// Counts `more` hand-ins, and notes their number beside the database, so that a loss is seen.
void note_receipts(struct store *store, int more);
