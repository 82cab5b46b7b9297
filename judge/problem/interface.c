#include "problem/interface.h"

// Appends a template of the type table, filled in for one parameter, to a list with commas.
static void add_filled(struct text *list, const char *form, const struct param *param,
                       size_t index) {
    text_add(list, index ? ", " : "");
    for (; *form; form++) {
        if (*form == '$')
            text_add(list, param->name);
        else if (*form == '@')
            text_printf(list, "__arguments[%zu]", index);
        else if (*form == '#')
            text_printf(list, "%zu", index);
        else
            text_add_bytes(list, form, 1);
    }
}

static char *call_macros(const char *function, const struct signature *signature) {
    AUTO_TEXT struct text c_types = {0};
    AUTO_TEXT struct text c_arguments = {0};
    AUTO_TEXT struct text cpp_arguments = {0};
    for (size_t i = 0; i < signature->count; i++) {
        const struct param *param = &signature->params[i];
        add_filled(&c_types, param->type->c_types, param, i);
        add_filled(&c_arguments, param->type->c_arguments, param, i);
        add_filled(&cpp_arguments, param->type->cpp_argument, param, i);
    }
    return xformat("#define __JUDGE_FUNCTION %s\n"
                   "#define __JUDGE_PARAMS(COLS) %s\n"
                   "#define __JUDGE_C_ARGS(COLS) %s\n"
                   "#define __JUDGE_CPP_ARGS %s\n",
                   function, text_string(&c_types), text_string(&c_arguments),
                   text_string(&cpp_arguments));
}

struct interface interface_make(const char *function, const struct signature *signature) {
    struct interface interface = {xstrdup(function), call_macros(function, signature), {0}};
    for (int language = 0; language < LANGUAGE_COUNT; language++) {
        AUTO_TEXT struct text params = {0};
        for (size_t i = 0; i < signature->count; i++)
            add_filled(&params, signature->params[i].type->declarations[language],
                       &signature->params[i], i);
        interface.signatures[language] =
            xformat("%s %s(%s)", signature->result->result_name, function, text_string(&params));
    }
    return interface;
}

void interface_free(struct interface *interface) {
    free(interface->function);
    free(interface->macros);
    for (int language = 0; language < LANGUAGE_COUNT; language++)
        free(interface->signatures[language]);
}

bool is_keyword(const char *name) {
    return is_listed(
        name, "and asm auto bool break case catch char class const continue default delete do "
              "double else enum explicit export extern false float for friend goto if inline "
              "int long mutable namespace new not operator or private protected public register "
              "requires restrict return short signed sizeof static struct switch template this "
              "throw true try typedef typename union unsigned using virtual void volatile while "
              "xor");
}

bool names_size_of(const char *name, const struct param *param) {
    static const char *const suffixes[] = {"Size", "ColSize", "Rows", "Cols"};
    bool extends = param->type->rank != RANK_SCALAR && starts_with(name, param->name);
    for (size_t i = 0; extends && i < COUNT(suffixes); i++)
        if (equal(name + strlen(param->name), suffixes[i]))
            return true;
    return false;
}
