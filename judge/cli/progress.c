#include "cli/progress.h"

#include <unistd.h>

#include "cli/status_line.h"
#include "grading/results/summary.h"

#define BAR_WIDTH 30
#define REDRAW_MS 100

void progress_show(size_t done, size_t total, void *context) {
    struct progress *progress = context;
    double now = now_ms();
    if (done == 0)
        progress->started_ms = now;
    if (!total || (done < total && now - progress->drawn_ms < REDRAW_MS))
        return;
    progress->drawn_ms = now;
    AUTO_BUFFER struct buffer line = {0};
    if (done < total) {
        buffer_add(&line, "[");
        for (size_t i = 0; i < BAR_WIDTH; i++)
            buffer_add(&line, i < done * BAR_WIDTH / total ? "#" : "-");
        buffer_printf(&line, "] %zu/%zu", done, total);
    }
    if (done > 0 && done < total) {
        double each_ms = (now - progress->started_ms) / (double)done;
        int seconds = (int)(each_ms * (double)(total - done) / 1000) + 1;
        buffer_printf(&line, ", %d:%02d left", seconds / 60, seconds % 60);
    }
    status_line_write(buffer_string(&line));
}

enum status conclude(const json_t *summary, bool as_text, const struct error *error) {
    if (!summary)
        return complain(error);
    AUTO_BUFFER struct buffer json = {0}, text = {0};
    buffer_add_indented_json(&json, summary);
    summary_render(summary, &text);
    enum status status = print(as_text ? &text : &json, STATUS_OK);
    if (!as_text && isatty(STDERR_FILENO))
        fputs(text.data, stderr);
    if (status != STATUS_OK || !summary_has_judge_errors(summary))
        return status;
    struct error failure;
    fail(&failure, ERROR_HOST,
         "the judge failed on some submissions, which have no grade; `judge grade` tries them "
         "again on its next run");
    return complain(&failure);
}
