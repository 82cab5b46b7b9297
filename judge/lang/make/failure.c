#include "lang/make/make.h"

#include <fnmatch.h>
#include <unistd.h>

#include "base/files.h"
#include "lang/file_names.h"
#include "lang/native/native.h"

enum {
    LINE_LIMIT = 400,
    LINES_BEFORE_ERROR = 12,
    LAST_LINES = 20,
    LINES_AT_EACH_END = 1500,
};

static char *respell(const struct diagnostic *said, const struct source *source) {
    const struct source *meant = make_file_meant(source, said->file);
    const char *name = meant ? meant->name : NULL;
    if (*diagnostic_symbol(said)) {
        // The linker's line starts with its own name, or with that of the file.
        AUTO_FREE char *place = xstrndup(said->printed, strlen(said->printed) - strlen(said->text));
        for (size_t i = 0; !name && i <= source->other_count; i++)
            if (strstr(place, path_name(source_file(source, i)->name)))
                name = source_file(source, i)->name;
        return xformat("%s: error: %.*s", name ? name : "ld",
                       (int)MIN(strcspn(said->text, ";"), LINE_LIMIT), said->text);
    }
    if (!said->severity && starts_with(said->text, "cannot find "))
        return xformat("ld: error: %.*s", LINE_LIMIT, said->text);
    const char *rest = name ? strstr(said->printed, said->file) : NULL;
    return rest ? xformat("%s%.*s", name, LINE_LIMIT, rest + strlen(said->file))
                : xformat("%.*s", LINE_LIMIT, said->printed);
}

// A flood of short lines would cost far more to read than it did to print.
static void parse_ends(const struct buffer *log, struct diagnostics *said) {
    const char *start = buffer_string(log), *head_end = start, *tail = start + log->length;
    for (int lines = 0; head_end < tail && lines < LINES_AT_EACH_END;)
        lines += *head_end++ == '\n';
    for (int lines = 0; tail > head_end && lines < LINES_AT_EACH_END;)
        lines += *--tail == '\n';
    AUTO_FREE char *ends = xformat("%.*s%s", (int)(head_end - start), start, tail);
    diagnostics_parse(said, ends);
}

static bool provides_more_than_headers(const struct build_recipe *recipe) {
    for (size_t i = 0; i < recipe->make_files.count; i++) {
        const char *name = recipe->make_files.items[i].name;
        if (!is_header_name(name) && !is_make_script_name(name))
            return true;
    }
    return false;
}

static bool is_makes_own(const struct diagnostic *line) {
    return starts_with(line->printed, "make: ") || starts_with(line->printed, "make[") ||
           (is_make_script_name(line->file) && strstr(line->printed, ": *** "));
}

// Of a success, only what the compiler said is news. A failure's log starts near its cause, since
// the end of a long one is cut.
void make_read_log(const struct make_run *run, const struct source *source,
                   const struct build_recipe *recipe, struct compilation *compilation) {
    AUTO_DIAGNOSTICS struct diagnostics said = {0};
    struct diagnostics *log = &compilation->diagnostics;
    parse_ends(&run->log, &said);
    // Then the rest may be the teacher's text, which a rule has printed or a compiler has quoted.
    bool shows_only_own = provides_more_than_headers(recipe);
    bool is_in_message = false, is_own = false;
    for (size_t i = 0; i < said.count; i++) {
        const struct diagnostic *line = &said.items[i];
        is_in_message = line->severity || (is_in_message && *line->printed == ' ');
        is_own =
            line->severity ? make_file_meant(source, line->file) != NULL : is_own && is_in_message;
        bool is_cause = line->severity >= DIAGNOSTIC_ERROR || *diagnostic_symbol(line) ||
                        starts_with(line->text, "cannot find ") || is_makes_own(line);
        if ((compilation->built && !is_in_message) || (shows_only_own && !is_own && !is_cause))
            continue;
        AUTO_FREE char *text = respell(line, source);
        diagnostics_parse(log, text);
    }
    size_t skipped = 0;
    if (!compilation->built && log->count) {
        size_t first = diagnostics_first_error(log) - log->items;
        skipped =
            first - MIN(first, diagnostics_count_errors(log) ? LINES_BEFORE_ERROR : LAST_LINES);
    }
    AUTO_FREE char *text = log_text(&(struct diagnostics){
        .items = skipped ? log->items + skipped : log->items, .count = log->count - skipped});
    compilation->log = xformat("%s%s", skipped ? "[the start of the log is cut]\n" : "", text);
}

// What stands between the two in one line of the text; or NULL.
static char *between(const char *text, const char *before, const char *after) {
    for (const char *at = text; (at = strstr(at, before));) {
        at += strlen(before);
        const char *end = memmem(at, strnlen(at, LINE_LIMIT), after, strlen(after));
        if (end && !memchr(at, '\n', end - at))
            return xstrndup(at, end - at);
    }
    return NULL;
}

char *make_absent_folder(const struct make_run *run) {
    for (const char *const *lead =
             WORDS("can't create ", "cannot open output file ", "opening dependency file ",
                   "unable to open output file '");
         *lead; lead++) {
        AUTO_FREE char *path = between(buffer_string(&run->log), *lead,
                                       ends_with(*lead, "'") ? "': 'No such" : ": No such");
        if (path && strchr(path, '/'))
            return path_parent(path);
    }
    return NULL;
}

static char *describe_limit(const struct outcome *outcome, const struct limits *limits) {
    switch (outcome->ending) {
    case ENDED_CPU_LIMIT:
        return xformat("make went over the limit of %d s of CPU time", limits->cpu_ms / 1000);
    case ENDED_WALL_LIMIT:
    case ENDED_DEADLOCK:
        return xformat("make did not end within %d s; a rule may wait for something",
                       limits->wall_ms / 1000);
    case ENDED_MEMORY_LIMIT:
        return xformat("make went over the limit of %d MiB of memory",
                       (int)(limits->memory_bytes / MIB));
    case ENDED_OUTPUT_LIMIT:
        return xformat("make went over the limit of %d MiB for its messages, or for one file",
                       (int)(limits->output_bytes / MIB));
    case ENDED_SIGNAL:
        return xformat("make was ended by signal %d", outcome->code);
    case ENDED_FOLDER_LIMIT:
        return xformat("make wrote more than the limit of %d MiB or %d files",
                       (int)(limits->folder_bytes / MIB), limits->folder_files);
    case ENDED_PROCESS_LIMIT:
        return xformat("make went over the limit of %d processes at once", limits->processes);
    case ENDED_FORBIDDEN_CALL:
        return xformat("the build made the forbidden system call %s", outcome->call);
    default:
        return NULL;
    }
}

// The line that holds the phrase, up to it; or NULL.
static char *line_before(const char *text, const char *phrase) {
    const char *end = strstr(text, phrase), *start = end;
    while (start && start > text && start[-1] != '\n' && end - start < LINE_LIMIT)
        start--;
    return end ? xstrndup(start, end - start) : NULL;
}

static const char *file_like(const struct source *source, const char *wanted) {
    AUTO_FREE char *stem = name_stem(wanted);
    for (size_t i = 0; i <= source->other_count; i++) {
        const char *name = source_file(source, i)->name;
        AUTO_FREE char *own_stem = name_stem(name);
        if (language_of(name) ? nearly_equal(stem, own_stem) || equal(stem, own_stem)
                              : name_stands_for(name, wanted))
            return name;
    }
    return NULL;
}

static char *describe_no_rule(const char *log, const struct source *source,
                              const struct build_recipe *recipe) {
    AUTO_FREE char *wanted = between(log, "No rule to make target '", "'");
    if (!wanted)
        return NULL;
    if (equal(wanted, recipe->make_target) && !strstr(log, "needed by"))
        return xformat("the Makefile has no rule for %s, and the problem is built with `make %s`",
                       wanted, wanted);
    const char *like = file_like(source, wanted);
    AUTO_FREE char *hint =
        like ? xformat("; there is %s, so check the name and the folder", like)
             : xstrdup(make_may_need(wanted) ? ""
                                             : "; compiled files that are handed in are not used");
    return xformat("the Makefile needs %s, which was not handed in and which no rule makes%s",
                   wanted, hint);
}

// make and the shell each have their own words for it.
static char *find_absent_tool(const char *log) {
    if (!strstr(log, "] Error 127"))
        return NULL;
    for (const char *const *phrase = WORDS(": not found", ": command not found", ": No such file");
         *phrase; phrase++) {
        AUTO_FREE char *line = line_before(log, *phrase);
        if (line && strrchr(line, ' '))
            return xstrdup(strrchr(line, ' ') + 1);
    }
    return NULL;
}

// Any other name is a slip, such as `gc`, or belongs to the student's own machine.
static bool host_lacks(const char *tool) {
    AUTO_FREE char *path = path_join("/usr/bin", path_name(tool));
    return (equal(tool, path) || tool == path_name(tool)) && access(path, X_OK) != 0 &&
           fnmatch(
               "@(@(gcc|g++|clang|clang++)?(-+([0-9]))|ar|ranlib|as|ld|nasm|flex|lex|bison|yacc|"
               "m4|cmake|pkg-config|perl|python3)",
               path_name(tool), FNM_EXTMATCH) == 0;
}

// A student's Makefile chooses the flags and the folders of headers, for the teacher's files too.
static bool may_come_from_flags(const struct diagnostic *first) {
    AUTO_FREE char *header = absent_header(first);
    return header || starts_with(first->option, "-W") || strstr(first->text, "-std=");
}

// What the compiler or the linker misses may be in the project, and only left out of its command.
static char *describe_left_out(const struct diagnostic *first, const struct fileset *files) {
    AUTO_FREE char *header = absent_header(first);
    if (header && !first->line)
        return xformat("a command of the Makefile compiles %s, which is not there; check the name "
                       "and the folder",
                       header);
    AUTO_FREE char *symbol = xstrndup(first->undefined, strcspn(first->undefined, "(["));
    for (size_t i = 0; i < files->count; i++) {
        const struct source *file = files->members[i].file;
        const struct source alone = source_alone(file);
        const char *path = file->listed_path ? file->listed_path : file->name;
        AUTO_FREE char *ending = xformat("/%s", header ? header : "");
        if (header && (equal(path, header) || ends_with(path, ending))) {
            int length = (int)(strlen(path) - strlen(header));
            return xformat("%s:%d: the compiler does not find %s, though there is %s; its command "
                           "needs -I%.*s",
                           first->file, first->line, header, path, length ? length - 1 : 1,
                           length ? path : ".");
        }
        if (*symbol && file->language && !equal(symbol, "main") && source_defines(&alone, symbol))
            return xformat("%s defines %s, but the linker does not find it; see that the command "
                           "which links gets that file or its object, and that the function is not "
                           "static (%s)",
                           path, symbol, first->printed);
    }
    return NULL;
}

static char *describe_makes_own(const char *log, const struct source *source,
                                const struct build_recipe *recipe) {
    AUTO_FREE char *place = line_before(log, ": *** missing separator");
    if (place)
        return xformat("%s: make cannot read this line (missing separator); each command of a rule "
                       "must start with a tab, and not with spaces",
                       place);
    char *no_rule = describe_no_rule(log, source, recipe);
    if (no_rule)
        return no_rule;
    const char *stars = strstr(log, "*** ");
    AUTO_FREE char *start = line_before(log, "*** ");
    return stars ? xformat("%s%.*s", start, (int)MIN(strcspn(stars, "\n"), LINE_LIMIT), stars)
                 : xstrdup("make failed without a message");
}

void make_describe_failure(const struct make_run *run, const struct limits *limits,
                           const struct source *source, const struct compile_options *options,
                           struct compilation *compilation) {
    const char *log = buffer_string(&run->log);
    compilation->message = describe_limit(&run->outcome, limits);
    if (compilation->message)
        return;
    bool is_teachers = false, has_teachers_makefile = recipe_provides_makefile(options->recipe);
    AUTO_FREE char *tool = find_absent_tool(log);
    if (diagnostics_count_errors(&compilation->diagnostics)) {
        AUTO_FILESET struct fileset files = fileset_make(source, options->recipe);
        const struct diagnostic *first = diagnostics_first_error(&compilation->diagnostics);
        compilation->message = describe_left_out(first, &files);
        if (!compilation->message)
            compilation->message = diagnose_log(source, options, &files, &compilation->diagnostics,
                                                &compilation->complaints);
        is_teachers = log_blames_only_teacher(&compilation->diagnostics, &files) &&
                      (has_teachers_makefile || !may_come_from_flags(first));
    } else if (tool) {
        compilation->message = xformat("the Makefile runs %s, which is not there", tool);
        if (host_lacks(tool) || (has_teachers_makefile && !strchr(tool, '/')))
            compilation->doubt =
                xformat("this host lacks %s, which the course may use", path_name(tool));
    } else {
        compilation->message = describe_makes_own(log, source, options->recipe);
        is_teachers =
            has_teachers_makefile && strstr(log, "  Stop.") && !strstr(log, "No rule to make");
    }
    if (is_teachers)
        compilation->doubt = xstrdup("the fault is in the teacher's files, so the mistake may be "
                                     "the teacher's");
}
