#include "report/cases.h"

struct group_cases cases_of_group(const json_t *report, const json_t *group) {
    AUTO_FREE char *prefix = xformat("%s/", json_get_string(group, "name"));
    const json_t *cases = json_object_get(report, "cases");
    struct group_cases found = {0};
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *item = json_array_get(cases, i);
        const char *verdict = json_get_string(item, "verdict");
        if (!starts_with(json_get_string(item, "name"), prefix))
            continue;
        found.count++;
        if (equal(verdict, "AC"))
            found.passed++;
        else if (!found.first_failure && !equal(verdict, "SKIPPED"))
            found.first_failure = item;
    }
    return found;
}
