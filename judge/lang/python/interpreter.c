#include "lang/python/python.h"

#include <pthread.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/files.h"
#include "base/version.h"
#include "lang/native/native.h"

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

const struct interpreter *interpreter_get(struct error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct interpreter interpreter;
    pthread_mutex_lock(&lock);
    bool ready = interpreter.readable.count || load_interpreter(&interpreter, error);
    pthread_mutex_unlock(&lock);
    return ready ? &interpreter : NULL;
}
