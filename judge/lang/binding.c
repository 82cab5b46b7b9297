#include "lang/binding.h"

// In these templates, $ is the parameter's name, @ its struct __judge_argument and # its index.
static const struct spelling {
    const char *type;
    const char *declarations[LANGUAGE_COUNT];
    const char *c_types, *c_arguments, *cpp_argument; // see runtime/call_c.h
} spellings[] = {
    {"int", {"int $", "int $"}, "int", "(int)@.__scalar", "(int)@.__scalar"},
    {"long", {"long long $", "long long $"}, "__judge_long", "@.__scalar", "@.__scalar"},
    {"bool", {"bool $", "bool $"}, "_Bool", "(@.__scalar != 0)", "(@.__scalar != 0)"},
    {"string",
     {"char* $", "string $"},
     "__judge_string",
     "__JUDGE_AS(char *, @.__items)",
     "std::string((char *)@.__items)"},
    {"int[]",
     {"int* $, int $Size", "vector<int>& $"},
     "__judge_ints, int",
     "__JUDGE_AS(int *, @.__items), @.__size",
     "__judge_vector(@.__items, @.__size)"},
    {"int[][]",
     {"int** $, int $Size, int* $ColSize", "vector<vector<int>>& $"},
     "__judge_grid, int, COLS",
     "__JUDGE_AS(int **, @.__items), @.__size, COLS(#)",
     "__judge_vectors(@)"},
};

static const struct spelling *spelling_of(const struct param *param) {
    const struct spelling *spelling = spellings;
    while (!equal(spelling->type, param->type->name))
        spelling++;
    return spelling;
}

// Appends a template, filled in for one parameter, to a list with commas.
static void add_filled(struct buffer *list, const char *form, const struct param *param,
                       size_t index) {
    buffer_add(list, index ? ", " : "");
    for (; *form; form++) {
        if (*form == '$')
            buffer_add(list, param->name);
        else if (*form == '@')
            buffer_printf(list, "__arguments[%zu]", index);
        else if (*form == '#')
            buffer_printf(list, "%zu", index);
        else
            buffer_add_bytes(list, form, 1);
    }
}

static char *call_macros(const char *function, const struct signature *signature) {
    AUTO_BUFFER struct buffer c_types = {0};
    AUTO_BUFFER struct buffer c_arguments = {0};
    AUTO_BUFFER struct buffer cpp_arguments = {0};
    for (size_t i = 0; i < signature->count; i++) {
        const struct param *param = &signature->params[i];
        add_filled(&c_types, spelling_of(param)->c_types, param, i);
        add_filled(&c_arguments, spelling_of(param)->c_arguments, param, i);
        add_filled(&cpp_arguments, spelling_of(param)->cpp_argument, param, i);
    }
    return xformat("#define __JUDGE_FUNCTION %s\n"
                   "#define __JUDGE_PARAMS(COLS) %s\n"
                   "#define __JUDGE_C_ARGS(COLS) %s\n"
                   "#define __JUDGE_CPP_ARGS %s\n",
                   function, buffer_string(&c_types), buffer_string(&c_arguments),
                   buffer_string(&cpp_arguments));
}

struct interface interface_make(const char *function, const struct signature *signature) {
    struct interface interface = {xstrdup(function), call_macros(function, signature), {0}};
    for (int language = 0; language < LANGUAGE_COUNT; language++) {
        if (!languages[language].gcc_name)
            continue;
        AUTO_BUFFER struct buffer params = {0};
        for (size_t i = 0; i < signature->count; i++)
            add_filled(&params, spelling_of(&signature->params[i])->declarations[language],
                       &signature->params[i], i);
        interface.signatures[language] =
            xformat("%s %s(%s)", signature->result->result_name, function, buffer_string(&params));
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
    static const char *const suffixes[] = {"Size", "ColSize", "Rows", "Cols"};
    bool extends = param->type->rank != RANK_SCALAR && starts_with(name, param->name);
    for (size_t i = 0; extends && i < COUNT(suffixes); i++)
        if (equal(name + strlen(param->name), suffixes[i]))
            return true;
    return false;
}
