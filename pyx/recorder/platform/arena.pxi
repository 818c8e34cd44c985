# Memory that does not come from malloc, for all that is allocated during a trace.
#
# One malloc'd block among the program's arrays decides whether glibc trims the heap, and freeing a
# large one moves its mmap threshold. Either changes how often the program faults.

from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap

cdef enum:
    CHUNK_BYTES = 256 << 10

cdef struct Chunk:
    Chunk *previous
    size_t size, used

# All zeros is an empty arena. It has no lock: its owner guards it.
cdef struct Arena:
    Chunk *last


cdef void *map_memory(size_t size) noexcept nogil:
    """Zeroed pages, or NULL. munmap() gives them back."""
    cdef void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
    return NULL if memory == MAP_FAILED else memory


cdef void *allocate(Arena *arena, size_t size) noexcept nogil:
    """Zeroed bytes that last until the arena is released, or NULL. Safe in a signal handler."""
    cdef Chunk *chunk = arena.last
    cdef size_t mapped
    size = (size + 63) & ~<size_t>63
    if not chunk or chunk.used + size > chunk.size:
        mapped = max(size + 64, <size_t>CHUNK_BYTES)
        chunk = <Chunk *>map_memory(mapped)
        if not chunk:
            return NULL
        chunk[0] = Chunk(arena.last, mapped, 64)
        arena.last = chunk
    chunk.used += size
    return <char *>chunk + chunk.used - size


cdef void release_chunk(Arena *arena) noexcept nogil:
    cdef Chunk *chunk = arena.last
    arena.last = chunk.previous
    munmap(chunk, chunk.size)


cdef void release_arena(Arena *arena) noexcept nogil:
    while arena.last:
        release_chunk(arena)


cdef void empty_arena(Arena *arena) noexcept nogil:
    """Release all but the first chunk, whose pages are then used again without faults."""
    while arena.last and arena.last.previous:
        release_chunk(arena)
    if arena.last:
        memset(<char *>arena.last + 64, 0, arena.last.used - 64)
        arena.last.used = 64
