/* What the sampler needs from Linux: timers that signal a running thread, and a view of threads.
 *
 * Raw system calls, since none may allocate, and their wrappers differ between C libraries.
 * Elsewhere WL_CAN_SAMPLE is 0 and the rest are stubs. */
#include <signal.h>

/* It is ignored by default, so one that is still pending at exec or at a trace's end is harmless. */
#define WL_SIGNAL SIGURG

typedef struct { uintptr_t pc, sp, link; int from_timer; } wl_interruption;
typedef void (*wl_sample_handler)(const wl_interruption *);
typedef void (*wl_number_visitor)(int);
typedef void (*wl_image_visitor)(const char *path, uintptr_t start, uintptr_t end);

enum { WL_ALL_CPU = 0, WL_USER_CPU = 1, WL_EXACT_CPU = 2 }; /* the first two count kernel ticks */
enum { WL_UNKNOWN = -1, WL_RUNNABLE, WL_BLOCKED, WL_IN_FUTEX };

#if defined(__linux__) && !defined(WL_NO_LINUX)
#define WL_CAN_SAMPLE 1
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <linux/futex.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <ucontext.h>

static int wl_thread_id(void) { return syscall(SYS_gettid); }
static int wl_thread_exists(int thread) { return !syscall(SYS_tgkill, getpid(), thread, 0); }

/* Through the kernel, so that a bad address is an error and not a crash. */
static int wl_read_safely(int pid, void *to, uintptr_t from, size_t size) {
    struct iovec local = {to, size}, remote = {(void *)from, size};
    return syscall(SYS_process_vm_readv, pid, &local, 1, &remote, 1, 0) == (long)size;
}

#define WL_CPU_CLOCK(thread, kind) ((clockid_t)(~(unsigned)(thread) << 3 | 4 | (kind)))

/* Nanoseconds, or -1 if the thread has ended. */
static int64_t wl_thread_cpu(int thread, int kind) {
    struct timespec time;
    if (syscall(SYS_clock_gettime, WL_CPU_CLOCK(thread, kind), &time)) return -1;
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* The signal handler. */

static wl_sample_handler wl_on_sample;
static struct sigaction wl_earlier_action;

static void wl_handle_signal(int number, siginfo_t *info, void *context) {
    mcontext_t *saved = &((ucontext_t *)context)->uc_mcontext;
    int error = errno;
#ifdef __x86_64__
    wl_interruption seen = {saved->gregs[REG_RIP], saved->gregs[REG_RSP], 0};
#else
    wl_interruption seen = {saved->pc, saved->sp, saved->regs[30]};
#endif
    seen.from_timer = info->si_code == SI_TIMER;
    wl_on_sample(&seen);
    errno = error;
}

static int wl_has_signal(void) {
    struct sigaction now;
    return !sigaction(WL_SIGNAL, NULL, &now) && now.sa_sigaction == wl_handle_signal;
}

/* A handler of the program's own stays. */
static void wl_take_signal(wl_sample_handler handler) {
    struct sigaction now, ours = {
        .sa_sigaction = wl_handle_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&ours.sa_mask);
    wl_on_sample = handler;
    if (!sigaction(WL_SIGNAL, NULL, &now) && (now.sa_handler == SIG_DFL || now.sa_handler == SIG_IGN))
        sigaction(WL_SIGNAL, &ours, &wl_earlier_action);
}

/* Going back to an action that ignores the signal also discards it wherever it is pending. */
static void wl_return_signal(void) {
    if (wl_has_signal()) sigaction(WL_SIGNAL, &wl_earlier_action, NULL);
}

static int wl_blocks_signal(void) {
    sigset_t mask;
    return pthread_sigmask(SIG_BLOCK, NULL, &mask) || sigismember(&mask, WL_SIGNAL);
}

/* Timers. Neither kind signals a thread inside a system call, which would make that fail. */

/* Older kernels let a CPU timer fire within a system call, so there it counts user time only. */
static int wl_timer_clock(void) {
    struct utsname system;
    char *rest;
    if (uname(&system)) return WL_USER_CPU;
    long major = strtol(system.release, &rest, 10), minor = strtol(rest + 1, NULL, 10);
#ifdef __x86_64__
    return 100 * major + minor >= 510 ? WL_EXACT_CPU : WL_USER_CPU;
#else
    return 100 * major + minor >= 516 ? WL_EXACT_CPU : WL_USER_CPU;
#endif
}

/* It fires only on the kernel's ticks, from the next one on. Returns -1 on failure. */
static int wl_open_timer(int thread, long period_ns) {
    struct { void *value; int signal, notify, thread, padding[11]; } event = {
        NULL, WL_SIGNAL, SIGEV_THREAD_ID, thread, {0}};
    struct itimerspec every = {{0, period_ns}, {0, 1}};
    int timer;
    if (syscall(SYS_timer_create, WL_CPU_CLOCK(thread, wl_timer_clock()), &event, &timer)) return -1;
    syscall(SYS_timer_settime, timer, 0, &every, NULL);
    return timer;
}

static void wl_close_timer(int timer) { syscall(SYS_timer_delete, timer); }

/* It fires at any period, and only in user mode. Returns a descriptor, or -1. */
static int wl_open_perf(int thread, uint64_t period_ns) {
    struct perf_event_attr clock = {
        .type = PERF_TYPE_SOFTWARE, .size = PERF_ATTR_SIZE_VER0, .config = PERF_COUNT_SW_TASK_CLOCK,
        .sample_period = period_ns, .exclude_kernel = 1, .exclude_hv = 1};
    struct f_owner_ex owner = {F_OWNER_TID, thread};
    int event = syscall(SYS_perf_event_open, &clock, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (event >= 0 && (fcntl(event, F_SETOWN_EX, &owner) || fcntl(event, F_SETSIG, WL_SIGNAL)
                       || fcntl(event, F_SETFL, O_ASYNC))) {
        close(event);
        return -1;
    }
    return event;
}

static void wl_set_perf(int event, uint64_t ns) { ioctl(event, PERF_EVENT_IOC_PERIOD, &ns); }

/* The watcher's view. */

static void wl_each_number(const char *folder, wl_number_visitor visit) {
    struct { uint64_t inode, offset; unsigned short size; char type, name[5]; } buffer[128], *entry;
    int listing = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    long size;
    while (listing >= 0 && (size = syscall(SYS_getdents64, listing, buffer, sizeof buffer)) > 0)
        for (long at = 0; at < size; at += entry->size) {
            entry = (void *)((char *)buffer + at);
            if (entry->name[0] != '.') visit(atoi((char *)entry + 19));
        }
    if (listing >= 0) close(listing);
}

#define wl_each_thread(visit) wl_each_number("/proc/self/task", visit)

/* It changes with the number of threads, and costs far less than listing them. */
static long wl_thread_count(void) {
    struct stat folder;
    return stat("/proc/self/task", &folder) ? -1 : (long)folder.st_nlink;
}

/* Give this thread an empty table of descriptors, so that the program never sees ours. */
static int wl_leave_descriptors(void) {
    const int close_range = 436, unshare_first = 2; /* newer than many systems' headers */
    struct stat table;
    if (!syscall(close_range, 0, ~0U, unshare_first)) return 1;
    if (stat("/proc/thread-self/fd", &table) || syscall(SYS_unshare, CLONE_FILES)) return 0;
    char status[4096] = {0};
    int file = open("/proc/thread-self/status", O_RDONLY);
    const char *size = read(file, status, sizeof status - 1) > 0 ? strstr(status, "FDSize:") : NULL;
    for (int each = size ? atoi(size + 7) : 1 << 16; each--;) close(each);
    return 1;
}

/* For WL_IN_FUTEX, `address` is the word that it waits on. */
static int wl_thread_state(int thread, uintptr_t *address) {
    char text[64], *rest;
    snprintf(text, sizeof text, "/proc/self/task/%d/syscall", thread);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) return WL_UNKNOWN;
    long size = read(file, text, sizeof text - 1);
    close(file);
    if (size <= 0) return WL_UNKNOWN;
    text[size] = 0;
    if (text[0] == 'r') return WL_RUNNABLE;
    if (strtol(text, &rest, 10) != SYS_futex) return WL_BLOCKED;
    *address = strtoul(rest, NULL, 16);
    return WL_IN_FUTEX;
}

static void wl_sleep_while_zero(int *word, long ns) {
    struct timespec time = {ns / 1000000000, ns % 1000000000};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, 0, &time, NULL, 0);
}

static void wl_wake(int *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0); }

static void wl_set_and_wake(int *word) {
    __atomic_store_n(word, 1, __ATOMIC_SEQ_CST);
    wl_wake(word);
}

static void wl_name_thread(const char *name) { prctl(PR_SET_NAME, name); }

static int wl_visit_image(struct dl_phdr_info *image, size_t size, void *visit) {
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (const ElfW(Phdr) *s = image->dlpi_phdr; s < image->dlpi_phdr + image->dlpi_phnum; s++)
        if (s->p_type == PT_LOAD) {
            if (s->p_vaddr < start) start = s->p_vaddr;
            if (s->p_vaddr + s->p_memsz > end) end = s->p_vaddr + s->p_memsz;
        }
    ((wl_image_visitor)visit)(image->dlpi_name, image->dlpi_addr + start, image->dlpi_addr + end);
    return 0;
}

static void wl_each_image(wl_image_visitor visit) { dl_iterate_phdr(wl_visit_image, visit); }
#else
#define WL_CAN_SAMPLE 0
#define wl_thread_id() 0
#define wl_thread_exists(thread) 0
#define wl_read_safely(pid, to, from, size) 0
#define wl_thread_cpu(thread, kind) -1
#define wl_has_signal() 0
#define wl_take_signal(handler) ((void)(handler))
#define wl_return_signal()
#define wl_blocks_signal() 1
#define wl_open_timer(thread, period_ns) -1
#define wl_close_timer(timer)
#define wl_open_perf(thread, period_ns) -1
#define wl_set_perf(event, ns)
#define wl_each_thread(visit) ((void)(visit))
#define wl_thread_count() -1
#define wl_leave_descriptors() 0
#define wl_thread_state(thread, address) WL_UNKNOWN
#define wl_sleep_while_zero(word, ns)
#define wl_wake(word)
#define wl_set_and_wake(word)
#define wl_name_thread(name)
#define wl_each_image(visit) ((void)(visit))
#endif

/* The new thread takes none of the program's signals. Returns whether it started. */
static int wl_start_thread(pthread_t *thread, void *(*main)(void *)) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(thread, NULL, main, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !error;
}

/* Whether these, the eight bytes before an address, end in a call instruction. */
static int wl_ends_in_call(const unsigned char *code) {
#ifdef __x86_64__
    if (code[3] == 0xE8 && (code[7] < 0x10 || code[7] >= 0xF0)) return 1;
    for (int at = 1; at < 7; at++) { /* FF /2, whose length its second byte gives */
        int mode = code[at + 1] >> 6, base = code[at + 1] & 7;
        int length = 2 + (mode != 3 && base == 4) + (mode == 1)
                     + 4 * (mode == 2 || (mode == 0 && base == 5));
        if (code[at] == 0xFF && (code[at + 1] >> 3 & 7) == 2 && at + length == 8) return 1;
    }
    return 0;
#else
    uint32_t word;
    memcpy(&word, code + 4, 4);
    return word >> 26 == 0x25 || (word & 0xFFFFFC1F) == 0xD63F0000;
#endif
}
