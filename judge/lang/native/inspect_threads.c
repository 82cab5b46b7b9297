// Turns the addresses that runtime/races.c and runtime/waits.c report into the student's lines.
#include "lang/inspect.h"

#include "lang/native/native.h"
#include "lang/native/stacks.h"

#define MAX_SYMBOLS_BYTES (16 * MIB)

static bool symbolize(const struct program *program, struct stacks *stacks, struct error *error) {
    return !stacks->addresses.count ||
           native_symbolize(program, &stacks->addresses, &stacks->texts, error);
}

// Returns how many frames lie inside the one that it found.
static size_t find_place(const struct stacks *stacks, const struct stack *stack,
                         const struct source *source, struct place *place) {
    size_t depth = 0;
    for (; depth < stack->count; depth++) {
        const char *text = stacks->texts.items[stack->first + depth];
        if (source_find_place(source, text, strlen(text), place))
            break;
    }
    return depth;
}

// Each call is known by a part of a symbol that it leads to. Where one part holds another, the
// longer comes first.
static const struct {
    const char *symbol, *name;
} waiting_calls[] = {
    {"St6thread4join", "std::thread::join"},
    {"St7jthread", "std::jthread::join"},
    {"condition_variable", "std::condition_variable::wait"},
    {"St15recursive_mutex", "std::recursive_mutex::lock"},
    {"St12shared_mutex", "std::shared_mutex::lock"},
    {"St5mutex", "std::mutex::lock"},
    {"future", "std::future::wait"},
    {"counting_semaphore", "std::counting_semaphore::acquire"},
    {"St5latch", "std::latch::wait"},
    {"St7barrier", "std::barrier::wait"},
    {"GOMP_barrier", "omp barrier"},
    {"GOMP_critical", "omp critical"},
    {"GOMP_parallel", "the end of omp parallel"},
    {"omp_set_lock", "omp_set_lock"},
    {"mtx_lock", "mtx_lock"},
    {"cnd_wait", "cnd_wait"},
    {"thrd_join", "thrd_join"},
    {"pthread_mutex_lock", "pthread_mutex_lock"},
    {"pthread_cond_wait", "pthread_cond_wait"},
    {"pthread_cond_destroy", "pthread_cond_destroy"},
    {"pthread_clockjoin", "pthread_join"},
    {"pthread_join", "pthread_join"},
    {"pthread_barrier_wait", "pthread_barrier_wait"},
    {"pthread_rwlock_rdlock", "pthread_rwlock_rdlock"},
    {"pthread_rwlock_wrlock", "pthread_rwlock_wrlock"},
    {"pthread_once", "pthread_once"},
    {"sem_wait", "sem_wait"},
};

// A shared library's frames have no symbols here, but then the line itself may name the call.
static const char *name_call(char *const inner[], size_t depth, const char *line) {
    while (depth--)
        for (size_t i = 0; i < COUNT(waiting_calls); i++)
            if (strstr(inner[depth], waiting_calls[i].symbol))
                return waiting_calls[i].name;
    for (size_t i = 0; i < COUNT(waiting_calls); i++)
        if (strstr(line, waiting_calls[i].name))
            return waiting_calls[i].name;
    return strstr(line, ".join(") ? waiting_calls[0].name : NULL;
}

static int compare_waits(const void *left, const void *right) {
    const struct wait *a = left, *b = right;
    return strcmp(a->place.file, b->place.file) ?: a->place.line - b->place.line;
}

// Takes the place.
static void add_wait(struct waits *waits, struct wait added) {
    for (struct wait *wait = waits->items; wait < waits->items + waits->count; wait++) {
        if (compare_waits(wait, &added) == 0 && wait->call == added.call) {
            wait->threads++;
            free(added.place.file);
            return;
        }
    }
    *PUSH(waits->items, waits->count) = added;
}

bool inspect_waits(const struct program *program, const struct source *source, const char *report,
                   struct waits *waits, struct error *error) {
    AUTO_STACKS struct stacks stacks = stacks_of_waits(report);
    if (!symbolize(program, &stacks, error))
        return false;
    for (const struct stack *stack = stacks.items; stack < stacks.items + stacks.count; stack++) {
        struct wait wait = {.threads = 1};
        size_t depth = find_place(&stacks, stack, source, &wait.place);
        if (!wait.place.file) {
            waits->elsewhere++;
            continue;
        }
        AUTO_FREE char *line = source_line_in(source, wait.place.file, wait.place.line);
        wait.call = name_call(stacks.texts.items + stack->first, depth, line ?: "");
        add_wait(waits, wait);
    }
    if (waits->count)
        qsort(waits->items, waits->count, sizeof *waits->items, compare_waits);
    return true;
}

void waits_free(struct waits *waits) {
    for (size_t i = 0; i < waits->count; i++)
        free(waits->items[i].place.file);
    free(waits->items);
    *waits = (struct waits){0};
}

// Leaves `name` NULL if no global or static variable lies there.
static bool name_variable(const struct program *program, uint64_t address, char **name,
                          struct error *error) {
    AUTO_STRINGS struct strings command = {0};
    strings_add_all(&command, &program->toolchain->commands[COMMAND_READELF]);
    strings_add_words(&command, WORDS("--wide", "--symbols", "--demangle", PROGRAM_FILE));
    AUTO_BUFFER struct buffer listing = {0};
    if (!native_examine(program, &command, MAX_SYMBOLS_BYTES, &listing, error))
        return false;
    *name = listed_variable_at(buffer_string(&listing), address);
    return true;
}

// Which of the two came first is an accident.
static bool is_in_order(const struct access *a, const struct access *b) {
    if (!a->place.file || !b->place.file)
        return a->place.file;
    int order = strcmp(a->place.file, b->place.file) ?: a->place.line - b->place.line;
    return order ? order < 0 : a->writes >= b->writes;
}

static bool name_memory(const struct program *program, const struct source *source,
                        const struct stacks *stacks, struct race *race, struct error *error) {
    if (stacks->count > COUNT(race->accesses)) {
        struct place place = {0};
        find_place(stacks, &stacks->items[COUNT(race->accesses)], source, &place);
        AUTO_FREE char *file = place.file;
        race->memory = file ? xformat("the block that is allocated at %s:%d", file, place.line)
                            : xstrdup("a block that other code allocated");
        return true;
    }
    AUTO_FREE char *name = NULL;
    if (!name_variable(program, stacks->raced_address, &name, error))
        return false;
    if (name)
        race->memory = xformat("`%s`", name);
    else
        race->memory =
            xstrdup(stacks->is_on_stack ? "a local variable that is shared through a pointer"
                                        : "memory that is shared through a pointer");
    return true;
}

bool inspect_race(const struct program *program, const struct source *source, const char *report,
                  struct race *race, struct error *error) {
    AUTO_STACKS struct stacks stacks = stacks_of_race(report);
    if (!stacks.count)
        return true;
    if (!symbolize(program, &stacks, error))
        return false;
    struct access found[2] = {{.writes = stacks.items[0].writes},
                              {.writes = stacks.items[1].writes}};
    for (size_t i = 0; i < COUNT(found); i++)
        find_place(&stacks, &stacks.items[i], source, &found[i].place);
    bool swaps = !is_in_order(&found[0], &found[1]);
    race->accesses[0] = found[swaps];
    race->accesses[1] = found[!swaps];
    return name_memory(program, source, &stacks, race, error);
}

void race_free(struct race *race) {
    free(race->memory);
    for (size_t i = 0; i < COUNT(race->accesses); i++)
        free(race->accesses[i].place.file);
    *race = (struct race){0};
}

static bool mentions_one_of(const struct source *source, const char *const words[]) {
    for (size_t i = 0; i <= source->other_count; i++) {
        const struct source file = source_alone(source_file(source, i));
        // The harness of unit tests makes its system calls in assembly.
        if (!file.text.length || equal(file.name, "judge_unit.c"))
            continue;
        for (const char *const *word = words; *word; word++)
            if (source_mentions(&file, *word))
                return true;
    }
    return false;
}

bool orders_threads_unseen(const struct source *source, const struct build_recipe *recipe) {
    const char *const *words =
        WORDS("atomic_thread_fence", "__atomic_thread_fence", "__sync_synchronize", "_mm_mfence",
              "asm", "__asm", "__asm__", "SYS_futex", "__NR_futex");
    return mentions_one_of(source, words) ||
           mentions_one_of(recipe_provided(recipe, source->language), words);
}
