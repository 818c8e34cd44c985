/* The clock, the thread's own pointer and a lock: what Cython has no words for. */
#include <pthread.h>
#include <sched.h>

#define wl_likely(x) __builtin_expect(!!(x), 1)
#define wl_unlikely(x) __builtin_expect(!!(x), 0)
#define wl_apart __attribute__((noinline)) void

static inline uint64_t wl_ticks(void) {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#endif
}

static inline uint64_t wl_bit_length(uint64_t n) { return n ? 64 - __builtin_clzll(n) : 0; }

/* The default model goes through __tls_get_addr, which takes a slow path after any dlopen. */
#ifdef __GLIBC__
__attribute__((tls_model("initial-exec")))
#endif
static __thread void *wl_thread;

static inline void wl_lock(int *lock) {
    while (wl_unlikely(__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE))) sched_yield();
}

static inline int wl_try_lock(int *lock, int tries) {
    while (tries--)
        if (!__atomic_load_n(lock, __ATOMIC_RELAXED) && !__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE))
            return 1;
    return 0;
}

static inline void wl_unlock(int *lock) { __atomic_store_n(lock, 0, __ATOMIC_RELEASE); }

/* Threads without the GIL may be reading `where`, and then what `value` leads to. */
static inline void wl_publish(void **where, void *value) {
    __atomic_store_n(where, value, __ATOMIC_RELEASE);
}
