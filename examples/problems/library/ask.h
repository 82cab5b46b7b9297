// The course's input library. Include it as <ask.h>.
#ifndef ASK_H
#define ASK_H

// Reads lines until one holds a whole number, and returns it. Ends the program if the input ends.
int ask_int(void);

#endif
