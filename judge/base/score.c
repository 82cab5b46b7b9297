#include "base/score.h"

#include <math.h>

double score_round(double points) {
    return round(points * 100) / 100;
}

static bool is_whole(double points) {
    return score_round(points) == round(points);
}

json_t *score_to_json(double points) {
    return is_whole(points) ? json_integer(llround(points)) : json_real(score_round(points));
}

char *score_to_text(double points) {
    return xformat("%.*f", is_whole(points) ? 0 : 2, score_round(points));
}
