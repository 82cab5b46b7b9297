// The pieces of a starter file in C. Each begins at its "//:" line; see author/starter.c.
// clang-format off
//: function
$SIGNATURE {
    // Your code goes here.
    return $ZERO;
}
//: program
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
$READ
    $TYPE $ANSWER = $ZERO;
    // Your code goes here.

$PRINT
    return 0;
}
//: print number
    printf("$FORMAT\n", $ANSWER);
//: print truth
    puts($ANSWER ? "true" : "false");
//: number
    $TYPE $NAME;
    scanf("$FORMAT", &$NAME);
//: truth
    int $NAME; // 1 or 0
    scanf("%d", &$NAME);
//: letters
    static char $NAME[$LONGEST + 2];
    fgets($NAME, sizeof $NAME, stdin);
    $NAME[strcspn($NAME, "\n")] = '\0';
//: list
    int $NAMESize;
    scanf("%d", &$NAMESize);
    int* $NAME = malloc($NAMESize * sizeof(int));
    for (int $ROW = 0; $ROW < $NAMESize; $ROW++)
        scanf("%d", &$NAME[$ROW]);
//: grid
    int $NAMERows, $NAMECols;
    scanf("%d %d", &$NAMERows, &$NAMECols);
    int** $NAME = malloc($NAMERows * sizeof(int*));
    for (int $ROW = 0; $ROW < $NAMERows; $ROW++) {
        $NAME[$ROW] = malloc($NAMECols * sizeof(int));
        for (int $COL = 0; $COL < $NAMECols; $COL++)
            scanf("%d", &$NAME[$ROW][$COL]);
    }
//: end of line
    getchar(); // the end of the line
//: end of empty list
    if ($NAMESize == 0)
        getchar(); // the empty line of items
