// The choice of a student's files: each folder of the table, with every choice of bystanders, and
// its files in a random order.
#include "lang/plan.h"

#include "check.h"

#define MAIN "int main(void) { return f(); }"
#define HELPER "int f(void) { return 0; }"
#define ANSWER "int twice(int n) { return 2 * n; }"
#define SCRIPT "print(1)"
#define METHOD "class Solution:\n  def twice(self, n): return 2 * n"
#define MAX_FILES 4

struct file {
    const char *name, *text;
};

static const struct folder {
    struct file files[MAX_FILES];
    const char *root, *rivals;
    struct file provided;
    const char *required;
    bool wants_function;
} folders[] = {
    {{{"a.c", MAIN}}, .root = "a.c"},
    {{{"a.c", HELPER}, {"z.c", MAIN}}, .root = "z.c"},
    {{{"main.c", HELPER}, {"z.cpp", MAIN}}, .root = "z.cpp"},
    {{{"a.c", MAIN}, {"b.c", MAIN " "}}, .root = "a.c", .rivals = "b.c"},
    {{{"a.c", MAIN}, {"b.c", MAIN " "}, {"c.c", MAIN "  "}}, .root = "a.c", .rivals = "b.c c.c"},
    {{{"a.c", MAIN}, {"b.c", MAIN}}, .root = "a.c"},
    {{{"a.c", MAIN}, {"Main-1.c", MAIN " "}}, .root = "Main-1.c", .rivals = "a.c"},
    {{{"old/main.c", MAIN}, {"z.c", MAIN " "}}, .root = "z.c"},
    {{{"listTest.c", MAIN}, {"z.c", MAIN " "}}, .root = "z.c"},
    {{{"a.c", "// int main(void) {}"}, {"z.c", MAIN}}, .root = "z.c"},
    {{{"a.c", MAIN}, {"z.c", "#include \"a.c\""}}, .root = "z.c"},
    {{{"main.c", MAIN}, {"z.c", MAIN " "}}, .root = "z.c", .required = "z.c"},
    {{{"main.c", MAIN}, {"z.c", ANSWER}}, .root = "z.c", .wants_function = true},
    {{{"a.c", ANSWER}, {"b.c", ANSWER " "}},
     .root = "a.c",
     .rivals = "b.c",
     .wants_function = true},
    {{{"main.c", MAIN}, {"z.c", HELPER}}, .root = "driver.c", .provided = {"driver.c", MAIN}},
    {{{"main.c", MAIN}, {"z.c", MAIN " "}}, .root = "z.c", .provided = {"main.c", HELPER}},
    {{{"main.c", MAIN}, {"z.c", "int twice(n) int n; { return 2 * n; }"}},
     .root = "z.c",
     .wants_function = true},
    {{{"main.c", MAIN}, {"z.c", "#define F twice\nint F(int n) {}"}},
     .root = "z.c",
     .wants_function = true},
    {{{"main.py", "import z\nz.Solution().twice(1)"}, {"z.py", METHOD}},
     .root = "z.py",
     .wants_function = true},
    {{{"a.py", METHOD}, {"z.py", "import a\na.Solution().twice(input())"}},
     .root = "z.py",
     .wants_function = true},
    {{{"tempCodeRunnerFile.c", MAIN}, {"z.c", MAIN " "}}, .root = "z.c"},
    {{{"a.py", SCRIPT}, {"z.py", "try: import a\nexcept: pass"}}, .root = "z.py"},
    {{{"a.py", SCRIPT}, {"z.py", "import a"}}, .root = "z.py"},
    {{{"a.py", SCRIPT}, {"z.py", "from . import (b,\r\n a)"}}, .root = "z.py"},
    {{{"a.py", SCRIPT}, {"z.py", "import b, \\\n a"}}, .root = "z.py"},
    {{{"a.py", SCRIPT}, {"z.py", "from here (on\nimport a"}}, .root = "z.py"},
    {{{"main.py", SCRIPT}, {"z.py", "from main import f"}}, .root = "z.py"},
    {{{"A-1.py", SCRIPT}, {"z.py", "import os, a"}}, .root = "z.py"},
    {{{"p/__init__.py", ""}, {"p/a.py", SCRIPT}, {"z.py", "from p import a"}}, .root = "z.py"},
    {{{"a.py", SCRIPT}, {"main.py", SCRIPT " "}}, .root = "main.py"},
    {{{"__main__.py", SCRIPT}, {"main.py", SCRIPT " "}}, .root = "__main__.py"},
    {{{"a.py", SCRIPT}, {"b.py", SCRIPT " "}}, .root = "a.py", .rivals = "b.py"},
    {{{"test_z.py", "import z"}, {"z.py", SCRIPT}}, .root = "z.py"},
    {{{"a.py", SCRIPT}, {"z.py", SCRIPT}}, .root = "run.py", .provided = {"run.py", "import z"}},
    {{{"z.py", SCRIPT}}, .root = "z.py", .provided = {"lib.py", SCRIPT}},
};

// None of these may change the plan.
static const struct file bystanders[] = {
    {"aa.h", "int f(void);"},     {"aa_notes.c", "this is no C"},   {"backup/main.c", MAIN "\n"},
    {"aa_test.cpp", MAIN "\n\n"}, {"tests/main.py", "import main"},
};

static void add(struct source *source, struct file file) {
    source_add_file(source, file.name, file.text, strlen(file.text));
}

static bool is_named(const struct planned_file *file, const char *name) {
    return file && name ? equal(file->view.name, name) : !file && !name;
}

static bool plans_rightly(const struct folder *folder, unsigned chosen, struct random *random) {
    struct file files[MAX_FILES + COUNT(bystanders)];
    size_t count = 0;
    for (size_t i = 0; i < MAX_FILES && folder->files[i].name; i++)
        files[count++] = folder->files[i];
    for (size_t i = 0; i < COUNT(bystanders); i++)
        if (chosen >> i & 1)
            files[count++] = bystanders[i];
    AUTO_SOURCE struct source source = {0};
    while (count) {
        int64_t next = random_below(random, (int64_t)count);
        add(&source, files[next]);
        files[next] = files[--count];
    }
    AUTO(recipe_free) struct build_recipe recipe = {0};
    if (folder->provided.name)
        add(&recipe.provided, folder->provided);
    if (folder->required)
        strings_add(&recipe.required, folder->required);
    char function[] = "twice";
    const struct interface interface = {.function = function, .entries = {function, function}};
    const bool takes[LANGUAGE_COUNT] = {true, true, true};
    const struct compile_options options = {.recipe = &recipe,
                                            .interface = &interface,
                                            .form =
                                                folder->wants_function ? FORM_ANY : FORM_PROGRAM};
    REQUIRE(source_pick_principal(&source, takes));
    AUTO_FILESET struct fileset set = fileset_make(&source, &recipe);
    AUTO_PLAN struct build_plan plan = build_plan_make(&set, &source, &options);
    REQUIRE(is_named(plan.root, folder->root));
    AUTO_FREE char *rivals = join(strings_words(&plan.rivals), " ");
    REQUIRE(equal(rivals, folder->rivals ? folder->rivals : ""));
    return true;
}

static bool plans_every_folder(struct random *random) {
    bool holds = true;
    for (size_t i = 0; i < COUNT(folders); i++) {
        for (unsigned chosen = 0; chosen < 1U << COUNT(bystanders); chosen++) {
            if (plans_rightly(&folders[i], chosen, random))
                continue;
            printf("# folder %zu, bystanders %#x\n", i, chosen);
            holds = false;
            break;
        }
    }
    return holds;
}

static bool text_is(bool (*question)(const struct source *), const char *name, const char *text) {
    AUTO_SOURCE struct source source = source_from_bytes(name, text, strlen(text));
    return question(&source);
}

static bool tells_cpp_from_c(struct random *random) {
    (void)random;
    for (const char *const *text =
             WORDS("x = e ? public : private;", "public: return template < class;",
                   "#ifdef __cplusplus\n#include <cstdio>\n#endif", "#define OUT \\\n std::cout",
                   "#define class struct\nclass a { int b; };", "// using namespace std;");
         *text; text++)
        REQUIRE(!text_is(source_is_surely_cpp, "a.c", *text));
    for (const char *const *text = WORDS("class A { public: int b; };", "using namespace std;",
                                         "#if A\n#endif\n#include <vector>", "template <class T>");
         *text; text++)
        REQUIRE(text_is(source_is_surely_cpp, "a.c", *text));
    return true;
}

static bool sees_code_before_main(struct random *random) {
    (void)random;
    for (const char *const *text = WORDS("static int x = (g = 1);", "static Entry entry(\"a\");",
                                         "namespace { bool is_in = enrol(); }");
         *text; text++)
        REQUIRE(text_is(source_runs_before_main, "a.cpp", *text));
    for (const char *const *text =
             WORDS("#include \"a.h\"\nint f(int);", "int x = 1;", "int f() { int x = g(1); }");
         *text; text++)
        REQUIRE(!text_is(source_runs_before_main, "a.cpp", *text));
    return true;
}

int main(void) {
    const struct property properties[] = {
        {"each folder gets the right root and rival", plans_every_folder, 2},
        {"valid C is not taken for C++", tells_cpp_from_c, 1},
        {"code that runs before main is seen", sees_code_before_main, 1},
    };
    return check_all(properties, COUNT(properties));
}
