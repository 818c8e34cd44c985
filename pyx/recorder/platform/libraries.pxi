# Loaded libraries: which one holds an address, what it exports, and what it imports.

from posix.dlfcn cimport RTLD_LAZY, dlclose, dlopen, dlsym

cdef extern from "<dlfcn.h>":
    enum: RTLD_NOLOAD
    void *RTLD_DEFAULT


cdef const char *library_of(const void *address) noexcept:
    """The loader's own string, so that equal pointers mean one library; NULL if there is none."""
    cdef int sealed
    return wl_locate(<void *>address, &sealed)


cdef void *symbol_in(const char *library, const char *name) noexcept:
    """The address of a symbol of a loaded library or of one that it needs, or NULL."""
    cdef void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD) if library else NULL
    cdef void *address = NULL
    if handle:
        address = dlsym(handle, name)
        dlclose(handle)
    return address


cdef void bind_import(void **where, const char *name) noexcept:
    """Under RTLD_LAZY an import leads back into its own library until it is first called. Bind it
    now as the loader would then, which would otherwise overwrite a patch."""
    cdef int sealed
    cdef const char *importer = wl_locate(where, &sealed)
    cdef void *address
    if not sealed and library_of(where[0]) == importer:
        address = dlsym(RTLD_DEFAULT, name)
        address = address if address else symbol_in(importer, name)
        if address:
            publish(where, address)
