#include "cli/progress.h"

#include <unistd.h>

#include "batch/summary.h"
#include "cli/ticker.h"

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
    AUTO_TEXT struct text line = {0};
    if (done < total) {
        text_add(&line, "[");
        for (size_t i = 0; i < BAR_WIDTH; i++)
            text_add(&line, i < done * BAR_WIDTH / total ? "#" : "-");
        text_printf(&line, "] %zu/%zu", done, total);
    }
    if (done > 0 && done < total) {
        double each_ms = (now - progress->started_ms) / (double)done;
        int seconds = (int)(each_ms * (double)(total - done) / 1000) + 1;
        text_printf(&line, ", %d:%02d left", seconds / 60, seconds % 60);
    }
    ticker_write(text_string(&line));
}

enum status conclude(const json_t *summary, bool as_text, const struct error *error) {
    if (!summary)
        return complain(error);
    AUTO_TEXT struct text json = {0}, text = {0};
    json_add_laid_out(&json, summary, 2);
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
