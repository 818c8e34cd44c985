/* What endings.pyx needs of signals and threads. It is called in signal handlers too. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

typedef void (*Handler)(int, void *, void *);

static Handler signals_handlers[NSIG];

static void signals_dispatch(int number, siginfo_t *info, void *context)
{
    int saved = errno;
    signals_handlers[number](number, info, context);
    errno = saved;
}

/* SIG_DFL, SIG_IGN, a handler of ours, or someone else's. */
static void (*signals_handler(int number))(int)
{
    struct sigaction now;
    sigaction(number, NULL, &now);
    return now.sa_sigaction == signals_dispatch ? (void (*)(int))signals_handlers[number]
                                                : now.sa_handler;
}

/* NULL restores the default. Handlers nest, since the deadline must reach one that hangs. */
static void signals_catch(int number, Handler handler)
{
    struct sigaction action = {.sa_handler = SIG_DFL};
    if (handler) {
        signals_handlers[number] = handler;
        action.sa_sigaction = signals_dispatch;
        action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;
    }
    sigaction(number, &action, NULL);
}

static void signals_unblock(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
}

static void signals_die_by(int number)
{
    signals_catch(number, NULL);
    signals_unblock(number);
    raise(number);
    _exit(128 + number);
}

/* This takes the program's timer, and the signal even if the program has blocked it. */
static void signals_alarm_in(long milliseconds, void *context)
{
    struct itimerval once = {{0, 0}, {milliseconds / 1000, milliseconds % 1000 * 1000}};
    sigdelset(&((ucontext_t *)context)->uc_sigmask, SIGALRM);
    signals_unblock(SIGALRM);
    setitimer(ITIMER_REAL, &once, NULL);
}

#if defined(__APPLE__) && defined(__x86_64__)
#define SIGNALS_PC(saved) (saved)->__ss.__rip
#elif defined(__APPLE__)
#define SIGNALS_PC(saved) __darwin_arm_thread_state64_get_pc((saved)->__ss)
#elif defined(__linux__) && defined(__x86_64__)
#define SIGNALS_PC(saved) (saved).gregs[REG_RIP]
#elif defined(__linux__)
#define SIGNALS_PC(saved) (saved).pc
#else
#define SIGNALS_PC(saved) 0
#endif

/* Whether the thread was stopped in malloc and its neighbours, the loader or the recorder. */
static int signals_may_hold_lock(void *context)
{
    uintptr_t address = SIGNALS_PC(((ucontext_t *)context)->uc_mcontext);
    enum { MALLOC_CODE_BYTES = 20 << 10, SYSTEM_CALL_BYTES = 128 };
    Dl_info found;
    if (address - (uintptr_t)malloc + MALLOC_CODE_BYTES < 2 * MALLOC_CODE_BYTES)
        return 1;
    void *under_malloc[] = {
        mmap, munmap, madvise, mprotect,
#ifdef __linux__
        brk,
#endif
    };
    for (size_t i = 0; i < sizeof under_malloc / sizeof *under_malloc; i++)
        if (address - (uintptr_t)under_malloc[i] < SYSTEM_CALL_BYTES)
            return 1;
    if (!address || !dladdr((void *)address, &found) || !found.dli_fname)
        return 0;
    const char *file = found.dli_fname;
    if (strstr(file, "/_recorder.") || strstr(file, "/ld-linux") || strstr(file, "/dyld") ||
        strstr(file, "/libsystem_malloc."))
        return 1;
    /* A thread that waits is in the C library too, but it has given up the GIL. */
    return (strstr(file, "/libc.") || strstr(file, "/ld-musl") || strstr(file, "/libsystem_")) &&
           PyGILState_Check();
}

static unsigned long signals_thread(void) { return (unsigned long)pthread_self(); }

static PyThreadState *signals_first_python_thread(void)
{
    return PyInterpreterState_ThreadHead(PyInterpreterState_Main());
}

static int signals_one_python_thread(void)
{
    return !PyThreadState_Next(signals_first_python_thread());
}

static void signals_tell_python_threads(int number)
{
    for (PyThreadState *each = signals_first_python_thread(); each; each = PyThreadState_Next(each))
        if (each->thread_id && each->thread_id != signals_thread())
            pthread_kill((pthread_t)each->thread_id, number);
}

/* The rest needs the GIL. */

static void signals_stop_thread(void)
{
    PyEval_SaveThread();
    for (;;)
        pause();
}

static unsigned long signals_last_thread;

static int signals_stop_at_event(PyObject *object, PyFrameObject *frame, int what, PyObject *value)
{
    if (signals_thread() != signals_last_thread)
        signals_stop_thread();
    return 0;
}

/* They would go on working, and take the GIL whenever the last thread reads a file. A trace
 * function stops each at a point where it can give up the GIL. */
static void signals_stop_other_threads(void)
{
    signals_last_thread = signals_thread();
    if (signals_one_python_thread())
        return;
#if PY_VERSION_HEX >= 0x030C0000
    PyEval_SetTraceAllThreads(signals_stop_at_event, NULL);
    PyEval_SetProfileAllThreads(signals_stop_at_event, NULL);
#else
    for (PyThreadState *each = signals_first_python_thread(); each; each = PyThreadState_Next(each))
        if (_PyEval_SetTrace(each, signals_stop_at_event, NULL) < 0 ||
            _PyEval_SetProfile(each, signals_stop_at_event, NULL) < 0)
            PyErr_Clear();
#endif
    PyEval_SetTrace(NULL, NULL);
    PyEval_SetProfile(NULL, NULL);
}
