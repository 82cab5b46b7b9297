#include "lang/python/python.h"

#include <pthread.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/embed.h"
#include "base/files.h"
#include "base/utf8.h"
#include "base/version.h"
#include "lang/compile.h"
#include "lang/file_names.h"
#include "lang/native/native.h"

EMBED(runtime_launch, "judge/runtime/launch.py");
EMBED(runtime_check_syntax, "judge/runtime/check_syntax.py");
EMBED(runtime_find_call, "judge/runtime/find_call.py");

#define FILES_FOLDER "files"
#define LAUNCHER "launch.py"
#define CHECKER "check_syntax.py"
#define FINDER "find_call.py"
#define MODULE_LIST "modules"
#define CALL "__judge_call.py"
#define MAX_DETAIL_BYTES 200

// The system's Python 3, and the files that it needs to read.
#define PYTHON_PATH "/usr/bin/python3"

struct interpreter {
    struct hash identity;
    struct strings readable; // itself, its standard library, and the shared libraries of both
};

#define READABLE_FILE "readable"

// The standard library's folder, and then its modules that are written in C.
static const char list_library[] =
    "import glob, os\n"
    "folder = os.path.dirname(os.__file__)\n"
    "print(folder, *glob.glob(folder + '/lib-dynload/*.so'), sep='\\n')";

static bool fill_readable(const char *folder, void *context, struct error *error) {
    (void)context;
    AUTO_BUFFER struct buffer printed = {0};
    if (!tool_run_trusted(PYTHON_PATH, WORDS("-I", "-S", "-B", "-c", list_library), folder,
                          &printed, error))
        return false;
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, buffer_string(&printed), "\n");
    if (!lines.count)
        return fail(error, ERROR_HOST, PYTHON_PATH " does not say where its library is");
    AUTO_STRINGS struct strings programs = {0};
    strings_add(&programs, PYTHON_PATH);
    strings_add_words(&programs, strings_words(&lines) + 1);
    AUTO_STRINGS struct strings readable = {0};
    strings_add_words(&readable, WORDS(PYTHON_PATH, lines.items[0]));
    list_shared_libraries(strings_words(&programs), folder, &readable);
    // The C library loads this one when a thread is cut short.
    for (size_t i = 0, count = readable.count; i < count; i++)
        if (ends_with(readable.items[i], "/libc.so.6"))
            strings_take(&readable, replace_all(readable.items[i], "/libc.so.6", "/libgcc_s.so.1"));
    AUTO_FREE char *text = join(strings_words(&readable), "\n");
    return write_in(folder, READABLE_FILE, text, error);
}

static bool load_interpreter(struct interpreter *interpreter, struct error *error) {
    if (access(PYTHON_PATH, X_OK) != 0)
        return fail(error, ERROR_MISSING,
                    "no Python: " PYTHON_PATH " was not found; install python3");
    struct digest digest = digest_begin();
    digest_string(&digest, judge_source_hash);
    digest_stamp(&digest, PYTHON_PATH);
    interpreter->identity = digest_end(&digest);
    const struct cache_recipe recipe = {
        .kind = "python", .key = interpreter->identity, .fill = fill_readable};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    if (!cache_open(&recipe, &entry, error))
        return false;
    AUTO_FREE char *path = path_join(entry.path, READABLE_FILE);
    AUTO_BUFFER struct buffer text = {0};
    if (!read_file(path, MIB, &text, error))
        return fail(error, ERROR_HOST, "the cache changed while it was being read");
    strings_split(&interpreter->readable, buffer_string(&text), "\n");
    return true;
}

// Thread-safe. It lasts as long as the process.
static const struct interpreter *interpreter_get(struct error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct interpreter interpreter;
    pthread_mutex_lock(&lock);
    bool ready = interpreter.readable.count || load_interpreter(&interpreter, error);
    pthread_mutex_unlock(&lock);
    return ready ? &interpreter : NULL;
}

static bool write_files(const struct fileset *files, const char *folder, struct error *error) {
    for (size_t i = 0; i < files->count; i++) {
        const struct source *file = files->members[i].file;
        if (!is_python(file))
            continue;
        AUTO_FREE char *path = xformat("%s/" FILES_FOLDER "/%s", folder, disk_name(file));
        AUTO_FREE char *parent = path_parent(path);
        if (!make_folders(parent, error) ||
            !write_file(path, buffer_string(&file->text), file->text.length, error))
            return false;
    }
    return write_in(folder, LAUNCHER, runtime_launch, error) &&
           write_in(folder, CHECKER, runtime_check_syntax, error);
}

// -S and -s keep installed packages out. -I would also ignore the fixed seed, without which the
// order of a set, and so a verdict, could change from run to run.
static struct strings command_for(const char *folder, const char *script,
                                  const struct source *root) {
    struct strings command = {0};
    strings_add_words(&command, WORDS(PYTHON_PATH, "-S", "-s", "-B", "-Xutf8"));
    strings_take(&command, path_join(folder, script));
    strings_take(&command, path_join(folder, FILES_FOLDER));
    strings_add(&command, disk_name(root));
    return command;
}

static bool make_program(const struct fileset *files, const struct source *root,
                         struct program *program, struct error *error) {
    const struct interpreter *interpreter = interpreter_get(error);
    if (!interpreter)
        return false;
    *program = (struct program){.form = FORM_PROGRAM, .profile = PROFILE_READER};
    program->folder = scratch_make(NULL, error);
    if (!program->folder)
        return false;
    program->arguments = command_for(program->folder->path, LAUNCHER, root);
    strings_add_words(&program->environment, WORDS("HOME=/", "PYTHONHASHSEED=0"));
    strings_add_all(&program->readable, &interpreter->readable);
    strings_add(&program->readable, program->folder->path);
    AUTO_FREE char *modules = list_modules(files, root);
    return (write_files(files, program->folder->path, error) &&
            write_in(program->folder->path, MODULE_LIST, modules, error)) ||
           fail_as(error, ERROR_HOST);
}

static const struct source *file_on_disk(const struct source *source, const char *name) {
    for (size_t i = 0; i <= source->other_count; i++)
        if (equal(disk_name(source_file(source, i)), name))
            return source_file(source, i);
    return NULL;
}

static void read_check(const char *printed, const struct source *source,
                       struct compilation *compilation) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, printed, "\n");
    struct buffer log = {0};
    const struct source *last = NULL;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (!log.length && starts_with(line, "file ") && !strstr(line, ": error: ")) {
            last = file_on_disk(source, line + strlen("file "));
            if (last)
                strings_add(&compilation->files, last->name);
            continue;
        }
        if (!log.length && strstr(line, ": error: "))
            compilation->message = xstrdup(line);
        buffer_printf(&log, "%s\n", line);
    }
    compilation->log = buffer_take(&log);
    if (compilation->message && last && !compilation->doubt &&
        !utf8_valid(buffer_string(&last->text), last->text.length))
        compilation->doubt =
            xformat("%s is not UTF-8; name its encoding with --encoding", last->name);
}

static bool run_script(const struct program *program, const struct strings *command,
                       const struct stop *stop, struct buffer *printed, struct outcome *outcome,
                       struct error *error) {
    const struct job job = {.profile = program->profile,
                            .arguments = command,
                            .environment = &program->environment,
                            .readable = &program->readable,
                            .limits = languages[LANGUAGE_PYTHON].compiler_limits,
                            .stop = stop};
    return tool_capture(job, TOOL_LOG_LIMIT, printed, outcome, error);
}

static bool check_syntax(const struct source *source, const struct source *root,
                         const struct stop *stop, struct compilation *compilation,
                         struct error *error) {
    const struct program *program = &compilation->executable;
    AUTO_STRINGS struct strings command = command_for(program->folder->path, CHECKER, root);
    AUTO_BUFFER struct buffer printed = {0};
    struct outcome outcome;
    if (!run_script(program, &command, stop, &printed, &outcome, error))
        return false;
    read_check(buffer_string(&printed), source, compilation);
    compilation->built = outcome_is_success(&outcome);
    if (compilation->built || compilation->message)
        return true;
    if (outcome.ending == ENDED_EXIT || outcome.ending == ENDED_FORBIDDEN_CALL)
        return fail(error, ERROR_HOST, "Python fails before it reads the submission: %s",
                    outcome.ending == ENDED_EXIT ? compilation->log : outcome.call);
    compilation->message = xstrdup("Python ran out of time or memory while it read the file");
    return true;
}

static bool write_call_file(const struct compile_options *options, const char *imports,
                            struct program *program, struct error *error) {
    AUTO_FREE char *call =
        xformat("%sCALL.varied_constant = '%s'\nCALL.imports = '''%s'''\n",
                options->interface->calls[LANGUAGE_PYTHON],
                options->varied_constant ? options->varied_constant : "", imports);
    program->form = FORM_FUNCTION;
    return write_in(program->folder->path, CALL, call, error);
}

// `found` is what runtime/find_call.py printed.
static bool adopt_form(const char *found, const struct compile_options *options,
                       struct compilation *compilation, struct error *error) {
    const struct interface *interface = options->interface;
    const char *imports = strchrnul(found, '\n');
    AUTO_FREE char *first_line = xstrndup(found, imports - found);
    AUTO_STRINGS struct strings facts = {0};
    strings_split(&facts, first_line, " ");
    bool defines = strings_contain(&facts, "defines"), fits = strings_contain(&facts, "fits");
    bool acts = strings_contain(&facts, "acts"), is_guarded = strings_contain(&facts, "guarded");
    bool reads = strings_contain(&facts, "reads");
    bool is_program = acts || is_guarded;
    if (defines)
        is_program = (acts && reads) || (is_guarded && !fits);
    if (is_program && options->form != FORM_FUNCTION) {
        if (!fits)
            strings_take(&compilation->notes,
                         xformat("Judged as a program, since the parameters of %s do not fit `%s`.",
                                 interface->function, interface->signatures[LANGUAGE_PYTHON]));
        return true;
    }
    if (defines) {
        compilation->ignores_main = is_guarded && reads;
        return write_call_file(options, imports, &compilation->executable, error);
    }
    compilation->built = false;
    compilation->message = xformat("the %s %s is missing; define `%s` in class %s",
                                   interface->is_class ? "class" : "function", interface->function,
                                   interface->signatures[LANGUAGE_PYTHON],
                                   interface->is_class ? interface->function : "Solution");
    return true;
}

// For a file whose syntax is right, on a problem that declares a function or class.
static bool choose_form(const struct source *root, const struct compile_options *options,
                        struct compilation *compilation, struct error *error) {
    struct program *program = &compilation->executable;
    const struct interface *interface = options->interface;
    AUTO_STRINGS struct strings command = command_for(program->folder->path, FINDER, root);
    strings_add(&command, interface->function);
    strings_add(&command, interface->signatures[LANGUAGE_PYTHON]);
    AUTO_BUFFER struct buffer printed = {0};
    struct outcome outcome;
    if (!write_in(program->folder->path, FINDER, runtime_find_call, error) ||
        !run_script(program, &command, options->stop, &printed, &outcome, error))
        return false;
    if (!outcome_is_success(&outcome)) {
        compilation->built = false;
        compilation->message = xstrdup("the file is too large or too deeply nested to be read");
        return true;
    }
    return adopt_form(buffer_string(&printed), options, compilation, error);
}

static char *find_obstacle(const struct source *source, const struct source *root,
                           const struct compile_options *options) {
    if (root->not_text)
        return source_describe_not_text(root);
    for (size_t i = 0; options->recipe && i < options->recipe->required.count; i++) {
        const char *name = options->recipe->required.items[i];
        bool is_there = language_of(name) != source->language;
        for (size_t j = 0; j <= source->other_count; j++)
            is_there |= name_stands_for(source_file(source, j)->name, name);
        if (!is_there)
            return describe_missing_file(name);
    }
    return NULL;
}

// A script often looks for its data beside itself.
static bool write_data(const struct build_recipe *recipe, const struct program *program,
                       struct error *error) {
    AUTO_FREE char *folder = path_join(program->folder->path, FILES_FOLDER);
    for (size_t i = 0; recipe && i < recipe->data[LANGUAGE_PYTHON].count; i++) {
        const struct named_blob *file = &recipe->data[LANGUAGE_PYTHON].items[i];
        if (!write_below(folder, file->name, file->bytes, error))
            return fail_as(error, ERROR_HOST);
    }
    return true;
}

static bool python_compile(const struct source *source, const struct compile_options *options,
                           struct compilation *compilation, struct error *error) {
    AUTO_FILESET struct fileset files = fileset_make(source, options->recipe);
    const struct source *root = pick_root(&files, source, options, compilation);
    strings_add_all(&compilation->notes, &root->notes);
    compilation->message = find_obstacle(source, root, options);
    if (compilation->message) {
        compilation->log = xstrdup("");
        return true;
    }
    if (!make_program(&files, root, &compilation->executable, error) ||
        !write_data(options->recipe, &compilation->executable, error))
        return false;
    if (!check_syntax(source, root, options->stop, compilation, error))
        return false;
    return !compilation->built || options->form == FORM_PROGRAM ||
           choose_form(root, options, compilation, error);
}

static bool python_digest_tools(const struct source *source, const struct compile_options *options,
                                struct digest *digest, struct error *error) {
    (void)source;
    (void)options;
    const struct interpreter *interpreter = interpreter_get(error);
    if (interpreter)
        digest_string(digest, interpreter->identity.hex);
    return interpreter;
}

// A frame's line is `  File "NAME", line NUMBER, in FUNCTION`.
static void read_frame(const char *line, const struct source *source, struct place *place) {
    const char *name = line + strlen("  File \""), *end = strstr(name, "\", line ");
    AUTO_FREE char *on_disk = end ? xstrndup(name, end - name) : NULL;
    const struct source *file = end ? file_on_disk(source, on_disk) : NULL;
    long number = file ? strtol(end + strlen("\", line "), NULL, 10) : 0;
    if (number > 0 && number <= SOURCE_LIMIT) {
        free(place->file);
        *place = (struct place){xstrdup(file->name), (int)number};
    }
}

static bool python_read_traceback(const struct source *source, const struct buffer *errors,
                                  char **kind, char **detail, struct place *place) {
    AUTO_FREE char *text = utf8_repair(buffer_string(errors), errors->length);
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, text, "\n");
    size_t next = lines.count;
    while (next > 0 && !ends_with(lines.items[next - 1], "Traceback (most recent call last):"))
        next--;
    if (next == 0)
        return false;
    size_t last = next;
    while (last < lines.count && lines.items[last][0] == ' ')
        last++;
    if (last == lines.count)
        return false;
    for (; next < last; next++)
        if (starts_with(lines.items[next], "  File \""))
            read_frame(lines.items[next], source, place);
    const char *summary = lines.items[last], *colon = strchrnul(summary, ':');
    *kind = xstrndup(summary, MIN(colon - summary, 40));
    const char *said = colon + strspn(colon, ": ");
    if (!*said)
        said = "an exception that was not caught";
    *detail = utf8_repair(said, strnlen(said, MAX_DETAIL_BYTES));
    return true;
}

// To check the syntax again costs less than a cache would.
const struct builder python_builder = {
    .build = python_compile,
    .digest_tools = python_digest_tools,
    .read_traceback = python_read_traceback,
};
