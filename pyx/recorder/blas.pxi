# Hooks on the pointers through which extension modules call BLAS and LAPACK.
#
# Inside an op, a call is that op's detail. Outside any, it is an op, and may come from a thread
# that does not hold the GIL or that Python has never seen.

cdef enum:  # a routine's style; above these bits, its floating-point operations per m * n * k
    BY_REFERENCE = 1  # Fortran's convention
    ONLY_MOVES = 2
    FLOPS_SHIFT = 2

# Where m, n and k stand among the Fortran arguments, and the operations per m * n * k.
cdef dict routine_sizes = {
    "gemm": ((2, 3, 4), 2), "syrk": ((2, 2, 3), 1), "herk": ((2, 2, 3), 1),
    "syr2k": ((2, 2, 3), 2), "gemv": ((1, 2), 2), "symv": ((1, 1), 2), "ger": ((0, 1), 2),
    "dot": ((0,), 2), "dotu": ((0,), 2), "dotc": ((0,), 2), "axpy": ((0,), 2),
    "symm": ((2, 3), 0), "trmm": ((4, 5), 0), "trsm": ((4, 5), 0), "scal": ((0,), 0),
    "nrm2": ((0,), 0), "asum": ((0,), 0), "copy": ((0,), 0), "swap": ((0,), 0),
    "gesv": ((0, 1), 0), "getrf": ((0, 1), 0), "geqrf": ((0, 1), 0), "gelsd": ((0, 1), 0),
    "gesdd": ((1, 2), 0), "potrf": ((1,), 0), "syevd": ((2,), 0), "heevd": ((2,), 0),
    "geev": ((2,), 0),
}
cdef tuple blas_libraries = ("blas", "lapack", "blis", "mkl")
cdef set scanned_libraries = set()
cdef dict routine_hooks = {}  # by address; None where it is not a routine to hook


cdef inline void note_routine(Call *call, Hook *routine, const intptr_t *words) noexcept nogil:
    cdef double flops = routine.style >> FLOPS_SHIFT
    cdef intptr_t word
    cdef int i
    if not call.blas:
        call.blas_calls, call.flops = 0, 0
    elif routine.style & ONLY_MOVES and not call.blas.style & ONLY_MOVES:
        return
    if call.blas != routine:
        call.blas, call.blas_calls = routine, 0
    for i in range(3):
        call.mnk[i] = -1
        if i < routine.dimensions:
            word = words[routine.sizes[i]]
            # The low half serves 32-bit and 64-bit integers alike.
            call.mnk[i] = (<uint32_t *>word)[0] if routine.style & BY_REFERENCE else <uint32_t>word
            flops *= call.mnk[i]
    call.blas_calls += 1
    call.flops += flops


cdef inline bint is_brief(Call *call) noexcept nogil:
    """Whether a routine takes less time than tracking its overlap with other threads would."""
    return 0 < call.flops < ALWAYS_TIMED


cdef void *enter_routine(Hook *routine, const intptr_t *words, Call **token) noexcept nogil:
    cdef Call *call = current_call()
    if call and not call.thread.paused and not call.is_routine:
        note_routine(call, routine, words)
        # Outside a ufunc, the routine is the op's inner loop, and is timed as one.
        if not call.loop and is_timed(call.thread, call.flops >= ALWAYS_TIMED * call.blas_calls):
            token[0] = call
            call.timed -= ticks() + costs.clock
    elif not call:
        call = token[0] = push_call()
        if call:
            call.is_routine = True
            note_routine(call, routine, words)
            call.start = ticks()
            if not is_brief(call):
                lock(&shared_lock)
                change_overlap(&overlap_without_gil, 1, call.start)
                unlock(&shared_lock)
            if unlikely(observing):
                watch_begin(call, routine)
    return <void *>routine.original


cdef void describe_routine(Key key, Call *call, Outcome outcome) noexcept with gil:
    cdef Operands operands
    cdef Ledger *ledger
    cdef uint32_t number
    cdef int i
    clear_operands(&operands)
    find_site(PyThreadState_Get(), True)  # Only the GIL's holder can fill the cache of file kinds.
    for i in range(active_recordings):
        ledger = ledgers[i] + 1
        number = table_entry(ledger, &key)[0]
        if call.start >= ledger.started and not number and not is_full(ledger):
            number = describe(ledger, 0, key, call, outcome, operands, 0)
        if outcome.observed and ledger.rows[number].details:
            keep_observation(ledger, number, call)


cdef void finish_routine(Call *call) noexcept nogil:
    cdef Outcome outcome = stop_clock(call, 0, False)
    cdef PyThreadState *state = PyGILState_GetThisThreadState()
    cdef Site site = find_site(state, False)
    cdef bint needs_gil = False
    cdef Ledger *ledger
    cdef Event event
    cdef uint32_t number
    cdef int i
    if regions and state and state == wl_attached_state():
        note_region(call.thread)
    outcome.elements = max(call.mnk[0], 0) * max(call.mnk[1], 1)
    cdef Key key = key_of(call, &outcome, &site, bit_length(max(call.mnk[2], 0)))
    cdef int64_t tracer = fill_event(&event, call, &outcome)
    event.part = event.writes = event.reads[0] = event.reads[1] = event.reads[2] = 0

    # A new row holds its code objects, and that takes the GIL. A thread that Python does not know
    # has none, and must not wait: the GIL's holder may be waiting for it.
    lock(&shared_lock)
    if not is_brief(call):
        change_overlap(&overlap_without_gil, -1, outcome.end)
    for i in range(active_recordings if state else 0):
        ledger = ledgers[i] + 1
        needs_gil |= outcome.observed or not (table_entry(ledger, &key)[0] or is_full(ledger))
    if unlikely(needs_gil):
        unlock(&shared_lock)
        describe_routine(key, call, outcome)
        lock(&shared_lock)
    for i in range(active_recordings):
        ledger = ledgers[i] + 1
        if call.start >= ledger.started:
            number = table_entry(ledger, &key)[0]
            if not number and not state and not is_full(ledger):
                number = add_row(ledger, &key, call, NULL)
            post(ledger, number, call, &event, tracer)
    unlock(&shared_lock)


cdef void leave_routine(Call *call) noexcept nogil:
    if call.is_routine:
        finish_routine(call)
    else:
        call.timed += ticks()
        call.timed_elements += 1


wl_wide_enter = <void *>enter_routine
wl_wide_leave = <void *>leave_routine


cdef Hook *routine_hook(str symbol, void *address) except? NULL:
    """The hook for an imported symbol such as scipy_cblas_dgemm64_, if it is a routine to hook."""
    name = symbol.removeprefix("scipy_").removesuffix("_").removesuffix("64").removesuffix("_")
    cdef bint cblas = name.startswith("cblas_")
    returns_by_pointer = name.endswith("_sub")
    name = name.removeprefix("cblas_").removesuffix("_sub")
    family = name[1:]
    if not (name.isalnum() and name[:1] in "sdcz" and (cblas or symbol.endswith("_"))):
        return NULL
    # LAPACK's auxiliaries do too little to time. The handler returns only a real number.
    if (family.startswith("la") or family in ("isnan", "cabs1")
            or (family in ("dotu", "dotc") and not returns_by_pointer)):
        return NULL
    cdef int sealed
    cdef const char *found = wl_locate(address, &sealed)
    library = found.decode("utf-8", "replace") if found else ""
    if not any([part in library.rpartition("/")[2] for part in blas_libraries]):
        return NULL
    cdef Hook *hook = hook_for(wl_wide_handler, address, (name, library, <uintptr_t>address))
    places, flops = routine_sizes.get(family, ((), 0))
    if hook:
        hook.style = (flops * (4 if name[0] in "cz" else 1) << FLOPS_SHIFT
                      | (0 if cblas else BY_REFERENCE)
                      | (ONLY_MOVES if family in ("copy", "swap") else 0))
        hook.dimensions = len(places)
        for i, place in enumerate(places):
            # CBLAS puts the storage order first, in the routines that take a matrix.
            hook.sizes[i] = place + (cblas and len(places) > 1)
    return hook


cdef int is_new_extension(const char *path) noexcept:
    # Python never unloads an extension module, so its pointers stay valid.
    if not (strstr(path, ".cpython-") or strstr(path, ".abi3")) or path in scanned_libraries:
        return False
    scanned_libraries.add(path)
    return True


cdef void plan_import(const char *symbol, void **where, int sealed) noexcept:
    if not strchr("sdcz", symbol[0]) or not strchr(symbol, b"_") or <uintptr_t>where % 8:
        return
    cdef uintptr_t address = <uintptr_t>where[0]
    cdef Hook *hook
    if address not in routine_hooks:
        hook = routine_hook(symbol.decode("ascii", "replace"), where[0])
        routine_hooks[address] = <uintptr_t>hook.stub if hook else None
    if routine_hooks[address] is not None:
        add_patch(where, <void *><uintptr_t>routine_hooks[address], sealed)


cdef int plan_blas() except -1:
    wl_each_import(is_new_extension, plan_import)
    return 0
