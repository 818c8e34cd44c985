# A thread's Python stack and its region. Both need `store.lock`, and begin_copying() before them.

cdef enum:
    MOST_FRAMES = 1 << 14  # that are visited; a torn stack may lead in a circle
    DEEPEST = 256  # the innermost frames are kept, and the user's nearest beyond them

cdef struct Place:  # a key in store.places
    Record *caller
    Record *code
    int64_t offset
    uintptr_t receiver  # the class of `self`, in the outermost method of a run of library frames

cdef struct Walk:
    int depth, nearest_user, outermost_user  # -1 without one
    Place places[DEEPEST + 1]  # innermost first

cdef Walk walk


cdef inline bint is_users(Record *code) noexcept nogil:
    return (<Code *>key_in(code)).kind == USER_FILE


cdef uintptr_t top_frame_of(uintptr_t state) noexcept nogil:
    cdef uintptr_t first = word_at(state + WL_STATE_FRAME) if state and wl_frames_readable else 0
    return word_at(first + WL_SECOND_STEP) if WL_SECOND_STEP >= 0 and first else first


cdef uintptr_t receiver_in(uintptr_t frame) noexcept nogil:
    cdef uintptr_t first = word_at(frame + WL_FRAME_BYTES) & ~<uintptr_t>3  # without its tags
    if has_type(first, &PyCell_Type):  # An inner function of the method uses `self`.
        first = word_at(first + WL_HEADER_BYTES)
    return word_at(first + WL_TYPE_OFFSET)


cdef inline uintptr_t bytecode_of(const FrameFields *frame) noexcept nogil:
    if not frame.copy:
        return frame.code + WL_CODE_BYTES
    return word_at(word_at(frame.code + WL_CODE_COPIES) + WL_FIRST_COPY + 8 * frame.copy)


cdef bint walk_frames(uintptr_t frame) noexcept nogil:
    """A function that calls itself counts once, so that recursion makes few stacks."""
    cdef const void *copy
    cdef FrameFields fields
    cdef KnownCode *known
    cdef int64_t offset
    cdef uintptr_t here, method = 0
    cdef int _visit, method_depth = 0
    walk.depth, walk.nearest_user, walk.outermost_user = 0, -1, -1
    for _visit in range(MOST_FRAMES):
        if not frame or (walk.depth >= DEEPEST and walk.nearest_user >= 0):
            break
        copy = copy_of_frame(frame)
        if not copy:
            return False
        fields = wl_fields_of_frame(copy)
        if fields.in_generator and not fields.previous:
            return False  # It is just being suspended or resumed.
        here, frame, known = frame, fields.previous, copy_code(fields.code)
        offset = fields.instruction - bytecode_of(&fields) if known else 0
        if not known or (offset < known.first_traceable and not fields.in_generator):
            continue  # one of the interpreter's own, or one that has not begun
        if walk.depth and walk.places[walk.depth - 1].code == known.code:
            continue
        if is_users(known.code):
            walk.outermost_user = walk.depth
            walk.nearest_user = walk.depth if walk.nearest_user < 0 else walk.nearest_user
            if method:
                walk.places[method_depth].receiver, method = receiver_in(method), 0
        elif walk.depth == DEEPEST:
            continue
        elif known.is_library_method:
            method, method_depth = here, walk.depth
        offset = offset if 0 <= offset < known.size else 0
        walk.places[walk.depth] = Place(NULL, known.code, offset, 0)
        walk.depth += 1
    return walk.depth > 0


cdef Record *place_under(Record *caller, int depth, bint may_add) noexcept nogil:
    walk.places[depth].caller = caller
    return interned(&store.places, &walk.places[depth], sizeof(Place), may_add)


cdef Record *line_of_walk() noexcept nogil:
    """Its line alone, as a stack of one frame."""
    return place_under(NULL, max(walk.nearest_user, 0), True)


cdef Record *stack_of(uintptr_t state) noexcept nogil:
    """From the user's outermost frame inwards. NULL if it has no frames, or they were torn."""
    cdef bint has_room = not is_crowded(&store.places)
    cdef Record *stack = NULL
    cdef int depth
    if not walk_frames(top_frame_of(state)):
        return NULL
    for depth in range(walk.outermost_user if walk.outermost_user >= 0 else walk.depth - 1, -1, -1):
        stack = place_under(stack, depth, has_room)
        if not stack:
            return line_of_walk()
    return stack


cdef Record *own_stack() noexcept:
    """For the thread that holds the GIL. It takes the lock itself."""
    lock(&store.lock)
    begin_copying(True)
    cdef Record *stack = stack_of(<uintptr_t>PyThreadState_Get())
    unlock(&store.lock)
    return stack


cdef Record *region_of(uintptr_t state) noexcept nogil:
    """Look the region's variable up in the thread's context, which is a hash trie of 32 ways. An
    asyncio task switches contexts without a call that could be hooked."""
    cdef uintptr_t context = word_at(state + WL_STATE_CONTEXT) if region_key.variable else 0
    cdef uintptr_t trie = word_at(context + WL_HEADER_BYTES + 8) if context else 0
    cdef uintptr_t node = word_at(trie + WL_HEADER_BYTES) if trie else 0
    cdef uint32_t path = <uint32_t>region_key.hash ^ <uint32_t>(region_key.hash >> 32), present, bit
    cdef uintptr_t pair, key
    cdef int _level
    for _level in range(7):
        if not node:
            break
        if not word_at(word_at(node + WL_TYPE_OFFSET) + WL_ITEM_SIZE_OFFSET):  # a full array
            node = word_at(node + WL_HEADER_BYTES + 8 * (path % 32))
        else:  # a bitmap, then a key and a value for each bit that is set
            present, bit = <uint32_t>word_at(node + WL_SIZE_OFFSET + 8), <uint32_t>1 << path % 32
            pair = node + WL_SIZE_OFFSET + 16 + 16 * popcount(present & (bit - 1))
            if not present & bit:
                break
            key, node = word_at(pair), word_at(pair + 8)
            if key:
                return copy_str(node) if key == <uintptr_t>region_key.variable else NULL
        path //= 32
    return NULL
