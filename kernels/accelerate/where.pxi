# np.where with three arguments.

cdef Function *add_function_calls = function_of(np.add)  # it promotes two types as `where` does
cdef Counts *where_counts = counts_of("where")


cdef PyObject *where_directly(PyObject **args) noexcept:
    cdef Operand operands[OPERANDS]
    cdef signed char types[OPERANDS]
    cdef Job job
    if not (read_array(args[0], &operands[X]) and operands[X].kind == BOOL and operands[X].ndim
            and read_operand(args[1], &operands[Y]) and read_operand(args[2], &operands[Z])):
        return DECLINED
    cdef const Signature *signature = signature_for(add_function_calls, &operands[Y - X], 2)
    if not signature:
        return DECLINED
    cdef int kind = signature.types[OUT], kernel = kinds[kind].where
    types[OUT], types[X], types[Y], types[Z] = kind, BOOL, kind, kind
    if (kernel < 0 or not convert_inputs(&job, operands, types, OPERANDS)
            or not broadcast(&job.plan, operands, X, OPERANDS)):
        return DECLINED
    sort_axes(&job.plan)
    cdef Array *result = new_result(&job.plan, kind)
    if not result:
        return DECLINED
    finish_plan(&job, operands, 0)
    run_kernel(&job, kernel, NULL)
    return <PyObject *>result


cdef PyObject *on_where(PyObject *module, PyObject **args, Py_ssize_t count, PyObject *keywords,
                        void *unused, Replaced *hook) noexcept:
    """The context is 1 if this NumPy's `where` is passed keywords."""
    cdef PyObject *result = DECLINED
    if count == 3 and not (hook.context and keywords):
        result = where_directly(args)
    if was_taken(where_counts, result):
        return result
    return (<FastCall>hook.original)(module, args, count, keywords)


cdef int patch_where(patches) except -1:
    for with_keywords in (False, True):
        if is_fast_method(_multiarray_umath.where, with_keywords):
            patches.replace_method(_multiarray_umath.where, <uintptr_t>on_where, with_keywords)
    return 0
