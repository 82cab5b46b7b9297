#include "batch/submission.h"

#include <strings.h>

#include "base/files.h"

#define MOST_HEADERS 32

static void list_includes(const char *text, struct strings *names) {
    for (; (text = strchr(text, '#')); text++) {
        const char *word = text + 1 + strspn(text + 1, " \t");
        if (!starts_with(word, "include"))
            continue;
        const char *quote = word + strlen("include");
        quote += strspn(quote, " \t");
        if (*quote == '"')
            strings_take(names, xstrndup(quote + 1, strcspn(quote + 1, "\"\n")));
    }
}

// The path of `name` in the folder of `neighbour`.
static char *beside(const char *neighbour, const char *name) {
    return xformat("%.*s%s", (int)(path_name(neighbour) - neighbour), neighbour, name);
}

// The file at that very path; or else the only one of that name, since Canvas flattens folders and
// renames files, and a student's own disk may ignore case.
static const struct handed *find_header(const struct student *student, const char *path) {
    const struct handed *alike = NULL;
    size_t alike_count = 0;
    for (size_t i = 0; i < student->file_count; i++) {
        const struct handed *file = &student->files[i];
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

static bool add_headers(const struct class *class, const struct student *student,
                        const struct handed *file, struct source *source, struct error *error) {
    // File 0 is the source, and the headers follow as they are found.
    for (size_t at = 0; at <= source->header_count; at++) {
        AUTO_STRINGS struct strings includes = {0};
        list_includes(text_string(at ? &source->headers[at - 1].text : &source->text), &includes);
        for (size_t i = 0; i < includes.count && source->header_count < MOST_HEADERS; i++) {
            AUTO_FREE char *written =
                beside(at ? source->headers[at - 1].name : "", includes.items[i]);
            AUTO_FREE char *name = name_clean(written), *path = beside(file->name, name);
            const struct handed *header = find_header(student, path);
            if (!header && student->shares_headers)
                header = find_header(&class->shared, path);
            AUTO_TEXT struct text bytes = {0};
            if (!header || header == file)
                continue;
            if (!spool_read(&class->download->spool, header->entry->bytes, &bytes, error))
                return false;
            source_add_header(source, name, bytes.data, bytes.length);
        }
    }
    return true;
}

bool submission_load(const struct class *class, const struct student *student,
                     const struct handed *file, struct source *source, struct key *sha256,
                     struct error *error) {
    AUTO_TEXT struct text bytes = {0};
    if (!spool_read(&class->download->spool, file->entry->bytes, &bytes, error))
        return false;
    // Not digest_bytes, which adds the length: this one has to agree with sha256sum.
    struct digest digest = digest_begin();
    sha256_update(&digest.state, bytes.length, (const uint8_t *)bytes.data);
    *sha256 = digest_end(&digest);
    *source = source_from_bytes(path_name(file->name), bytes.data, bytes.length);
    return add_headers(class, student, file, source, error);
}
