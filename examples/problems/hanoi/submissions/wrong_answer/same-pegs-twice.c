// mistake: moved the smaller tower from the wrong peg
// hint: After the largest disc has moved, which peg is the rest of the tower on?
#include <stdio.h>

static void move_tower(int discs, char from, char to, char spare) {
    if (discs == 0)
        return;
    move_tower(discs - 1, from, spare, to);
    printf("%c -> %c\n", from, to);
    move_tower(discs - 1, from, to, spare);
}

int main(void) {
    int discs = 0;
    scanf("%d", &discs);
    move_tower(discs, 'A', 'C', 'B');
    return 0;
}
