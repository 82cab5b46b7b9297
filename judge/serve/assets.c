// The frame of every page, and the stylesheets and scripts that are built in.
#include "base/embed.h"
#include "base/template.h"
#include "serve/serve.h"

#define CODEMIRROR "/usr/share/javascript/codemirror/"
#define FEEDBACK "judge/report/html/templates/"
#define OWN "judge/serve/templates/"

EMBED(serve_frame_html, OWN "frame.html");
EMBED_FILES(serve_site_css, CODEMIRROR "lib/codemirror.css," FEEDBACK "page.css," FEEDBACK
                                       "feedback.css," FEEDBACK "explanation.css," OWN "serve.css");
EMBED_FILES(serve_codemirror_js,
            CODEMIRROR "lib/codemirror.js," CODEMIRROR "mode/clike/clike.js," CODEMIRROR
                       "mode/python/python.js," CODEMIRROR "addon/edit/matchbrackets.js");
EMBED_FILES(serve_teacher_css, FEEDBACK "class.css," OWN "teacher.css");
EMBED_FILES(serve_class_js, FEEDBACK "class.js");
EMBED_FILES(serve_teacher_js, OWN "teacher.js");
EMBED_FILES(serve_student_js, OWN "workspace.js," OWN "student.js");

#define STYLE "text/css; charset=utf-8"
#define SCRIPT "text/javascript; charset=utf-8"

static const struct {
    const char *name, *type, *files;
} assets[] = {
    {"site.css", STYLE, serve_site_css},      {"codemirror.js", SCRIPT, serve_codemirror_js},
    {"student.js", SCRIPT, serve_student_js}, {"teacher.css", STYLE, serve_teacher_css},
    {"class.js", SCRIPT, serve_class_js},     {"teacher.js", SCRIPT, serve_teacher_js},
};

void page_fill(const struct request *request, const char *title, const char *template, json_t *view,
               struct reply *reply) {
    put(view, "home", string_to_json(request->home));
    put(view, "course", string_to_json(request->course->title));
    AUTO_BUFFER struct buffer body = {0};
    template_fill(template, view, &body);
    json_auto_t *frame =
        json_pack("{so ss ss so}", "title", string_to_json(title), "token", request->person.token,
                  "home", request->home, "body", string_to_json(buffer_string(&body)));
    template_fill(serve_frame_html, frame, &reply->body);
}

bool page_missing(const struct request *request, struct reply *reply) {
    json_auto_t *view = json_object();
    page_fill(request, "No such page",
              "<main class=\"card\"><h1>There is no such page</h1>\n"
              "<p><a href=\"{{home}}{{^home}}/{{/home}}\">Back to the start</a></p></main>\n",
              view, reply);
    reply->status = 404;
    return true;
}

bool page_asset(const struct request *request, struct reply *reply, struct error *error) {
    (void)error;
    for (size_t i = 0; i < COUNT(assets); i++) {
        if (!equal(request->name, assets[i].name))
            continue;
        reply->type = assets[i].type;
        for (const char *path = assets[i].files, *text; *path; path = text + strlen(text) + 1) {
            text = path + strlen(path) + 1;
            buffer_printf(&reply->body, "%s\n", text);
        }
        return true;
    }
    reply->status = 404;
    reply->type = "text/plain; charset=utf-8";
    buffer_add(&reply->body, "There is no such file.\n");
    return true;
}
