// Makes, checks and opens the folder. docs/result-folder.md describes its files.
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "grading/assignment.h"
#include "grading/store/database.h"

#define APPLICATION_ID 0x4a756467 // "Judg"
#define FORMAT 1
#define LOG_FILE DATABASE_FILE "-wal"
#define RECEIPTS_FILE "judge.receipts"
#define PAGE_BYTES 4096
#define BUSY_TIMEOUT_MS 5000
// Few enough that a double, as in JavaScript, holds the seed exactly.
#define SEED_DIGITS 12

// Lists read only `attempts`, so all that is large lies in other tables.
static const char schema[] =
    "CREATE TABLE course (teacher_token TEXT NOT NULL, practice_seed INTEGER NOT NULL,"
    " file TEXT, title TEXT);"
    "CREATE TABLE students (id TEXT PRIMARY KEY, name TEXT NOT NULL, token TEXT NOT NULL,"
    " place INTEGER);"
    "CREATE TABLE attempts (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,"
    " student TEXT NOT NULL, problem TEXT NOT NULL, kind INTEGER NOT NULL,"
    " received INTEGER NOT NULL, status INTEGER NOT NULL, rules TEXT, score REAL, max_score REAL,"
    " verdict TEXT, failure TEXT, case_name TEXT);"
    "CREATE INDEX by_student ON attempts (student, problem, kind);"
    "CREATE INDEX by_kind ON attempts (kind, received);"
    "CREATE INDEX unfinished ON attempts (number) WHERE status != 2;"
    "CREATE TABLE files (attempt INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,"
    " name TEXT, bytes BLOB NOT NULL);"
    "CREATE INDEX by_attempt ON files (attempt);"
    "CREATE TABLE shown (attempt INTEGER PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,"
    " json TEXT NOT NULL);";

static bool has_file(const char *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder, name);
    struct stat status;
    return lstat(path, &status) == 0;
}

bool is_data_folder(const char *path) {
    AUTO_LINES struct lines links = lines_open_in(path, LINKS_FILE);
    return has_file(path, DATABASE_FILE) || has_file(path, LOG_FILE) ||
           has_file(path, RECEIPTS_FILE) ||
           (lines_next(&links) && starts_with(links.line.data, "id,name,link") &&
            lines_next(&links) && strstr(links.line.data, "/s/"));
}

static struct store *store_new(const char *folder) {
    struct store *store = xmalloc(sizeof *store);
    *store = (struct store){.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
                            .folder = folder ? xstrdup(folder) : NULL,
                            .path = folder ? path_join(folder, DATABASE_FILE)
                                           : xstrdup("the temporary database"),
                            .folder_lock = -1};
    return store;
}

static void disconnect(struct store *store) {
    sqlite3_close(store->connection);
    store->connection = NULL;
}

void store_close(struct store *store) {
    if (!store)
        return;
    disconnect(store);
    scratch_remove(&store->copy);
    close_indirect(&store->folder_lock);
    free(store->folder);
    free(store->path);
    free(store);
}

static bool connect_to(struct store *store, const char *path, int mode, struct error *error) {
    // SQLite would take a name that starts with "file:" for a URI.
    AUTO_FREE char *plain = *path ? path_join(".", path) : xstrdup("");
    if (sqlite3_open_v2(plain, &store->connection, mode | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        errno = sqlite3_system_errno(store->connection);
        return fail_errno(error, ERROR_INPUT, "cannot open %s", store->path);
    }
    sqlite3_busy_timeout(store->connection, BUSY_TIMEOUT_MS);
    return database_script(store,
                           "PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON;"
                           "PRAGMA cache_size = -2048; PRAGMA synchronous = NORMAL",
                           error);
}

static bool create_tables(struct store *store, struct error *error) {
    char token[TOKEN_LENGTH + 1], seed[SEED_DIGITS + 1];
    AUTO_FREE char *marks =
        xformat("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, FORMAT);
    if (!random_digits(token, TOKEN_LENGTH, error) || !random_digits(seed, SEED_DIGITS, error) ||
        !transaction_begin(store, error))
        return false;
    bool is_made =
        database_script(store, marks, error) && database_script(store, schema, error) &&
        database_run(store, "INSERT INTO course VALUES (?, ?, NULL, NULL)",
                     ARGUMENTS(SQL_TEXT(token), SQL_INTEGER(strtoll(seed, NULL, 16))), error);
    return transaction_end(store, is_made, error);
}

// It gets its name only when it is whole, so an empty one is always damage.
static bool create_database(struct store *store, struct error *error) {
    AUTO_FREE char *draft = path_join(store->folder, "." DATABASE_FILE);
    AUTO_FREE char *parent = path_join(store->folder, "..");
    bool is_made =
        write_file(draft, "", 0, error) && connect_to(store, draft, SQLITE_OPEN_READWRITE, error) &&
        database_script(store, "PRAGMA page_size = 4096; PRAGMA journal_mode = MEMORY", error) &&
        create_tables(store, error);
    disconnect(store);
    if (is_made && rename(draft, store->path) != 0)
        return fail_errno(error, ERROR_HOST, "cannot make %s", store->path);
    struct error unused; // The parent may be one that cannot be read.
    sync_path(parent, &unused);
    return is_made && sync_path(store->folder, error);
}

// SQLite takes a file that is empty or absent for a new database, and deletes the log beside it.
static bool check_present(const struct store *store, struct error *error) {
    struct stat status;
    if (stat(store->path, &status) != 0)
        return errno == ENOENT ? fail(error, ERROR_INPUT,
                                      "%s has gone, with the hand-ins in it; restore the folder "
                                      "from a copy",
                                      store->path)
                               : fail_errno(error, ERROR_INPUT, "cannot read %s", store->path);
    if (!status.st_size)
        return fail(error, ERROR_INPUT, "%s is empty; restore the folder from a copy", store->path);
    // What is missing of a last page would read as zeros, unless the log has that page.
    AUTO_FREE char *log_path = path_join(store->folder, LOG_FILE);
    struct stat log;
    return status.st_size % PAGE_BYTES == 0 || (stat(log_path, &log) == 0 && log.st_size) ||
           fail(error, ERROR_INPUT,
                "%s is cut short, or is no database of `judge serve`; restore the folder from a "
                "copy",
                store->path);
}

// It is written after the hand-in and never synced, so it may be too low but not too high.
void note_receipts(struct store *store, int more) {
    if (!store->folder)
        return;
    AUTO_FREE char *path = path_join(store->folder, RECEIPTS_FILE);
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    pthread_mutex_lock(&store->lock);
    store->receipts += more;
    if (file >= 0)
        dprintf(file, "%lld\n", (long long)store->receipts);
    pthread_mutex_unlock(&store->lock);
}

// The latest hand-ins are in the log alone, and SQLite does not miss a log that is cut or gone.
static bool check_receipts(struct store *store, struct error *error) {
    AUTO_LINES struct lines noted = lines_open_in(store->folder, RECEIPTS_FILE);
    int64_t receipts = lines_next(&noted) ? strtoll(noted.line.data, NULL, 10) : 0;
    if (!database_number(store, "SELECT count(*) FROM attempts WHERE kind = 0", &store->receipts,
                         error))
        return false;
    return store->receipts >= receipts ||
           fail(error, ERROR_INPUT,
                "%s holds %lld of the %lld hand-ins that were received; restore the whole folder, "
                "with " LOG_FILE ", or delete " RECEIPTS_FILE " to do without the rest",
                store->path, (long long)store->receipts, (long long)receipts);
}

static bool check_database(struct store *store, struct error *error) {
    int64_t application, format, is_sound;
    if (!database_number(store, "PRAGMA application_id", &application, error) ||
        !database_number(store, "PRAGMA user_version", &format, error))
        return false;
    if (application != APPLICATION_ID || format < 1)
        return fail(error, ERROR_INPUT, "%s is no database of `judge serve`", store->path);
    if (format > FORMAT)
        return fail(error, ERROR_INPUT,
                    "%s was written by a later version of the judge; upgrade this one",
                    store->path);
    if (!database_number(store, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)", &is_sound,
                         error))
        return false;
    if (!is_sound)
        return fail(error, ERROR_INPUT, "%s is damaged; restore the folder from a copy",
                    store->path);
    return check_receipts(store, error);
}

static bool make_private(const char *folder, struct error *error) {
    if (chmod(folder, 0700) != 0)
        return fail_errno(error, ERROR_INPUT, "cannot make %s private", folder);
    for (const char *const *name =
             WORDS(DATABASE_FILE, LOG_FILE, DATABASE_FILE "-shm", RECEIPTS_FILE, LINKS_FILE);
         *name; name++) {
        AUTO_FREE char *path = path_join(folder, *name);
        if (chmod(path, 0600) != 0 && errno != ENOENT)
            return fail_errno(error, ERROR_INPUT, "cannot make %s private", path);
    }
    return true;
}

static bool lock_folder(struct store *store, struct error *error) {
    store->folder_lock = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->folder_lock < 0)
        return fail_errno(error, ERROR_INPUT, "cannot open %s", store->folder);
    return flock(store->folder_lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fail(error, ERROR_INPUT, "another `judge serve` is using %s", store->folder);
}

static const char *const live_files[] = {DATABASE_FILE, LOG_FILE};

static ino_t inode_of(const struct store *store, const char *name) {
    struct stat status;
    return fstatat(store->folder_lock, name, &status, 0) == 0 ? status.st_ino : 0;
}

bool check_in_place(const struct store *store, struct error *error) {
    for (size_t i = 0; store->folder && i < COUNT(live_files); i++)
        if (inode_of(store, live_files[i]) != store->inodes[i])
            return fail(error, ERROR_HOST,
                        "%s/%s was deleted or replaced while the server ran, so no more work is "
                        "taken; stop the server, and restore the folder from a copy",
                        store->folder, live_files[i]);
    return true;
}

static bool open_to_serve(struct store *store, struct error *error) {
    const char *folder = store->folder;
    if (!make_folders(folder, error) || !lock_folder(store, error))
        return false;
    if (!is_data_folder(folder) && !(make_empty_folder(folder, error) &&
                                     make_private(folder, error) && create_database(store, error)))
        return false;
    if (!check_present(store, error) || !make_private(folder, error) ||
        !connect_to(store, store->path, SQLITE_OPEN_READWRITE, error) ||
        !check_database(store, error))
        return false;
    note_receipts(store, 0);
    // "status != 2" lets SQLite use the index of unfinished attempts.
    bool is_open =
        database_script(store,
                        "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8388608;"
                        "UPDATE attempts SET status = 0 WHERE status != 2 AND status = 1",
                        error);
    for (size_t i = 0; i < COUNT(live_files); i++)
        store->inodes[i] = inode_of(store, live_files[i]);
    return is_open;
}

struct store *store_open(const char *folder, struct error *error) {
    struct store *store = store_new(folder);
    // With no name, SQLite makes a file that is deleted at once.
    if (folder ? open_to_serve(store, error)
               : connect_to(store, "", SQLITE_OPEN_READWRITE, error) && create_tables(store, error))
        return store;
    store_close(store);
    return NULL;
}

static bool copy_in(const struct store *store, const char *name, struct error *error) {
    AUTO_FREE char *path = path_join(store->folder, name);
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT || fail_errno(error, ERROR_INPUT, "cannot read %s", path);
    return write_below(store->copy->path, name, blob_of_file(file), error);
}

static bool connect_to_read(struct store *store, struct error *error) {
    if (connect_to(store, store->path, SQLITE_OPEN_READONLY, error))
        return true;
    // Even a reader makes an index of the log beside it.
    if (access(store->folder, W_OK) == 0)
        return false;
    disconnect(store);
    store->copy = scratch_make(NULL, error);
    if (!store->copy || !copy_in(store, DATABASE_FILE, error) || !copy_in(store, LOG_FILE, error))
        return false;
    AUTO_FREE char *copy = path_join(store->copy->path, DATABASE_FILE);
    return connect_to(store, copy, SQLITE_OPEN_READONLY, error);
}

struct store *store_open_to_read(const char *folder, struct error *error) {
    struct store *store = store_new(folder);
    if (check_present(store, error) && connect_to_read(store, error) &&
        check_database(store, error))
        return store;
    store_close(store);
    return NULL;
}

bool store_practice_seed(struct store *store, int64_t *seed, struct error *error) {
    return database_number(store, "SELECT practice_seed FROM course", seed, error);
}

bool store_title(struct store *store, char **title, struct error *error) {
    struct query query = query_begin(store, "SELECT title FROM course", NULL);
    *title = xstrdup(query_next(&query) ? query_text(&query, 0) : "");
    return query_end(&query, error);
}

// Two labs may well both have a q1, so the assignment's file must agree too: by its place, or else
// by its title, or for want of one by its name.
static bool check_same_file(struct store *store, const char *file, const char *title,
                            struct error *error) {
    struct query query = query_begin(store, "SELECT file, title FROM course", NULL);
    bool has_row = query_next(&query);
    AUTO_FREE char *old_file = xstrdup(has_row ? query_text(&query, 0) : "");
    bool has_same_title = has_row && equal(title, query_text(&query, 1));
    if (!query_end(&query, error))
        return false;
    return !*old_file || !*file || equal(file, old_file) ||
           (has_same_title && (*title || equal(path_name(file), path_name(old_file)))) ||
           fail(error, ERROR_INPUT,
                "%s holds the hand-ins for another assignment, %s; serve that file, or choose "
                "another --data",
                store->folder, old_file);
}

bool store_dedicate(struct store *store, const char *operand, const struct strings *problems,
                    struct error *error) {
    if (!store->folder)
        return true;
    AUTO_ASSIGNMENT_FILE struct assignment_file plan = {0};
    AUTO_FREE char *file = is_assignment_file(operand) ? realpath(operand, NULL) : NULL;
    if (file && !assignment_file_read(operand, &plan, error))
        return false;
    AUTO_STRINGS struct strings answered = {0};
    bool shares_one = false;
    struct query query =
        query_begin(store, "SELECT DISTINCT problem FROM attempts WHERE kind = 0", NULL);
    while (query_next(&query)) {
        strings_add(&answered, query_text(&query, 0));
        shares_one |= strings_contain(problems, query_text(&query, 0));
    }
    if (!query_end(&query, error))
        return false;
    AUTO_FREE char *list = names_list_some(&answered);
    if (answered.count && !shares_one)
        return fail(error, ERROR_INPUT,
                    "%s holds the hand-ins for another assignment, with the problems %s; keep one "
                    "of those, or choose another --data",
                    store->folder, list);
    if (answered.count &&
        !check_same_file(store, file ? file : "", plan.title ? plan.title : "", error))
        return false;
    return !file || database_run(store, "UPDATE course SET file = ?, title = ?",
                                 ARGUMENTS(SQL_TEXT(file), SQL_TEXT(plan.title)), error);
}
