#include <nettle/base64.h>

#include "base/utf8.h"
#include "serve/http.h"

void reply_with_json(struct reply *reply, json_t *value) {
    reply->type = "application/json";
    buffer_add_json(&reply->body, value);
    buffer_add(&reply->body, "\n");
    json_decref(value);
}

bool api_problems(const struct request *request, struct reply *reply, struct error *error) {
    (void)error;
    json_t *list = json_array();
    for (size_t i = 0; i < request->course->count; i++) {
        const struct offer *offer = &request->course->offers[i];
        json_array_append_new(list, json_pack("{s:o, s:o?}", "id", string_to_json(offer->id),
                                              "title", string_to_json(offer->title)));
    }
    reply_with_json(reply, list);
    return true;
}

bool api_receive(const struct request *request, int agreed_days, struct reply *reply,
                 struct refusal *refusal, struct error *error) {
    const struct offer *offer = course_find(request->course, request->form->problem);
    AUTO_ATTEMPT struct attempt attempt = {0};
    if (!offer)
        refuse(refusal, MHD_HTTP_BAD_REQUEST,
               "There is no problem \"%.80s\" here. /api/problems lists them.",
               request->form->problem);
    else if (request->form->kind == ATTEMPT_OWN_INPUT && !offer->own_input)
        refuse(refusal, MHD_HTTP_BAD_REQUEST, "This problem cannot be run on your own input.");
    if (refusal->status)
        return true;
    json_t *warning = NULL;
    if (agreed_days >= 0 && request->form->kind == ATTEMPT_HAND_IN &&
        !late_warning(request, agreed_days, &warning, error))
        return false;
    if (warning) {
        reply->status = MHD_HTTP_CONFLICT;
        reply_with_json(reply, warning);
        return true;
    }
    if (!limits_admit(request, &attempt, refusal, error))
        return false;
    if (refusal->status)
        return true;
    workers_wake(request->server->workers);
    reply->status = MHD_HTTP_ACCEPTED;
    reply_with_json(reply, json_pack("{s:s}", "id", attempt.id));
    return true;
}

bool find_attempt(const struct request *request, struct attempt *attempt, struct reply *reply,
                  struct error *error) {
    if (!store_find(request->server->store, request->name, attempt, error))
        return false;
    if (!*attempt->id ||
        (request->person.role != ROLE_TEACHER && !equal(attempt->student, request->person.id)))
        reply->status = MHD_HTTP_NOT_FOUND;
    return true;
}

bool api_attempt(const struct request *request, struct reply *reply, struct error *error) {
    static const char *const statuses[] = {
        [ATTEMPT_QUEUED] = "queued", [ATTEMPT_RUNNING] = "running", [ATTEMPT_DONE] = "done"};
    AUTO_ATTEMPT struct attempt attempt = {0};
    json_auto_t *shown = NULL;
    if (!find_attempt(request, &attempt, reply, error))
        return false;
    if (reply->status)
        return true;
    if (attempt.status == ATTEMPT_DONE &&
        !store_read_shown(request->server->store, attempt.id, &shown, error))
        return false;
    json_t *answer =
        json_pack("{s:s, s:O?, s:O*}", "status", statuses[attempt.status], "report",
                  json_object_get(shown, "report"), "html", json_object_get(shown, "html"));
    if (attempt.status == ATTEMPT_QUEUED)
        put(answer, "ahead",
            json_integer((json_int_t)workers_ahead_of(request->server->workers, &attempt)));
    reply_with_json(reply, answer);
    return true;
}

// A file that is not text, such as a zip, has "base64", and its "text" is null.
static json_t *file_to_json(const struct uploaded_file *file) {
    const struct buffer *bytes = &file->bytes;
    json_t *entry = json_pack("{s:o, s:n}", "name", string_to_json(file->name), "text");
    AUTO_BUFFER struct buffer text = {0}, encoded = {0};
    decode_text(buffer_string(bytes), bytes->length, &text);
    if (strlen(buffer_string(&text)) == text.length) {
        put(entry, "text", string_to_json(buffer_string(&text)));
        return entry;
    }
    base64_encode_raw(buffer_extend(&encoded, BASE64_ENCODE_RAW_LENGTH(bytes->length)),
                      bytes->length, (const uint8_t *)bytes->data);
    put(entry, "base64", json_string(encoded.data));
    return entry;
}

bool api_files(const struct request *request, struct reply *reply, struct error *error) {
    AUTO_ATTEMPT struct attempt attempt = {0};
    AUTO_UPLOAD_FORM struct upload_form form = {0};
    if (!find_attempt(request, &attempt, reply, error))
        return false;
    if (reply->status)
        return true;
    if (!store_read_form(request->server->store, attempt.id, &form, error))
        return false;
    json_t *list = json_array();
    for (size_t i = 0; i < form.count; i++)
        json_array_append_new(list, file_to_json(&form.files[i]));
    reply_with_json(reply, list);
    return true;
}
