#include "lang/compilation.h"

char *reword_assertions(const char *text) {
    struct buffer reworded = {0};
    for (const char *found; (found = strstr(text, PROGRAM_NAME ": "));) {
        const char *name = found + strlen(PROGRAM_NAME ": "), *end = name + strcspn(name, ": \n");
        bool has_line = *end == ':' && strspn(end + 1, DIGIT_SET);
        buffer_add_bytes(&reworded, text, (has_line ? found : end) - text);
        if (has_line)
            buffer_printf(&reworded, "%.*s, line ", (int)(end - name), name);
        text = end + has_line;
    }
    buffer_add(&reworded, text);
    return buffer_take(&reworded);
}

void program_close(struct program *program) {
    if (program->toolchain)
        close_indirect(&program->file);
    scratch_remove(&program->folder);
    strings_free(&program->arguments);
    strings_free(&program->environment);
    strings_free(&program->readable);
    *program = (struct program){0};
}

void compilation_free(struct compilation *compilation) {
    program_close(&compilation->executable);
    free(compilation->message);
    free(compilation->log);
    diagnostics_free(&compilation->diagnostics);
    free(compilation->doubt);
    strings_free(&compilation->files);
    strings_free(&compilation->needed);
    strings_free(&compilation->marks);
    strings_free(&compilation->notes);
    *compilation = (struct compilation){0};
}
