// What the text round a compile error adds to the compiler's message. A compiler names the place at
// which it gave up, which is often not the one to mend.
#pragma once

#include "lang/diagnostic.h"
#include "lang/native/lexer.h"
#include "lang/source.h"

struct site {
    const struct diagnostic *error, *log_end;
    const struct source *file; // NULL unless the error is in a student's
    struct token *tokens;      // of that file, without directives; a TOKEN_END is at each end
    size_t count;
    char *name; // the first thing that the error quotes, or the symbol that the linker names
    // A clue that holds may change these.
    int line;
    char *word;
};
#define AUTO_SITE AUTO(site_free)

struct site site_of(const struct diagnostic *error, const struct diagnostics *log,
                    const struct source *file);
void site_free(struct site *site);

// Whether something is so at the site. The comments say what each leaves in `line` and `word`.
typedef bool clue(struct site *site);

clue lacks_semicolon;      // the line that lacks it
clue has_unindented_close; // the line that opens a block whose } is further left
clue has_open_block;       // the line that opens the block in which the file ends
clue has_open_type;        // the line that opens a struct, a union or an enum, and that keyword
clue has_open_values;      // the line that opens an initializer
clue has_surplus_brace;    // the line of the } that ends a function too soon
clue has_open_parenthesis; // the line of the (
clue has_surplus_parenthesis;
clue has_semicolon_before_body; // the line of the ;
clue has_semicolon_after_if;    // the line of the ;
clue has_bare_heading;          // the line of a function's ) that neither ; nor { follows
clue lacks_function_brace;      // the same
clue lacks_comma;
clue has_condition_after_else;
clue has_split_condition; // the line of the if or while in `if (a) && (b)`, and that keyword
clue has_worded_operator; // the `and` or `or`
clue has_short_for;
clue has_idle_for_start;
clue has_line_comment;
clue has_value_in_define; // the line of a #define with = or ; that this line uses, and its name
clue assigns_in_condition;
clue calls_scanf;
clue takes_remainder;
clue starts_with_else;
clue has_open_string;
clue is_c;
clue is_cpp;
clue has_elseif;
clue starts_function;
clue is_in_library;  // the name is declared in a system header too
clue is_in_function; // the function's name
clue is_in_main;
clue lacks_header; // the header that declares the name
clue has_header;   // the same, if it is included
clue is_defined_later;
clue was_called_before;       // the line of that call
clue is_misspelt;             // the name or keyword that was probably meant
clue has_misspelt_definition; // that name and its place, if a prototype agrees with the call
clue names_callee;            // the function that the message or its note names
