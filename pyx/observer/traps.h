/* What Cython cannot say: the trap flag, a signal's registers, and a per-thread timer.
 *
 * Steps and timer ticks both arrive as SIGTRAP, so one signal is all that the observer borrows.
 * Outside Linux on x86-64 these are stubs, and TRAPS_SUPPORTED is 0. */
#include <stdint.h>

typedef struct {
    uint64_t address;          /* the next instruction */
    uint64_t stack;
    const uint64_t *registers; /* TRAP_REGISTERS of them */
    int is_step;               /* otherwise a tick of our timer */
    int in_kernel;             /* the tick interrupted a system call */
    int can_step;              /* the next instruction is safe to run with the trap flag set */
} trap;

#define TRAP_REGISTERS 17 /* the general ones, and the instruction pointer */
enum { TRAP_FOREIGN, TRAP_RUN, TRAP_STEP };
enum { TRAPS_OPEN, TRAPS_CLOSED }; /* thread-local pointers; the second is freed with its thread */
typedef int (*trap_callback)(const trap *);

#if defined(__linux__) && !defined(WL_NO_LINUX)
#define TRAPS_ON_LINUX 1
#else
#define TRAPS_ON_LINUX 0
#endif

#if TRAPS_ON_LINUX && defined(__x86_64__)
#define TRAPS_SUPPORTED 1
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define TRAP_FLAG 0x100

static trap_callback traps_callback;
static struct sigaction traps_previous;
/* Not __thread: the first use of that in a thread may call malloc, which a handler must not. */
static pthread_key_t traps_keys[2];
static pthread_mutex_t traps_mutex = PTHREAD_MUTEX_INITIALIZER;
static int traps_users;

static void traps_lock(void) { pthread_mutex_lock(&traps_mutex); }
static void traps_unlock(void) { pthread_mutex_unlock(&traps_mutex); }

static int traps_init(trap_callback callback) {
    traps_callback = callback;
    return pthread_key_create(&traps_keys[TRAPS_OPEN], NULL) ||
           pthread_key_create(&traps_keys[TRAPS_CLOSED], free) ||
           pthread_atfork(traps_lock, traps_unlock, traps_unlock);
}
static void *traps_get_local(int which) { return pthread_getspecific(traps_keys[which]); }
static void traps_set_local(int which, void *to) { pthread_setspecific(traps_keys[which], to); }
static long traps_thread(void) { return syscall(SYS_gettid); }

static int64_t traps_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* A system call may block SIGTRAP, after which a step kills the process, or may start a thread that
 * inherits the flag. pushf would save the flag for a later popf. */
static int traps_can_step(const unsigned char *code) {
    return !(code[0] == 0x9C || code[0] == 0xCC || code[0] == 0xCD ||
             (code[0] == 0x0F && (code[1] == 0x05 || code[1] == 0x34)));
}

static void traps_pass_on(int number, siginfo_t *info, void *context) {
    if (traps_previous.sa_handler == SIG_DFL) {
        sigaction(number, &traps_previous, NULL);
        raise(number);
    } else if (traps_previous.sa_handler == SIG_IGN) {
        return;
    } else if (traps_previous.sa_flags & SA_SIGINFO) {
        traps_previous.sa_sigaction(number, info, context);
    } else {
        traps_previous.sa_handler(number);
    }
}

static void traps_handle(int number, siginfo_t *info, void *context) {
    greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
    int is_step = info->si_code == TRAP_TRACE, error = errno, action = TRAP_FOREIGN;
    if (is_step || (info->si_code == SI_TIMER && info->si_value.sival_ptr == traps_keys)) {
        trap seen = {saved[REG_RIP], saved[REG_RSP], (const uint64_t *)saved, is_step, 0, 0};
        /* `syscall` leaves its return address in rcx; one to be restarted is two bytes before. */
        uint64_t gap = (uint64_t)saved[REG_RCX] - seen.address;
        seen.in_kernel = gap == 0 || gap == 2;
        seen.can_step = is_step && traps_can_step((const unsigned char *)seen.address);
        action = traps_callback(&seen);
    }
    if (action == TRAP_FOREIGN)
        traps_pass_on(number, info, context);
    else if (is_step && action == TRAP_RUN)
        saved[REG_EFL] &= ~TRAP_FLAG;
    errno = error;
}

static int traps_installed(void) {
    struct sigaction now;
    return sigaction(SIGTRAP, NULL, &now) == 0 && now.sa_sigaction == traps_handle;
}

static int traps_blocked(void) {
    sigset_t mask;
    return pthread_sigmask(SIG_BLOCK, NULL, &mask) != 0 || sigismember(&mask, SIGTRAP);
}

/* The stack pointer moves first, to spare the red zone. */
#define TRAPS_CHANGE_FLAGS(how) \
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushfq; " how ", (%%rsp); popfq; " \
                     "lea 128(%%rsp), %%rsp" ::: "memory", "cc")
static inline void traps_start_stepping(void) { TRAPS_CHANGE_FLAGS("orq $0x100"); }
static inline void traps_stop_stepping(void) { TRAPS_CHANGE_FLAGS("andq $~0x100"); }

/* Installs the handler, and returns a timer for this thread or -1. Raw system calls, since their
 * wrappers need librt before glibc 2.34 and differ between C libraries. */
static int traps_acquire(void) {
    struct sigaction ours = {.sa_sigaction = traps_handle, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct { void *value; int signal, notify, thread, padding[11]; } event = {
        traps_keys, SIGTRAP, SIGEV_THREAD_ID, (int)traps_thread(), {0}};
    int timer = -1;
    if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer))
        return -1;
    /* No other handler may run on top of ours: it would inherit a blocked SIGTRAP. */
    sigfillset(&ours.sa_mask);
    traps_lock();
    if (traps_installed() || sigaction(SIGTRAP, &ours, &traps_previous) == 0) {
        traps_users++;
    } else {
        syscall(SYS_timer_delete, timer);
        timer = -1;
    }
    traps_unlock();
    return timer;
}

/* One tick after `ns`; 0 cancels. */
static void traps_set_timer(int timer, int64_t ns) {
    struct itimerspec once = {{0, 0}, {ns / 1000000000, ns % 1000000000}};
    syscall(SYS_timer_settime, timer, 0, &once, NULL);
}

/* The last thread to release puts back the handler that was there. */
static void traps_release(int timer, int exists) {
    if (exists)
        syscall(SYS_timer_delete, timer);
    if (traps_blocked()) { /* by a callback of the op: a tick must not outlive our handler */
        sigset_t only;
        struct timespec now = {0, 0};
        sigemptyset(&only);
        sigaddset(&only, SIGTRAP);
        sigtimedwait(&only, NULL, &now);
    }
    traps_lock();
    if (--traps_users == 0 && traps_installed())
        sigaction(SIGTRAP, &traps_previous, NULL);
    traps_unlock();
}

#else
#define TRAPS_SUPPORTED 0
static int traps_init(trap_callback callback) { return 0; }
static void *traps_get_local(int which) { return 0; }
static void traps_set_local(int which, void *to) {}
static long traps_thread(void) { return 0; }
static int64_t traps_now_ns(void) { return 0; }
static int traps_blocked(void) { return 1; }
static void traps_start_stepping(void) {}
static void traps_stop_stepping(void) {}
static int traps_acquire(void) { return -1; }
static void traps_set_timer(int timer, int64_t ns) {}
static void traps_release(int timer, int exists) {}
#endif
