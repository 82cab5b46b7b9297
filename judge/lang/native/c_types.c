#include "lang/native/native.h"

#include <ctype.h>

static const struct {
    const char *c, *cpp, *cpp_qualified;
    const char *in_call, *other; // `other` is a second type that C solutions use for it, or NULL
} names[TYPE_ARRAY] = {
    [TYPE_VOID] = {"void", "void", "void", "void", NULL},
    [TYPE_BOOL] = {"bool", "bool", "bool", "__JUDGE_BOOL", NULL},
    [TYPE_CHAR] = {"char", "char", "char", "char", NULL},
    [TYPE_INT] = {"int", "int", "int", "int", NULL},
    [TYPE_LONG] = {"long long", "long long", "long long", "long long", "long"},
    [TYPE_DOUBLE] = {"double", "double", "double", "double", NULL},
    [TYPE_STRING] = {"char", "string", "std::string", "char", NULL},
    [TYPE_LIST] = {"struct ListNode", "ListNode*", "__JUDGE_LIST *", "__JUDGE_LIST", NULL},
    [TYPE_TREE] = {"struct TreeNode", "TreeNode*", "__JUDGE_TREE *", "__JUDGE_TREE", NULL},
};

struct c_type c_type_of(const struct type *type) {
    enum type_kind kind = innermost_type(type)->kind;
    return (struct c_type){kind, type->depth + (type_of(kind)->item != NULL)};
}

static char *with_stars(const char *before, const char *name, const char *inner_star, int stars) {
    struct buffer text = {0};
    buffer_printf(&text, "%s%s", before, name);
    for (int i = 1; i <= stars; i++)
        buffer_add(&text, i < stars ? inner_star : "*");
    return buffer_take(&text);
}

char *c_type_name(struct c_type type) {
    return with_stars("", names[type.kind].c, "*", type.stars);
}

char *c_const_type_name(struct c_type type) {
    return with_stars("const ", names[type.kind].in_call, "* const", type.stars);
}

static void add_const_variants(const char *name, int stars, struct strings *spellings) {
    strings_take(spellings, with_stars("", name, "*", stars));
    if (stars > 0)
        strings_take(spellings, with_stars("const ", name, "*", stars));
    if (stars > 1) {
        strings_take(spellings, with_stars("", name, "* const", stars));
        strings_take(spellings, with_stars("const ", name, "* const", stars));
    }
}

struct strings c_type_spellings(struct c_type type) {
    struct strings spellings = {0};
    add_const_variants(names[type.kind].in_call, type.stars, &spellings);
    if (names[type.kind].other)
        add_const_variants(names[type.kind].other, type.stars, &spellings);
    // These stand for uint32_t, which problems about bits once took, and for size_t.
    if (type.kind == TYPE_LONG && type.stars == 0)
        strings_add(&spellings, "unsigned long");
    if (type.kind == TYPE_INT && type.stars == 0)
        strings_add(&spellings, "unsigned");
    return spellings;
}

char *c_size_name(const char *array, int level) {
    if (level < 2)
        return xformat("%s%s", array, level ? "ColSize" : "Size");
    return xformat("%sColSize%d", array, level);
}

static void add_param(struct c_params *params, struct c_type type, char *name, char *value) {
    struct c_param *param = PUSH(params->items, params->count);
    param->type = type;
    param->name = name;
    param->value = value;
}

static const char *member_for(const struct type *type) {
    if (!type_is_scalar(type))
        return "__pointer";
    return type->kind == TYPE_DOUBLE ? "__floating" : "__integer";
}

static void add_declared(struct c_params *params, const struct param *param, size_t index,
                         struct convention convention) {
    enum column_sizes columns = convention.columns;
    const struct type *type = param->type;
    add_param(params, c_type_of(type), xstrdup(param->name),
              xformat("__a%zu.%s", index, member_for(type)));
    for (int level = 0; level < type->depth; level++) {
        struct c_type sizes = {TYPE_INT, 0};
        char *value;
        if (level == 0) {
            sizes.kind = convention.wide_sizes ? TYPE_LONG : TYPE_INT;
            value = xformat("__a%zu.__size", index);
        } else if (type->depth > 2 || columns == COLUMNS_SIZES) {
            sizes.stars = level;
            value = xformat("__a%zu.__sizes[%d]", index, level - 1);
        } else if (columns == COLUMNS_COUNT) {
            value = xformat("__a%zu.__columns", index);
        } else {
            break;
        }
        add_param(params, sizes, c_size_name(param->name, level), value);
    }
}

static void add_result_size(struct c_params *params, int level, bool is_method) {
    char *name;
    if (is_method || level == 0)
        name = c_size_name(is_method ? "ret" : "return", level);
    else if (level == 1)
        name = xstrdup("returnColumnSizes");
    else
        name = xformat("returnColumnSizes%d", level);
    add_param(params, (struct c_type){TYPE_INT, level + 1}, name,
              level ? xformat("(void *)&__result.__sizes[%d]", level - 1)
                    : xstrdup("&__result.__size"));
}

struct c_params c_params_of(const struct function *function, struct convention convention,
                            bool is_method) {
    struct c_params params = {0};
    for (size_t i = 0; i < function->param_count; i++)
        add_declared(&params, &function->params[i], i, convention);
    int depth = function->result->depth;
    for (int i = 0; i < depth; i++)
        add_result_size(&params, convention.column_sizes_first ? depth - 1 - i : i, is_method);
    return params;
}

void c_params_free(struct c_params *params) {
    for (size_t i = 0; i < params->count; i++) {
        free(params->items[i].name);
        free(params->items[i].value);
    }
    free(params->items);
    *params = (struct c_params){0};
}

char *c_method_name(const char *class, const char *method) {
    return xformat("%c%s%c%s", tolower(*class), class + 1, toupper(*method), method + 1);
}

static char *in_vectors(const char *vector, const char *innermost, int depth) {
    if (depth == 0)
        return xstrdup(innermost);
    AUTO_FREE char *item = in_vectors(vector, innermost, depth - 1);
    return xformat("%s<%s>", vector, item);
}

char *cpp_type_name(const struct type *type) {
    return in_vectors("vector", names[innermost_type(type)->kind].cpp, type->depth);
}

char *cpp_qualified_type_name(const struct type *type) {
    return in_vectors("std::vector", names[innermost_type(type)->kind].cpp_qualified, type->depth);
}
