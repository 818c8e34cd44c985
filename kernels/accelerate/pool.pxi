# Keeps freed array data for reuse, so that temporaries do not fault their pages in anew each time.
#
# The blocks are libc's own and have no header, so NumPy can free or resize one at any time, also
# after the pool has gone. Large zeroed blocks are left to calloc, which keeps np.zeros lazy,
# unless the pool has one of moderate size whose pages are in use already.

from libc.stdio cimport FILE, fclose, fopen, fscanf
from posix.resource cimport RUSAGE_SELF, getrusage, rusage
from posix.stdlib cimport posix_memalign
from posix.unistd cimport _SC_PAGESIZE, sysconf

cdef extern from "<sys/mman.h>" nogil:
    """
    #ifdef __APPLE__
    #include <malloc/malloc.h>
    #define usable_size malloc_size
    #define RSS_UNIT 1
    #define ask_for_huge_pages(start, size) (void)0
    #else
    #include <malloc.h>
    #define usable_size malloc_usable_size
    #define RSS_UNIT 1024
    #define ask_for_huge_pages(start, size) madvise(start, size, MADV_HUGEPAGE)
    #endif
    #ifndef __GLIBC__
    #define malloc_trim(keep) 0
    #endif
    #define try_lock(p) (!__atomic_exchange_n(p, 1, __ATOMIC_ACQUIRE))
    """
    size_t usable_size(void *)
    size_t RSS_UNIT
    void ask_for_huge_pages(void *, size_t)
    int mincore(void *, size_t, void *)
    int malloc_trim(size_t)
    bint try_lock(int *)

cdef enum:
    LEAST_POOLED = 1024  # bytes; NumPy has a cache for smaller blocks
    CLASS_BITS = 4  # 16 size classes to a doubling, so a block is at most 1/16 too large
    CLASSES = 64 << CLASS_BITS
    BASE_ALLOWANCE = 54 << 20  # bytes that the pool may hold, besides 1/7 of the peak memory
    LAZY_FROM = 128 << 10  # below it, calloc too would write the zeros
    CROWDED_FROM = 8 << 20
    NEAR_CLASSES = 6
    TRIM_FROM = 8 << 20
    HUGE_PAGES_FROM = 4 << 20  # as in NumPy

cdef struct Link:
    Link *next
    Link *previous

# The start of a free block. Both lists are rings, with the newest block first.
cdef struct FreeBlock:
    Link in_class
    Link in_pool
    size_t size

cdef struct Pool:
    int lock  # nobody waits for it: a thread that finds it held passes the pool by
    bint is_open
    size_t held, allowance
    size_t released  # to libc, since it last returned its free pages to the system
    uint64_t reused, allocated
    Link all
    Link classes[CLASSES]

cdef Pool pool

ctypedef void *(*Malloc)(void *, size_t) noexcept nogil
ctypedef void *(*Calloc)(void *, size_t, size_t) noexcept nogil
ctypedef void (*Free)(void *, void *, size_t) noexcept nogil


cdef inline size_t rounded_size(size_t size, Link **size_class) noexcept nogil:
    cdef int shift = 63 - leading_zeros(size - 1) - CLASS_BITS
    cdef size_t units = (size - 1) >> shift
    size_class[0] = &pool.classes[(shift << CLASS_BITS) + units]
    return (units + 1) << shift


cdef inline void link(Link *ring, Link *item) noexcept nogil:
    item.next, item.previous = ring.next, ring
    ring.next.previous = item
    ring.next = item


cdef inline void unlink(Link *item) noexcept nogil:
    item.previous.next, item.next.previous = item.next, item.previous


cdef inline FreeBlock *remove_block(FreeBlock *block) noexcept nogil:
    unlink(&block.in_class)
    unlink(&block.in_pool)
    pool.held -= block.size
    return block


cdef void release(FreeBlock *block) noexcept nogil:
    pool.released += block.size
    free(remove_block(block))


cdef void shrink_pool(size_t limit) noexcept nogil:
    """With the lock held. The oldest blocks go first."""
    while pool.held > limit:
        release(<FreeBlock *>(pool.all.previous - 1))


cdef void release_near(Link *size_class) noexcept nogil:
    """Arrays that keep shrinking or growing leave blocks behind in sizes that never come again.
    The adjacent classes stay, for a stencil's arrays with and without their borders."""
    cdef Link *near
    cdef int distance
    for distance in range(-NEAR_CLASSES, NEAR_CLASSES + 1):
        near = size_class + distance
        if abs(distance) > 1 and near.previous != near:
            release(<FreeBlock *>near.previous)


cdef size_t peak_memory() noexcept nogil:
    cdef rusage usage
    getrusage(RUSAGE_SELF, &usage)
    return usage.ru_maxrss * RSS_UNIT


cdef size_t resident_memory() noexcept nogil:
    """0 if the system does not say."""
    cdef FILE *status = fopen("/proc/self/statm", "re")
    cdef size_t pages = 0
    if status:
        pages = pages if fscanf(status, "%*u %zu", &pages) == 1 else 0
        fclose(status)
    return pages * sysconf(_SC_PAGESIZE)


cdef bint is_resident(char *address) noexcept nogil:
    cdef unsigned char state = 0
    mincore(address - <uintptr_t>address % sysconf(_SC_PAGESIZE), 1, <void *>&state)
    return state & 1


cdef void trim_heap() noexcept nogil:
    """Blocks in the pool keep glibc from shrinking its heap, so have it empty the holes."""
    pool.released = 0
    malloc_trim(0)


cdef void *new_block(size_t size) noexcept nogil:
    # glibc cannot put an aligned block in the hole that one of the same size has left, so the heap
    # would grow without end. A plain malloc finds that hole.
    cdef void *block = malloc(size)
    if <uintptr_t>block % 64:
        free(block)
        if posix_memalign(&block, 64, size):
            return NULL
    if not block or size < HUGE_PAGES_FROM:
        return block
    if traits.huge_pages:
        ask_for_huge_pages(<char *>block + -<uintptr_t>block % 4096, size - 4096)
    if (pool.released >= TRIM_FROM and not is_resident(<char *>block + size // 2)
            and resident_memory() + size > peak_memory()):
        trim_heap()
    return block


cdef void *take_block(size_t size, bint may_allocate=True) noexcept nogil:
    """NULL if it is for NumPy to allocate."""
    if size >> 56 or not try_lock(&pool.lock):
        return NULL
    cdef Link *size_class
    cdef size_t rounded = rounded_size(size, &size_class)
    cdef void *block = NULL
    if likely(size_class.next != size_class):
        block = remove_block(<FreeBlock *>size_class.next)
        pool.reused += 1
    elif may_allocate:
        if pool.held > CROWDED_FROM:
            release_near(size_class)
        block = new_block(rounded)
        pool.allocated += block != NULL
        if not block:
            shrink_pool(0)
    atomic_write(&pool.lock, 0)
    return block


cdef void *pool_malloc(void *context, size_t size, void *c, void *d, void *e,
                       Replaced *hook) noexcept nogil:
    if size < LEAST_POOLED:
        return (<Malloc>hook.original)(context, size)
    cdef void *block = take_block(size)
    return block if block else (<Malloc>hook.original)(context, size)


cdef void *pool_calloc(void *context, size_t count, size_t size, void *d, void *e,
                       Replaced *hook) noexcept nogil:
    if count | size >= HUGE_PAGES_FROM or not LEAST_POOLED <= count * size < HUGE_PAGES_FROM:
        return (<Calloc>hook.original)(context, count, size)
    cdef void *block = take_block(count * size, count * size < LAZY_FROM)
    if block:
        return memset(block, 0, count * size)
    return (<Calloc>hook.original)(context, count, size)


cdef bint make_room(size_t size) noexcept nogil:
    pool.allowance = BASE_ALLOWANCE + peak_memory() // 7
    if size <= pool.allowance:
        shrink_pool(pool.allowance - size)
    return size <= pool.allowance


cdef void pool_free(void *context, void *block, size_t size, void *d, void *e,
                    Replaced *hook) noexcept nogil:
    if size < LEAST_POOLED:
        (<Free>hook.original)(context, block, size)
    else:
        keep_block(context, block, size, <Free>hook.original)


cdef void keep_block(void *context, void *block, size_t size, Free otherwise) noexcept nogil:
    cdef Link *size_class
    cdef size_t rounded
    cdef bint is_kept = False
    if block and not <uintptr_t>block % 64 and try_lock(&pool.lock):
        rounded = rounded_size(size, &size_class)
        # The block may be older than the pool, or resized since, so ask how large it is.
        is_kept = pool.is_open and rounded <= usable_size(block) <= rounded + 8192 and (
            likely(pool.held + rounded <= pool.allowance) or make_room(rounded))
        if is_kept:
            (<FreeBlock *>block).size = rounded
            link(size_class, &(<FreeBlock *>block).in_class)
            link(&pool.all, &(<FreeBlock *>block).in_pool)
            pool.held += rounded
        atomic_write(&pool.lock, 0)
    if not is_kept:
        otherwise(context, block, size)


cdef void lock_pool() noexcept nogil:
    while not try_lock(&pool.lock):
        sched_yield()


cdef void unlock_pool() noexcept nogil:
    atomic_write(&pool.lock, 0)


cdef int open_pool(patches) except -1:
    if traits.libc_allocator:
        pool.is_open = True
        patches.replace_allocator(
            <uintptr_t>pool_malloc, <uintptr_t>pool_calloc, 0, <uintptr_t>pool_free)
    return 0


cdef void close_pool() noexcept:
    lock_pool()
    pool.is_open = False
    shrink_pool(0)
    if pool.released >= TRIM_FROM:
        trim_heap()
    unlock_pool()


def read_pool():
    """Blocks reused and newly allocated since the process began, and the bytes held now."""
    return pool.reused, pool.allocated, pool.held


cdef void start_pool() noexcept:
    cdef int i
    pool.all.next = pool.all.previous = &pool.all
    for i in range(CLASSES):
        pool.classes[i].next = pool.classes[i].previous = &pool.classes[i]
    pthread_atfork(lock_pool, unlock_pool, unlock_pool)


start_pool()
