#include "lang/native/native.h"

#include "lang/native/lexer.h"

static const struct node_type {
    const char *name, *macro;
    const char *members, *constructor;
    const char *member_names[4];
} nodes[] = {
    {.name = "ListNode",
     .macro = "__JUDGE_LIST",
     .member_names = {"val", "next"},
     .members = "int val; struct ListNode *next;",
     .constructor = "ListNode(int __val = 0, ListNode *__next = nullptr) : val(__val), "
                    "next(__next) {}"},
    {.name = "TreeNode",
     .macro = "__JUDGE_TREE",
     .member_names = {"val", "left", "right"},
     .members = "int val; struct TreeNode *left, *right;",
     .constructor = "TreeNode(int __val = 0, TreeNode *__left = nullptr, TreeNode *__right = "
                    "nullptr) : val(__val), left(__left), right(__right) {}"},
};

static bool is_c(const struct source *source) {
    return source->language->id == LANGUAGE_C;
}

static bool has_words(const struct source *source, const char *first, const char *rest) {
    AUTO_FREE char *sequence = xformat("%s %s", first, rest);
    return source_has_sequence(source, sequence);
}

bool may_hold_function(const struct source *source, const struct interface *interface) {
    const char *entry = interface->entries[source->language->id];
    // To a C compiler, empty brackets fit any arguments; to a student they mean none.
    if (is_c(source) && interface->takes_arguments && has_words(source, entry, "( ) {"))
        return false;
    return source_mentions(source, entry);
}

// The bracketed parameter list of the function's last definition outside all braces, or NULL.
static char *written_parameters(const struct source *source, const char *function) {
    struct lexer lexer = lexer_of(&source->text);
    const char *start = NULL, *end = NULL;
    char *found = NULL;
    int depth = 0;
    for (struct token token, previous = {0}; (token = lex_code(&lexer)).kind != TOKEN_END;
         previous = token) {
        if (depth == 0 && token_is(token, "(") && token_is(previous, function)) {
            start = token.start;
            end = NULL;
        } else if (depth == 1 && token_is(token, ")") && !end) {
            end = token.start + 1;
        } else if (depth == 0 && (token_is(token, "{") || token_is(token, ";"))) {
            if (start && end && token_is(token, "{")) {
                free(found);
                found = xstrndup(start, end - start);
            }
            start = NULL;
        }
        depth += token_is(token, "(") || token_is(token, "{");
        depth -= token_is(token, ")") || token_is(token, "}");
    }
    return found;
}

static bool may_reach(const struct source *source, const struct interface *interface,
                      bool has_prelude, enum target target) {
    if (is_c(source) || interface->is_class)
        return target == TARGET_BY_NAME;
    if (target == TARGET_MEMBER)
        return has_words(source, "class", "Solution") || has_words(source, "struct", "Solution");
    // Only a prelude can show whether the library has the name.
    if (target == TARGET_BY_NAME)
        return has_prelude;
    AUTO_FREE char *parameters = written_parameters(source, interface->function);
    return parameters;
}

enum target next_target(const struct source *source, const struct interface *interface,
                        bool has_prelude, enum target target) {
    while (target < TARGET_NONE && !may_reach(source, interface, has_prelude, target))
        target++;
    return target;
}

void write_before_call(const struct source *source, const struct interface *interface,
                       enum target target, struct buffer *out) {
    if (target == TARGET_BY_NAME && !is_c(source) && !interface->is_class)
        buffer_printf(out, "__JUDGE_REQUIRE_UNCLAIMED(%s)\n", interface->function);
}

// In LeetCode's earlier signatures, a stack or queue in C is told the most items that it must hold.
static void pass_capacity_to_constructor(const struct source *source,
                                         const struct interface *interface, struct buffer *out) {
    const char *create = interface->entries[LANGUAGE_C];
    if (!has_words(source, create, "( int") && !has_words(source, create, "( const int"))
        return;
    buffer_printf(out, "__typeof__(%s(0)) __judge_create_sized(void) { return %s(%d); }\n", create,
                  create, interface->max_calls);
    buffer_printf(out, "#define %s __judge_create_sized\n", create);
}

void write_call_site(const struct source *source, const struct compile_options *options,
                     enum target target, struct buffer *out) {
    const struct interface *interface = options->interface;
    if (options->varied_constant)
        buffer_printf(out, "#define __JUDGE_VARIED_CONSTANT %s\n", options->varied_constant);
    for (const struct node_type *node = nodes; node < nodes + COUNT(nodes); node++) {
        // Without the tag, the name is a typedef of the student's.
        bool is_tag = is_c(source) && has_words(source, "struct", node->name);
        buffer_printf(out, "#define %s %s%s\n", node->macro, is_tag ? "struct " : "", node->name);
    }
    AUTO_FREE char *destructor = c_method_name(interface->function, "free");
    if (interface->is_class && source_mentions(source, destructor))
        buffer_printf(out, "#define __JUDGE_DESTRUCTOR %s\n", destructor);
    if (interface->is_class && is_c(source) && !interface->takes_arguments)
        pass_capacity_to_constructor(source, interface, out);
    if (target == TARGET_MEMBER)
        buffer_add(out, "#define __JUDGE_IN_CLASS\n");
    if (target == TARGET_AS_WRITTEN) {
        AUTO_FREE char *parameters = written_parameters(source, interface->function);
        buffer_printf(out, "#define __JUDGE_AS_WRITTEN\nvoid __judge_written%s;\n", parameters);
    }
    buffer_add(out, interface->calls[source->language->id]);
}

bool mentions_nodes(const struct source *source) {
    return source_mentions(source, nodes[0].name) || source_mentions(source, nodes[1].name);
}

static bool defines_node(const struct source *source, const struct node_type *node) {
    return has_words(source, node->name, "{");
}

void write_nodes(const struct source *source, bool contrary, struct buffer *out) {
    bool defines_any = defines_node(source, &nodes[0]) || defines_node(source, &nodes[1]);
    for (const struct node_type *node = nodes; node < nodes + COUNT(nodes); node++) {
        bool is_supplied = contrary ? defines_any : !defines_node(source, node);
        if (is_supplied && source_mentions(source, node->name))
            buffer_printf(out, "struct %s { %s %s };\n", node->name, node->members,
                          is_c(source) ? "" : node->constructor);
    }
}

// Whether a definition of the node, in the file or in a header, has the word between its braces.
static bool has_member(const struct source *source, const struct node_type *node,
                       const char *member) {
    for (size_t i = 0; i <= source->other_count; i++) {
        struct lexer lexer = lexer_of(&source_file(source, i)->text);
        int depth = 0;
        for (struct token token, previous = {0}; (token = lex_code(&lexer)).kind != TOKEN_END;
             previous = token) {
            if (depth && token_is(token, member))
                return true;
            depth += token_is(token, "{") && (depth || token_is(previous, node->name));
            depth -= token_is(token, "}") && depth;
        }
    }
    return false;
}

char *diagnose_nodes(const struct source *source, const struct interface *interface) {
    for (const struct node_type *node = nodes; node < nodes + COUNT(nodes); node++) {
        if (!defines_node(source, node) ||
            !strstr(interface->signatures[source->language->id], node->name))
            continue;
        for (const char *const *member = node->member_names; *member; member++)
            if (!has_member(source, node, *member))
                return xformat("the file's own struct %s has no member %s; the judge needs `%s`, "
                               "in any order",
                               node->name, *member, node->members);
    }
    return NULL;
}
