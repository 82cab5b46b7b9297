#include "problem/declared/declared.h"

#include "lang/binding.h"

#define BASE_TYPES "int", "long", "bool", "double", "char", "string", "ListNode", "TreeNode"
enum {
    MAX_CALLS = 200000
};

// `words` are the base types and whatever else may stand here. A function of "text" is void.
static bool read_type(const struct node *node, const char *const words[], const struct type **type,
                      struct error *error) {
    const char *name;
    if (!read_string(node, &name, error))
        return false;
    AUTO_FREE char *base = xstrndup(name, strcspn(name, "["));
    json_auto_t *base_json = json_string(base);
    struct node base_node = *node;
    base_node.json = *base ? base_json : node->json;
    size_t unused;
    if (!read_choice(&base_node, words, &unused, error))
        return false;
    *type = type_named(equal(name, "text") ? "void" : name);
    if (*type)
        return true;
    return node_fail(node, error, "\"%s\" is not a type: write an array as int[], with up to %d []",
                     name, MAX_TYPE_DEPTH);
}

static bool read_identifier(const struct node *object, const char *key, char **copy,
                            struct error *error) {
    struct node node = node_member(object, key);
    const char *name;
    if (!read_name(&node, "", &name, error))
        return false;
    *copy = xstrdup(name);
    // These are keywords of C++ alone, and a course in C may well name a function so.
    if (equal(key, "function") &&
        is_one_of(name, WORDS("and", "catch", "class", "delete", "explicit", "export", "friend",
                              "mutable", "namespace", "new", "not", "operator", "or", "private",
                              "protected", "public", "requires", "template", "this", "throw", "try",
                              "typename", "using", "virtual", "xor")))
        return true;
    return !is_keyword(name) || node_fail(&node, error, "\"%s\" is a keyword of C or C++", name);
}

static bool check_name_is_free(const struct node *node, const struct function *function,
                               const struct param *param, struct error *error) {
    struct node name = node_member(node, "name");
    bool is_method = param->domain->slot >= METHOD_SLOTS;
    bool names_result_size =
        is_one_of(param->name, WORDS("returnSize", "returnColumnSizes", "retSize", "retColSize"));
    if ((is_method && equal(param->name, "obj")) || (names_result_size && function->result->depth))
        return node_fail(&name, error, "in C the function has another parameter named \"%s\"",
                         param->name);
    for (const struct param *earlier = function->params; earlier < param; earlier++) {
        if (equal(earlier->name, param->name))
            return node_fail(&name, error, "two parameters are named \"%s\"", param->name);
        if (names_size_of(param->name, earlier) || names_size_of(earlier->name, param))
            return node_fail(&name, error, "\"%s\" and \"%s\" clash: one names a size of the other",
                             earlier->name, param->name);
    }
    return true;
}

static bool read_params(const struct node *params, size_t first_slot, struct variables *variables,
                        struct function *function, struct error *error) {
    for (size_t i = 0; i < json_array_size(params->json); i++) {
        struct node node = node_item(params, i), type = node_member(&node, "type");
        struct param *param = &function->params[function->param_count++];
        if (!read_object(&node, WORDS("name", "type", DOMAIN_KEYS), error) ||
            !read_identifier(&node, "name", &param->name, error) ||
            !read_type(&type, WORDS(BASE_TYPES), &param->type, error))
            return false;
        if (!read_domain(&node, param, first_slot + 2 * i, variables, error) ||
            !check_name_is_free(&node, function, param, error))
            return false;
    }
    return true;
}

// A constructor or a method may have no parameters.
static bool read_optional_params(const struct node *object, size_t first_slot,
                                 struct variables *variables, struct function *function,
                                 struct error *error) {
    struct node params = node_member(object, "params");
    if (!params.json || (json_is_array(params.json) && !json_array_size(params.json)))
        return true;
    return read_array(&params, MAX_PARAMS, error) &&
           read_params(&params, first_slot, variables, function, error);
}

static bool read_answer(const struct node *root, struct signature *signature, struct error *error) {
    struct node node = node_member(root, "answer"), returns = node_member(root, "returns");
    const struct function *function = &signature->function;
    enum type_kind result = function->result->kind;
    for (size_t i = 0; result == TYPE_LIST && i < function->param_count; i++)
        if (param_may_cycle(&function->params[i]))
            return node_fail(&returns, error,
                             "a node of a list with a \"cycle\" cannot be the answer; return its "
                             "index as an int, or to judge the list once its cycle is cut, write "
                             "\"returns\": \"void\" and \"answer\": \"%s\"",
                             function->params[i].name);
    if (!node.json)
        return result != TYPE_VOID ||
               node_fail(&returns, error,
                         "a void function needs \"answer\", the parameter that it changes; if it "
                         "prints its answer, write \"text\"");
    const char *text;
    if (!read_string(&node, &text, error))
        return false;
    bool is_prefix = ends_with(text, "[:return]");
    AUTO_FREE char *name = xstrndup(text, strlen(text) - (is_prefix ? strlen("[:return]") : 0));
    size_t index = 0;
    while (index < function->param_count && !equal(function->params[index].name, name))
        index++;
    if (index == function->param_count)
        return node_fail(&node, error, "expected NAME or NAME[:return], for one of the parameters");
    const struct type *type = function->params[index].type;
    if (!type->item)
        return node_fail(&node, error, "a function cannot change its caller's %s", type->name);
    if (is_prefix && (type->kind != TYPE_ARRAY || result != TYPE_INT))
        return node_fail(&node, error, "[:return] needs an array, and \"returns\": \"int\"");
    if (!is_prefix && result != TYPE_VOID)
        return node_fail(&node, error, "a parameter is the answer only with \"returns\": \"void\"");
    signature->answer = is_prefix ? ANSWER_PREFIX : ANSWER_PARAM;
    signature->answer_param = index;
    return true;
}

static bool read_function(const struct node *root, struct signature *signature,
                          struct error *error) {
    struct node params = node_member(root, "params"), returns = node_member(root, "returns");
    struct function *function = &signature->function;
    const char *result = json_string_value(returns.json);
    bool prints = result && equal(result, "text");
    bool has_name = !prints || json_object_get(root->json, "function");
    struct variables variables = {0};
    if (!refuse_keys(root, WORDS("methods", "calls"), "only a \"class\" has this key", error) ||
        !refuse_keys(root, WORDS("total"), "this key goes on the parameter that it bounds", error))
        return false;
    if (has_name && !read_identifier(root, "function", &function->name, error))
        return false;
    if (has_name && equal(function->name, "main"))
        return fail(error, ERROR_INPUT, "function: \"main\" is a program's; choose another name");
    if (!read_array(&params, MAX_PARAMS, error) ||
        !read_type(&returns, WORDS(BASE_TYPES, "void", "text"), &function->result, error) ||
        !read_params(&params, 0, &variables, function, error))
        return false;
    if (!prints)
        return read_answer(root, signature, error);
    signature->answer = ANSWER_PRINTED;
    return refuse_keys(root, WORDS("answer"), "with \"text\", what is printed is the answer",
                       error);
}

static bool read_method(const struct node *node, struct variables variables,
                        struct signature *signature, struct error *error) {
    struct function *method = &signature->methods[signature->method_count++];
    struct node returns = node_member(node, "returns"), name = node_member(node, "name");
    struct node needs = node_member(node, "needs"), adds = node_member(node, "adds");
    if (!read_object(node, WORDS("name", "params", "returns", "needs", "adds"), error) ||
        !read_identifier(node, "name", &method->name, error))
        return false;
    if (method_named(signature, method->name) != method ||
        is_one_of(method->name, WORDS("create", "free", signature->function.name)))
        return node_fail(&name, error, "the name \"%s\" is taken", method->name);
    if (needs.json && !read_integer(&needs, (struct range){0, MAX_CALLS}, &method->needs, error))
        return false;
    if (adds.json &&
        !read_integer(&adds, (struct range){-MAX_CALLS, MAX_CALLS}, &method->adds, error))
        return false;
    return read_type(&returns, WORDS(BASE_TYPES, "void"), &method->result, error) &&
           read_optional_params(node, METHOD_SLOTS, &variables, method, error);
}

static void widen(struct range *range, struct range other) {
    bool is_empty = range->low > range->high;
    *range =
        is_empty ? other : (struct range){MIN(range->low, other.low), MAX(range->high, other.high)};
}

// To a recipe, the calls look like an array of arrays that spans the arguments of all methods.
static struct domain *span_arguments(const struct signature *signature) {
    struct range lengths = {1, 0}, values = {1, 0};
    for (size_t i = 0; i < signature->method_count; i++)
        for (size_t j = 0; j < signature->methods[i].param_count; j++) {
            const struct domain *domain = signature->methods[i].params[j].domain;
            for (; domain->item; domain = domain->item)
                widen(&lengths, domain->length.range);
            widen(&values, domain->values.range);
        }
    widen(&lengths, (struct range){1, 1});
    if (values.low > values.high)
        values = (struct range){0, 0};
    struct domain *scalar = xmalloc(sizeof *scalar), *arguments = xmalloc(sizeof *arguments);
    *scalar = (struct domain){.type = type_of(TYPE_LONG), .values.range = values, .unit = 1};
    *arguments =
        (struct domain){.type = type_named("long[]"), .length.range = lengths, .item = scalar};
    return arguments;
}

static bool read_calls(const struct node *root, const struct variables *variables,
                       struct signature *signature, struct error *error) {
    struct node node = node_member(root, "calls");
    struct domain *domain = xmalloc(sizeof *domain);
    *domain = (struct domain){.type = type_of(TYPE_VOID),
                              .slot = SLOT_COUNT,
                              .item = span_arguments(signature),
                              .methods = signature->methods,
                              .method_count = signature->method_count};
    signature->calls =
        (struct param){.name = xstrdup("calls"), .type = domain->type, .domain = domain};
    if (!read_formula_bounds(&node, (struct range){1, MAX_CALLS}, variables, &domain->length,
                             error))
        return false;
    if (!read_total(root, domain, error))
        return false;
    if (!domain->total && domain->length.range.high * domain->item->length.range.high > MAX_ITEMS)
        return node_fail(&node, error,
                         "the calls times their longest argument is over the limit of %d items; if "
                         "there are fewer in all, say so with \"total\" beside \"calls\"",
                         MAX_ITEMS);
    return true;
}

static bool read_class(const struct node *root, struct signature *signature, struct error *error) {
    struct node methods = node_member(root, "methods");
    struct function *constructor = &signature->function;
    struct variables variables = {0};
    signature->answer = ANSWER_CALLS;
    constructor->result = type_of(TYPE_VOID);
    if (!refuse_keys(root, WORDS("function", "returns", "answer", "checker"),
                     "a \"class\" has no such key: what its methods return is the answer", error))
        return false;
    if (!read_identifier(root, "class", &constructor->name, error) ||
        !read_optional_params(root, 0, &variables, constructor, error) ||
        !read_array(&methods, MAX_METHODS, error))
        return false;
    for (size_t i = 0; i < constructor->param_count; i++)
        if (equal(constructor->params[i].name, "calls"))
            return fail(error, ERROR_INPUT, "params[%zu].name: \"calls\" names the list of calls",
                        i);
    signature->methods = xcalloc(json_array_size(methods.json), sizeof *signature->methods);
    bool can_start = false, answers = false;
    for (size_t i = 0; i < json_array_size(methods.json); i++) {
        struct node method = node_item(&methods, i);
        if (!read_method(&method, variables, signature, error))
            return false;
        can_start |= !signature->methods[i].needs;
        answers |= signature->methods[i].result->kind != TYPE_VOID;
    }
    if (!can_start)
        return node_fail(&methods, error, "every method \"needs\" items, so none can come first");
    if (!answers)
        return node_fail(&methods, error, "no method returns anything that could be judged");
    return read_calls(root, &variables, signature, error);
}

// 2 if the slot sets the length of inner sequences, 1 if it bounds a sequence in another way.
static int size_power_in(const struct domain *domain, size_t slot, int depth) {
    int power = 0;
    if (depth > 0 && bounds_use(&domain->values, slot))
        power = 1;
    if (bounds_use(&domain->length, slot))
        power = depth > 0 ? 2 : 1;
    for (size_t i = 0; i < domain->column_count; i++)
        power = MAX(power, bounds_use(&domain->columns[i].values, slot));
    for (size_t i = 0; i < domain->method_count; i++)
        for (size_t j = 0; j < domain->methods[i].param_count; j++)
            power = MAX(power, size_power_in(domain->methods[i].params[j].domain, slot, 1) > 0);
    int inner = domain->item ? size_power_in(domain->item, slot, depth + 1) : 0;
    return MAX(power, inner);
}

// A number such as a graph's n must be small in a small case, as a length is.
static void mark_sizes(const struct signature *signature) {
    for (size_t i = 0; i < signature->function.param_count; i++) {
        struct domain *number = signature->function.params[i].domain;
        if (number->item || number->values.range.low < 0)
            continue;
        for (size_t j = i + 1; j < input_width(signature); j++) {
            int power = size_power_in(input_param(signature, j)->domain, number->slot, 0);
            number->size_power = MAX(number->size_power, power);
        }
    }
}

bool read_signature(const struct node *root, struct signature *signature, struct error *error) {
    bool is_class = json_object_get(root->json, "class");
    if (!(is_class ? read_class : read_function)(root, signature, error))
        return false;
    mark_sizes(signature);
    return true;
}
