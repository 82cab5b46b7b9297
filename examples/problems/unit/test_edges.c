#include <assert.h>

#include "clock.h"

void test_wraps_forwards(void) {
    assert(clock_add(1439, 1) == 0);
    assert(clock_add(0, 3 * 1440 + 5) == 5);
}

void test_wraps_backwards(void) {
    assert(clock_add(0, -1) == 1439);
    assert(clock_add(5, -3 * 1440) == 5);
}

void test_noon_and_midnight(void) {
    assert(clock_dial_hour(0) == 12);
    assert(clock_dial_hour(12 * 60 + 59) == 12);
    assert(clock_dial_hour(13 * 60) == 1);
}
