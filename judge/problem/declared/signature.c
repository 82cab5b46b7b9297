#include "problem/declared/signature.h"

#include <ctype.h>

#include "lang/binding.h"

static bool read_type(const struct node *node, bool is_result, const struct type **type,
                      struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < type_count; i++)
        if (!is_result || types[i].result_name)
            strings_add(&names, types[i].name);
    size_t unused;
    if (!read_choice(node, strings_words(&names), &unused, error))
        return false;
    *type = type_named(json_string_value(node->json));
    return true;
}

static bool read_alphabet(const struct node *node, struct param *param, struct error *error) {
    const char *alphabet;
    if (!read_string(node, &alphabet, error))
        return false;
    for (const char *letter = alphabet; *letter; letter++)
        if (!isprint((unsigned char)*letter) || strchr(letter + 1, *letter))
            return node_fail(node, error, "list each letter once, in printable ASCII");
    param->alphabet = xstrdup(alphabet);
    param->bounds.values = (struct range){0, (int64_t)strlen(alphabet) - 1};
    return true;
}

static bool read_param_bounds(const struct node *node, struct param *param, struct error *error) {
    const struct type *type = param->type;
    struct bounds *bounds = &param->bounds;
    *bounds = (struct bounds){{1, 1}, {1, 1}, type->widest};
    struct node rows = node_member(node, "rows"), cols = node_member(node, "cols");
    struct node length = node_member(node, "length"), values = node_member(node, "values");
    struct node alphabet = node_member(node, "alphabet");
    const struct range side = {1, MAX_ITEMS}, any_length = {0, MAX_ITEMS};
    if ((type->rank == RANK_GRID && (!read_bounds(&rows, side, &bounds->rows, error) ||
                                     !read_bounds(&cols, side, &bounds->cols, error))) ||
        (type->rank == RANK_LIST && !read_bounds(&length, any_length, &bounds->cols, error)) ||
        (type->item == ITEM_NUMBER &&
         !read_bounds(&values, type->widest, &bounds->values, error)) ||
        (type->item == ITEM_LETTER && !read_alphabet(&alphabet, param, error)))
        return false;
    return bounds->rows.high * bounds->cols.high <= MAX_ITEMS ||
           node_fail(node, error, "rows times cols is over the limit of %d items", MAX_ITEMS);
}

static bool read_param(const struct node *node, struct signature *signature, struct error *error) {
    static const char *const size_keys[][3] = {{NULL}, {"length"}, {"rows", "cols"}};
    static const char *const item_keys[][2] = {{"values"}, {NULL}, {"alphabet"}};
    struct param *param = &signature->params[signature->count++];
    struct node name_node = node_member(node, "name"), type = node_member(node, "type");
    const char *name;
    if (!read_object(node, WORDS("name", "type", "rows", "cols", "length", "values", "alphabet"),
                     error) ||
        !read_name(&name_node, "", &name, error) || !read_type(&type, false, &param->type, error))
        return false;
    param->name = xstrdup(name);
    if (is_keyword(name))
        return node_fail(&name_node, error, "\"%s\" is a keyword of C or C++", name);
    for (const struct param *earlier = signature->params; earlier < param; earlier++) {
        if (equal(earlier->name, name))
            return node_fail(&name_node, error, "two parameters are named \"%s\"", name);
        if (names_size_of(name, earlier) || names_size_of(earlier->name, param))
            return node_fail(&name_node, error,
                             "\"%s\" and \"%s\" clash: one names a size of the other",
                             earlier->name, name);
    }
    AUTO_STRINGS struct strings keys = {0};
    strings_add_words(&keys, WORDS("name", "type"));
    strings_add_words(&keys, size_keys[param->type->rank]);
    strings_add_words(&keys, item_keys[param->type->item]);
    return read_object(node, strings_words(&keys), error) && read_param_bounds(node, param, error);
}

bool read_signature(const struct node *root, struct problem *problem, struct error *error) {
    struct node function = node_member(root, "function"), params = node_member(root, "params");
    struct node returns = node_member(root, "returns");
    const char *name;
    if (!read_name(&function, "", &name, error) || !read_array(&params, MAX_PARAMS, error) ||
        !read_type(&returns, true, &problem->signature.result, error))
        return false;
    for (size_t i = 0; i < json_array_size(params.json); i++) {
        struct node param = node_item(&params, i);
        if (!read_param(&param, &problem->signature, error))
            return false;
    }
    problem->interface = interface_make(name, &problem->signature);
    return true;
}
