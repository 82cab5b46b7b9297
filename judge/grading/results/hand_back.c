#include "grading/results/results.h"

#include <ctype.h>
#include <locale.h>

#include "base/json.h"
#include "base/libarchive.h"
#include "grading/download/names.h"
#include "lang/language.h"
#include "report/html/html.h"

// A fixed date, early in 2000, so that the same pages give the same zip.
#define PAGE_TIME 946771200
#define PAGE_ENDING ".html"

static bool fail_to_write(struct archive *archive, const char *name, struct error *error) {
    const char *reason = archive_error_string(archive);
    return fail(error, ERROR_HOST, "cannot write %s: %s", name,
                reason ? reason : "no reason is known");
}

static bool add_file(struct archive *archive, const char *name, const struct buffer *bytes) {
    // libarchive marks a name as UTF-8 only in such a locale.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)bytes->length);
    archive_entry_set_mtime(entry, PAGE_TIME, 0);
    int status = archive_write_header(archive, entry);
    archive_entry_free(entry);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return status >= ARCHIVE_WARN && archive_write_data(archive, bytes->data, bytes->length) >= 0;
}

static bool zip_add(struct zip *zip, const struct folder *folder, const char *name,
                    const struct buffer *bytes, struct error *error) {
    if (!zip->archive) {
        if (!draft_begin(folder, zip->name, &zip->draft, error))
            return false;
        zip->archive = archive_write_new();
        archive_write_set_format_zip(zip->archive);
        archive_write_set_bytes_in_last_block(zip->archive, 1);
        if (archive_write_open_FILE(zip->archive, zip->draft.file) != ARCHIVE_OK)
            return fail_to_write(zip->archive, zip->name, error);
    }
    return add_file(zip->archive, name, bytes) || fail_to_write(zip->archive, zip->name, error);
}

static bool zip_end(struct zip *zip, const struct folder *folder, struct error *error) {
    if (!zip->archive)
        return folder_remove(folder, zip->name, error);
    return archive_write_close(zip->archive) == ARCHIVE_OK
               ? draft_end(&zip->draft, error)
               : fail_to_write(zip->archive, zip->name, error);
}

// A class that has no zip does not load the library.
static void zip_free(struct zip *zip) {
    if (zip->archive)
        archive_write_free(zip->archive);
    draft_free(&zip->draft);
}

static la_ssize_t append_to_buffer(struct archive *archive, void *buffer, const void *bytes,
                                   size_t length) {
    (void)archive;
    buffer_add_bytes(buffer, bytes, length);
    return (la_ssize_t)length;
}

// Makes an archive of the kind that `name` says, with the page in it.
static bool pack_page(const char *name, const struct buffer *page, struct buffer *out,
                      struct error *error) {
    struct archive *archive = archive_write_new();
    bool packed = archive_write_set_format_filter_by_ext(archive, name) >= ARCHIVE_WARN &&
                  archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK;
    if (name_ending(name, WORDS("gz")))
        archive_write_set_filter_option(archive, "gzip", "timestamp", NULL);
    packed =
        (packed && archive_write_open(archive, out, NULL, append_to_buffer, NULL) == ARCHIVE_OK &&
         add_file(archive, "feedback" PAGE_ENDING, page) &&
         archive_write_close(archive) == ARCHIVE_OK) ||
        fail_to_write(archive, name, error);
    archive_write_free(archive);
    return packed;
}

// In lower case, and without Canvas's counter.
static char *ending_of(const char *file) {
    AUTO_FREE char *plain = name_without_counter(file);
    size_t archive = name_archive_ending(plain);
    const char *dot = archive ? plain + strlen(plain) - archive : strrchr(plain, '.');
    char *ending = xstrdup(dot ? dot : ".txt");
    for (char *at = ending; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return ending;
}

static bool leave_out(struct hand_back *back, const struct transcript *shown) {
    const struct roster *roster = back->publication->roster;
    if (!roster->count || roster_find(roster, shown->id))
        strings_add(&back->left_out, shown->id);
    return true;
}

// Canvas adds a comment for each file of each upload, so there is also a zip of what changed.
static bool add_for_canvas(struct hand_back *back, const struct transcript *shown,
                           const json_t *handin, const struct buffer *page, struct error *error) {
    const char *file = member_string(handin, "feedback_file");
    enum feedback_form form = name_feedback_form(file);
    if (form == FEEDBACK_NONE)
        return leave_out(back, shown);
    const char *page_name = member_string(handin, "feedback_name");
    AUTO_FREE char *ending = ending_of(file);
    AUTO_FREE char *name =
        xformat("%.*s%s", (int)(strlen(page_name) - strlen(PAGE_ENDING)), page_name, ending);
    AUTO_BUFFER struct buffer text = {0}, made = {0};
    if (form == FEEDBACK_TEXT || form == FEEDBACK_COMMENT)
        render_feedback_text(back->publication->outline, shown,
                             form == FEEDBACK_TEXT ? &made : &text);
    const struct language *language = language_of(file);
    buffer_add_commented(&made, language ? language->line_comment : "//", buffer_string(&text));
    if (form == FEEDBACK_ARCHIVE && !pack_page(name, page, &made, error))
        return false;
    const struct buffer *bytes = form == FEEDBACK_PAGE ? page : &made;
    const struct folder *folder = back->publication->folder;
    return zip_add(&back->all, folder, name, bytes, error) &&
           (!json_object_get(back->changed_ids, shown->id) ||
            zip_add(&back->changed, folder, name, bytes, error));
}

// The page of the work alone. A member's extension, score or comment is not for the others to read.
static bool write_team_page(const struct publication *publication, const struct member *member,
                            bool has_marks, struct buffer *page, struct error *error) {
    const struct records *records = publication->records;
    const struct stored_record *stored = records_find(records, member->id);
    json_auto_t *record = records_get(records, stored - records->items, error);
    if (!record)
        return false;
    AUTO_TRANSCRIPT struct transcript team = transcript_parse(record);
    for (size_t i = 0; i < team.count; i++)
        team.rows[i].late = team.rows[i].is_disputed = false;
    team.id = ""; // so that only the team's and a failure group's adjustments apply
    team.groups = stored->brief.groups;
    struct outline outline = *publication->outline;
    outline.mark_count = has_marks ? outline.mark_count : 0;
    const struct grade_rules rules = {.outline = &outline, .adjustments = publication->adjustments};
    AUTO_TOTAL struct total total = total_compute(&rules, &team);
    // Marks that the group was not given as a whole may be each member's own.
    if (team.awaits_marks && has_marks)
        return write_team_page(publication, member, false, page, error);
    json_array_append_new(
        total.changes,
        json_pack("{so}", "change",
                  json_sprintf("This page is for your whole group. %s and changes for "
                               "one member are in the gradebook, not here.",
                               has_marks ? "Lateness" : "Your teacher's marks, lateness")));
    team.id = team.name = member->group;
    AUTO_TRANSCRIPT struct transcript shown =
        transcript_as_shown(&team, publication->outline->is_exam);
    render_feedback_page(&outline, &shown, page);
    return true;
}

static void warn_of_older_moodle(struct hand_back *back, const struct member *member,
                                 const char *name) {
    AUTO_ORIGIN struct origin origin = origin_of(name);
    const struct member *namesake = roster_find(back->publication->roster, origin.id);
    if (namesake && !equal(namesake->group, member->group))
        strings_take(&back->warnings,
                     xformat("the group %s has the number of participant %s (%s). An old Moodle, "
                             "whose preview of " FEEDBACK_ZIP
                             " names single students, would give them that "
                             "group's page; do not confirm such an upload",
                             member->group, namesake->name, namesake->id));
}

// In a group assignment Moodle reads the number in a name as a group's, and gives the file to all
// its members. So the page is made from a member who has no work but that group's.
static bool add_for_team(struct hand_back *back, const struct transcript *shown,
                         const struct member *member, const char *name, struct error *error) {
    const json_t *handin;
    size_t i;
    json_array_foreach(shown->handins, i, handin) {
        if (!*name || !*member->group || !equal(member_string(handin, "team"), member->group))
            return leave_out(back, shown);
    }
    if (json_object_get(back->teams_done, name))
        return true;
    put(back->teams_done, name, json_true());
    warn_of_older_moodle(back, member, name);
    AUTO_BUFFER struct buffer page = {0};
    return write_team_page(back->publication, member, true, &page, error) &&
           zip_add(&back->all, back->publication->folder, name, &page, error);
}

// The newest whose names say where feedback goes; or NULL.
static const json_t *addressed_handin(const struct transcript *shown) {
    for (size_t i = json_array_size(shown->handins); i-- > 0;)
        if (*member_string(json_array_get(shown->handins, i), "feedback_name"))
            return json_array_get(shown->handins, i);
    return NULL;
}

bool hand_back_add(struct hand_back *back, const struct transcript *shown,
                   const struct buffer *page, bool is_changed, struct error *error) {
    const struct roster *roster = back->publication->roster;
    const struct member *member = roster_find(roster, shown->id);
    const json_t *handin = addressed_handin(shown);
    const char *name = member_string(handin, "feedback_name");
    if (is_changed)
        put(back->changed_ids, shown->id, json_true());
    bool is_moodle = member && roster->columns.kind == ROSTER_MOODLE;
    bool is_in_groups = back->has_teams || roster->columns.group != NO_COLUMN;
    if (is_moodle && !is_in_groups) {
        AUTO_FREE char *own_name = name_for_moodle(member->id, member->name);
        return zip_add(&back->all, back->publication->folder, own_name, page, error);
    }
    if (!handin)
        return leave_out(back, shown);
    if (!strchr(name, '/'))
        return add_for_canvas(back, shown, handin, page, error);
    // A Moodle that gives each member of a group a folder takes its own numbers back.
    if (member && back->has_teams)
        return add_for_team(back, shown, member, name, error);
    return zip_add(&back->all, back->publication->folder, name, page, error);
}

struct hand_back hand_back_begin(const struct publication *publication) {
    const json_t *last = publication->last->manifest;
    struct hand_back back = {.publication = publication,
                             .all.name = FEEDBACK_ZIP,
                             .changed.name = CHANGED_ZIP,
                             .changed_ids = last ? json_object() : NULL,
                             .teams_done = json_object()};
    // Nothing else says whether the last zip was uploaded.
    if (folder_has(publication->folder, CHANGED_ZIP))
        json_object_update(back.changed_ids, json_object_get(last, "changed"));
    back.carried = json_object_size(back.changed_ids);
    for (size_t i = 0; i < publication->records->count; i++)
        back.has_teams |= publication->records->items[i].brief.is_team;
    return back;
}

bool hand_back_end(struct hand_back *back, struct error *error) {
    AUTO_FREE char *ids = names_list_some(&back->left_out);
    if (*ids && (back->all.archive || back->has_teams))
        strings_take(&back->warnings,
                     xformat(FEEDBACK_ZIP
                             " has no page for %s, since it could not reach them alone "
                             "or would not open there; send them theirs from " FEEDBACK_FOLDER "/",
                             ids));
    if (back->changed.archive && back->carried &&
        json_object_size(back->changed_ids) > back->carried)
        strings_add(&back->warnings,
                    CHANGED_ZIP " still has the changes of earlier runs too; delete it whenever "
                                "you have uploaded feedback, so that nobody gets theirs twice");
    return zip_end(&back->all, back->publication->folder, error) &&
           zip_end(&back->changed, back->publication->folder, error);
}

void hand_back_free(struct hand_back *back) {
    zip_free(&back->all);
    zip_free(&back->changed);
    json_decref(back->changed_ids);
    json_decref(back->teams_done);
    strings_free(&back->left_out);
    strings_free(&back->warnings);
}
