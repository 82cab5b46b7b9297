#include "grading/results/set_scores.h"

struct ledger {
    const json_t *briefs, *problems;
    const struct records *records;
    json_t *before, *now; // each maps a row's key to the "work" of a brief
};

// Another judge, or another pick, may choose other texts from the same files. That is no new work.
static bool has_new_work(const json_t *seen, const json_t *work, const json_t *problems,
                         size_t problem) {
    if (equal(member_string(seen, "files"), member_string(work, "files")))
        return false;
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const char *id = member_string(json_array_get(problems, i), "id");
        if ((problem != i && problem != WHOLE_ASSIGNMENT) ||
            !json_object_get(json_object_get(work, "answered"), id))
            continue;
        if (!json_object_get(json_object_get(seen, "answered"), id) ||
            !json_equal(json_array_get(json_object_get(seen, "texts"), i),
                        json_array_get(json_object_get(work, "texts"), i)))
            return true;
    }
    return false;
}

// A row is known by what it says, wherever it stands. Its twin is another row.
static struct hash key_of(const struct ledger *ledger, const struct adjustment *row,
                          const char *author) {
    AUTO_FREE char *score = xformat("%.2f", row->score);
    for (int twin = 0;; twin++) {
        struct digest digest = digest_begin();
        digest_string(&digest, row->student);
        digest_string(&digest, author);
        digest_string(&digest, member_string(json_array_get(ledger->problems, row->problem), "id"));
        digest_string(&digest, score);
        digest_string(&digest, row->comment);
        digest_integer(&digest, twin);
        const struct hash key = digest_end(&digest);
        if (!json_object_get(ledger->now, key.hex))
            return key;
    }
}

// A new row was written for what the last run showed.
static bool is_outdated(const struct ledger *ledger, const struct adjustment *row,
                        const char *author) {
    const struct stored_record *record = records_find(ledger->records, author);
    if (!record)
        return false;
    const struct hash key = key_of(ledger, row, author);
    json_t *work = json_object_get(record->brief, "work");
    json_t *seen = json_object_get(ledger->before, key.hex);
    if (!seen)
        seen = json_object_get(json_object_get(ledger->briefs, author), "work");
    json_object_set(ledger->now, key.hex, seen ? seen : work);
    return seen && has_new_work(seen, work, ledger->problems, row->problem);
}

bool set_scores_review(const struct folder *folder, const json_t *briefs,
                       const struct records *records, const json_t *problems,
                       struct adjustments *adjustments, struct error *error) {
    json_auto_t *before = folder_get_json(folder, SCORES_FILE), *now = json_object();
    const struct ledger ledger = {
        .briefs = briefs, .problems = problems, .records = records, .before = before, .now = now};
    for (struct adjustment *row = adjustments->items; row < adjustments->items + adjustments->count;
         row++) {
        if (!row->has_score || row->is_group)
            continue;
        row->is_outdated = is_outdated(&ledger, row, row->student);
        if (adjustment_alias(row))
            row->is_outdated |= is_outdated(&ledger, row, adjustment_alias(row));
    }
    return folder_put_json(folder, SCORES_FILE, now, error);
}
