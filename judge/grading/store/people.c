// Who may sign in. A student's `place` is their row of the roster, and NULL once they have left it.
#include <fcntl.h>
#include <nettle/memops.h>
#include <unistd.h>

#include "base/files.h"
#include "grading/store/database.h"

static struct person person_in(const struct query *query, enum role role) {
    struct person person = {
        .role = role, .id = xstrdup(query_text(query, 0)), .name = xstrdup(query_text(query, 1))};
    snprintf(person.token, sizeof person.token, "%s", query_text(query, 2));
    return person;
}

static bool enrol_all(struct store *store, const struct roster *roster, struct error *error) {
    if (!database_run(store, "UPDATE students SET place = NULL", NULL, error))
        return false;
    for (size_t i = 0; i < roster->count; i++) {
        const struct member *member = &roster->members[i];
        char token[TOKEN_LENGTH + 1];
        if (!random_digits(token, TOKEN_LENGTH, error) ||
            !database_run(store,
                          "INSERT INTO students VALUES (?1, ?2, ?3, ?4)"
                          " ON CONFLICT (id) DO UPDATE SET name = ?2, place = ?4",
                          ARGUMENTS(SQL_TEXT(member->id), SQL_TEXT(member->name), SQL_TEXT(token),
                                    SQL_INTEGER((int64_t)i)),
                          error))
            return false;
    }
    return true;
}

bool store_enrol(struct store *store, const struct roster *roster, struct error *error) {
    return transaction_begin(store, error) &&
           transaction_end(store, enrol_all(store, roster, error), error);
}

bool store_renew_token(struct store *store, const char *id, struct error *error) {
    char token[TOKEN_LENGTH + 1];
    if (!random_digits(token, TOKEN_LENGTH, error) || !transaction_begin(store, error))
        return false;
    bool is_renewed = database_run(store, "UPDATE students SET token = ? WHERE id = ?",
                                   ARGUMENTS(SQL_TEXT(token), SQL_TEXT(id)), error) &&
                      (sqlite3_changes(store->connection) ||
                       fail(error, ERROR_INPUT, "no student has the id %s", id));
    return transaction_end(store, is_renewed, error);
}

// An index would stop at the first wrong digit, so every token is compared, and in full.
bool store_sign_in(struct store *store, const char *token, struct person *person,
                   struct error *error) {
    *person = (struct person){0};
    if (strlen(token) != TOKEN_LENGTH)
        return true;
    struct query query =
        query_begin(store,
                    "SELECT id, name, token, 0 FROM students WHERE place IS NOT NULL"
                    " UNION ALL SELECT '', '', teacher_token, 1 FROM course",
                    NULL);
    while (query_next(&query)) {
        const char *known = query_text(&query, 2);
        if (strlen(known) == TOKEN_LENGTH && memeql_sec(known, token, TOKEN_LENGTH) && !person->id)
            *person = person_in(&query, query_integer(&query, 3) ? ROLE_TEACHER : ROLE_STUDENT);
    }
    return query_end(&query, error);
}

bool store_teacher(struct store *store, struct person *teacher, struct error *error) {
    struct query query = query_begin(store, "SELECT '', '', teacher_token FROM course", NULL);
    if (query_next(&query))
        *teacher = person_in(&query, ROLE_TEACHER);
    return query_end(&query, error);
}

static bool list_people(struct store *store, const char *sql, struct people *people,
                        struct error *error) {
    struct query query = query_begin(store, sql, NULL);
    while (query_next(&query))
        *PUSH(people->items, people->count) = person_in(&query, ROLE_STUDENT);
    return query_end(&query, error);
}

bool store_students(struct store *store, struct people *students, struct error *error) {
    return list_people(
        store, "SELECT id, name, token FROM students WHERE place IS NOT NULL ORDER BY place",
        students, error);
}

bool store_everyone(struct store *store, struct people *students, struct error *error) {
    return list_people(store, "SELECT id, name, '' FROM students ORDER BY id", students, error);
}

static bool replace_links(const char *folder, const struct buffer *text, struct error *error) {
    AUTO_FREE char *draft = path_join(folder, "." LINKS_FILE);
    AUTO_FREE char *path = path_join(folder, LINKS_FILE);
    unlink(draft);
    AUTO_CLOSE int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0 && write_all(file, text->data, text->length) && fsync(file) == 0 &&
        rename(draft, path) == 0)
        return true;
    fail_errno(error, ERROR_HOST, "cannot write %s", path);
    unlink(draft);
    return false;
}

static bool write_links(struct store *store, const char *prefix, struct error *error) {
    AUTO_PEOPLE struct people students = {0};
    if (!store_students(store, &students, error))
        return false;
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, "id,name,link\n");
    for (size_t i = 0; i < students.count; i++) {
        const struct person *student = &students.items[i];
        AUTO_FREE char *link = xformat("%s%s", prefix, student->token);
        const char *const cells[] = {student->id, student->name, link};
        for (size_t j = 0; j < COUNT(cells); j++) {
            sheet_add_plain_cell(&text, cells[j]);
            buffer_add(&text, j + 1 < COUNT(cells) ? "," : "\n");
        }
    }
    return replace_links(store->folder, &text, error);
}

// The lock keeps an older list from replacing a newer.
bool store_write_links(struct store *store, const char *prefix, struct error *error) {
    pthread_mutex_lock(&store->lock);
    bool is_written = !store->folder || write_links(store, prefix, error);
    pthread_mutex_unlock(&store->lock);
    return is_written;
}

void person_free(struct person *person) {
    free(person->id);
    free(person->name);
    *person = (struct person){0};
}

const struct person *people_find(const struct people *people, const char *id) {
    for (size_t i = 0; i < people->count; i++)
        if (equal(people->items[i].id, id))
            return &people->items[i];
    return NULL;
}

void people_free(struct people *people) {
    for (size_t i = 0; i < people->count; i++)
        person_free(&people->items[i]);
    free(people->items);
    *people = (struct people){0};
}
