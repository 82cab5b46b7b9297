#include "clock.h"

#define DAY 1440

int clock_add(int time, int minutes) {
    return (time + minutes) % DAY;
}

int clock_dial_hour(int time) {
    return (time / 60 + 11) % 12 + 1;
}
