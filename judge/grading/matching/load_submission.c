#include "grading/matching/load_submission.h"

#include <strings.h>

#include "base/files.h"

#define MAX_HEADERS 32

// Stands for a ".." that would leave the build's folder. It is as long, so no line or column moves.
#define UP "^^"

// Where the next name in an #include "..." starts; NULL if there is no more.
static char *next_include(char *text) {
    for (; text && (text = strchr(text, '#')); text++) {
        char *word = text + 1 + strspn(text + 1, " \t");
        if (!starts_with(word, "include"))
            continue;
        char *quote = word + strlen("include");
        quote += strspn(quote, " \t");
        if (*quote == '"')
            return quote + 1;
    }
    return NULL;
}

// Where `name` leads from the folder of `neighbour`. Whatever in `name` would lead out of the top
// folder is overwritten, so that it leads to a place inside.
static char *follow(const char *neighbour, char *name) {
    struct buffer path = {0};
    buffer_add_bytes(&path, neighbour, path_name(neighbour) - neighbour);
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
    if (*name == '/')
        *name = *UP;
    for (size_t length; *name; name += length + strspn(name + length, "/")) {
        length = strcspn(name, "/");
        bool is_up = starts_with(name, "../");
        if (is_up && path.length && !ends_with(path.data, UP "/")) {
            const char *slash = memrchr(path.data, '/', path.length - 1);
            buffer_truncate(&path, slash ? slash + 1 - path.data : 0);
        } else if (!starts_with(name, "./")) {
            if (is_up)
                name[0] = name[1] = *UP;
            buffer_add_bytes(&path, name, length + (name[length] == '/'));
        }
    }
    return buffer_take(&path);
}

// The file at that very path; or else the only one of that name, since Canvas flattens folders and
// renames files, and a student's own disk may ignore case.
static const struct submitted_file *find_header(const struct student *student, const char *path) {
    const struct submitted_file *alike = NULL;
    size_t alike_count = 0;
    for (size_t i = 0; i < student->file_count; i++) {
        const struct submitted_file *file = &student->files[i];
        if (!file->entry->is_kept)
            continue;
        if (equal(file->name, path))
            return file;
        AUTO_FREE char *plain = name_without_counter(path_name(file->name));
        if (!strcasecmp(plain, path_name(path)) ||
            !strcasecmp(path_name(file->name), path_name(path)))
            alike = file, alike_count++;
    }
    return alike_count == 1 ? alike : NULL;
}

static const struct submitted_file *find_included(const struct class *class,
                                                  const struct student *student,
                                                  const struct submitted_file *file,
                                                  const char *name) {
    AUTO_FREE char *relative = replace_all(name, UP "/", "../");
    AUTO_FREE char *path = follow(file->name, relative);
    const struct submitted_file *header = find_header(student, path);
    return !header && student->shares_headers ? find_header(&class->shared, path) : header;
}

static bool add_headers(const struct class *class, const struct student *student,
                        const struct submitted_file *file, struct source *source,
                        struct error *error) {
    // File 0 is the source, and the headers follow as they are found.
    for (size_t at = 0; at <= source->header_count; at++) {
        char *include = at ? source->headers[at - 1].text.data : source->text.data;
        while ((include = next_include(include)) && source->header_count < MAX_HEADERS) {
            size_t length = strcspn(include, "\"\n");
            AUTO_FREE char *written = xstrndup(include, length);
            AUTO_FREE char *name = follow(at ? source->headers[at - 1].name : "", written);
            const struct submitted_file *header = find_included(class, student, file, name);
            AUTO_BUFFER struct buffer bytes = {0};
            if (!header || header == file)
                continue;
            if (!blob_file_read(&class->download->blob_file, header->entry->bytes, &bytes, error))
                return false;
            memcpy(include, written, length);
            source_add_header(source, name, bytes.data, bytes.length);
        }
    }
    return true;
}

bool submission_load(const struct class *class, const struct student *student,
                     const struct submitted_file *file, struct source *source, struct hash *sha256,
                     struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!blob_file_read(&class->download->blob_file, file->entry->bytes, &bytes, error))
        return false;
    if (sha256) {
        // Not digest_bytes, which adds the length: this one has to agree with sha256sum.
        struct digest digest = digest_begin();
        sha256_update(&digest.state, bytes.length, (const uint8_t *)bytes.data);
        *sha256 = digest_end(&digest);
    }
    *source = source_from_bytes(path_name(file->name), bytes.data, bytes.length);
    return add_headers(class, student, file, source, error);
}
