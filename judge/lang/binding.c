#include "lang/binding.h"

#include "value/domain.h"

const struct function *signature_function(const struct signature *signature, size_t index) {
    return index ? &signature->methods[index - 1] : &signature->function;
}

bool signature_uses(const struct signature *signature, enum type_kind kind) {
    for (size_t i = 0; i <= signature->method_count; i++) {
        const struct function *function = signature_function(signature, i);
        if (innermost_type(function->result)->kind == kind)
            return true;
        for (size_t j = 0; j < function->param_count; j++)
            if (innermost_type(function->params[j].type)->kind == kind)
                return true;
    }
    return false;
}

char *declared_name(const struct signature *signature, const struct function *function) {
    (void)signature;
    return xstrdup(function->name);
}

static char *declare_all(const struct binding *binding, const struct signature *signature) {
    AUTO_STRINGS struct strings declarations = {0};
    for (size_t i = 0; i <= signature->method_count; i++)
        strings_take(&declarations, binding->declare(signature, signature_function(signature, i)));
    return join(strings_words(&declarations), "; ");
}

struct interface interface_make(const struct signature *signature) {
    if (!signature->function.name)
        return (struct interface){0};
    struct interface interface = {.function = xstrdup(signature->function.name),
                                  .is_class = signature->method_count > 0,
                                  .takes_arguments = signature->function.param_count > 0};
    interface.deals_in_text = signature->answer == ANSWER_PRINTED ||
                              signature_uses(signature, TYPE_CHAR) ||
                              signature_uses(signature, TYPE_STRING);
    if (signature->calls.domain)
        interface.max_calls = (int)signature->calls.domain->length.range.high;
    for (int language = 0; language < LANGUAGE_COUNT; language++) {
        const struct binding *binding = languages[language].binding;
        struct buffer call = {0};
        binding->write_call(signature, &call);
        interface.calls[language] = buffer_take(&call);
        interface.entries[language] = binding->name(signature, &signature->function);
        for (size_t i = 0; i < signature->method_count; i++)
            strings_take(&interface.methods[language],
                         binding->name(signature, &signature->methods[i]));
        interface.signatures[language] = declare_all(binding, signature);
    }
    return interface;
}

void interface_free(struct interface *interface) {
    free(interface->function);
    for (int language = 0; language < LANGUAGE_COUNT; language++) {
        free(interface->entries[language]);
        strings_free(&interface->methods[language]);
        free(interface->signatures[language]);
        free(interface->calls[language]);
    }
    *interface = (struct interface){0};
}

bool is_keyword(const char *name) {
    return is_one_of(
        name, WORDS("and", "asm", "auto", "bool", "break", "case", "catch", "char", "class",
                    "const", "continue", "default", "delete", "do", "double", "else", "enum",
                    "explicit", "export", "extern", "false", "float", "for", "friend", "goto", "if",
                    "inline", "int", "long", "mutable", "namespace", "new", "not", "operator", "or",
                    "private", "protected", "public", "register", "requires", "restrict", "return",
                    "short", "signed", "sizeof", "static", "struct", "switch", "template", "this",
                    "throw", "true", "try", "typedef", "typename", "union", "unsigned", "using",
                    "virtual", "void", "volatile", "while", "xor"));
}

bool names_size_of(const char *name, const struct param *param) {
    if (!param->type->item || !starts_with(name, param->name))
        return false;
    const char *suffix = name + strlen(param->name);
    if (param->type->depth > 2 && starts_with(suffix, "ColSize"))
        return true;
    return is_one_of(suffix, WORDS("Size", "ColSize", "Rows", "Cols"));
}
