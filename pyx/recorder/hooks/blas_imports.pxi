# Find the pointers through which extension modules call BLAS and LAPACK.

# Where m, n and k stand among the Fortran arguments, and the operations per m * n * k. With the
# hidden lengths of strings, these take at most 16 arguments, and 6 if the first is the only size.
cdef dict routine_sizes = {
    "gemm": ((2, 3, 4), 2), "syrk": ((2, 2, 3), 1), "herk": ((2, 2, 3), 1),
    "syr2k": ((2, 2, 3), 2), "gemv": ((1, 2), 2), "symv": ((1, 1), 2), "ger": ((0, 1), 2),
    "dot": ((0,), 2), "dotu": ((0,), 2), "dotc": ((0,), 2), "axpy": ((0,), 2),
    "trsv": ((3, 3), 1), "trmv": ((3, 3), 1), "syr": ((1, 1), 1),
    "symm": ((2, 3), 0), "trmm": ((4, 5), 0), "trsm": ((4, 5), 0), "scal": ((0,), 0),
    "nrm2": ((0,), 0), "asum": ((0,), 0), "copy": ((0,), 0), "swap": ((0,), 0),
    "gesv": ((0, 1), 0), "getrf": ((0, 1), 0), "geqrf": ((0, 1), 0), "gelsd": ((0, 1), 0),
    "gesdd": ((1, 2), 0), "potrf": ((1,), 0), "syevd": ((2,), 0), "heevd": ((2,), 0),
    "geev": ((2,), 0),
}
cdef tuple blas_file_names = ("blas", "lapack", "blis", "mkl")
cdef tuple mixed_precision_routines = (
    "scnrm2", "dznrm2", "scasum", "dzasum", "csscal", "zdscal", "csrot", "zdrot", "sdsdot", "dsdot")
cdef tuple thread_counter_names = (
    b"scipy_openblas_get_num_threads64_", b"scipy_openblas_get_num_threads",
    b"openblas_get_num_threads64_", b"openblas_get_num_threads", b"flexiblas_get_num_threads",
    b"MKL_Get_Max_Threads", b"bli_thread_get_num_threads",
)


@cython.final
cdef class BlasImports:
    cdef set scanned  # paths of extension modules
    cdef list found  # (symbol, address of the pointer), from the modules being scanned
    cdef dict hooks  # by the routine's address; 0 where it is not one to hook
    cdef dict thread_counters  # by library; 0 where it has none
    cdef bint sees_numpy  # whether NumPy's own calls are hooked

cdef BlasImports blas_imports = BlasImports()
blas_imports.scanned, blas_imports.hooks, blas_imports.thread_counters = set(), {}, {}


cdef bint defines(const char *library, str symbol) except -1:
    return library_of(symbol_in(library, symbol.encode())) == library


cdef bint is_blas(const char *library, str symbol, str name) except -1:
    """Other libraries have Fortran names too, and a function that returns an integer must not be
    hooked. In a file of any name, a routine is one of BLAS's own, or stands in both precisions
    beside gemm or getrf."""
    file = library.decode("utf-8", "replace").rpartition("/")[2]
    if name[1:] in routine_sizes or any([part in file for part in blas_file_names]):
        return True
    sibling = symbol.replace(name, "dszc"["sdcz".index(name[0])] + name[1:])
    return (name in mixed_precision_routines or defines(library, sibling)) and (
        defines(library, symbol.replace(name, "dgemm"))
        or defines(library, symbol.replace(name, "dgetrf")))


cdef void *thread_counter(const char *library) except? NULL:
    cdef void *counter = NULL
    if library not in blas_imports.thread_counters:
        for name in thread_counter_names:
            counter = counter if counter else symbol_in(library, name)
        blas_imports.thread_counters[library] = <uintptr_t>counter
    return <void *><uintptr_t>blas_imports.thread_counters[library]


cdef str routine_name(str symbol):
    """As "dgemm" for scipy_cblas_dgemm64_; None if it cannot be a routine to hook."""
    name = symbol.removeprefix("scipy_").removesuffix("_").removesuffix("64").removesuffix("_")
    cblas, returns_by_pointer = name.startswith("cblas_"), name.endswith("_sub")
    name = name.removeprefix("cblas_").removesuffix("_sub")
    if not (name.isalnum() and name[:1] in "sdcz" and (cblas or symbol.endswith("_"))):
        return None
    # LAPACK's auxiliaries do too little to time. The handler returns only a real number.
    family = name[1:]
    if (family.startswith("la") or family in ("isnan", "cabs1")
            or (family in ("dotu", "dotc") and not returns_by_pointer)):
        return None
    return name


cdef Hook *routine_hook(str symbol, str name, void *address) except? NULL:
    """Its label has the fields of record.raw.RawRoutine, and its context counts threads."""
    cdef const char *library = library_of(address)
    if not library or not is_blas(library, symbol, name):
        return NULL
    label = {"name": name, "library": library.decode("utf-8", "replace"),
             "address": <uintptr_t>address}
    places, flops = routine_sizes.get(name[1:], ((), 0))
    cdef void *handler = (
        wl_handler_of_6 if places == (0,) else wl_handler_of_16 if places else wl_handler_of_40)
    cdef Hook *hook = hook_for(handler, address, label, thread_counter(library), TRACING, True)
    cdef bint cblas = "cblas_" in symbol
    if hook:
        hook.style = (flops * (4 if name[0] in "cz" else 1) << FLOPS_SHIFT
                      | (0 if cblas else BY_REFERENCE)
                      | (ONLY_MOVES if name[1:] in ("copy", "swap") else 0))
        hook.dimensions = len(places)
        for i, place in enumerate(places):
            # CBLAS puts the storage order first, in the routines that take a matrix.
            hook.sizes[i] = place + (cblas and len(places) > 1)
    return hook


cdef int is_new_extension(const char *path) noexcept:
    # Python never unloads an extension module, so its pointers stay valid.
    if not (strstr(path, ".cpython-") or strstr(path, ".abi3")) or path in blas_imports.scanned:
        return False
    blas_imports.scanned.add(path)
    return True


cdef void note_import(const char *symbol, void **where) noexcept:
    """The loader's lock is held, so the libraries cannot be asked anything yet."""
    if strchr("sdcz", symbol[0]) and strchr(symbol, b"_") and not <uintptr_t>where % 8:
        blas_imports.found.append((symbol.decode("ascii", "replace"), <uintptr_t>where))


cdef int plan_import(str symbol, void **where) except -1:
    name = routine_name(symbol)
    if name is None:
        return 0
    bind_import(where, symbol.encode())
    address = <uintptr_t>where[0]
    if address not in blas_imports.hooks:
        blas_imports.hooks[address] = <uintptr_t>routine_hook(symbol, name, where[0])
    if tracing.add_hook(where, <Hook *><uintptr_t>blas_imports.hooks[address]):
        if name == "dgemm" and library_of(where) == library_of(&PyArray_Type):
            blas_imports.sees_numpy = True
    return 0


cdef int plan_blas() except -1:
    blas_imports.found = []
    wl_each_import(is_new_extension, note_import)
    for symbol, where in blas_imports.found:
        plan_import(symbol, <void **><uintptr_t>where)
    blas_imports.found = None
    return 0
