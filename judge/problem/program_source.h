// Reads one of a problem's own programs: one file, or one folder.
#pragma once

#include "base/json.h"
#include "lang/recipe.h"

// The format's name for a language: "c", "cpp" or "python3".
const char *language_code(const struct language *language);
// Whether a file of that name is a program in some language, be it one that the judge lacks.
bool names_program(const char *name);
// Reads a file, and replaces each {{NAME}} and {{NAME.VARIANT}}. `constants` is problem.yaml's map,
// or NULL. The limit holds afterwards too.
bool read_with_constants(const char *path, size_t limit, const json_t *constants,
                         struct buffer *text, struct error *error);
// Adds the sources and headers in a folder, and below it.
bool add_program_files(const char *folder, const json_t *constants, struct source *source,
                       struct error *error);
// Adds its other files, if it is a folder, and makes `key` cover them.
bool add_data_files(const char *folder, const json_t *constants, struct data_files *files,
                    struct hash *key, struct error *error);
// A single file comes with the headers beside it that it names. If the judge cannot run the
// program, `obstacle` says why, as in "is written in Java"; otherwise it stays NULL.
bool read_program(const char *path, const json_t *constants, struct source *source, char **obstacle,
                  struct error *error);
