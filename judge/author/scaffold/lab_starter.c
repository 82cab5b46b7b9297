#include "author/scaffold/scaffold.h"

bool has_provided_driver(const struct problem *problem) {
    return !problem_is_declared(problem) && recipe_provides_main(&problem->build);
}

void lab_starter_write(const struct problem *problem, struct buffer *out) {
    const struct source *provided = &problem->build.provided;
    for (size_t i = 1; i <= provided->other_count; i++)
        if (!source_file(provided, i)->language)
            buffer_printf(out, "#include \"%s\"\n", source_file(provided, i)->name);
    buffer_printf(out,
                  "%s/* Your functions go here. Write no main: the provided driver has it. */\n",
                  out->length ? "\n" : "");
}
