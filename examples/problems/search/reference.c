int findLocker(const int *lockers, int lockersSize, int wanted) {
    int low = 0, high = lockersSize - 1;
    while (low <= high) {
        int middle = low + (high - low) / 2;
        if (lockers[middle] == wanted)
            return middle;
        if (lockers[middle] < wanted)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -1;
}
