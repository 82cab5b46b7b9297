#include "lang/complaint.h"

#include <fnmatch.h>

#include "lang/native/clues.h"

enum {
    MAX_ERRORS_READ = 20,
    MAX_SHOWN = 4,
    MAX_SHOWN_OF_A_KIND = 2,
    MAX_SOURCE_BYTES = 200,
};

// Which of the later errors may only follow from this one.
enum wake {
    WAKE_NONE,
    WAKE_NAMES, // those about a name that is declared twice, or never used
    WAKE_ALL,   // the compiler has lost its way
};

#define UNDECLARED_CALL                                                                            \
    "implicit declaration of function", "call to undeclared", "implicitly declaring library"
#define UNDECLARED_NAME                                                                            \
    "'*' undeclared", "use of undeclared identifier", "'*' was not declared in this scope"
#define UNKNOWN_TYPE "unknown type name", "'*' does not name a type"
#define NO_RETURN                                                                                  \
    "control reaches end of non-void", "no return statement in", "*does not return a value"
#define VOID_RETURN                                                                                \
    "'return' with a value", "ISO C forbids 'return' with expression",                             \
        "void function * should not return", "return-statement with a value"
#define FILE_ENDS "*at end of input", "expected '}'"
#define NESTED_FUNCTION "*function[ -]definition is not allowed", "ISO C forbids nested functions"
#define BARE_HEADING                                                                               \
    "expected ", "parameter '*' is initialized", "old-style parameter",                            \
        "declaration for parameter", "storage class specified for parameter"
#define IN_C90 "This problem uses the 1990 version of C, "
#define MAIN_IS_INT "`main` must return an `int`. Write `int main`, and end it with `return 0;`."
#define USED_TOO_SOON                                                                              \
    "`$name` is called here, before the compiler has seen it. Move the function above the one "    \
    "that calls it, or put its prototype there."

// The first row that fits is taken. A pattern is for fnmatch, and fits the start of a message of
// gcc's or clang's. In the words, $name is the site's name and $word is what the clue found.
static const struct row {
    const char *id;
    const char *const *patterns;
    clue *holds; // or NULL
    enum wake wake;
    const char *words;
} rows[] = {
    // What C90 lacks.
    {"declaration-in-for",
     WORDS("'for' loop initial declarations", "ISO C90 does not support 'for' loop",
           "variable declaration in for loop", "GCC does not allow variable declarations in for"),
     NULL, WAKE_NAMES,
     IN_C90 "where a variable cannot be declared inside `for (...)`. Declare it at the top of the "
            "block, before the first statement, and only give it its value in the `for`."},
    {"late-declaration", WORDS("ISO C90 forbids mix", "mixing declarations and code"), NULL,
     WAKE_NONE,
     "In this problem, declarations must come before the first statement of their block. Move "
     "this one, and any like it, up to just after the `{`. If it gives a value, leave that here as "
     "an assignment."},
    {"variable-length-array",
     WORDS("ISO C* forbids variable length array", "ISO C90 forbids array",
           "variable length array"),
     NULL, WAKE_NONE,
     "In this problem, the size of an array must be a constant, not a variable. Give it a fixed "
     "size that is enough for the largest input, as a number or with `#define`, or use `malloc`."},
    {"line-comment",
     WORDS("C++ style comments", "// comments are not allowed", "expected * before '/' token",
           "extra tokens at end of #"),
     has_line_comment, WAKE_NONE,
     IN_C90 "which has no `//` comments. Write each comment in the file as `/* ... */`."},
    {"newer-c", WORDS("ISO C90 does not support 'long long'", "'long long' is an extension"), NULL,
     WAKE_NONE, IN_C90 "which has no `long long`. Use `long`, with `%ld`."},
    {"newer-c", WORDS("ISO C90 does not support the '%lf' *printf"), NULL, WAKE_NONE,
     IN_C90 "where `printf` prints a `double` with `%f`. Only `scanf` takes `%lf`."},
    {"newer-c",
     WORDS("initializer element is not computable", "initializer for aggregate is not a compile"),
     NULL, WAKE_NONE,
     IN_C90
     "where the values between `{` and `}` must be constants. Assign the others afterwards."},
    {"empty-initializer", WORDS("ISO C forbids empty initializer", "use of GNU empty initializer"),
     NULL, WAKE_NONE, "The braces need at least one value. Write `{0}` to set everything to zero."},

    // Quotes, brackets and semicolons.
    {"unclosed-quote", WORDS("missing terminating ?(')\"", "expected "), has_open_string, WAKE_ALL,
     "A `\"` on this line has no partner. Close the text on the same line, and write `\\n` for a "
     "line break and `\\\"` for a quote inside it."},
    {"unclosed-quote", WORDS("missing terminating '"), NULL, WAKE_ALL,
     "A `'` on this line has no partner. A character stands between two, as in `'a'`."},
    {"unclosed-quote", WORDS("unterminated *comment"), NULL, WAKE_ALL,
     "The comment that starts here never ends. Close it with `*/`."},
    {"unclosed-quote", WORDS("[\"']/\\*[\"'] within *comment"), NULL, WAKE_NONE,
     "This `/*` is inside a comment. Close that comment with `*/` before it, or remove it."},
    {"stray-character", WORDS("stray '"), NULL, WAKE_ALL,
     "This line has a character that means nothing outside quotes, and may be invisible. Remove "
     "it, or type the line again."},
    {"define-syntax", WORDS("?(un)expected "), has_value_in_define, WAKE_ALL,
     "All that follows `$word` here is pasted wherever it is used. Write a `#define` with no `=` "
     "and no `;`."},
    {"unmatched-brace",
     WORDS("expected ", UNKNOWN_TYPE, "type name requires", "field '*' declared as a function"),
     has_open_type, WAKE_ALL,
     "The `$word` that starts here is never closed. Put a `}` after its last member, and end the "
     "declaration with `;`."},
    {"unmatched-brace", WORDS("expected '}'"), has_open_values, WAKE_ALL,
     "The list of values that starts here is never closed. Put a `}` before the `;`."},
    {"unmatched-brace", WORDS(BARE_HEADING), lacks_function_brace, WAKE_ALL,
     "The body of this function has no `{` at its start. Add one after the `)`."},
    {"missing-semicolon", WORDS(BARE_HEADING), has_bare_heading, WAKE_ALL,
     "Neither `;` nor `{` follows this function's `)`. A prototype ends with `;`, and a body "
     "stands between `{` and `}`."},
    {"unmatched-brace", WORDS(FILE_ENDS, NESTED_FUNCTION), has_unindented_close, WAKE_ALL,
     "A block is never closed: a closing } is missing. Going by the indentation, look at the block "
     "that starts here, and at those inside it."},
    {"unmatched-brace", WORDS(FILE_ENDS, NESTED_FUNCTION), has_open_block, WAKE_ALL,
     "The file ends inside the block that starts here: a closing } is missing, of this block or of "
     "one inside it."},
    {"unmatched-brace",
     WORDS("expected ", "extraneous closing brace", "data definition has no type",
           "type specifier missing", UNKNOWN_TYPE),
     has_surplus_brace, WAKE_ALL,
     "The function has ended by this `}`, and the file has more `}` than `{`. Here or above, "
     "remove the `}` that is too many, or add the `{` that is missing."},
    {"nested-function", WORDS(NESTED_FUNCTION), starts_function, WAKE_ALL,
     "This function is inside another one. Move it out, above that one."},
    {"unmatched-parenthesis", WORDS("expected "), has_open_parenthesis, WAKE_ALL,
     "A `(` on this line is never closed. Add its `)`."},
    {"unmatched-parenthesis", WORDS("expected ", "extraneous ')'"), has_surplus_parenthesis,
     WAKE_ALL,
     "This line has a `)` that closes nothing. Remove it, or add the `(` that is missing."},
    {"condition-syntax", WORDS("expected ", "label '*' used but not", "use of undeclared label"),
     has_split_condition, WAKE_ALL,
     "The condition of this `$word` ends at the `)` that closes its first `(`, and the rest is "
     "left "
     "outside. Put one pair of parentheses round the whole condition."},
    {"condition-syntax", WORDS("expected ')'"), has_worded_operator, WAKE_ALL,
     "C has no `$word`. Conditions are joined with `&&` for \"and\", and with `||` for \"or\"."},
    {"syntax", WORDS("expected ':' or '...' before", "expected ':' after 'case'"), NULL, WAKE_ALL,
     "A `case` has one value, and then a `:`. For several values, write a `case` for each."},
    {"for-syntax", WORDS("?(un)expected ", "*operand of comma *has no effect", "* result unused"),
     has_short_for, WAKE_ALL,
     "A `for` has three parts with two `;` between them: `for (start; condition; step)`."},
    {"else-with-condition", WORDS("*function '@(elseif|elif|elsif)'", "expected ';'"), has_elseif,
     WAKE_ALL, "Write `else if` as two words."},
    {"else-with-condition", WORDS("expected ';'"), has_condition_after_else, WAKE_ALL,
     "`else` takes no condition. Write `else if (...)`, or remove the condition."},
    {"missing-semicolon",
     WORDS("expected *';'", "expected initializer before", "expected expression before '}'"),
     lacks_semicolon, WAKE_ALL,
     "The statement or declaration on this line has no `;` at its end. Add one."},
    {"surplus-semicolon", WORDS("expected identifier or '('", "expected unqualified-id"),
     has_semicolon_before_body, WAKE_ALL,
     "This `;` cuts the function off from its body. Remove it."},
    {"surplus-semicolon", WORDS("ISO C does not allow extra ';'", "extra ';'"), NULL, WAKE_NONE,
     "This `;` ends nothing; a function needs none after its `}`. Remove it."},
    {"else-without-if",
     WORDS("'else' without a previous", "expected expression", "expected '}' before 'else'"),
     has_semicolon_after_if, WAKE_ALL,
     "This `;` ends the `if`, so the `else` below belongs to nothing. Remove it."},
    {"else-without-if",
     WORDS("'else' without a previous", "expected expression", "expected '}' before 'else'"),
     starts_with_else, WAKE_ALL,
     "This `else` does not come straight after an `if` and its one statement or block. Put `{` "
     "and `}` round all that the `if` does, and check that the braces above match."},
    {"missing-comma", WORDS("invalid operands", "expected ')'"), lacks_comma, WAKE_ALL,
     "A comma is missing after the closing `\"`. Put one between the format and each value."},
    {"condition-syntax", WORDS("expected '(' "), NULL, WAKE_ALL,
     "A `(` is missing here. The whole condition of an `if` or a `while` needs `(` and `)`."},

    // Names.
    {"gets", WORDS("*'gets'*declared", "*decla*'gets'", "'gets' is deprecated"), NULL, WAKE_NONE,
     "gets was removed from the language; use fgets, which is told the size of the array."},
    {"missing-include", WORDS(UNDECLARED_CALL, UNDECLARED_NAME, UNKNOWN_TYPE), lacks_header,
     WAKE_NAMES,
     "`$name` comes from a header that is not included. Add `#include <$word>` at the top."},
    {"newer-c", WORDS(UNDECLARED_CALL, UNDECLARED_NAME), has_header, WAKE_NAMES,
     "In the version of C that this problem uses, `<$word>` has no `$name`. Do without it, or "
     "write your own under another name."},
    {"undeclared", WORDS("@(unknown type name|use of undeclared identifier) '[Ss]tring'"), is_c,
     WAKE_ALL, "C has no type `$name`. Text is kept in an array of `char`."},
    {"missing-std",
     WORDS("'@(cout|cin|endl|string|vector)' @(was not declared|does not name)",
           "@(use of undeclared identifier|unknown type name|no template named) "
           "'@(cout|cin|endl|string|vector)'"),
     is_cpp, WAKE_NAMES,
     "`$name` is in the standard library. Include its header, and write `std::$name` or put `using "
     "namespace std;` after the includes."},
    {"used-before-declared", WORDS(UNDECLARED_CALL, UNDECLARED_NAME), is_defined_later, WAKE_NAMES,
     USED_TOO_SOON},
    {"used-before-declared", WORDS("conflicting types for", "static declaration of"),
     was_called_before, WAKE_NAMES, USED_TOO_SOON},
    {"undefined", WORDS("undefined reference"), has_misspelt_definition, WAKE_NONE,
     "`$name` is declared and used, but never defined. If `$word` is meant to be that function, "
     "correct the spelling here."},
    {"undefined", WORDS("undefined reference"), is_misspelt, WAKE_NONE,
     "`$name` is used but never defined. If you meant `$word`, correct the spelling."},
    {"undefined", WORDS("undefined reference"), NULL, WAKE_NONE,
     "$name is used but never defined; check its spelling, and that it is a standard function or "
     "one that you have written."},
    {"undeclared", WORDS(UNDECLARED_CALL, UNDECLARED_NAME, UNKNOWN_TYPE), is_misspelt, WAKE_ALL,
     "`$name` is not declared. If you meant `$word`, spell it exactly so; otherwise declare it "
     "before this line."},
    {"undeclared", WORDS(UNDECLARED_CALL), NULL, WAKE_NAMES,
     "No function `$name` is declared before this line. Check its spelling, and that you have "
     "written it or included its header."},
    {"undeclared", WORDS(UNDECLARED_NAME), NULL, WAKE_NAMES,
     "`$name` is not declared here. Check its spelling, or declare it before this line. What is "
     "declared inside a block or a `for` exists only there."},
    {"undeclared", WORDS("unknown type name '*'; use 'struct'", "must use 'struct' tag"), NULL,
     WAKE_ALL, "In C, the name of this type includes the word `struct`. Write that before it."},
    {"undeclared", WORDS(UNKNOWN_TYPE), NULL, WAKE_ALL,
     "`$name` stands where a type is expected, and is none. Check its spelling, and that each "
     "parameter has a type of its own."},
    {"library-name", WORDS("conflicting types for", "'*' redeclared as different"), is_in_library,
     WAKE_ALL, "The library already has a `$name`. Give yours another name."},
    {"declared-twice",
     WORDS("redefinition of", "redeclaration of", "'*' redeclared as different",
           "conflicting declaration '"),
     NULL, WAKE_NAMES,
     "`$name` is declared a second time here. To change a variable, leave out the type; for "
     "something new, choose another name."},
    {"conflicting-types", WORDS("conflicting types for"), NULL, WAKE_NAMES,
     "`$name` was declared earlier with another type. Make the two agree, in the result and each "
     "parameter if it is a function, or rename one."},
    {"defined-in-two-files", WORDS("multiple definition"), NULL, WAKE_NONE,
     "$name is defined in two files; define it in one, and only declare it in headers, a variable "
     "with extern."},
    {"unused", WORDS("unused variable"), NULL, WAKE_NONE,
     "`$name` is declared and never used, which this problem does not allow. Remove it, or use it "
     "where you meant to."},
    {"unused", WORDS("@(variable|parameter) '*' set but not used"), NULL, WAKE_NONE,
     "`$name` is given a value that is never read, which this problem does not allow. Use it, or "
     "remove it and the assignments to it."},
    {"unused", WORDS("unused parameter 'arg[cv]'"), is_in_main, WAKE_NONE,
     "`main` does not use its parameters. Write `int main(void)`."},
    {"unused", WORDS("unused parameter"), NULL, WAKE_NONE,
     "The parameter `$name` is never used, which this problem does not allow. Use it, or say that "
     "you mean it with the statement `(void)$name;`."},
    {"unused", WORDS("'*' defined but not used", "unused function"), NULL, WAKE_NONE,
     "Nothing uses `$name`, which this problem does not allow. Use it or remove it."},
    {"unset-memory", WORDS("'*' @(is|may be) used uninit", "variable '*' is @(uninit|used uninit)"),
     NULL, WAKE_NONE,
     "`$name` may be read before it has a value. Give it one where it is declared."},

    // Functions.
    {"missing-return", WORDS(NO_RETURN), is_in_main, WAKE_NONE,
     "`main` can reach its end with no value to return. End it with `return 0;`."},
    {"missing-return", WORDS(NO_RETURN), is_in_function, WAKE_NONE,
     "`$word` can reach its end with no value to return. End every way through it with `return` "
     "and a value, or declare it `void` if it has no result."},
    {"return-type", WORDS("*main' must return", "return type of 'main' is not"), NULL, WAKE_NONE,
     MAIN_IS_INT},
    {"return-type", WORDS(VOID_RETURN), is_in_main, WAKE_NONE, MAIN_IS_INT},
    {"return-type",
     WORDS("'return' with no value", "non-void function * should return a value",
           "return-statement with no value"),
     NULL, WAKE_NONE, "This function's type promises a value. Write one after this `return`."},
    {"return-type", WORDS(VOID_RETURN), NULL, WAKE_NONE,
     "A `void` function returns no value. Write a bare `return;`, or give the function a type."},
    {"missing-type",
     WORDS("return type defaults to", "type of '*' defaults to", "type specifier missing"), NULL,
     WAKE_NONE,
     "A type is missing here. Write one before each function and parameter, as in `int "
     "main(void)`."},
    {"argument-count", WORDS("too few arguments to function"), names_callee, WAKE_NONE,
     "This call gives `$word` too few values. Give it one for each of its parameters."},
    {"argument-count", WORDS("too many arguments to function"), names_callee, WAKE_NONE,
     "This call gives `$word` more values than it has parameters. Make the two agree."},
    {"number-syntax", WORDS("invalid suffix * on @(integer|floating)"), NULL, WAKE_ALL,
     "A letter follows a number here. To multiply, write the `*`; and a name cannot start with a "
     "digit."},
    {"not-a-function", WORDS("called object"), NULL, WAKE_NONE,
     "What stands before a `(` here is not a function. To multiply, write the `*`. A variable also "
     "hides a function of the same name."},

    // printf and scanf.
    {"format", WORDS("format '%s' expects*has type 'int'"), NULL, WAKE_NONE,
     "`%s` is for a string, and this value is a single character or a number. Use `%c` or `%d`, or "
     "give the whole array."},
    {"missing-address", WORDS("format *type '*\\*'*but *has type '+([a-z ])'"), calls_scanf,
     WAKE_NONE,
     "`scanf` must be told where to store what it reads. Write `&` before the variable."},
    {"format", WORDS("format '*' expects argument of type", "format specifies type"), NULL,
     WAKE_NONE,
     "A `%` in this format does not fit the type of its value. Use `%d` for an `int`, `%ld` for a "
     "`long`, `%c` for a `char`, `%f` for a `float`, and `%lf` to read a `double`. Only `scanf` "
     "needs `&`, and not before a string."},
    {"format",
     WORDS("format '*' expects a matching", "more '%' conversions than",
           "too many arguments for format", "data argument not used"),
     NULL, WAKE_NONE,
     "The format and the values after it differ in number. Each conversion, such as `%d`, takes "
     "one value, after the closing `\"` and a comma."},
    {"format",
     WORDS("unknown conversion type", "invalid conversion specifier", "repeated '*' flag in format",
           "spurious trailing '%'", "conversion lacks type", "incomplete format specifier"),
     NULL, WAKE_NONE,
     "A `%` in this format does not start a proper conversion such as `%d`. To print the sign "
     "itself, write `%%`."},

    // Expressions.
    {"assignment-in-condition",
     WORDS("lvalue required as left", "expression is not assignable",
           "suggest parentheses around assignment", "using the result of an assignment"),
     assigns_in_condition, WAKE_NONE,
     "A single `=` in a condition does not compare. Write `==`; or if you mean to store a value, "
     "put that assignment in parentheses of its own."},
    {"not-assignable",
     WORDS("lvalue required as @(left|increment|decrement)", "expression is not assignable"), NULL,
     WAKE_NONE,
     "Only a variable or an element can be changed, not a constant or the result of a calculation. "
     "Put the variable alone on the left of `=`, or write `==` to compare."},
    {"not-assignable",
     WORDS("assignment to expression with array type", "array type '*' is not assignable",
           "invalid array assignment"),
     NULL, WAKE_NONE,
     "A whole array cannot be assigned. Set one element, with an index; or copy a string with "
     "`strcpy`, and another array in a loop."},
    {"not-assignable", WORDS("*of read-only", "cannot assign to variable * with const"), NULL,
     WAKE_NONE,
     "This changes something that is declared `const`. Change a copy, or remove the `const`."},
    {"integer-needed",
     WORDS("invalid operands to binary % *'@(double|float)'",
           "invalid operands of types *@(double|float)*operator%",
           "invalid operands to binary expression *'@(double|float)'"),
     takes_remainder, WAKE_NONE,
     "`%` works only on integers, and one side here is a `float` or a `double`, as the result of "
     "`pow` is. Use integers, convert that side with `(int)`, or use `fmod`."},
    {"integer-needed", WORDS("invalid operands to binary ^ *'@(double|float)'"), NULL, WAKE_NONE,
     "`^` is not a power in C. Multiply, or use `pow`."},
    {"integer-needed",
     WORDS("array subscript is not an integer", "size of array * has non-integer"), NULL, WAKE_NONE,
     "What stands between `[` and `]` must be an integer. Use an `int` there."},
    {"not-an-array", WORDS("subscripted value is n"), NULL, WAKE_NONE,
     "What stands before a `[` here is not an array. Declare it as one, or remove the index that "
     "is too many."},
    {"array-size", WORDS("variable-sized object may not be init"), NULL, WAKE_NONE,
     "An array whose size is a variable cannot be given values with `=`. Set them in a loop."},
    {"array-size", WORDS("array size missing", "definition of variable with array type needs"),
     NULL, WAKE_NONE, "This array needs a size between its `[` and `]`."},
    {"array-size",
     WORDS("array type has incomplete element type '*]'", "array has incomplete element type '*]'"),
     NULL, WAKE_ALL, "Only the first `[]` of an array may be empty. Give the others their sizes."},
    {"member", WORDS("*is a pointer; did you mean to use '->'"), NULL, WAKE_NONE,
     "This is a pointer to a struct, so reach its members with `->`, not with `.`."},
    {"member",
     WORDS("invalid type argument of '->' (have 'struct",
           "*is not a pointer; did you mean to use '.'"),
     NULL, WAKE_NONE,
     "This is a struct and no pointer, so reach its members with `.`, not with `->`."},
    {"member", WORDS("*no member named"), NULL, WAKE_NONE,
     "There is no member of this name. Compare its spelling with the declaration."},
    {"quotes",
     WORDS("multi-character character constant", "character constant too long",
           "empty character constant"),
     NULL, WAKE_NAMES,
     "Single quotes hold exactly one character, such as `'a'`, `' '` or `'\\n'`. Longer text needs "
     "double quotes."},
    {"pointer-for-value",
     WORDS("*makes integer from pointer", "*pointer to integer conversion",
           "comparison between pointer and integer"),
     NULL, WAKE_NONE,
     "A pointer, an array or text in double quotes is mixed here with a number or a character. "
     "Check for a missing index or `*`, a `&` too many, or `\"a\"` for `'a'`."},
    {"pointer-type", WORDS("*incompatible pointer type"), NULL, WAKE_NONE,
     "This pointer or array is not of the type that is needed here. Compare the two declarations, "
     "and check for a `&` too many."},
    {"sign-comparison", WORDS("comparison of integer* of different sign"), NULL, WAKE_NONE,
     "This compares a signed number with an unsigned one, such as the result of `strlen`. Give "
     "both the same type, or convert one with `(int)`."},
    {"unclear-grouping", WORDS("suggest parentheses around '&&' within", "'&&' within '||'"), NULL,
     WAKE_NONE, "`&&` is done before `||`. Put parentheses round the parts that belong together."},
    {"unclear-grouping", WORDS("suggest explicit braces to avoid", "add explicit braces to avoid"),
     NULL, WAKE_NONE,
     "An `else` belongs to the nearest `if`, however it is indented. Put `{` and `}` round the "
     "body of the outer `if`."},
    {"empty-body", WORDS("suggest braces around empty body", "* has empty body"), NULL, WAKE_NONE,
     "This `;` is the whole body of the statement before it. Remove it, or write `{}` if you mean "
     "that."},
    {"unclear-grouping", WORDS("this '*' clause does not guard", "misleading indentation"), NULL,
     WAKE_NONE,
     "Without braces, an `if`, an `else` or a loop has only one statement, which may be a lone "
     "`;`. More than that is indented here: put `{` and `}` round what belongs to it."},
    {"misplaced-jump", WORDS("?(')@(break|continue)?(') statement not "), NULL, WAKE_NONE,
     "This statement is not inside a loop. Check the loop's braces, and that no `;` follows its "
     "`)`. To leave a function, use `return`."},
    {"declaration-after-label", WORDS("a label can only be part of a statement"), NULL, WAKE_NONE,
     "A declaration cannot come straight after a `case`. Put `{` and `}` round the case's code."},

    {"for-syntax", WORDS("statement with no effect", "expression result unused"),
     has_idle_for_start, WAKE_NONE,
     "The first part of this `for` does nothing. Give the variable its starting value there, or "
     "leave that part empty."},

    // These are findings too, where they are only warnings.
    {"chained-comparison",
     WORDS("*'X<=Y<=Z'", "*chained comparison", "*with boolean expression is always"), NULL,
     WAKE_NONE,
     "`a < b < c` compares the result of `a < b`, which is 0 or 1, with `c`. Write two "
     "comparisons, and join them with `&&`."},
    {"string-comparison",
     WORDS("*comparison with string literal", "*comparison against a string literal"), NULL,
     WAKE_NONE,
     "This compares with the address of the text in double quotes. Compare strings with `strcmp`, "
     "and write a single character in single quotes."},
    {"no-effect",
     WORDS("*statement with no effect", "*statement has no effect", "*comparison result unused"),
     NULL, WAKE_NONE,
     "A value is worked out here and then thrown away. To store it, use a single `=`."},
    {"precedence",
     WORDS("*around comparison in operand of '[&|^]'", "*has lower precedence than =="), NULL,
     WAKE_NONE, "A comparison is done before `&`, `|` and `^`: `n & 1 == 0` means `n & (1 == 0)`."},
    {"unsequenced", WORDS("operation on '*' may be undefined", "*unsequenced modification"), NULL,
     WAKE_NONE,
     "A variable is changed here and used again in the same expression, and C does not say which "
     "comes first. Split it into two statements."},
    {"sizeof-pointer",
     WORDS("-Wsizeof-array-argument", "-Wsizeof-pointer-div", "-Wsizeof-pointer-memaccess"), NULL,
     WAKE_NONE,
     "This `sizeof` gives the size of a pointer, not of the array that it points to. An array "
     "parameter is a pointer too, so keep the length in a variable."},
    {"local-address", WORDS("-Wreturn-local-addr", "-Wreturn-stack-address"), NULL, WAKE_NONE,
     "This returns the address of a local variable, which is gone once the function returns. Use "
     "memory from `malloc`, or let the caller provide it."},
    {"value-for-pointer", WORDS("*makes pointer from integer", "*integer to pointer conversion"),
     NULL, WAKE_NONE,
     "A number or a character is used here where a pointer is needed. Check for a `*` or an index "
     "too many, or for a missing `&`."},
    {"missing-break", WORDS("this statement may fall through"), NULL, WAKE_NONE,
     "This `case` has no `break`, so it runs on into the next one."},
    {"integer-abs", WORDS("using integer absolute value function"), NULL, WAKE_NONE,
     "`abs` is for integers, and throws the fraction away. Use `fabs`."},

    // Where no clue holds.
    {"unclear-grouping", WORDS("suggest parentheses around comparison in operand of '[=!]='"), NULL,
     WAKE_NONE,
     "This compares the result of a comparison, which is 0 or 1. To compare three values, join two "
     "comparisons with `&&`."},
    {"no-effect",
     WORDS("*operand of comma *has no effect", "expression result unused",
           "value computed is not used"),
     NULL, WAKE_NONE,
     "A part of this line does nothing, since its value is not used. Store it or remove it. A "
     "comma does not join conditions; `&&` and `||` do."},
    {"include-syntax", WORDS("#include nested"), NULL, WAKE_ALL,
     "The includes go past the compiler's depth limit; does a file include itself?"},
    {"include-syntax", WORDS("extra tokens at end of #include"), NULL, WAKE_NONE,
     "Nothing may follow the header's name, not even a `;`. Remove the rest of the line."},
    {"include-syntax",
     WORDS("invalid preprocessing directive", "#include expects", "missing terminating > ",
           "expected \"FILENAME\""),
     NULL, WAKE_ALL,
     "Check the spelling of this line, against `#include <stdio.h>` or `#define SIZE 10`."},
    {"unmatched-brace", WORDS(FILE_ENDS), NULL, WAKE_ALL,
     "The file ends too soon; probably a closing } is missing."},
    {"syntax", WORDS("expected ?(primary-)expression"), NULL, WAKE_ALL,
     "A value is missing here. Look for an operator or a comma with nothing on one side, such as "
     "`=<` for `<=`, or for a type or a keyword inside an expression."},
    {"syntax", WORDS("?(un)expected "), NULL, WAKE_ALL,
     "The compiler cannot read on from here. Look on this line, and at the end of the one before, "
     "for a comma, an operator, a `;` or a bracket that is missing or too many."},
};

// Each completes "23 students ...". The kinds that are findings too have theirs there.
static const struct {
    const char *id, *mistake;
} mistakes[] = {
    {"declaration-in-for", "declared a variable in a for, in C90"},
    {"late-declaration", "declared a variable after a statement, in C90"},
    {"variable-length-array", "gave an array a variable size, in C90"},
    {"line-comment", "wrote a // comment, in C90"},
    {"newer-c", "used what C90 lacks"},
    {"empty-initializer", "left an initializer empty"},
    {"unclosed-quote", "left a quote or a comment open"},
    {"stray-character", "typed a character that C does not have"},
    {"define-syntax", "put = or ; in a #define"},
    {"unmatched-brace", "left a brace unmatched"},
    {"nested-function", "defined a function inside another"},
    {"unmatched-parenthesis", "left a parenthesis unmatched"},
    {"for-syntax", "wrote the three parts of a for wrongly"},
    {"else-with-condition", "gave an else a condition"},
    {"missing-semicolon", "left out a semicolon"},
    {"surplus-semicolon", "put a semicolon where none belongs"},
    {"else-without-if", "wrote an else that has no if"},
    {"missing-comma", "left out a comma"},
    {"condition-syntax", "wrote a condition wrongly"},
    {"gets", "used gets"},
    {"missing-include", "left out an #include"},
    {"missing-std", "left out std::"},
    {"used-before-declared", "called a function before declaring it"},
    {"undefined", "used a function that is not defined"},
    {"undeclared", "used a name that is not declared"},
    {"library-name", "reused a name from the library"},
    {"declared-twice", "declared a name twice"},
    {"conflicting-types", "declared a name with two types"},
    {"defined-in-two-files", "defined a name in two files"},
    {"unused", "left a variable or a function unused"},
    {"return-type", "returned what the function's type does not allow"},
    {"missing-type", "left out a type"},
    {"argument-count", "called a function with too few or too many values"},
    {"number-syntax", "wrote a letter straight after a number"},
    {"not-a-function", "called what is not a function"},
    {"format", "used a format that does not fit"},
    {"not-assignable", "assigned to what cannot be changed"},
    {"integer-needed", "used a fraction where an integer is needed"},
    {"not-an-array", "indexed what is not an array"},
    {"array-size", "declared an array wrongly"},
    {"member", "named a struct's member wrongly"},
    {"quotes", "mixed up single and double quotes"},
    {"pointer-for-value", "used a pointer where a value is needed"},
    {"pointer-type", "mixed pointers of two types"},
    {"sign-comparison", "compared a signed with an unsigned number"},
    {"unclear-grouping", "left the grouping of code unclear"},
    {"misplaced-jump", "put a break outside a loop"},
    {"declaration-after-label", "declared a variable straight after a case"},
    {"include-syntax", "wrote an #include wrongly"},
    {"syntax", "made another syntax error"},
};

static const char *mistake_of(const struct row *row) {
    for (size_t i = 0; i < COUNT(mistakes); i++)
        if (equal(mistakes[i].id, row->id))
            return mistakes[i].mistake;
    return NULL;
}

// gcc's "-Werror=vla" and clang's "-Werror,-Wvla" both stand for "-Wvla".
static bool is_option(const char *option, const char *name) {
    return starts_with(name, "-W") && ends_with(option, name + strlen("-W"));
}

static bool fits(const struct row *row, const char *text, const char *option) {
    for (const char *const *pattern = row->patterns; *pattern; pattern++) {
        AUTO_FREE char *start = xformat("%s*", *pattern);
        if (is_option(option, *pattern) || fnmatch(start, text, FNM_EXTMATCH) == 0)
            return true;
    }
    return false;
}

const char *complaint_words(const char *id, const char *text, const char *option) {
    for (const struct row *row = rows; row < rows + COUNT(rows); row++)
        if (equal(row->id, id))
            return fits(row, text, option) ? row->words : NULL;
    return NULL;
}

// In a teacher's file, a student can mend only what reaches it from their own.
static bool applies(const struct row *row, const struct site *site) {
    return site->file ||
           (!row->holds && is_one_of(row->id, WORDS("undefined", "defined-in-two-files",
                                                    "unmatched-brace", "include-syntax")));
}

static const struct row *find_row(struct site *site) {
    const int line = site->line;
    for (const struct row *row = rows; row < rows + COUNT(rows); row++) {
        if (applies(row, site) && fits(row, site->error->text, site->error->option) &&
            (!row->holds || row->holds(site)))
            return row;
        free(site->word);
        site->word = NULL;
        site->line = line;
    }
    return NULL;
}

static struct complaint make_complaint(const struct row *row, const struct site *site) {
    AUTO_FREE char *worded = replace_all(row->words, "$word", site->word ? site->word : "");
    AUTO_FREE char *line = site->file ? source_line(site->file, site->line) : NULL;
    struct complaint complaint = {.id = row->id,
                                  .mistake = mistake_of(row),
                                  .message = replace_all(worded, "$name", site->name)};
    if (line) {
        complaint.file = xstrdup(site->file->name);
        complaint.line = site->line;
        complaint.source = xstrndup(line + strspn(line, " \t"), MAX_SOURCE_BYTES);
    }
    return complaint;
}

static void complaint_free(struct complaint *complaint) {
    free(complaint->message);
    free(complaint->file);
    free(complaint->source);
}

static bool is_news(const struct complaint *complaint, const struct complaints *shown) {
    // Two errors on one line are most often one, but a declaration's place is a matter apart.
    bool is_about_order = equal(complaint->id, "late-declaration");
    size_t of_its_kind = 0;
    for (size_t i = 0; i < shown->count; i++) {
        const struct complaint *earlier = &shown->items[i];
        if (equal(earlier->message, complaint->message) ||
            (earlier->line && earlier->line == complaint->line && !is_about_order &&
             equal(earlier->file, complaint->file)))
            return false;
        of_its_kind += equal(earlier->id, complaint->id);
    }
    return of_its_kind < MAX_SHOWN_OF_A_KIND;
}

static bool is_in_wake(const struct row *row, enum wake wake) {
    return wake == WAKE_NAMES &&
           is_one_of(row->id, WORDS("declared-twice", "conflicting-types", "unused", "syntax",
                                    "missing-semicolon", "used-before-declared"));
}

static const struct source *students_file(const struct fileset *files, const char *name) {
    for (size_t i = 0; i < files->count; i++)
        if (!files->members[i].is_provided && equal(files->members[i].file->name, name))
            return files->members[i].file;
    return NULL;
}

struct complaints complaints_of(const struct diagnostics *log, const struct fileset *files) {
    struct complaints shown = {0};
    enum wake wake = WAKE_NONE;
    size_t errors = 0;
    for (size_t i = 0; i < log->count; i++) {
        const struct diagnostic *error = &log->items[i];
        if (wake == WAKE_ALL || shown.count == MAX_SHOWN || errors == MAX_ERRORS_READ)
            break;
        if (error->severity < DIAGNOSTIC_ERROR)
            continue;
        errors++;
        AUTO_SITE struct site site = site_of(error, log, students_file(files, error->file));
        const struct row *row = find_row(&site);
        // A warning that counts as an error leaves the compiler on its way.
        if (!row && !*error->option)
            break;
        if (!row)
            continue;
        struct complaint complaint = make_complaint(row, &site);
        complaint.is_first = errors == 1;
        if (!is_in_wake(row, wake) && is_news(&complaint, &shown))
            *PUSH(shown.items, shown.count) = complaint;
        else
            complaint_free(&complaint);
        wake = MAX(wake, row->wake);
    }
    return shown;
}

void complaints_free(struct complaints *complaints) {
    for (size_t i = 0; i < complaints->count; i++)
        complaint_free(&complaints->items[i]);
    free(complaints->items);
    *complaints = (struct complaints){0};
}
