// The files of a download, be it a folder, an archive or a data folder. Nothing is ever extracted
// under its own name: code goes into one blob file, and names are only strings. No link is
// followed.
#pragma once

#include "base/blob.h"
#include "base/digest.h"
#include "base/json.h"
#include "grading/assignment.h"
#include "grading/download/documents.h"
#include "grading/download/names.h"
#include "grading/roster/roster.h"
#include "grading/store/store.h"
#include "lang/source.h"

// download.c

// An archive inside the download is listed as a folder: "ada.zip/", "ada.zip/paths.c".
struct submitted_file {
    char *name;       // its path, in UTF-8; a folder's ends with a slash
    char *error_text; // why it cannot be read, as in "is a link"; or NULL
    bool is_kept;     // it has its bytes, as code, a receipt or a file that make may need
    bool is_operand;  // the command line names it, so it counts whatever its ending
    bool of_attempt;  // a later attempt replaces it
    struct blob bytes;
    struct copy_name copy; // of a file that is not kept; `bytes` has it, if it came in this run
    size_t arrival;
};

// How the `error_text` starts at which a student's files became too many. The rest are not listed.
#define PAST_ALLOWANCE "takes the student's files past"

// What the data folder of `judge serve` says beside its files. Those of each hand-in lie in a
// folder that is named for its id, which no student can choose.
struct served {
    char *title;              // NULL for any other download
    struct attempts hand_ins; // those that count, oldest first
    struct people enrolled, everyone;
    int64_t practice_seed;
};

// Starts as {.assignment}, or as {0} for one person's submission.
struct download {
    const struct assignment *assignment;
    struct submitted_file *entries; // sorted by path
    size_t count;
    struct blob_store store, documents;
    bool has_undecoded_names;
    bool keeps_data; // a problem is built by make, which may need files that are no code
    struct served served;
};

// The folder `results` is left out, should it lie inside. Only a fault or an excess of the whole
// download is an error; that of one entry or one student is an entry's `error_text`.
bool download_read(const char *path, const char *results, struct download *download,
                   struct error *error);
void download_free(struct download *download);
// `folder` ends with a slash.
void download_put_in_folder(struct download *download, const char *folder);
// Adds every name, and all that was kept.
bool download_digest(const struct download *download, struct digest *digest, struct error *error);

// submission.c

// The copy has strings of its own, and shares the bytes.
struct submitted_file submitted_file_copy(const struct submitted_file *file, const char *name);
void submitted_file_free(struct submitted_file *file);
// Of two hand-ins that have the same names and code: false if a document differs. If none does,
// the `kept` files get each copy that only those which came `again` have.
bool submitted_files_share_documents(struct submitted_file *kept, size_t kept_count,
                                     const struct submitted_file *again, size_t again_count);

// Every path that one person handed in, with the bytes of its code untouched: nothing is chosen or
// decoded yet. It is named on the command line, and read with the limits of a download. Starts as
// {0}.
struct submission {
    const char *path; // the first operand
    struct submitted_file *files;
    size_t count;
    bool keeps_data;       // as in a download
    bool is_one_file;      // the first file was the only operand
    struct strings listed; // the names that an assignment asks for, if the caller adds them
    // Where the bytes lie, for each operand.
    struct operand_bytes {
        struct download download;
        struct buffer file;
    } * operands;
    size_t operand_count;
};
#define AUTO_SUBMISSION AUTO(submission_free)

// `paths` are files, folders and archives, and must outlive the submission.
bool submission_read(const struct problem *problem, const struct strings *paths,
                     const struct strings *headers, struct submission *submission,
                     struct error *error);
// Fails if a source or an archive cannot be read, since what is left might be judged wrongly.
bool submission_require_whole(const struct submission *submission, struct error *error);
// All its code, with the likeliest file first. Having no source is an input error.
bool submission_decode(const struct submission *submission, const bool takes[LANGUAGE_COUNT],
                       struct source *source, struct error *error);
void submission_free(struct submission *submission);

// blackboard.c: Blackboard's receipts. They hold the student's name, an id that may have
// underscores in it, and the true names of files that Blackboard renamed.

// NULL if the host failed.
json_t *receipts_read(const struct download *download, struct error *error);
// Corrects what origin_of made of `path`.
void receipts_apply(const json_t *receipts, const char *path, struct origin *origin);

// detect_layout.c: A name can often be read in several ways, since a student chooses its end and a
// group its start. The rest of the download and the roster tell which way is meant.
struct naming {
    const struct roster *roster;
    enum layout layout;             // the system that made the download
    size_t shortest_id, longest_id; // among the Canvas names that can be read in one way only
};

// Of the entries whose paths start with `wrapper`. `earlier` is the layout of the class that they
// are added to, if a system made it.
struct naming naming_find(const struct download *download, const char *wrapper,
                          const struct roster *roster, enum layout earlier);
// Like origin_of.
struct origin naming_read(const struct naming *naming, const char *path);

// Whose allowance an entry of a download draws on. This must be known before any
// student's archive is opened, so it goes by the outer names alone. It may split one student in
// two, which only allows more; class_gather later finds who the students are.

// Starts as {.assignment}.
struct owners {
    const struct assignment *assignment;
    struct buffer wrapper; // the folders that hold the whole class: "" or "lab3/"
    bool is_deepest;       // students lie directly in the wrapper
    size_t fits[LAYOUT_COUNT];
};

// Takes each path of the download in turn. A folder's ends with a slash.
void owners_note(struct owners *owners, const char *path);
// After all were noted: `id` is the same for all of one student's entries, and `attempt` is set.
// `id` is NULL for Blackboard's receipt, which no student writes.
struct origin owner_of(const struct owners *owners, const char *path);
