// The reference supplies every expected answer. It is written like a submission.
int largestItem(const int *nums, int numsSize) {
    int largest = nums[0];
    for (int i = 1; i < numsSize; i++)
        if (nums[i] > largest)
            largest = nums[i];
    return largest;
}
