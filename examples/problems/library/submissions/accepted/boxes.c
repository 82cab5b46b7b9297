#include <ask.h>
#include <stdio.h>

int main(void) {
    int eggs;
    do
        eggs = ask_int();
    while (eggs < 0);
    printf("%d\n", (eggs + 5) / 6);
}
