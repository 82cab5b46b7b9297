#include "grading/results/results.h"

struct ledger {
    const struct outline *outline;
    const struct records *records, *last_records;
    json_t *before, *now; // each maps a row's key to the "work" of a brief
};

static bool answers(const struct ledger *ledger, const json_t *work, const struct adjustment *row,
                    size_t problem) {
    // A mark is for all the work, like a row for the whole assignment.
    return (row->problem == problem || row->problem >= ledger->outline->count) &&
           json_object_get(json_object_get(work, "answered"),
                           ledger->outline->problems[problem].id);
}

// A new file that was not judged may be meant for any problem.
static bool has_stray_file(const json_t *seen, const json_t *work) {
    const char *key;
    const json_t *is_judged;
    json_object_foreach(json_object_get(work, "files"), key, is_judged) {
        if (json_is_false(is_judged) && !json_object_get(json_object_get(seen, "files"), key))
            return true;
    }
    return false;
}

// Earlier releases kept no documents, so the first copies are no news.
static bool has_new_document(const json_t *seen, const json_t *work) {
    const json_t *old = json_object_get(seen, "copies"), *value;
    const char *copy;
    json_object_foreach(json_object_get(work, "copies"), copy, value) {
        if (json_object_size(old) && !json_object_get(old, copy))
            return true;
    }
    return false;
}

static bool has_new_work(const struct ledger *ledger, const json_t *seen, const json_t *work,
                         const struct adjustment *row) {
    if (has_new_document(seen, work))
        return true;
    // Another judge, or another pick, may choose other texts from the same files.
    if (equal(member_string(seen, "all"), member_string(work, "all")))
        return false;
    for (size_t i = 0; i < ledger->outline->count; i++)
        if (answers(ledger, work, row, i) &&
            (!answers(ledger, seen, row, i) || has_stray_file(seen, work) ||
             !json_equal(json_array_get(json_object_get(seen, "texts"), i),
                         json_array_get(json_object_get(work, "texts"), i))))
            return true;
    return false;
}

// Of the work that the row is for; -1 if there is none.
static int days_late(const struct ledger *ledger, const json_t *work,
                     const struct adjustment *row) {
    int days = -1;
    for (size_t i = 0; i < ledger->outline->count; i++)
        if (answers(ledger, work, row, i))
            days =
                MAX(days,
                    (int)json_integer_value(json_array_get(json_object_get(work, "days_late"), i)));
    return days;
}

// A row that came before any work is an extension, and holds for all of it. On a server, where
// students hand in early and often, so is a "no" that came while nothing was late.
static bool is_later(const struct ledger *ledger, const json_t *seen, const struct brief *brief,
                     const struct adjustment *row) {
    int before = days_late(ledger, seen, row);
    int now = days_late(ledger, brief->work, row);
    // Canvas counts no days, but its newer file is the later.
    bool is_uncounted = now > 0 && brief->newest.attachment;
    bool is_extension = before < 0 || (before == 0 && !row->days_late && brief->is_served);
    return !is_extension && !brief->newest.is_untimed && (now > before || is_uncounted);
}

// A row is known by what it says, wherever it stands. Its twin is another row.
static struct hash key_of(const struct ledger *ledger, const struct adjustment *row,
                          enum grant grant, const char *author) {
    const double values[GRANT_COUNT] = {[GRANT_SCORE] = row->score,
                                        [GRANT_BONUS] = row->add,
                                        [GRANT_LATE] = row->days_late,
                                        [GRANT_LINE] = row->place.line};
    AUTO_FREE char *value = xformat("%d %.2f", (int)grant, values[grant]);
    for (int twin = 0;; twin++) {
        struct digest digest = digest_begin();
        digest_string(&digest, row->student);
        digest_string(&digest, author);
        digest_string(&digest, adjustment_subject(row, ledger->outline));
        digest_string(&digest, value);
        digest_string(&digest, row->comment);
        digest_integer(&digest, twin);
        const struct hash key = digest_end(&digest);
        if (!json_object_get(ledger->now, key.hex))
            return key;
    }
}

static bool is_for_mark(const struct ledger *ledger, const struct adjustment *row) {
    return row->problem != WHOLE_ASSIGNMENT && row->problem >= ledger->outline->count;
}

// A mark must not stand for a report, or become the whole grade for work, that this download lacks.
static bool has_lost_marked_work(const struct ledger *ledger, const json_t *seen,
                                 const json_t *work, const struct adjustment *row) {
    const json_t *value;
    const char *copy;
    json_object_foreach(json_object_get(seen, "copies"), copy, value) {
        if (!json_object_get(json_object_get(work, "copies"), copy))
            return true;
    }
    return days_late(ledger, seen, row) >= 0 && days_late(ledger, work, row) < 0;
}

// Whether the last run showed this very work, under any id. A mended roster moves work so.
static bool was_shown(const struct ledger *ledger, const json_t *work) {
    for (size_t i = 0; i < ledger->last_records->count; i++) {
        const json_t *old = ledger->last_records->items[i].brief.work;
        if (equal(member_string(old, "all"), member_string(work, "all")) &&
            !has_new_document(old, work))
            return true;
    }
    return false;
}

// A new row was written for what the last run showed. If that was not late, days are for what is
// being added.
static bool is_outdated(const struct ledger *ledger, struct adjustment *row, enum grant grant,
                        const char *author) {
    const struct stored_record *record = author ? records_find(ledger->records, author) : NULL;
    if (!record)
        return false;
    const struct hash key = key_of(ledger, row, grant, author);
    json_t *work = record->brief.work;
    json_t *seen = json_object_get(ledger->before, key.hex);
    if (!seen) {
        const struct stored_record *last = records_find(ledger->last_records, author);
        seen = last ? last->brief.work : NULL;
        if (!seen || (grant == GRANT_LATE && ledger->before && !days_late(ledger, seen, row)))
            seen = work;
        if ((is_for_mark(ledger, row) || grant == GRANT_LINE) &&
            !json_object_size(json_object_get(seen, "files")) && was_shown(ledger, work))
            seen = work;
    }
    json_object_set(ledger->now, key.hex, seen);
    if (grant == GRANT_LINE) {
        row->place.seen = json_incref(seen);
        return has_new_document(seen, work) ||
               !equal(member_string(seen, "all"), member_string(work, "all"));
    }
    if (is_for_mark(ledger, row) && has_lost_marked_work(ledger, seen, work, row))
        return true;
    return has_new_work(ledger, seen, work, row) &&
           (grant != GRANT_LATE || is_later(ledger, seen, &record->brief, row));
}

bool outdated_rows_find(const struct publication *publication, const struct records *before,
                        struct error *error) {
    json_auto_t *seen = folder_get_json(publication->folder, SCORES_FILE), *now = json_object();
    const struct ledger ledger = {.outline = publication->outline,
                                  .records = publication->records,
                                  .last_records = before,
                                  .before = seen,
                                  .now = now};
    const struct adjustments *adjustments = publication->adjustments;
    for (struct adjustment *row = adjustments->items; row < adjustments->items + adjustments->count;
         row++) {
        for (enum grant grant = 0; !row->is_group && grant < GRANT_COUNT; grant++) {
            if (!adjustment_has(row, grant))
                continue;
            row->is_outdated[grant] = is_outdated(&ledger, row, grant, row->student);
            if (grant != GRANT_LINE && !row->follows_alias)
                row->is_outdated[grant] |= is_outdated(&ledger, row, grant, adjustment_alias(row));
        }
    }
    return folder_put_json(publication->folder, SCORES_FILE, now, error);
}
