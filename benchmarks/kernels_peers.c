/* Wraps another library's math function as a ufunc, so that every contender pays the same for the
 * call. It is C because these functions take their arguments in vector registers. */
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <Python.h>
#include <numpy/ndarraytypes.h>
#include <numpy/ufuncobject.h>

typedef REAL V __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(REAL)), may_alias));
enum { SIZE = sizeof(REAL), LANES = VECTOR_BYTES / SIZE, BLOCK = 1024 };

typedef struct {
    void *function;
    int arguments, whole_arrays;
} Peer;

static void apply(const Peer *peer, npy_intp n, const REAL *x, const REAL *y, REAL *out) {
    if (peer->whole_arrays) { /* MKL */
        if (peer->arguments == 1) ((void (*)(int, const REAL *, REAL *))peer->function)(n, x, out);
        else ((void (*)(int, const REAL *, const REAL *, REAL *))peer->function)(n, x, y, out);
        return;
    }
    V (*function)(V, V) = peer->function; /* a function of one argument ignores the second */
    npy_intp i = 0;
    for (; i + LANES <= n; i += LANES) *(V *)(out + i) = function(*(V *)(x + i), *(V *)(y + i));
    if (i < n) {
        V a = (V){0} + x[i], b = (V){0} + y[i];
        memcpy(&a, x + i, (n - i) * SIZE);
        memcpy(&b, y + i, (n - i) * SIZE);
        a = function(a, b);
        memcpy(out + i, &a, (n - i) * SIZE);
    }
}

/* The benchmark's strides are spelt out, so that the compiler vectorises each copy. */
static const REAL *gather(REAL *restrict buffer, const REAL *x, npy_intp stride, npy_intp n) {
    if (stride == 1) return x;
    if (stride == -1) for (npy_intp i = 0; i < n; i++) buffer[i] = x[-i];
    else if (stride == 2) for (npy_intp i = 0; i < n; i++) buffer[i] = x[2 * i];
    else if (stride == 0) for (npy_intp i = 0; i < n; i++) buffer[i] = x[0];
    else for (npy_intp i = 0; i < n; i++) buffer[i] = x[stride * i];
    return buffer;
}

/* The output must be contiguous. */
static void loop(char **args, const npy_intp *shape, const npy_intp *steps, void *data) {
    const Peer *peer = data;
    int last = peer->arguments - 1;
    REAL *x = (REAL *)args[0], *y = (REAL *)args[last], *out = (REAL *)args[last + 1];
    npy_intp x_stride = steps[0] / SIZE, y_stride = steps[last] / SIZE;
    npy_intp block = x_stride == 1 && y_stride == 1 ? shape[0] : BLOCK;
    REAL buffers[2][BLOCK] __attribute__((aligned(64)));
    for (npy_intp i = 0; i < shape[0]; i += block) {
        npy_intp n = shape[0] - i < block ? shape[0] - i : block;
        const REAL *a = gather(buffers[0], x + i * x_stride, x_stride, n);
        apply(peer, n, a, last ? gather(buffers[1], y + i * y_stride, y_stride, n) : a, out + i);
    }
}

PyObject *make_ufunc(void *function, int arguments, int whole_arrays) {
    static PyUFuncGenericFunction loops[] = {loop};
    static char types[3];
    if (_import_umath() < 0) return NULL;
    memset(types, SIZE == 4 ? NPY_FLOAT : NPY_DOUBLE, 3);
    Peer *peer = malloc(sizeof(Peer));
    void **data = malloc(sizeof(void *));
    *peer = (Peer){function, arguments, whole_arrays};
    *data = peer;
    return PyUFunc_FromFuncAndData(loops, data, types, 1, arguments, 1, PyUFunc_None, "peer", "", 0);
}
