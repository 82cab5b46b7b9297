// mistake: made only one pass
// hint: One pass of swaps moves the highest mark to the end, but not the others to their places.
void sortMarks(int *marks, int marksSize) {
    for (int i = 1; i < marksSize; i++)
        if (marks[i - 1] > marks[i]) {
            int higher = marks[i - 1];
            marks[i - 1] = marks[i];
            marks[i] = higher;
        }
}
