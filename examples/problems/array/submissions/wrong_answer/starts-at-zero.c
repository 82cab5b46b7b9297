// mistake: started from zero
// hint: What does your function return when every item is negative?
int largestItem(const int *nums, int numsSize) {
    int largest = 0;
    for (int i = 0; i < numsSize; i++)
        if (nums[i] > largest)
            largest = nums[i];
    return largest;
}
