#include "value/type.h"

static const char *const base_names[TYPE_ARRAY] = {
    [TYPE_VOID] = "void",     [TYPE_BOOL] = "bool",     [TYPE_CHAR] = "char",
    [TYPE_INT] = "int",       [TYPE_LONG] = "long",     [TYPE_DOUBLE] = "double",
    [TYPE_STRING] = "string", [TYPE_LIST] = "ListNode", [TYPE_TREE] = "TreeNode",
};

// By the innermost type, then by the depth.
static struct type types[TYPE_ARRAY][MAX_TYPE_DEPTH + 1];

__attribute__((constructor)) static void make_types(void) {
    for (enum type_kind base = 0; base < TYPE_ARRAY; base++)
        for (int depth = 0; depth <= MAX_TYPE_DEPTH; depth++) {
            struct type *type = &types[base][depth];
            *type = (struct type){
                .kind = depth ? TYPE_ARRAY : base, .item = depth ? type - 1 : NULL, .depth = depth};
            char *end = stpcpy(type->name, base_names[base]);
            for (int i = 0; i < depth; i++)
                end = stpcpy(end, "[]");
        }
    types[TYPE_STRING][0].item = type_of(TYPE_CHAR);
    types[TYPE_LIST][0].item = type_of(TYPE_INT);
    types[TYPE_TREE][0].item = type_of(TYPE_INT);
}

const struct type *type_of(enum type_kind kind) {
    return &types[kind][0];
}

const struct type *type_named(const char *name) {
    for (enum type_kind base = 0; base < TYPE_ARRAY; base++)
        for (int depth = 0; depth <= (base == TYPE_VOID ? 0 : MAX_TYPE_DEPTH); depth++)
            if (equal(types[base][depth].name, name))
                return &types[base][depth];
    return NULL;
}

bool type_is_scalar(const struct type *type) {
    return type->kind != TYPE_VOID && !type->item;
}

bool type_is_integer(const struct type *type) {
    return type->kind == TYPE_INT || type->kind == TYPE_LONG;
}

bool type_is_nested(const struct type *type) {
    return type->item && type->item->item;
}

const struct type *innermost_type(const struct type *type) {
    return type->depth ? innermost_type(type->item) : type;
}

enum type_kind cell_kind(const struct type *type) {
    return (type->item ? type->item : type)->kind;
}

size_t input_width(const struct signature *signature) {
    return signature->function.param_count + (signature->method_count > 0);
}

const struct param *input_param(const struct signature *signature, size_t index) {
    const struct function *function = &signature->function;
    return index < function->param_count ? &function->params[index] : &signature->calls;
}

const struct type *answer_type(const struct signature *signature) {
    if (signature->answer == ANSWER_PARAM || signature->answer == ANSWER_PREFIX)
        return signature->function.params[signature->answer_param].type;
    return signature->function.result;
}

const struct function *method_named(const struct signature *signature, const char *name) {
    for (size_t i = 0; i < signature->method_count; i++)
        if (equal(signature->methods[i].name, name))
            return &signature->methods[i];
    return NULL;
}
