# Which loop a ufunc runs for which kinds of input. NumPy is asked once for each combination, so
# its rules of promotion are not repeated here.

cdef enum:
    UNKNOWN, RESOLVED, REFUSED

cdef struct Signature:
    char state
    signed char types[OPERANDS]
    char is_mirrored  # the kernel takes the two inputs the other way round
    char is_half  # the kernel works in float32, between conversions
    char is_exact  # all inputs are integers or bool, so that a kernel raises no flags
    short loop  # NumPy's own, by its index
    short kernel  # an arithmetic kernel, or -1
    short slot  # a maths kernel, or -1
    const TracedLoop *traced
    LoopCheck check

cdef struct Function:
    UFunc *ufunc
    int inputs
    bint takes_positional_out
    bint is_clip
    Counts *counts
    Counts *outer_counts
    Signature *signatures  # by the kinds of the inputs

cdef dict functions = {}  # by ufunc: the address of its Function
COMPARISONS = {"less", "less_equal", "greater", "greater_equal", "equal", "not_equal"}
# NumPy too works these out in float32, and rounds once more.
THROUGH_FLOAT32 = COMPARISONS | {
    "add", "subtract", "multiply", "divide", "square", "reciprocal", "sqrt",
}


cdef Function *function_of(ufunc) except NULL:
    cdef Function *function
    if ufunc not in functions:
        name = ufunc.__name__
        function = <Function *>allocate_for_good(sizeof(Function))
        function.ufunc, function.inputs = <UFunc *>ufunc, ufunc.nin
        function.is_clip = name == "clip"
        function.takes_positional_out = name not in ("minimum", "maximum")  # there it is deprecated
        function.counts, function.outer_counts = counts_of(name), counts_of(f"{name}.outer")
        function.signatures = <Signature *>allocate_for_good(
            int(KINDS) ** ufunc.nin * sizeof(Signature))
        functions[ufunc] = <uintptr_t>function
    return <Function *><uintptr_t>functions[ufunc]


cdef list loop_dtypes(ufunc, list given):
    """The dtypes of NumPy's loop, inputs first."""
    weak = {PYTHON_INT: int, PYTHON_FLOAT: float, PYTHON_COMPLEX: complex}
    inputs = [weak.get(kind) or <object><PyObject *>kinds[<int>kind].descr for kind in given]
    strong = [each for each in inputs if isinstance(each, np.dtype)]
    if not strong:
        inputs = [np.dtype(each) for each in inputs]
    elif ufunc.__name__ in COMPARISONS and PYTHON_INT in given and strong[0].kind in "iu":
        inputs = strong * 2  # an int that does not fit that type is left to NumPy
    return list(ufunc.resolve_dtypes((*inputs, None)))


cdef const TracedLoop *traced_loop(ufunc, list operands) except? NULL:
    return loop_for(ufunc, bytes([dtype.num for dtype in operands]), <void *>run_tiles)


cdef int fill_signature(Signature *signature, ufunc, list given) except -1:
    cdef int i
    *inputs, result = loop_dtypes(ufunc, given)
    for i, dtype in enumerate([result, *inputs]):
        if dtype not in dtypes:
            raise TypeError
        signature.types[i] = dtype.num
    codes = "".join([dtype.char for dtype in inputs])
    signature.loop = ufunc.types.index(f"{codes}->{result.char}")
    if not (<UFunc *>ufunc).functions[signature.loop]:
        raise TypeError

    name, dtype = ufunc.__name__, inputs[0]
    signature.is_mirrored, signature.is_exact = name in mirrored_names, dtype.kind in "biu"
    signature.is_half = dtype.char == "e" and name in THROUGH_FLOAT32
    signature.slot = maths_slot(ufunc, signature.loop)
    signature.kernel = find_kernel(
        mirrored_names.get(name, name), "float32" if signature.is_half else dtype.name)
    if inputs.count(dtype) != len(inputs) or (
            name in ("minimum", "maximum") and dtype.kind == "f" and not traits.ties_take_second):
        signature.kernel = -1
    if signature.kernel >= 0 or signature.slot >= 0:
        signature.traced = traced_loop(ufunc, [*inputs, result])
    return 0


cdef void resolve(Signature *signature, Function *function, const Operand *operands) noexcept:
    cdef Signature found
    try:
        given = [operands[i].kind for i in range(X, X + function.inputs)]
        fill_signature(&found, <object>function.ufunc, given)
        found.state, found.check.seen = RESOLVED, NULL
        signature[0] = found
    except (TypeError, ValueError):  # NumPy has no such loop, and will say so
        signature.state = REFUSED
    except MemoryError:
        pass


cdef inline const Signature *signature_for(
    Function *function, const Operand *operands, int inputs
) noexcept:
    """NULL if the call is left to NumPy."""
    cdef int place = 0, i
    if unlikely(not weak_promotion):
        return NULL
    for i in range(X, X + inputs):
        place = place * KINDS + operands[i].kind
    cdef Signature *signature = &function.signatures[place]
    if unlikely(signature.state == UNKNOWN):
        resolve(signature, function, operands)
    return signature if likely(signature.state == RESOLVED) else NULL
