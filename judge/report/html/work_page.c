#include "report/html/work_page.h"

#include "base/digest.h"
#include "base/files.h"

static char *anchor_of(const char *name) {
    return xformat("f-%.12s", sha256_of(name, strlen(name)).hex);
}

char *work_href(const char *feedback_href, const char *file) {
    AUTO_FREE char *anchor = file ? anchor_of(file) : NULL;
    return xformat(WORK_FOLDER "/%s%s%s", path_name(feedback_href), file ? "#" : "",
                   file ? anchor : "");
}
