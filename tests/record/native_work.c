/* Compiled code for the sampler to find. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef float quad __attribute__((vector_size(16)));
static char from[1 << 20], to[1 << 20];
static volatile size_t size = sizeof from;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

#define FOR_A_WHILE for (double end = cpu_seconds() + 0.08; cpu_seconds() < end;)

void scalar_work(void) {
    static float values[1024];
    FOR_A_WHILE for (int k = 0; k < 200; k++) {
        for (int i = 0; i < 1024; i++) values[i] = values[i] * 0.5f + 1;
        __asm__ volatile("" ::: "memory");
    }
}

void vector_work(void) {
    static quad values[256];
    FOR_A_WHILE for (int k = 0; k < 800; k++) {
        for (int i = 0; i < 256; i++) values[i] = values[i] * 0.5f + 1;
        __asm__ volatile("" ::: "memory");
    }
}

void copying_work(void) {
    FOR_A_WHILE for (int k = 0; k < 20; k++) {
        memcpy(to, from, size);
        __asm__ volatile("" :: "r"(to), "r"(from) : "memory");
    }
}

static void *helper(void *unused) { scalar_work(); return NULL; }

void threaded_work(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, helper, NULL);
    pthread_join(thread, NULL);
}

/* Neither call is restarted after a signal. */
int interrupted_calls(int rounds) {
    int failed = 0;
    while (rounds--) {
        for (double end = cpu_seconds() + 0.0002; cpu_seconds() < end;) {}
        failed += usleep(20) != 0;
        failed += rounds % 8 == 0 && poll(NULL, 0, 1) != 0;
    }
    return failed;
}
