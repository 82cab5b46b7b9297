void sortMarks(int *marks, int marksSize) {
    for (int i = 1; i < marksSize; i++) {
        int mark = marks[i], place = i;
        for (; place > 0 && marks[place - 1] > mark; place--)
            marks[place] = marks[place - 1];
        marks[place] = mark;
    }
}
