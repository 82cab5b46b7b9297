// libmicrohttpd's post processor does not say where a part ends, passes over some in silence, and
// accepts a form that stops short. So it is given one part at a time, and must account for each.
#include "base/files.h"
#include "base/utf8.h"
#include "serve/http.h"

enum {
    MAX_FILES = 256,
    MAX_NAME_BYTES = 255,
    MAX_PROBLEM_BYTES = 255,
};

struct reader {
    struct upload_form *form;
    struct refusal *refusal;
    struct buffer problem, days_late, no_file;
    bool has_problem, has_days_late, has_input;
    struct buffer *value; // of the part that is being read; NULL until it has begun
};

char *form_file_name(const char *sent) {
    // An old browser sends the whole of a Windows path.
    const char *last = strrchr(sent, '\\');
    if (last && sent[1] == ':')
        sent = last + 1;
    AUTO_FREE char *repaired = utf8_repair(sent, strlen(sent));
    AUTO_FREE char *printable = utf8_printable(repaired, false);
    if (!equal(repaired, printable) || *sent == '/' || *sent == '\\')
        return NULL;
    AUTO_STRINGS struct strings parts = {0}, kept = {0};
    strings_split(&parts, repaired, "/\\");
    for (size_t i = 0; i < parts.count; i++)
        if (!equal(parts.items[i], "."))
            strings_add(&kept, parts.items[i]);
    AUTO_FREE char *name = join(strings_words(&kept), "/");
    bool is_safe = *name && strlen(name) <= MAX_NAME_BYTES && !strings_contain(&kept, "..");
    return is_safe ? xstrdup(name) : NULL;
}

static bool begin_file(struct reader *reader, const char *sent) {
    struct upload_form *form = reader->form;
    if (form->count == MAX_FILES)
        return refuse(reader->refusal, MHD_HTTP_CONTENT_TOO_LARGE,
                      "There are more than %d files. Send only your source files.", MAX_FILES);
    AUTO_FREE char *name = form_file_name(sent);
    if (!name)
        return refuse(reader->refusal, MHD_HTTP_BAD_REQUEST,
                      "The file name \"%.80s\" cannot be used. A name is a relative path of at "
                      "most %d bytes, with no \"..\" and no control character.",
                      sent, MAX_NAME_BYTES);
    for (size_t i = 0; i < form->count; i++) {
        const char *other = form->files[i].name;
        if (equal(name, other) || lies_in(name, other) || lies_in(other, name))
            return refuse(reader->refusal, MHD_HTTP_BAD_REQUEST,
                          "The name \"%s\" is used twice. Rename one, or leave it out.",
                          lies_in(name, other) ? other : name);
    }
    struct uploaded_file *file = PUSH(form->files, form->count);
    file->name = xstrdup(name);
    reader->value = &file->bytes;
    return true;
}

static bool begin_field(struct reader *reader, const char *key, bool *is_seen,
                        struct buffer *value) {
    if (*is_seen)
        return refuse(reader->refusal, MHD_HTTP_BAD_REQUEST, "The form has \"%s\" twice.", key);
    *is_seen = true;
    reader->value = value;
    return true;
}

// It sets the reader's value, unless it refuses the part.
static bool begin_part(struct reader *reader, const char *key, const char *file_name) {
    if (equal(key, "problem"))
        return begin_field(reader, key, &reader->has_problem, &reader->problem);
    if (equal(key, "days_late"))
        return begin_field(reader, key, &reader->has_days_late, &reader->days_late);
    if (equal(key, "input") && reader->form->kind != ATTEMPT_HAND_IN)
        return begin_field(reader, key, &reader->has_input, &reader->form->input);
    if (!equal(key, "file"))
        return refuse(
            reader->refusal, MHD_HTTP_BAD_REQUEST,
            "The form has the unknown field \"%.80s\". It takes \"problem\" and \"file\".", key);
    if (file_name && *file_name)
        return begin_file(reader, file_name);
    // A browser sends an empty one where no file was chosen.
    reader->value = &reader->no_file;
    return true;
}

static enum MHD_Result take_piece(void *context, enum MHD_ValueKind kind, const char *key,
                                  const char *file_name, const char *type, const char *encoding,
                                  const char *bytes, uint64_t offset, size_t length) {
    (void)kind;
    struct reader *reader = context;
    if (!key || (type && strcasestr(type, "multipart/")) ||
        (encoding && !strcasestr(encoding, "bit") && !strcasestr(encoding, "binary")))
        return MHD_NO;
    if (!reader->value)
        begin_part(reader, key, file_name);
    if (!reader->value || offset != reader->value->length)
        return MHD_NO;
    buffer_add_bytes(reader->value, bytes, length);
    return MHD_YES;
}

// What comes before each part but the first; NULL unless it is a multipart form.
static char *find_delimiter(const char *type) {
    const char *form_type = MHD_HTTP_POST_ENCODING_MULTIPART_FORMDATA;
    const char *found = type ? strstr(type, "boundary=") : NULL;
    if (!found || strncasecmp(type, form_type, strlen(form_type)) != 0)
        return NULL;
    found += strlen("boundary=");
    found += *found == '"';
    return xformat("\r\n--%.*s", (int)strcspn(found, "\""), found);
}

static bool read_parts(struct MHD_PostProcessor *processor, const struct buffer *body,
                       const char *delimiter, struct reader *reader) {
    const char *at = buffer_string(body), *end = at + body->length;
    size_t length = strlen(delimiter);
    if (!starts_with(at + strspn(at, "\r\n"), delimiter + strlen("\r\n")))
        return false;
    for (at += strspn(at, "\r\n");;) {
        const char *next = memmem(at, end - at, delimiter, length);
        reader->value = NULL;
        if (!next || MHD_post_process(processor, at, next + length - at) != MHD_YES ||
            !reader->value)
            return false;
        at = next + length;
        if (starts_with(at, "--"))
            return at + 2 + strspn(at + 2, "\r\n") == end;
    }
}

static bool check_form(const struct reader *reader) {
    const struct upload_form *form = reader->form;
    if (!reader->problem.length || reader->problem.length > MAX_PROBLEM_BYTES ||
        strlen(reader->problem.data) != reader->problem.length)
        return refuse(reader->refusal, MHD_HTTP_BAD_REQUEST,
                      "The form needs a \"problem\": one of the ids at /api/problems.");
    if (reader->no_file.length)
        return refuse(reader->refusal, MHD_HTTP_BAD_REQUEST,
                      "A \"file\" has no file name. With curl, write -F file=@NAME.");
    if (!form->count)
        return refuse(reader->refusal, MHD_HTTP_BAD_REQUEST, "The form has no file.");
    for (size_t i = 0; i < form->count; i++)
        if (!form->files[i].bytes.length)
            return refuse(reader->refusal, MHD_HTTP_BAD_REQUEST,
                          "The file \"%s\" is empty. Save it and send it again, or leave it out.",
                          form->files[i].name);
    return true;
}

static bool read_days(const struct reader *reader, int *days) {
    int64_t number = -1;
    if (reader->has_days_late && (!parse_integer(buffer_string(&reader->days_late), &number) ||
                                  number < 0 || number > INT_MAX))
        return refuse(reader->refusal, MHD_HTTP_BAD_REQUEST,
                      "\"days_late\" is a whole number of days.");
    *days = (int)number;
    return true;
}

bool form_read(struct MHD_Connection *connection, const struct buffer *body,
               struct upload_form *form, int *agreed_days, struct refusal *refusal) {
    AUTO_FREE char *delimiter = find_delimiter(
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_TYPE));
    struct reader reader = {.form = form, .refusal = refusal};
    struct MHD_PostProcessor *processor =
        delimiter ? MHD_create_post_processor(connection, 16 * KIB, take_piece, &reader) : NULL;
    if (!processor)
        return refuse(refusal, MHD_HTTP_BAD_REQUEST,
                      "Send a multipart form, with \"problem\" and one or more \"file\".");
    bool is_whole = read_parts(processor, body, delimiter, &reader);
    MHD_destroy_post_processor(processor);
    if (!is_whole && !refusal->status)
        refuse(refusal, MHD_HTTP_BAD_REQUEST,
               "The form is empty, damaged or cut short, so nothing was kept. Send it again.");
    bool is_good = is_whole && check_form(&reader) && read_days(&reader, agreed_days);
    if (reader.has_input)
        form->kind = ATTEMPT_OWN_INPUT;
    form->problem = buffer_take(&reader.problem);
    buffer_free(&reader.days_late);
    buffer_free(&reader.no_file);
    return is_good;
}
