/* One loop at each width that the architecture has. The compiler must not vectorise. */
#define COUNT 4096
static float values[COUNT] __attribute__((aligned(64)));

#define LOOP(name, type)                                             \
    void name(void) {                                                \
        type *items = (type *)values;                                \
        for (int k = 0; k < 200; k++) {                              \
            for (int i = 0; i < sizeof values / sizeof(type); i++)   \
                items[i] = items[i] * 0.5f + 1;                      \
            __asm__ volatile("" ::: "memory");                       \
        }                                                            \
    }

typedef float quad __attribute__((vector_size(16)));
LOOP(scalar, float)
LOOP(fixed, quad)

#ifdef __aarch64__
#pragma GCC target("+sve")
#include <arm_sve.h>

int scalable(void) {
    for (int k = 0; k < 200; k++)
        for (int i = 0; i < COUNT; i += svcntw()) {
            svbool_t active = svwhilelt_b32(i, COUNT);
            svfloat32_t halved = svmul_x(active, svld1(active, values + i), 0.5f);
            svst1(active, values + i, svadd_x(active, halved, 1));
        }
    return 8 * svcntb();
}
#endif
