// The binding of Python. runtime/call.py does all the work, given the names of the types.
#include "lang/python/python.h"

#include "base/embed.h"

EMBED(runtime_call_python, "judge/runtime/call.py");

char *python_variable(const char *name) {
    // Python's keywords that C lacks, and the built-ins that a starter calls.
    bool is_taken = is_one_of(name, WORDS("as", "assert", "async", "await", "def", "del", "elif",
                                          "except", "finally", "from", "global", "import", "in",
                                          "is", "lambda", "nonlocal", "pass", "raise", "with",
                                          "yield", "self", "input", "len", "print", "range"));
    return xformat("%s%s", name, is_taken ? "_" : "");
}

static char *type_hint(const struct type *type) {
    static const char *const hints[TYPE_ARRAY] = {[TYPE_VOID] = "None",
                                                  [TYPE_BOOL] = "bool",
                                                  [TYPE_CHAR] = "str",
                                                  [TYPE_INT] = "int",
                                                  [TYPE_LONG] = "int",
                                                  [TYPE_DOUBLE] = "float",
                                                  [TYPE_STRING] = "str",
                                                  [TYPE_LIST] = "Optional[ListNode]",
                                                  [TYPE_TREE] = "Optional[TreeNode]"};
    if (!type->depth)
        return xstrdup(hints[type->kind]);
    AUTO_FREE char *item = type_hint(type->item);
    return xformat("List[%s]", item);
}

static char *declare(const struct signature *signature, const struct function *function) {
    bool is_constructor = signature->method_count && function == &signature->function;
    struct buffer text = {0};
    buffer_printf(&text, "def %s(self", is_constructor ? "__init__" : function->name);
    for (size_t i = 0; i < function->param_count; i++) {
        AUTO_FREE char *name = python_variable(function->params[i].name);
        AUTO_FREE char *hint = type_hint(function->params[i].type);
        buffer_printf(&text, ", %s: %s", name, hint);
    }
    AUTO_FREE char *result = type_hint(function->result);
    buffer_printf(&text, ") -> %s", result);
    return buffer_take(&text);
}

static void write_call(const struct signature *signature, struct buffer *out) {
    buffer_printf(out, "%s\n\nCALL = Call([\n", runtime_call_python);
    for (size_t index = 0; index <= signature->method_count; index++) {
        const struct function *function = signature_function(signature, index);
        buffer_printf(out, "    ('%s', [", function->name);
        for (size_t i = 0; i < function->param_count; i++)
            buffer_printf(out, "'%s', ", function->params[i].type->name);
        buffer_printf(out, "], '%s'),\n", function->result->name);
    }
    buffer_add(out, "])\n");
    if (signature->answer == ANSWER_PARAM || signature->answer == ANSWER_PREFIX)
        buffer_printf(out, "CALL.answer_param = %zu\n", signature->answer_param);
}

const struct binding python_binding = {
    .name = declared_name, .declare = declare, .write_call = write_call};
