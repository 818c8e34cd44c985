# Hooks on C functions and methods: NumPy's other ops, and the methods of ufuncs.
#
# The function pointer in the method's definition is patched, so that references taken earlier and
# calls that the interpreter has specialised are seen too. CPython hashes a builtin by that pointer,
# so the hash is hooked as well, to keep its value.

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

cdef struct Arguments:
    PyObject **items
    Py_ssize_t positional, count  # `count` includes values given by keyword, where they are listed


cdef inline Arguments unpack(int convention, void **second, void *third,
                             void *fourth) noexcept nogil:
    cdef Arguments arguments = Arguments(NULL, 0, 0)
    if convention & METH_FASTCALL:
        arguments = Arguments(<PyObject **>second[0], <Py_ssize_t>third, <Py_ssize_t>third)
        if convention & METH_KEYWORDS and fourth:
            arguments.count += Py_SIZE(<PyObject *>fourth)
    elif convention & METH_VARARGS:
        arguments.items = (<PyTupleObject *>second[0]).ob_item
        arguments.positional = arguments.count = Py_SIZE(<PyObject *>second[0])
    elif convention & METH_O:
        arguments = Arguments(<PyObject **>second, 1, 1)
    return arguments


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
    outcome.layouts = array_layouts(&operands)
    outcome.elements = largest(&operands, operands.inputs if style & SIZED_BY_RESULT else 0)
    finish_call(call, outcome, &operands)


cdef PyObject *on_function(PyObject *owner, void *b, void *c, void *d, void *e, Hook *op) noexcept:
    cdef Arguments arguments = unpack(op.convention, &b, c, d)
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
    cdef Hook *op = hook_behind(ufunc.vectorcall)
    if unlikely(not op):
        op = adopt_aside(<PyObject *>ufunc)
    if op and unlikely(op.ready != ufunc or op.ready_loops != ufunc.ntypes):
        prepare_ufunc(ufunc, op)
    cdef Call *call = start_call(op) if op else NULL
    cdef PyObject *result = <PyObject *>method.original(ufunc, b, c, d, e)
    if not call:
        return result
    cdef Outcome outcome = stop_clock(call, op.index | method.index << 16, not result)
    cdef Arguments arguments = unpack(method.convention, &b, c, d)
    finish_ufunc_method(call, &outcome, method.style, arguments.items, arguments.count, result)
    return result


cdef PyObject *on_frompyfunc(void *a, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    cdef PyObject *ufunc = <PyObject *>hook.original(a, b, c, d, e)
    adopt_aside(ufunc)
    return ufunc


cdef void *on_hash(PyCFunctionObject *function, void *b, void *c, void *d, void *e,
                   Hook *hook) noexcept:
    cdef PyCFunctionObject unpatched = function[0]
    cdef PyMethodDef definition = function.m_ml[0]
    definition.ml_meth = unhooked(definition.ml_meth)
    unpatched.m_ml = &definition
    return hook.original(&unpatched, b, c, d, e)


cdef PyMethodDef *definition_of(function) except? NULL:
    """The definition behind a builtin, a method descriptor or a Cython function; else NULL."""
    cdef PyTypeObject *kind = Py_TYPE(<PyObject *>function)
    cdef PyMethodDef *definition
    cdef int sealed
    if kind == &PyMethodDescr_Type:
        return (<PyMethodDescrObject *>function).d_method
    if kind == &PyCFunction_Type:
        return (<PyCFunctionObject *>function).m_ml
    if strstr(kind.tp_name, "cython_function_or_method"):
        # This layout is private to Cython, so trust only a pointer that proves right.
        definition = (<PyCFunctionObject *>function).m_ml
        if <uintptr_t>&definition.ml_meth in patches:
            return definition
        if (wl_locate(definition, &sealed) and wl_locate(<void *>definition.ml_name, &sealed)
                and strcmp(definition.ml_name, function.__name__.encode()) == 0):
            return definition
    return NULL


cdef int plan_function(function, void *handler, tuple label, int style) except -1:
    cdef PyMethodDef *definition = definition_of(function)
    cdef Hook *hook
    if definition and not definition.ml_flags & METH_METHOD:
        hook = plan_hook(<void **>&definition.ml_meth, handler, label)
        if hook:
            hook.style, hook.convention = style, definition.ml_flags
    return 0


cdef int plan_slot(PyTypeObject *kind, void **where, str name, void *handler,
                   tuple label) except -1:
    """Hook a type's slot, and the special method that wraps it."""
    wrapper = (<object>kind).__dict__.get(name)
    if plan_hook(where, handler, label) and Py_TYPE(<PyObject *>wrapper) == &PyWrapperDescr_Type:
        plan_hook(&(<PyWrapperDescrObject *>wrapper).d_wrapped, handler, label)
    return 0


cdef dict op_tables = {}  # by module: [(class or None, attribute, op, style)]


def set_ops(dict tables):
    """Say which functions are ops. Call it once, before tracing."""
    op_tables.update(tables)


cdef int plan_ops() except -1:
    """Plan the ops of each listed module that has been imported, as far as it has run."""
    for name, table in op_tables.items():
        module = sys.modules.get(name)
        if module is None:
            continue
        for holder, attribute, op, style in table:
            members = vars(module)
            if holder is not None:
                members = vars(members.get(holder, object))
            if attribute in members:
                plan_function(members[attribute], <void *>on_function, (op, "function", 0), style)
    return 0


cdef int plan_functions() except -1:
    plan_slot(&PyCFunction_Type, <void **>&PyCFunction_Type.tp_hash, "__hash__", <void *>on_hash,
              ("hash",))
    methods = (<object>&PyUFunc_Type).__dict__
    for name, style in [("reduce", REDUCE), ("accumulate", REDUCE), ("reduceat", REDUCEAT),
                        ("outer", OUTER), ("at", AT)]:
        plan_function(methods[name], <void *>on_ufunc_method, (name,), style)
    plan_function(sys.modules["numpy"].frompyfunc, <void *>on_frompyfunc, ("frompyfunc",), 0)
    return 0
