#include "grading/store/database.h"

static bool fail_database(const struct store *store, int result, struct error *error) {
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB)
        return fail(error, ERROR_INPUT,
                    "%s is damaged, or is no database of `judge serve`; restore the folder from a "
                    "copy",
                    store->path);
    int cause = result == SQLITE_IOERR || result == SQLITE_CANTOPEN
                    ? sqlite3_system_errno(store->connection)
                    : 0;
    return fail(error, ERROR_HOST, "cannot use %s: %s", store->path,
                cause ? strerror(cause) : sqlite3_errmsg(store->connection));
}

static int bind_argument(sqlite3_stmt *statement, int place, const struct argument *argument) {
    switch (argument->kind) {
    case ARGUMENT_INTEGER:
        return sqlite3_bind_int64(statement, place, argument->integer);
    case ARGUMENT_REAL:
        return sqlite3_bind_double(statement, place, argument->real);
    case ARGUMENT_TEXT:
        return sqlite3_bind_text(statement, place, argument->text, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob64(statement, place, buffer_string(argument->bytes),
                                   argument->bytes->length, SQLITE_STATIC);
    }
}

struct query query_begin(struct store *store, const char *sql, const struct argument *arguments) {
    pthread_mutex_lock(&store->lock);
    struct query query = {.store = store};
    query.result = sqlite3_prepare_v2(store->connection, sql, -1, &query.statement, NULL);
    int wanted = sqlite3_bind_parameter_count(query.statement);
    for (int i = 0; query.result == SQLITE_OK && arguments && i < wanted && arguments[i].kind; i++)
        query.result = bind_argument(query.statement, i + 1, &arguments[i]);
    return query;
}

bool query_next(struct query *query) {
    if (query->result == SQLITE_OK || query->result == SQLITE_ROW)
        query->result = sqlite3_step(query->statement);
    return query->result == SQLITE_ROW;
}

bool query_end(struct query *query, struct error *error) {
    bool went_well = query->result == SQLITE_ROW || query->result == SQLITE_DONE ||
                     fail_database(query->store, query->result, error);
    sqlite3_finalize(query->statement);
    pthread_mutex_unlock(&query->store->lock);
    return went_well;
}

int64_t query_integer(const struct query *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

const char *query_text(const struct query *query, int column) {
    const unsigned char *text = sqlite3_column_text(query->statement, column);
    return text ? (const char *)text : "";
}

void query_bytes(const struct query *query, int column, struct buffer *bytes) {
    const void *start = sqlite3_column_blob(query->statement, column);
    if (start)
        buffer_add_bytes(bytes, start, sqlite3_column_bytes(query->statement, column));
}

bool database_run(struct store *store, const char *sql, const struct argument *arguments,
                  struct error *error) {
    struct query query = query_begin(store, sql, arguments);
    query_next(&query);
    return query_end(&query, error);
}

bool database_number(struct store *store, const char *sql, int64_t *number, struct error *error) {
    struct query query = query_begin(store, sql, NULL);
    *number = query_next(&query) ? query_integer(&query, 0) : 0;
    return query_end(&query, error);
}

bool database_script(struct store *store, const char *sql, struct error *error) {
    pthread_mutex_lock(&store->lock);
    int result = sqlite3_exec(store->connection, sql, NULL, NULL, NULL);
    bool went_well = result == SQLITE_OK || fail_database(store, result, error);
    pthread_mutex_unlock(&store->lock);
    return went_well;
}

bool transaction_begin(struct store *store, struct error *error) {
    pthread_mutex_lock(&store->lock);
    return database_script(store, "PRAGMA synchronous = FULL; BEGIN IMMEDIATE", error) ||
           transaction_end(store, false, error);
}

bool transaction_end(struct store *store, bool went_well, struct error *error) {
    went_well = went_well && database_script(store, "COMMIT", error);
    struct error unused;
    if (!sqlite3_get_autocommit(store->connection))
        database_script(store, "ROLLBACK", &unused);
    database_script(store, "PRAGMA synchronous = NORMAL", &unused);
    pthread_mutex_unlock(&store->lock);
    return went_well;
}
