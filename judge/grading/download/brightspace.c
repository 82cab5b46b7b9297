// Brightspace names a hand-in "40117-88231 - Nia Alder - Mar 3, 2026 914 PM": the numbers of the
// student and the assignment, a name, and the time as the teacher's language writes it, less the
// colon. That is a folder, or in older downloads " - " and the file's own name follow.
#include "grading/download/names.h"

#include <ctype.h>
#include <time.h>
#include <utf8proc.h>

#define MAX_NUMBERS 6
#define MIN_DATE_DIGITS 7

// 1 to 12 for a month's name or the start of it; otherwise 0.
static int month_of(const char *word) {
    static const char *const months[] = {
        " january janvier enero janeiro januari gennaio ocak ",
        " february février febrero fevereiro februari febbraio şubat ",
        " march mars marzo março märz mrz maart mrt marts ",
        " april avril abril aprile nisan ",
        " mai mayo maio mei maj maggio mayıs ",
        " june juin junio junho giugno haziran ",
        " july juillet julio julho luglio temmuz ",
        " augustus augusti août agosto ağustos ",
        " september septembre septiembre setembro settembre eylül ",
        " october octobre octubre outubro oktober ottobre ekim ek ",
        " november novembre noviembre novembro kasım ",
        " december décembre diciembre dezembro dezember desember dicembre aralık "};
    AUTO_FREE char *start = xformat(" %s%s", word, strlen(word) < 3 ? " " : "");
    for (size_t i = 0; i < COUNT(months); i++)
        if (strstr(months[i], start))
            return (int)i + 1;
    return 0;
}

struct date_parts {
    struct {
        int value;
        size_t digits;
    } numbers[MAX_NUMBERS];
    size_t count;
    int month; // if it is named
    bool is_am, is_pm;
};

// A word that is not known may mean "afternoon", so none is passed over.
static bool add_word(struct date_parts *parts, const char *word) {
    if (is_one_of(word, WORDS("am", "a", "fm", "上午", "午前", "오전")))
        return parts->is_am = true;
    if (is_one_of(word, WORDS("pm", "p", "em", "下午", "午後", "오후")))
        return parts->is_pm = true;
    if (is_one_of(word, WORDS("m", "h", "de", "at", "à", "kl", "年", "月", "日", "년", "월", "일")))
        return true;
    return !parts->month && (parts->month = month_of(word));
}

static bool split_date(const char *text, struct date_parts *parts) {
    AUTO_FREE char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)text);
    for (const char *at = folded; at && *at;) {
        size_t digits = strspn(at, DIGIT_SET), letters = 0;
        while (isalpha((unsigned char)at[letters]) || (unsigned char)at[letters] >= 0x80)
            letters++;
        AUTO_FREE char *word = xstrndup(at, letters);
        if (digits > 4 || (digits && parts->count == MAX_NUMBERS) ||
            (letters && !add_word(parts, word)))
            return false;
        if (digits) {
            parts->numbers[parts->count].value = (int)strtol(at, NULL, 10);
            parts->numbers[parts->count++].digits = digits;
        }
        at += MAX(digits + letters, 1);
    }
    return true;
}

// Returns how many numbers the day takes. That is 0 for "03-04-2026", which may be in either month.
static size_t read_day(const struct date_parts *parts, struct tm *time) {
    int a = parts->numbers[0].value, b = parts->numbers[1].value, c = parts->numbers[2].value;
    bool year_leads = parts->numbers[0].digits == 4;
    if (parts->month)
        *time = (struct tm){
            .tm_year = year_leads ? a : b, .tm_mon = parts->month, .tm_mday = year_leads ? b : a};
    else if (year_leads)
        *time = (struct tm){.tm_year = a, .tm_mon = b, .tm_mday = c};
    else if (a == b || MAX(a, b) > 12)
        *time = (struct tm){.tm_year = c, .tm_mon = MIN(a, b), .tm_mday = MAX(a, b)};
    if (time->tm_year < 2000)
        return 0;
    time->tm_year -= 1900;
    time->tm_mon--;
    return parts->month ? 2 : 3;
}

// "914", or "9" and "14", from the number `first` on.
static bool read_clock(const struct date_parts *parts, size_t first, struct tm *time) {
    int number = parts->numbers[first].value;
    bool is_joined = parts->count == first + 1 && parts->numbers[first].digits > 2;
    if (!is_joined && (parts->count != first + 2 || parts->numbers[first + 1].digits != 2))
        return false;
    time->tm_hour = is_joined ? number / 100 : number;
    time->tm_min = is_joined ? number % 100 : parts->numbers[first + 1].value;
    if (!parts->is_am && !parts->is_pm)
        return true;
    bool fits = time->tm_hour <= 12 && parts->is_am != parts->is_pm;
    time->tm_hour = time->tm_hour % 12 + (parts->is_pm ? 12 : 0);
    return fits;
}

// Leaves `attempt` empty unless the text can be only one time.
static void read_time(const char *text, char attempt[sizeof ATTEMPT_SHAPE]) {
    struct date_parts parts = {0};
    struct tm time = {0};
    size_t used = split_date(text, &parts) ? read_day(&parts, &time) : 0;
    if (!used || !read_clock(&parts, used, &time))
        return;
    struct tm real = time;
    timegm(&real);
    if (real.tm_mon == time.tm_mon && real.tm_mday == time.tm_mday && real.tm_min == time.tm_min)
        strftime(attempt, sizeof ATTEMPT_SHAPE, "%Y-%m-%d-%H-%M-%S", &real);
}

// In any language. So a time that cannot be read is never looked for in what the student named.
static bool looks_like_date(const char *field, const char *end) {
    size_t digits = 0, numbers = 0;
    for (const char *at = field; at < end; at++) {
        digits += isdigit((unsigned char)*at) != 0;
        numbers += isdigit((unsigned char)*at) && !isdigit((unsigned char)at[1]);
    }
    return digits >= MIN_DATE_DIGITS && numbers > 1;
}

char *name_without_member(const char *name) {
    const char *last = NULL;
    for (const char *dash = name; (dash = strstr(dash, " - ")); dash++)
        last = dash;
    return last ? xstrndup(name, last - name) : NULL;
}

bool origin_read_brightspace(const char *path, struct origin *origin) {
    size_t id = strspn(path, DIGIT_SET);
    size_t assignment = id && path[id] == '-' ? strspn(path + id + 1, DIGIT_SET) : 0;
    if (!assignment || !starts_with(path + id + 1 + assignment, " - "))
        return false;
    AUTO_FREE char *top = xstrndup(path, strcspn(path, "/"));
    const char *name = top + id + 1 + assignment + strlen(" - ");
    for (const char *dash = name; (dash = strstr(dash, "- ")); dash++) {
        const char *date = dash + strlen("- "), *next = strstr(date, "- ");
        const char *end = next ? next : top + strlen(top) - name_archive_ending(top);
        if (!looks_like_date(date, end))
            continue;
        const char *file = next ? path + (next - top) + strlen("- ") : path + strlen(top);
        size_t length = dash - name;
        while (length && name[length - 1] == ' ')
            length--;
        *origin = (struct origin){.layout = LAYOUT_BRIGHTSPACE,
                                  .id = xstrndup(top, id),
                                  .name = xstrndup(name, length),
                                  .file = xstrdup(file + (*file == '/')),
                                  .folder = xstrndup(top, end - top - (end[-1] == ' '))};
        // A second copy of a folder ends with "(1)".
        AUTO_FREE char *text = xstrndup(date, MIN((size_t)(end - date), strcspn(date, "(")));
        read_time(text, origin->attempt);
        return true;
    }
    return false;
}
