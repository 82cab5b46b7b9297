#include "problem/declared/declared.h"

#include <pthread.h>

#include "problem/declared/answer.h"
#include "problem/programs.h"
#include "value/codec.h"

struct predicate {
    const char *role;
    char *path;
    struct signature signature; // owns only the array of methods
    struct interface interface;
    pthread_mutex_t lock;
    bool is_built;
    struct program program;
};

static struct predicate *predicate_make(const char *role, char *path, struct signature signature) {
    struct predicate *predicate = xmalloc(sizeof *predicate);
    *predicate =
        (struct predicate){.role = role, .signature = signature, .lock = PTHREAD_MUTEX_INITIALIZER};
    predicate->path = path;
    predicate->interface = interface_make(&predicate->signature);
    return predicate;
}

struct predicate *validator_make(char *path, const struct signature *signature) {
    struct signature own = *signature;
    own.methods = xcalloc(own.method_count, sizeof *own.methods);
    for (size_t i = 0; i < own.method_count; i++) {
        own.methods[i] = signature->methods[i];
        own.methods[i].result = type_of(TYPE_BOOL);
    }
    if (!own.method_count) {
        own.function.name = "valid";
        own.function.result = type_of(TYPE_BOOL);
        own.answer = ANSWER_RESULT;
    }
    return predicate_make("validator", path, own);
}

struct predicate *checker_make(char *path, const struct signature *signature) {
    struct signature own = {.function = signature->function};
    struct function *function = &own.function;
    function->name = "check";
    function->result = type_of(TYPE_BOOL);
    const struct type *type = answer_type(signature);
    function->params[function->param_count++] = (struct param){.name = "expected", .type = type};
    function->params[function->param_count++] = (struct param){.name = "got", .type = type};
    return predicate_make("checker", path, own);
}

void predicate_free(struct predicate *predicate) {
    if (!predicate)
        return;
    program_close(&predicate->program);
    interface_free(&predicate->interface);
    free(predicate->signature.methods);
    free(predicate->path);
    free(predicate);
}

static bool build(struct predicate *predicate, struct error *error) {
    const struct compile_options options = {.interface = &predicate->interface,
                                            .form = FORM_FUNCTION};
    pthread_mutex_lock(&predicate->lock);
    if (!predicate->is_built)
        predicate->is_built =
            problem_program(predicate->path, &options, &predicate->program, error);
    bool is_built = predicate->is_built;
    pthread_mutex_unlock(&predicate->lock);
    return is_built;
}

// A class says yes if every call does.
static bool says_yes(const struct value *answer) {
    for (size_t i = 0; answer->items && i < answer->count; i++)
        if (!says_yes(&answer->items[i]))
            return false;
    return answer->items || answer->cells[0];
}

bool predicate_ask(const struct problem *problem, struct predicate *predicate,
                   const struct buffer *wire, size_t count, bool verdicts[], struct error *error) {
    const struct run_request request = {.input = blob_of_buffer(wire),
                                        .limits = generous_limits(problem)};
    AUTO_RUN struct run run = {0};
    if (!build(predicate, error) || !run_program(&predicate->program, &request, &run, error))
        return false;
    struct blob records = run.answers;
    for (size_t i = 0; i < count; i++) {
        AUTO_ANSWER struct answer answer = {0};
        AUTO_VALUE struct value value = {0};
        if (!answer_from_record(&predicate->signature, &records, &answer))
            return fail_errno(error, ERROR_HOST, "cannot read the %s's answer", predicate->role);
        if (!answer.exists || !answer_from_wire(&predicate->signature, &answer.bytes, &value))
            return fail_for_program(predicate->role, &run, &request.limits, error);
        verdicts[i] = says_yes(&value);
    }
    return true;
}

bool validate_inputs(const struct problem *problem, const struct input inputs[], size_t count,
                     bool valid[], struct error *error) {
    AUTO_BUFFER struct buffer wire = {0};
    for (size_t i = 0; i < count; i++) {
        valid[i] = true;
        if (problem->validator)
            input_to_wire(&inputs[i], 0, &wire);
    }
    return !wire.length || predicate_ask(problem, problem->validator, &wire, count, valid, error);
}
