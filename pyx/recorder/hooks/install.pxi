# Applying and undoing all of the tracing hooks.

cdef int hook_new_modules() except -1:
    plan_ops()
    return plan_blas()


cdef PyObject *on_import(void *a, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    """An extension module has run."""
    cdef PyObject *result = <PyObject *>hook.original(a, b, c, d, e)
    cdef TracerWork work
    if tracing.applied and result:
        work = begin_tracer_work()
        try:
            hook_new_modules()
        except MemoryError:
            pass  # The module goes untraced.
        end_tracer_work(&work)
    return result


cdef int hook_numpy() except -1:
    """No op may be recorded meanwhile, since calibration makes calls of its own."""
    check_ufunc_layout()
    cdef bint is_first = not costs.is_measured
    if is_first:
        plan_ufunc_methods()
        plan_minmax()
        plan_indexing()
        plan_allocator()
        plan_ufunc_lifetimes()
        plan_function(sys.modules["_imp"].exec_dynamic, <void *>on_import, None)
        hold_sampler()  # It would misread this thread's clocks, which calibration borrows.
        try:
            calibrate()
        finally:
            sampler.holds -= 1
            resume_sampler()
    hook_new_modules()
    forget_fault_sites()
    tracing.resume()
    find_ufuncs()
    if is_first:
        fill_heap_holes()
    return 0


def attach_numpy(observer_capsule, dict ops):
    """Record NumPy's ops from now on, also in the traces that are running. `ops` says which
    functions are ops, by module. Call it once."""
    bind_observer(observer_capsule)
    op_tables.update(ops)
    check_ufunc_layout()
    cdef TracerWork work = begin_tracer_work()
    try:
        if running.count:
            tracing.suspend()
            hook_numpy()
            threads.recorded = True
            void_marks()
    finally:
        end_tracer_work(&work)


cdef int hook_everything() except -1:
    plan_sampler()
    return hook_numpy() if op_tables else tracing.resume()


cdef int unhook_everything() except -1:
    if tracing.applied:
        tracing.suspend()
        if op_tables:
            release_shared_loops()
            release_ufuncs()
        forget_samples()
    return 0
