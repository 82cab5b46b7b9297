#include "lang/compilation.h"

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
    free(compilation->doubt);
    strings_free(&compilation->files);
    strings_free(&compilation->notes);
    *compilation = (struct compilation){0};
}
