#include <assert.h>

#include "clock.h"

void test_adds_minutes(void) {
    assert(clock_add(600, 45) == 645);
}

void test_afternoon_hour(void) {
    assert(clock_dial_hour(15 * 60) == 3);
}
