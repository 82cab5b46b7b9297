#include "cli/command.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/strings.h"

enum {
    BAR_WIDTH = 30,
    REDRAW_MS = 100,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
// The work that the line is about.
static struct {
    const char *what;
    size_t first_done;
    double started_ms, drawn_ms;
} work;

static void write_line(const char *line) {
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%s", line);
}

static void add_bar(size_t done, size_t total, struct buffer *line) {
    buffer_add(line, "[");
    for (size_t i = 0; i < BAR_WIDTH; i++)
        buffer_add(line, i < done * BAR_WIDTH / total ? "#" : "-");
    buffer_printf(line, "] %zu/%zu", done, total);
    if (done <= work.first_done)
        return;
    double each_ms = (now_ms() - work.started_ms) / (double)(done - work.first_done);
    int seconds = (int)(each_ms * (double)(total - MIN(done, total)) / 1000) + 1;
    buffer_printf(line, ", %d:%02d left", seconds / 60, seconds % 60);
}

void status_line_show(const char *what, size_t done, size_t total) {
    pthread_mutex_lock(&lock);
    if (!work.what || !equal(work.what, what))
        work = (__typeof__(work)){.what = what, .first_done = done, .started_ms = now_ms()};
    if (now_ms() - work.drawn_ms >= REDRAW_MS) {
        work.drawn_ms = now_ms();
        AUTO_BUFFER struct buffer line = {0};
        buffer_printf(&line, "%s: ", what);
        if (total)
            add_bar(done, total, &line);
        else
            buffer_printf(&line, "%zu", done);
        write_line(line.data);
    }
    pthread_mutex_unlock(&lock);
}

void status_line_clear(void) {
    write_line("");
}
