# Give the program back a heap without the holes that loading and setting up have left in it.
#
# A lasting block that would have come to lie above the program's arrays, such as NumPy's 45 kB of
# thread-local data, falls into such a hole instead. Nothing then keeps glibc from trimming the
# heap whenever the arrays are freed, and every step of the program faults them in again.

from libc.stdlib cimport free as release_block, malloc as take_block

cdef enum:
    LARGEST_FILL = 64 << 10  # below the size from which malloc uses mmap
    SMALLEST_FILL = 2 << 10  # above the sizes that it caches by thread
    MOST_FILLED = 2 << 20

cdef struct Heap:
    char *top
    int64_t holes_at_load
    void *fills  # a linked list, never freed

cdef Heap heap
heap.holes_at_load = wl_heap_holes(&heap.top)


cdef void fill_heap_holes() noexcept:
    cdef int64_t left = min(wl_heap_holes(&heap.top) - heap.holes_at_load, MOST_FILLED)
    cdef int64_t size = LARGEST_FILL
    cdef void **block
    while size >= SMALLEST_FILL:
        block = <void **>take_block(size) if size <= left else NULL
        if block and <char *>block < heap.top:
            block[0], heap.fills = heap.fills, block
            left -= size
        else:
            release_block(block)
            size //= 2
