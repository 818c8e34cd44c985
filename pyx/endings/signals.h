/* What endings.pyx needs of signals and threads. All of it may be called in a signal handler. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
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

/* Whether the thread was stopped in malloc and its neighbours, the loader or the recorder. */
static int signals_may_hold_lock(void *context)
{
#if defined(__linux__) && defined(__x86_64__)
    char *address = (char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
#elif defined(__linux__) && defined(__aarch64__)
    char *address = (char *)((ucontext_t *)context)->uc_mcontext.pc;
#else
    char *address = NULL;
#endif
    enum { MALLOC_CODE_BYTES = 20 << 10 }; /* on either side of its entry */
    Dl_info found;
    if ((uintptr_t)address - (uintptr_t)malloc + MALLOC_CODE_BYTES < 2 * MALLOC_CODE_BYTES)
        return 1;
    return address && dladdr(address, &found) && found.dli_fname &&
           (strstr(found.dli_fname, "/_recorder.") || strstr(found.dli_fname, "/ld-"));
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
