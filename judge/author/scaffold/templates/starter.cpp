// The pieces of a starter file in C++. Each begins at its "//:" line; see author/starter.c.
// clang-format off
//: function
class Solution {
public:
    $SIGNATURE {
        // Your code goes here.
        return $ZERO;
    }
};
//: program
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
$READ
    $TYPE $ANSWER = $ZERO;
    // Your code goes here.

$PRINT
}
//: print number
    cout << $ANSWER << '\n';
//: print truth
    cout << boolalpha << $ANSWER << '\n';
//: number
    $TYPE $NAME;
    cin >> $NAME;
//: truth
    bool $NAME;
    cin >> $NAME;
//: letters
    string $NAME;
    getline(cin, $NAME);
//: list
    int $NAMESize;
    cin >> $NAMESize;
    vector<int> $NAME($NAMESize);
    for (int $ROW = 0; $ROW < $NAMESize; $ROW++)
        cin >> $NAME[$ROW];
//: grid
    int $NAMERows, $NAMECols;
    cin >> $NAMERows >> $NAMECols;
    vector<vector<int>> $NAME($NAMERows, vector<int>($NAMECols));
    for (int $ROW = 0; $ROW < $NAMERows; $ROW++)
        for (int $COL = 0; $COL < $NAMECols; $COL++)
            cin >> $NAME[$ROW][$COL];
//: end of line
    cin.ignore(); // the end of the line
//: end of empty list
    if ($NAMESize == 0)
        cin.ignore(); // the empty line of items
