# Hooks: what a patched pointer leads to.
#
# A hook is never freed, and never changes what it passes calls on to: another thread, or another
# tool that saved the pointer, may enter its stub long after it was unpatched.

cdef enum:
    MAX_OPERANDS = 8  # described in an event; a call may have more
    HOOK_BUCKETS = 4096

cdef enum:  # layers; a higher one is called first
    ACCELERATION, TRACING

cdef struct Hook:
    # These three are patching.Replaced.
    void *handler  # the stub jumps here: to `function`, or to `original` once the patch is undone
    Function original
    void *context

    uint64_t index
    int style  # the function's own options
    int convention  # of a C method
    int nin, nargs
    bint is_plain  # an elementwise loop with one or two inputs and one output
    int dimensions, steps  # how many of each a loop receives
    PyUFuncObject *ready  # the ufunc whose loops are known to be hooked
    int ready_loops
    int axis_at, where_at  # among the positional arguments; MAX_OPERANDS if there is none
    unsigned char parameters[MAX_OPERANDS]  # what each positional argument is
    Py_ssize_t sizes[MAX_OPERANDS]  # item sizes of a loop; places of a BLAS routine's m, n, k

    void *function
    void *stub
    int layer
    bint is_wide  # its function takes more than five arguments, and is not passed the hook
    PyObject *label  # plain data that names it in a recording
    PyObject *owner  # the Patches that has it applied, or NULL
    Hook *next  # in its bucket

cdef struct HookTable:
    Hook all[WL_STUBS]  # index 0 is "no hook"
    Hook *buckets[HOOK_BUCKETS]
    int count
    bint exhausted

cdef HookTable hook_table
hook_table.count = 1


cdef inline uint32_t scramble(void *address) noexcept nogil:
    return (<uint64_t>address * 0x9E3779B97F4A7C15ULL) >> 32


cdef inline Hook *hook_behind(void *pointer) noexcept nogil:
    """The hook whose stub is `pointer`, or NULL."""
    cdef uintptr_t offset = <uintptr_t>pointer - <uintptr_t>wl_narrow_stubs
    if offset >= WL_STUBS * WL_STUB_BYTES:
        offset = <uintptr_t>pointer - <uintptr_t>wl_wide_stubs
    return <Hook *>wl_hooks[offset // WL_STUB_BYTES] if offset < WL_STUBS * WL_STUB_BYTES else NULL


cdef inline void *unhooked(void *pointer) noexcept nogil:
    """The function beneath all of our layers."""
    while hook_behind(pointer):
        pointer = <void *>hook_behind(pointer).original
    return pointer


cdef Hook *hook_for(void *function, void *original, label, void *context=NULL, int layer=TRACING,
                    bint is_wide=False) except? NULL:
    """The hook that runs `function` in place of `original`, or NULL when none is left."""
    cdef Hook **bucket = &hook_table.buckets[
        scramble(<void *>(<uintptr_t>original + 3 * <uintptr_t>context)) % HOOK_BUCKETS]
    cdef Hook *hook = bucket[0]
    while hook:
        if (hook.function == function and <void *>hook.original == original
                and hook.context == context and hook.layer == layer
                and <object>hook.label == label):
            return hook
        hook = hook.next
    if hook_table.count == WL_STUBS:
        hook_table.exhausted = True
        return NULL
    hook = &hook_table.all[hook_table.count]
    hook.handler = hook.function = function
    hook.original, hook.context, hook.index = <Function>original, context, hook_table.count
    hook.layer, hook.is_wide, hook.label = layer, is_wide, <PyObject *>label
    hook.axis_at = hook.where_at = MAX_OPERANDS
    hook.stub = (wl_wide_stubs if is_wide else wl_narrow_stubs) + hook.index * WL_STUB_BYTES
    Py_INCREF(hook.label)
    publish(&wl_hooks[hook.index], hook)
    hook.next, bucket[0] = bucket[0], hook
    hook_table.count += 1
    return hook


cdef Hook *hook_over(Hook *model, void *original) except? NULL:
    """A hook like `model` that passes calls on to `original`, or NULL when none is left."""
    if <void *>model.original == original:
        return model
    cdef Hook *hook = hook_for(
        model.function, original, <object>model.label, model.context, model.layer, model.is_wide)
    if hook:
        memcpy(&hook.style, &model.style, <char *>&hook.function - <char *>&hook.style)
    return hook


cdef inline void *activate(Hook *hook, PyObject *owner) noexcept nogil:
    hook.owner = owner
    publish(&hook.handler, hook.function)
    return hook.stub


cdef void retire_hooks(PyObject *owner) noexcept nogil:
    """From now on the owner's stubs only pass calls on, whoever still points at them."""
    cdef Hook *hook
    cdef int i
    for i in range(1, hook_table.count):
        hook = &hook_table.all[i]
        if hook.owner == owner:
            hook.owner, hook.ready = NULL, NULL
            publish(&hook.handler, <void *>hook.original)
