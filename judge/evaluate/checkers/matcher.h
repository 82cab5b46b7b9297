// Matches the patterns of one answer against one text, in a bounded number of steps.
#pragma once

#include "problem/patterns.h"

struct stretch {
    size_t start, end;
};

enum search_outcome {
    SEARCH_FOUND,
    SEARCH_NOT_FOUND,
    SEARCH_GAVE_UP,
};

struct steps {
    int64_t left, position, ways;
    bool counts_ways;
};

struct matcher {
    struct answer_line line;
    bool ignores_case;
    pcre2_code *pattern, *sweep; // the second is made when it is needed
    pcre2_match_data *data;
    pcre2_match_context *context;
    struct steps backtracking, sweeping;
};

bool matcher_open(struct matcher *matcher, size_t text_bytes, struct error *error);
// Goes on to that pattern. False if it is none.
bool matcher_set(struct matcher *matcher, const struct answer_line *line, bool ignores_case,
                 struct error *error);
// The text is valid UTF-8. With `must_move`, an empty match where the search starts is no match.
enum search_outcome matcher_find(struct matcher *matcher, const char *text, struct stretch within,
                                 bool must_move, struct stretch *match);
void matcher_free(struct matcher *matcher);
