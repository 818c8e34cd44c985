/* Ufuncs whose instructions are known, because they are written at one width and not vectorised. */
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <Python.h>
#include <math.h>
#include <numpy/arrayobject.h>
#include <numpy/ufuncobject.h>
#include <signal.h>

#define LOOP(name) \
    static void name(char **args, const npy_intp *size, const npy_intp *steps, void *data)
#define ITEM(type, operand, i) (*(type *)(args[operand] + (i) * steps[operand]))

#define VECTOR_LOOP(name, type, bits, features, expression)                            \
    __attribute__((target(features))) LOOP(name) {                                     \
        typedef type vector __attribute__((vector_size(bits / 8), aligned(1)));        \
        const npy_intp n = size[0], lanes = sizeof(vector) / sizeof(type);             \
        type *in = (type *)args[0], *out = (type *)args[1];                            \
        npy_intp i = 0;                                                                \
        for (; i + lanes <= n; i += lanes) {                                           \
            vector x = *(vector *)(in + i);                                            \
            *(vector *)(out + i) = expression;                                         \
        }                                                                              \
        for (; i < n; i++) {                                                           \
            type x = in[i];                                                            \
            out[i] = expression;                                                       \
        }                                                                              \
    }
#define AT_EACH_WIDTH(name, type, expression)                    \
    VECTOR_LOOP(name##_simd128, type, 128, "sse2", expression)    \
    VECTOR_LOOP(name##_simd256, type, 256, "avx2", expression)    \
    VECTOR_LOOP(name##_simd512, type, 512, "avx512f", expression) \
    LOOP(name##_scalar) {                                         \
        for (npy_intp i = 0, n = size[0]; i < n; i++) {           \
            type x = ITEM(type, 0, i);                            \
            ITEM(type, 1, i) = expression;                        \
        }                                                         \
    }

AT_EACH_WIDTH(arithmetic, double, x * x + x)
AT_EACH_WIDTH(negate, double, -x)
AT_EACH_WIDTH(integer, int, x + 3)
AT_EACH_WIDTH(flip, int, ~x)

LOOP(blocks_signals) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    arithmetic_scalar(args, size, steps, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

LOOP(crashes_elsewhere) {
    if (!getenv("WHICHLOOP_TEST_PARENT"))
        raise(SIGKILL);
    arithmetic_scalar(args, size, steps, data);
}

LOOP(falls_back) {
    typedef double vector __attribute__((vector_size(16), aligned(1)));
    double *in = (double *)args[0], *out = (double *)args[1];
    for (npy_intp i = 0, n = size[0]; i + 2 <= n; i += 2) {
        vector x = *(vector *)(in + i);
        *(vector *)(out + i) = x * x + x;
        if (in[i] > 1000)
            out[i] = sin(in[i]);
    }
}

#define ADD(name, type) {                                                                      \
    static PyUFuncGenericFunction loops[] = {name};                                            \
    static char types[] = {type, type};                                                        \
    PyModule_AddObject(module, #name, PyUFunc_FromFuncAndData(loops, data, types, 1, 1, 1,     \
                                                              PyUFunc_None, #name, "", 0));    \
}
#define ADD_EACH_WIDTH(name, type) \
    ADD(name##_scalar, type) ADD(name##_simd128, type) ADD(name##_simd256, type) \
    ADD(name##_simd512, type)

PyMODINIT_FUNC PyInit_known_loops(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "known_loops", NULL, -1};
    static void *data[] = {NULL};
    import_array();
    import_umath();
    PyObject *module = PyModule_Create(&definition);
    ADD_EACH_WIDTH(arithmetic, NPY_DOUBLE)
    ADD_EACH_WIDTH(negate, NPY_DOUBLE)
    ADD_EACH_WIDTH(integer, NPY_INT)
    ADD_EACH_WIDTH(flip, NPY_INT)
    ADD(blocks_signals, NPY_DOUBLE)
    ADD(crashes_elsewhere, NPY_DOUBLE)
    ADD(falls_back, NPY_DOUBLE)
    return module;
}
