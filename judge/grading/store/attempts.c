// What students send. An attempt's `number` is the order of arrival, whatever the host's clock did.
#include "grading/store/database.h"

// It is longer than the hour over which a student's tries are counted.
#define TRY_LIFE_SECONDS 7200
#define PRACTICE_ATTEMPTS 200

_Static_assert(ATTEMPT_HAND_IN == 0 && ATTEMPT_QUEUED == 0 && ATTEMPT_RUNNING == 1 &&
                   ATTEMPT_DONE == 2,
               "the database and its statements hold these numbers");

#define SELECT_ATTEMPTS                                                                            \
    "SELECT id, student, problem, kind, received, status, rules, score IS NOT NULL, score,"        \
    " max_score, verdict, failure, case_name FROM attempts"

static char *text_or_null(const struct query *query, int column) {
    return *query_text(query, column) ? xstrdup(query_text(query, column)) : NULL;
}

static struct attempt attempt_in(const struct query *query) {
    struct attempt attempt = {.student = xstrdup(query_text(query, 1)),
                              .problem = xstrdup(query_text(query, 2)),
                              .kind = (enum attempt_kind)query_integer(query, 3),
                              .received = query_integer(query, 4),
                              .status = (enum attempt_status)query_integer(query, 5),
                              .gist = {.has_score = query_integer(query, 7),
                                       .score = sqlite3_column_double(query->statement, 8),
                                       .max_score = sqlite3_column_double(query->statement, 9),
                                       .failure = text_or_null(query, 11),
                                       .case_name = text_or_null(query, 12)}};
    snprintf(attempt.id, sizeof attempt.id, "%s", query_text(query, 0));
    snprintf(attempt.rules.hex, sizeof attempt.rules.hex, "%s", query_text(query, 6));
    snprintf(attempt.gist.verdict, sizeof attempt.gist.verdict, "%s", query_text(query, 10));
    return attempt;
}

static bool prune(struct store *store, time_t now, struct error *error) {
    if (!store->folder)
        return database_run(store,
                            "DELETE FROM attempts WHERE status = 2"
                            " AND number <= (SELECT max(number) FROM attempts) - ?",
                            ARGUMENTS(SQL_INTEGER(PRACTICE_ATTEMPTS)), error);
    return database_run(store,
                        "DELETE FROM attempts WHERE kind IN (?, ?) AND received < ? AND status = 2",
                        ARGUMENTS(SQL_INTEGER(ATTEMPT_SAMPLES), SQL_INTEGER(ATTEMPT_OWN_INPUT),
                                  SQL_INTEGER(now - TRY_LIFE_SECONDS)),
                        error);
}

// The student's own input is the file without a name.
static bool insert_file(struct store *store, int64_t number, const char *name,
                        const struct buffer *bytes, struct error *error) {
    return database_run(store, "INSERT INTO files VALUES (?, ?, ?)",
                        ARGUMENTS(SQL_INTEGER(number), SQL_TEXT(name), SQL_BYTES(bytes)), error);
}

static bool insert_attempt(struct store *store, const struct attempt *attempt,
                           const struct upload_form *form, struct error *error) {
    if (!database_run(store,
                      "INSERT INTO attempts (id, student, problem, kind, received, status)"
                      " VALUES (?, ?, ?, ?, ?, 0)",
                      ARGUMENTS(SQL_TEXT(attempt->id), SQL_TEXT(attempt->student),
                                SQL_TEXT(attempt->problem), SQL_INTEGER(attempt->kind),
                                SQL_INTEGER(attempt->received)),
                      error))
        return false;
    int64_t number = sqlite3_last_insert_rowid(store->connection);
    for (size_t i = 0; i < form->count; i++)
        if (!insert_file(store, number, form->files[i].name, &form->files[i].bytes, error))
            return false;
    return !form->input.length || insert_file(store, number, NULL, &form->input, error);
}

bool store_add(struct store *store, const char *student, const struct upload_form *form,
               struct attempt *attempt, struct error *error) {
    AUTO_ATTEMPT struct attempt added = {.student = xstrdup(student ? student : ""),
                                         .problem = xstrdup(form->problem),
                                         .kind = form->kind,
                                         .received = form->received ? form->received : time(NULL)};
    if (!random_digits(added.id, ATTEMPT_ID_LENGTH, error) || !transaction_begin(store, error))
        return false;
    bool is_added = prune(store, added.received, error) &&
                    insert_attempt(store, &added, form, error) && check_in_place(store, error);
    if (!transaction_end(store, is_added, error))
        return false;
    if (form->kind == ATTEMPT_HAND_IN)
        note_receipts(store, 1);
    *attempt = added;
    added = (struct attempt){0};
    return true;
}

bool store_find(struct store *store, const char *id, struct attempt *attempt, struct error *error) {
    const struct argument *arguments = ARGUMENTS(SQL_TEXT(id));
    struct query query = query_begin(store, SELECT_ATTEMPTS " WHERE id = ?", arguments);
    *attempt = query_next(&query) ? attempt_in(&query) : (struct attempt){0};
    return query_end(&query, error);
}

// A "+" keeps SQLite from the index of kinds, which would have it read nearly every row.
bool store_list(struct store *store, struct attempt_filter filter, struct attempts *attempts,
                struct error *error) {
    AUTO_FREE char *whose = xformat("%s AND %s", filter.student ? "student = ?1" : "1",
                                    filter.problem ? "problem = ?2" : "1");
    AUTO_BUFFER struct buffer sql = {0};
    buffer_printf(&sql, SELECT_ATTEMPTS " WHERE received >= ?3 AND %s", whose);
    if (filter.only_hand_ins)
        buffer_add(&sql, " AND +kind = 0");
    if (filter.only_unfinished)
        buffer_add(&sql, " AND status != 2");
    if (filter.only_counting)
        buffer_printf(&sql,
                      " AND number IN (SELECT max(number) FROM attempts WHERE +kind = 0 AND %s"
                      " GROUP BY student, problem)",
                      whose);
    buffer_add(&sql, " ORDER BY number");
    struct query query = query_begin(
        store, sql.data,
        ARGUMENTS(SQL_TEXT(filter.student), SQL_TEXT(filter.problem), SQL_INTEGER(filter.since)));
    while (query_next(&query))
        *PUSH(attempts->items, attempts->count) = attempt_in(&query);
    return query_end(&query, error);
}

bool store_space(struct store *store, const char *student, bool of_hand_ins, int64_t *bytes,
                 struct error *error) {
    struct query query =
        query_begin(store,
                    "SELECT sum(length(bytes)) FROM attempts JOIN files ON attempt = number"
                    " WHERE student = ? AND (kind = 0) = ? AND (kind = 0 OR received >= ?)",
                    ARGUMENTS(SQL_TEXT(student), SQL_INTEGER(of_hand_ins),
                              SQL_INTEGER(time(NULL) - TRY_LIFE_SECONDS)));
    *bytes = query_next(&query) ? query_integer(&query, 0) : 0;
    return query_end(&query, error);
}

bool store_read_form(struct store *store, const char *id, struct upload_form *form,
                     struct error *error) {
    struct query query = query_begin(store,
                                     "SELECT kind, problem, name IS NULL, name, bytes FROM attempts"
                                     " LEFT JOIN files ON attempt = number WHERE id = ?"
                                     " ORDER BY files.rowid",
                                     ARGUMENTS(SQL_TEXT(id)));
    while (query_next(&query)) {
        form->kind = (enum attempt_kind)query_integer(&query, 0);
        if (!form->problem)
            form->problem = xstrdup(query_text(&query, 1));
        if (query_integer(&query, 2)) {
            query_bytes(&query, 4, &form->input);
            continue;
        }
        struct uploaded_file *file = PUSH(form->files, form->count);
        *file = (struct uploaded_file){.name = xstrdup(query_text(&query, 3))};
        query_bytes(&query, 4, &file->bytes);
    }
    return query_end(&query, error) &&
           (form->problem || fail(error, ERROR_INPUT, "attempt %s is no longer kept", id));
}

bool store_set_status(struct store *store, const char *id, enum attempt_status status,
                      struct error *error) {
    return database_run(store, "UPDATE attempts SET status = ? WHERE id = ?",
                        ARGUMENTS(SQL_INTEGER(status), SQL_TEXT(id)), error);
}

// The status comes last, so an attempt that is cut off in between is judged again.
bool store_finish(struct store *store, const struct attempt *attempt, const json_t *shown,
                  struct error *error) {
    const struct gist *gist = &attempt->gist;
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_json(&text, shown ? shown : json_null());
    return database_run(store, "REPLACE INTO shown SELECT number, ? FROM attempts WHERE id = ?",
                        ARGUMENTS(SQL_TEXT(text.data), SQL_TEXT(attempt->id)), error) &&
           database_run(store,
                        "UPDATE attempts SET status = 2, rules = ?, score = iif(?, ?, NULL),"
                        " max_score = ?, verdict = ?, failure = ?, case_name = ? WHERE id = ?",
                        ARGUMENTS(SQL_TEXT(attempt->rules.hex), SQL_INTEGER(gist->has_score),
                                  SQL_REAL(gist->score), SQL_REAL(gist->max_score),
                                  SQL_TEXT(gist->verdict), SQL_TEXT(gist->failure),
                                  SQL_TEXT(gist->case_name), SQL_TEXT(attempt->id)),
                        error);
}

bool store_read_shown(struct store *store, const char *id, json_t **shown, struct error *error) {
    struct query query =
        query_begin(store, "SELECT json FROM attempts JOIN shown ON attempt = number WHERE id = ?",
                    ARGUMENTS(SQL_TEXT(id)));
    *shown = query_next(&query) ? json_loads(query_text(&query, 0), JSON_ALLOW_NUL, NULL) : NULL;
    return query_end(&query, error);
}

void upload_form_free(struct upload_form *form) {
    for (size_t i = 0; i < form->count; i++) {
        free(form->files[i].name);
        buffer_free(&form->files[i].bytes);
    }
    free(form->files);
    free(form->problem);
    buffer_free(&form->input);
    *form = (struct upload_form){0};
}

void attempt_free(struct attempt *attempt) {
    free(attempt->student);
    free(attempt->problem);
    free(attempt->gist.failure);
    free(attempt->gist.case_name);
    *attempt = (struct attempt){0};
}

void attempts_free(struct attempts *attempts) {
    for (size_t i = 0; i < attempts->count; i++)
        attempt_free(&attempts->items[i]);
    free(attempts->items);
    *attempts = (struct attempts){0};
}
