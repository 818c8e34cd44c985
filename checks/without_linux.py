"""Take from this Python what it lacks on macOS. checks/portable.sh has it imported at start-up."""

import mmap
import multiprocessing.context
import os
import posix
import signal
import time

MISSING = {
    (os, posix): "waitid sched_getaffinity sched_setaffinity pipe2 memfd_create pidfd_open",
    (signal,): "SIGRTMIN SIGRTMAX sigtimedwait sigwaitinfo pidfd_send_signal",
    (mmap,): "MADV_HUGEPAGE MADV_NOHUGEPAGE",
    (time,): "CLOCK_BOOTTIME pthread_getcpuclockid",
}
for modules, names in MISSING.items():
    for module in modules:
        for name in names.split():
            vars(module).pop(name, None)

multiprocessing.context._default_context._default_context = multiprocessing.get_context("spawn")
