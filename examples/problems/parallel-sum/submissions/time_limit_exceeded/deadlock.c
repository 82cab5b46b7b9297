// It never unlocks, so the second thread waits for ever.
#include <pthread.h>
#include <stdio.h>

static long n, t, total;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *add_share(void *first) {
    long sum = 0;
    for (long number = (long)first; number <= n; number += t)
        sum += number;
    pthread_mutex_lock(&lock);
    total += sum;
    return NULL;
}

int main(void) {
    pthread_t threads[16];
    if (scanf("%ld %ld", &n, &t) != 2)
        return 1;
    for (long i = 0; i < t; i++)
        pthread_create(&threads[i], NULL, add_share, (void *)(i + 1));
    for (long i = 0; i < t; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", total);
}
