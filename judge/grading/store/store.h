// The data folder of `judge serve`: who may sign in, and all that they handed in.
//
// Theory of operation
//
// It is one SQLite database. The server writes it, and `judge grade` reads it as a download. An
// attempt's files and its time are facts, and are on the disk before store_add returns. Its ruling
// is only what the student was shown, and can be made again: no grade comes from it.
//
// Every function is thread-safe. A full disk is an ERROR_HOST, and changes nothing.
#pragma once

#include <time.h>

#include "base/json.h"
#include "grading/roster/roster.h"

struct store;

// Makes the folder if need be, and refuses one that another server is using. With a NULL folder,
// only the latest attempts are kept, and none outlasts the process. Attempts that were running are
// queued again.
struct store *store_open(const char *folder, struct error *error);
// For `judge grade`. A server may be using the folder, and it need not be writable.
struct store *store_open_to_read(const char *folder, struct error *error);
void store_close(struct store *store);
// It is one even if its database has gone.
bool is_data_folder(const char *path);
// Refuses a folder that holds the hand-ins for another assignment. `operand` is the command's
// first, which may be an assignment file, and `problems` are ids.
bool store_dedicate(struct store *store, const char *operand, const struct strings *problems,
                    struct error *error);
// That of the assignment's file, when it was last served; or "". The caller frees it.
bool store_title(struct store *store, char **title, struct error *error);

// Who asks.

#define TOKEN_LENGTH 32

enum role {
    ROLE_NOBODY,
    ROLE_GUEST, // anybody, on a practice server
    ROLE_STUDENT,
    ROLE_TEACHER,
};

// Starts as {0}.
struct person {
    enum role role;
    char *id, *name; // "" unless it is a student
    char token[TOKEN_LENGTH + 1];
};
#define AUTO_PERSON AUTO(person_free)

struct people {
    struct person *items;
    size_t count;
};
#define AUTO_PEOPLE AUTO(people_free)

// Gives a token to each member who has none. Anybody else can no longer sign in, and keeps their
// work.
bool store_enrol(struct store *store, const struct roster *roster, struct error *error);
// The student's old link stops working.
bool store_renew_token(struct store *store, const char *id, struct error *error);
// The role is ROLE_NOBODY if no token is that one. It takes the same time for any wrong token.
bool store_sign_in(struct store *store, const char *token, struct person *person,
                   struct error *error);
bool store_teacher(struct store *store, struct person *teacher, struct error *error);
bool store_students(struct store *store, struct people *students, struct error *error);
// With those who have left the roster, and without tokens.
bool store_everyone(struct store *store, struct people *students, struct error *error);
// Writes links.csv. A link is `prefix` and then the token.
bool store_write_links(struct store *store, const char *prefix, struct error *error);
// NULL if nobody has that id.
const struct person *people_find(const struct people *people, const char *id);
void person_free(struct person *person);
void people_free(struct people *people);

// What they send.

#define ATTEMPT_ID_LENGTH 24

// Only a hand-in counts, and only hand-ins are kept for long.
enum attempt_kind {
    ATTEMPT_HAND_IN,
    ATTEMPT_SAMPLES,
    ATTEMPT_OWN_INPUT,
};

enum attempt_status {
    ATTEMPT_QUEUED,
    ATTEMPT_RUNNING,
    ATTEMPT_DONE,
};

struct uploaded_file {
    char *name; // a relative path in UTF-8, with no "." or ".." in it
    struct buffer bytes;
};

// Starts as {0}.
struct upload_form {
    enum attempt_kind kind;
    char *problem;       // its id
    struct buffer input; // for ATTEMPT_OWN_INPUT
    time_t received;     // when its last byte came; 0 for now
    struct uploaded_file *files;
    size_t count;
};
#define AUTO_UPLOAD_FORM AUTO(upload_form_free)

// The gist of a ruling, for lists.
struct gist {
    bool has_score; // false if it is held, unreadable, or a judge error
    double score, max_score;
    char verdict[8];           // such as "WA"; or ""
    char *failure, *case_name; // for the teacher: the kind of failure, and its case; or NULL
};

// Starts as {0}.
struct attempt {
    char id[ATTEMPT_ID_LENGTH + 1]; // random; "" for none
    char *student, *problem;
    enum attempt_kind kind;
    time_t received;
    enum attempt_status status;
    struct hash rules; // of the problem, when it was judged
    struct gist gist;
};
#define AUTO_ATTEMPT AUTO(attempt_free)

struct attempts {
    struct attempt *items;
    size_t count;
};
#define AUTO_ATTEMPTS AUTO(attempts_free)

// A NULL string matches any.
struct attempt_filter {
    const char *student, *problem;
    bool only_hand_ins, only_unfinished;
    bool only_counting; // each student's last hand-in for each problem
    time_t since;
};

bool store_add(struct store *store, const char *student, const struct upload_form *form,
               struct attempt *attempt, struct error *error);
// Leaves the attempt empty if none has that id.
bool store_find(struct store *store, const char *id, struct attempt *attempt, struct error *error);
// Oldest first.
bool store_list(struct store *store, struct attempt_filter filter, struct attempts *attempts,
                struct error *error);
// Of the files that are kept for that student's hand-ins, or else for their tries.
bool store_space(struct store *store, const char *student, bool of_hand_ins, int64_t *bytes,
                 struct error *error);
bool store_read_form(struct store *store, const char *id, struct upload_form *form,
                     struct error *error);
bool store_set_status(struct store *store, const char *id, enum attempt_status status,
                      struct error *error);
// Keeps the attempt's `rules` and `gist`, and makes it done. `shown` is all that its student may
// see: {"report", "html"}.
bool store_finish(struct store *store, const struct attempt *attempt, const json_t *shown,
                  struct error *error);
// Sets `shown` to NULL if it has never been judged.
bool store_read_shown(struct store *store, const char *id, json_t **shown, struct error *error);
void upload_form_free(struct upload_form *form);
void attempt_free(struct attempt *attempt);
void attempts_free(struct attempts *attempts);

// The seed of the cases that students try. It is random, and kept for the life of the folder.
bool store_practice_seed(struct store *store, int64_t *seed, struct error *error);
