#ifndef CLOCK_H
#define CLOCK_H

/* The time that is `minutes` later, or earlier if `minutes` is negative. */
int clock_add(int time, int minutes);

/* The hour on a dial, from 1 to 12. */
int clock_dial_hour(int time);

#endif
