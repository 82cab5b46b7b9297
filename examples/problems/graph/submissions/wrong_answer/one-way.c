// mistake: drove each road one way only
// hint: A road [a, b, minutes] also leads from b to a.
#include <limits.h>

int quickestWay(int n, int **roads, int roadsSize, int *roadsColSize) {
    int minutes[n];
    for (int town = 0; town < n; town++)
        minutes[town] = town ? INT_MAX : 0;
    for (int round = 1; round < n; round++)
        for (int i = 0; i < roadsSize; i++) {
            int from = roads[i][0], to = roads[i][1];
            if (minutes[from] != INT_MAX && minutes[from] + roads[i][2] < minutes[to])
                minutes[to] = minutes[from] + roads[i][2];
        }
    return minutes[n - 1] == INT_MAX ? -1 : minutes[n - 1];
}
