# Hooks on C functions and methods: NumPy's other ops, and the methods of ufuncs.
#
# The function pointer in the method's definition is patched, so that references taken earlier and
# calls that the interpreter has specialised are seen too.

cpdef enum Style:
    PLAIN = 0
    METHOD = 1  # `self` is the first operand
    IN_PLACE = 2  # the first operand is the output
    MAY_VIEW = 4  # an op only when it copies
    SIZED_BY_RESULT = 8  # reads only part of its largest operand
    SEQUENCE = 16  # the first argument is a list of operands
    WITH_TEXT = 32  # a string argument says what it does
    OPAQUE = 64  # the NumPy calls that it makes are its own work
    VIEW_IF_C_ORDER = 128
    VIEW_IF_ARRAY = 256


cdef inline bint is_plainly_a_view(int style, PyObject *owner, Arguments *arguments) noexcept nogil:
    if arguments.count != arguments.positional:
        return False
    if style & VIEW_IF_ARRAY:
        return arguments.count == 1 and PyArray_CheckExact(arguments.items[0])
    return (PyArray_FLAGS(<PyArrayObject *>owner) & NPY_ARRAY_C_CONTIGUOUS != 0
            and not (arguments.count and PyUnicode_CheckExact(arguments.items[0])))


cdef inline bint copied_nothing(Call *call, PyObject *result) noexcept nogil:
    # A new array that owns its data came from an allocator that the program installed.
    return not call.allocated and not (
        result != NULL and PyArray_Check(result) and Py_REFCNT(result) == 1
        and PyArray_FLAGS(<PyArrayObject *>result) & NPY_ARRAY_OWNDATA != 0)


cdef inline void add_arrays(Operands *operands, PyObject **items, Py_ssize_t count,
                            PyObject *result) noexcept nogil:
    """Add those items that are arrays, and leave room for the result."""
    cdef Py_ssize_t i
    for i in range(min(count, 2 * MAX_OPERANDS)):
        if items[i] != result and is_array(items[i]) and operands.count < MAX_OPERANDS - 1:
            add_operand(operands, items[i])


cdef void finish_function(Call *call, Outcome *outcome, int style, PyObject *owner,
                          Arguments *arguments, PyObject *result) noexcept:
    cdef Operands operands
    cdef PyObject *first = arguments.items[0] if arguments.positional else NULL
    cdef Py_ssize_t i
    clear_operands(&operands)
    if style & METHOD:
        add_operand(&operands, owner)
    if style & SEQUENCE and first and (PyList_CheckExact(first) or PyTuple_CheckExact(first)):
        add_arrays(&operands, PySequence_Fast_ITEMS(first), Py_SIZE(first), NULL)
    add_arrays(&operands, arguments.items, arguments.count, result)
    if style & IN_PLACE and operands.count:
        result = operands.items[0]
    elif result and not (is_array(result) or PyTuple_CheckExact(result)
                         or PyArray_CheckAnyScalar(result)):
        result = NULL
    add_results(&operands, result)
    for i in range(arguments.count if style & WITH_TEXT else 0):
        if PyUnicode_CheckExact(arguments.items[i]) and not outcome.text:
            outcome.text = arguments.items[i]
            operands.dtypes ^= PyObject_Hash(outcome.text)
    operands.dtypes ^= hash_keywords(arguments)
    outcome.arguments, outcome.layouts = arguments, array_layouts(&operands)
    outcome.elements = largest(&operands, operands.inputs if style & SIZED_BY_RESULT else 0)
    finish_call(call, outcome, &operands)


cdef PyObject *on_function(PyObject *owner, void *b, void *c, void *d, void *e, Hook *op) noexcept:
    cdef Arguments arguments = unpack(op, &b, c, d)
    cdef int style = op.style
    cdef Call *call = NULL
    if not (style & (VIEW_IF_ARRAY | VIEW_IF_C_ORDER)
            and is_plainly_a_view(style, owner, &arguments)):
        call = start_call(op)
    if not call:
        return <PyObject *>op.original(owner, b, c, d, e)
    cdef PyObject *first = (owner if style & METHOD
                            else arguments.items[0] if arguments.positional else NULL)
    if style & IN_PLACE and first and PyArray_Check(first):
        expect_faults(
            call, size_of(<PyArrayObject *>first) * PyArray_ITEMSIZE(<PyArrayObject *>first))
    cdef Thread *thread = call.thread
    thread.paused += style & OPAQUE
    cdef PyObject *result = <PyObject *>op.original(owner, b, c, d, e)
    thread.paused -= style & OPAQUE
    cdef Outcome outcome = stop_clock(call, op.index, not result)
    if style & MAY_VIEW and copied_nothing(call, result):
        drop_call(call, &outcome)
    else:
        finish_function(call, &outcome, style, owner, &arguments, result)
    return result


cdef PyObject *on_ufunc_method(PyUFuncObject *ufunc, void *b, void *c, void *d, void *e,
                               Hook *method) noexcept:
    cdef Hook *op = tracing_hook(ufunc.vectorcall)
    if unlikely(not op):
        op = adopt_in_hook(<PyObject *>ufunc)
    if op and unlikely(op.ready != ufunc or op.ready_loops != ufunc.ntypes):
        prepare_ufunc(ufunc, op)
    cdef Call *call = start_call(op) if op else NULL
    cdef PyObject *result = <PyObject *>method.original(ufunc, b, c, d, e)
    if not call:
        return result
    cdef Outcome outcome = stop_clock(call, method_hooks(op, method), not result)
    cdef Arguments arguments = unpack(method, &b, c, d)
    outcome.arguments = &arguments
    finish_ufunc_method(call, &outcome, method.style, arguments.items, arguments.count, result)
    return result


cdef PyObject *on_frompyfunc(void *a, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    cdef PyObject *ufunc = <PyObject *>hook.original(a, b, c, d, e)
    adopt_in_hook(ufunc)
    return ufunc


cdef int plan_function(function, void *handler, label, int style=PLAIN, parameters=()) except -1:
    cdef PyMethodDef *definition = definition_of(function, tracing.pointers)
    cdef Hook *hook
    if (definition and not definition.ml_flags & METH_METHOD
            and <uintptr_t>&definition.ml_meth not in tracing.pointers):
        hook = hook_for(handler, unhooked(definition.ml_meth), label)
        if hook:
            hook.style, hook.convention = style, definition.ml_flags
            name_parameters(hook, parameters)
            tracing.add_method(definition, hook)
    return 0


cdef dict op_tables = {}  # by module: [(class or None, attribute, op, style, parameters)]


cdef int plan_ops() except -1:
    """Plan the ops of each listed module that has been imported, as far as it has run."""
    for name, table in op_tables.items():
        module = sys.modules.get(name)
        if module is None:
            continue
        for holder, attribute, op, style, parameters in table:
            members = vars(module)
            if holder is not None:
                members = vars(members.get(holder, object))
            if attribute in members:
                plan_function(members[attribute], <void *>on_function, op_label(op, "function"),
                              style, parameters)
    return 0


cdef int plan_ufunc_methods() except -1:
    methods = (<object>&PyUFunc_Type).__dict__
    for name, style, parameters in [
        ("reduce", REDUCE, "array axis dtype out keepdims initial where"),
        ("accumulate", REDUCE, "array axis dtype out"),
        ("reduceat", REDUCEAT, "array indices axis dtype out"),
        ("outer", OUTER, "a b"),
        ("at", AT, "array indices values"),
    ]:
        plan_function(methods[name], <void *>on_ufunc_method, name, style, parameters.split())
    return plan_function(sys.modules["numpy"].frompyfunc, <void *>on_frompyfunc, None)
