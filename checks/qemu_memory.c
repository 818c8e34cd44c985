/* qemu-user lacks process_vm_readv, without which nothing is sampled. Preloaded, this supplies it.
 * What goes through a pipe is copied by the kernel too, so a bad address is still only an error. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>

/* The programs that this one starts are the machine's own, and could not load it. */
__attribute__((constructor)) static void hide_from_children(void) { unsetenv("LD_PRELOAD"); }

static long call(long number, long a, long b, long c, long d, long e, long f) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                  x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e,
                  x5 __asm__("x5") = f;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
}

static long read_own_memory(const struct iovec *to, long to_count, const struct iovec *from, long from_count) {
    int ends[2];
    long size = call(SYS_pipe2, (long)ends, O_CLOEXEC | O_NONBLOCK, 0, 0, 0, 0);
    if (size < 0) return size;
    size = call(SYS_writev, ends[1], (long)from, from_count, 0, 0, 0);
    if (size > 0) size = call(SYS_readv, ends[0], (long)to, to_count, 0, 0, 0);
    for (int i = 0; i < 2; i++) call(SYS_close, ends[i], 0, 0, 0, 0, 0);
    return size;
}

long syscall(long number, long a, long b, long c, long d, long e, long f) {
    long result = number == SYS_process_vm_readv ? read_own_memory((void *)b, c, (void *)d, e)
                                                 : call(number, a, b, c, d, e, f);
    if (result >= 0 || result < -4095) return result;
    errno = -result;
    return -1;
}
