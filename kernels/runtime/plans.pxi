# How a call walks its operands: broadcast, with the axes in NumPy's order, and merged.

cdef enum:
    MAX_AXES = 8  # arrays with more are left to NumPy

cdef struct Operand:
    char *data
    const Py_ssize_t *shape
    const Py_ssize_t *strides
    int ndim
    int kind  # see kinds.pxi
    int order  # C_ORDER and F_ORDER, where they are known
    PyObject *source
    double value[2]  # a scalar is copied here

cdef struct Axis:
    Py_ssize_t n
    Py_ssize_t steps[OPERANDS]
    int position  # among the result's axes

cdef struct Plan:
    char *data[OPERANDS]
    int operands, ndim
    Py_ssize_t size
    Axis axes[MAX_AXES + 2]  # the innermost first


cdef inline bint broadcast(
    Plan *plan, const Operand *operands, int first, int count
) noexcept nogil:
    """Operands before `first` get steps of 0. False if the shapes do not fit, or are empty."""
    cdef int ndim = 0, i, a
    cdef Py_ssize_t n, size = 1
    cdef Axis *axis
    for i in range(first, count):
        plan.data[i], ndim = operands[i].data, max(ndim, operands[i].ndim)
    for a in range(ndim):
        axis = &plan.axes[a]
        axis.n, axis.position = 1, ndim - 1 - a
        for i in range(OPERANDS):
            axis.steps[i] = 0
        for i in range(first, count):
            n = operands[i].shape[operands[i].ndim - 1 - a] if a < operands[i].ndim else 1
            if n != 1:
                if unlikely(axis.n != 1 and axis.n != n):
                    return False
                axis.n, axis.steps[i] = n, operands[i].strides[operands[i].ndim - 1 - a]
        if unlikely(overflows(size, axis.n, &size)):
            return False
    plan.operands, plan.ndim, plan.size = count, ndim, size
    return 0 < size < <Py_ssize_t>1 << 56


cdef inline bint covers(const Plan *plan, const Operand *operand) noexcept nogil:
    """Whether the operand has the whole shape, and so is not broadcast."""
    cdef int a
    if operand.ndim != plan.ndim:
        return False
    for a in range(plan.ndim):
        if operand.shape[plan.axes[a].position] != plan.axes[a].n:
            return False
    return True


cdef inline int compare_axes(const Axis *outer, const Axis *inner) noexcept nogil:
    """-1 if they should change places, 1 if not, and 0 if no operand moves along both.

    Where the operands disagree, the order stays.
    """
    cdef int verdict = 0, i
    for i in range(OPERANDS):
        if outer.steps[i] and inner.steps[i]:
            if labs(inner.steps[i]) <= labs(outer.steps[i]):
                return 1
            verdict = -1
    return verdict


cdef void move_axis(Plan *plan, int source, int place) noexcept nogil:
    """Inwards."""
    cdef Axis moved = plan.axes[source]
    memmove(&plan.axes[place + 1], &plan.axes[place], (source - place) * sizeof(Axis))
    plan.axes[place] = moved


cdef inline void sort_axes(Plan *plan) noexcept nogil:
    """As NumPy's iterator does, since that decides a result's strides and the order of a sum."""
    cdef int a, b, place, verdict
    for a in range(1, plan.ndim):
        place = a
        for b in range(a - 1, -1, -1):
            verdict = compare_axes(&plan.axes[a], &plan.axes[b])
            if verdict > 0:
                break
            if verdict < 0:
                place = b
        if unlikely(place != a):
            move_axis(plan, a, place)


cdef inline void add_axis(Plan *plan) noexcept nogil:
    memset(&plan.axes[plan.ndim], 0, sizeof(Axis))
    plan.axes[plan.ndim].n = 1
    plan.ndim += 1


cdef inline bint continues(const Axis *inner, const Axis *outer) noexcept nogil:
    cdef int i
    for i in range(OPERANDS):
        if inner.steps[i] * inner.n != outer.steps[i]:
            return False
    return True


cdef inline void merge_axes(Plan *plan) noexcept nogil:
    """Drop the axes of length 1, and join those that continue each other. One always stays."""
    cdef int kept = 0, a
    if plan.ndim == 1:
        return
    for a in range(plan.ndim):
        if plan.axes[a].n == 1:
            continue
        if kept and continues(&plan.axes[kept - 1], &plan.axes[a]):
            plan.axes[kept - 1].n *= plan.axes[a].n
        else:
            if kept != a:
                plan.axes[kept] = plan.axes[a]
            kept += 1
    plan.ndim = kept
    if not kept:
        add_axis(plan)


cdef void flip_axes(Plan *plan) noexcept nogil:
    """Walk forwards along the axes on which no operand does. For independent elements only."""
    cdef Axis *axis
    cdef int a, i
    for a in range(plan.ndim):
        axis = &plan.axes[a]
        if max(axis.steps[OUT], axis.steps[X], axis.steps[Y], axis.steps[Z]) <= 0:
            for i in range(plan.operands):
                plan.data[i] += (axis.n - 1) * axis.steps[i]
                axis.steps[i] = -axis.steps[i]


cdef struct Extent:
    char *low
    char *high  # just past the last byte


cdef inline Extent extent_of(const Plan *plan, int operand, int itemsize) noexcept nogil:
    cdef Extent extent = Extent(plan.data[operand], plan.data[operand] + itemsize)
    cdef Py_ssize_t reach
    cdef int a
    for a in range(plan.ndim):
        reach = (plan.axes[a].n - 1) * plan.axes[a].steps[operand]
        extent.low += min(reach, 0)
        extent.high += max(reach, 0)
    return extent


cdef inline bint are_apart(Extent a, Extent b) noexcept nogil:
    return a.high <= b.low or b.high <= a.low


cdef inline bint writes_each_place_once(const Plan *plan, int itemsize) noexcept nogil:
    """Each step of the output must clear all that the smaller steps reach."""
    cdef Py_ssize_t reach, step
    cdef int a, b
    for a in range(plan.ndim):
        reach, step = itemsize, labs(plan.axes[a].steps[OUT])
        for b in range(plan.ndim):
            if b != a and labs(plan.axes[b].steps[OUT]) <= step:
                reach += (plan.axes[b].n - 1) * labs(plan.axes[b].steps[OUT])
        if step < reach and plan.axes[a].n > 1:
            return False
    return True


cdef inline bint moves_with_output(const Plan *plan, int operand) noexcept nogil:
    cdef int a
    for a in range(plan.ndim):
        if plan.axes[a].steps[operand] != plan.axes[a].steps[OUT]:
            return False
    return True
