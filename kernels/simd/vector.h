/* The vector layer: one float type (SINGLE is 1 or 0) on one target. vector.pxi documents it. */
#ifndef WHICHLOOP_VECTOR_H
#define WHICHLOOP_VECTOR_H
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define seldom(condition) __builtin_expect(!!(condition), 0)

#if SINGLE
typedef float real;
typedef uint32_t word;
#define FRACTION_BITS 23
#define BIAS 127
#define BY_TYPE(for_single, for_double) for_single
#else
typedef double real;
typedef uint64_t word;
#define FRACTION_BITS 52
#define BIAS 1023
#define BY_TYPE(for_single, for_double) for_double
#endif
#define SIGN_SHIFT (8 * (int)sizeof(real) - 1)
#define SIGN ((word)1 << SIGN_SHIFT)
#define LANES (VECTOR_BYTES / BY_TYPE(4, 8))

typedef real V __attribute__((vector_size(VECTOR_BYTES)));
typedef word U __attribute__((vector_size(VECTOR_BYTES)));
typedef real unaligned __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

#if LANES == 2
#define EACH_LANE(f) f(0), f(1)
#elif LANES == 4
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#elif LANES == 8
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#else
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), \
    f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15)
#endif

INLINE V v_itself(V a) { return a; }
INLINE V v_repeated(real a) { return a - (V){0}; }
#define splat(a) _Generic((a), float: v_repeated, double: v_repeated, default: v_itself)(a)
#define bits(a) ((U)splat(a))
#define from_bits(a) ((V)((a) | (U){0}))
#define load(p) ((V)*(const unaligned *)(p))
#define store(p, a) (*(unaligned *)(p) = (a))
#define lane(a, i) ((a)[i])

#define POSITION(i) i
#define MIRRORED(i) a[LANES - 1 - i]
#define STRIDED(i) *(const real *)(p + i * step)
INLINE V reverse(V a) { return (V){EACH_LANE(MIRRORED)}; }
#define ZIPPED(i, from) (i % 2 ? b : a)[from + i / 2]
#define LOWER(i) ZIPPED(i, 0)
#define UPPER(i) ZIPPED(i, LANES / 2)
INLINE V zip_lower(V a, V b) { return (V){EACH_LANE(LOWER)}; }
INLINE V zip_upper(V a, V b) { return (V){EACH_LANE(UPPER)}; }
INLINE V load_strided(const char *p, ptrdiff_t step) { return (V){EACH_LANE(STRIDED)}; }

typedef struct { U index; int shift, bits; } Row;
INLINE Row row_at(U index, int shift, int bits) { return (Row){index, shift, bits}; }

#if VECTOR_BYTES == 64
#include "avx512.h"
#else
#include "narrow.h"
#endif

#ifndef HAS_FMA
#define HAS_FMA 1
#endif

#ifndef TABLES_IN_MEMORY
#define TABLES_IN_MEMORY 0
INLINE V entry(const real *table, Row row, int column) {
    return lookup(table, row.index >> row.shift, row.bits, column);
}
#endif

#define only(mask, a) v_only(mask, splat(a))
#define mad(a, b, c) v_mad(splat(a), splat(b), splat(c))
#define fused(a, b, c) v_fused(splat(a), splat(b), splat(c))
#define less(a, b) v_less(splat(a), splat(b))
#define differs(a, b) v_differs(splat(a), splat(b))
#define same_bits(a, b) v_same_bits(bits(a), bits(b))
#define choose(mask, a, b) v_choose(mask, splat(a), splat(b))
#define at_most(a, limit) v_at_most(a, splat(limit))
#define at_least(a, limit) v_at_least(a, splat(limit))
#define outside(a, low, high) v_outside(bits(a), bits(low), bits(high))
#define first_lanes(n) less(((V){EACH_LANE(POSITION)}), (real)(n))
#define load_lanes(p, mask, fill) v_load_lanes(p, mask, splat(fill))

INLINE V load_some(const real *p, ptrdiff_t n, real fill) {
    return n >= LANES ? load(p) : load_lanes(p, first_lanes(n), fill);
}

INLINE V load_repeating(const real *p, ptrdiff_t n) { return load_some(p, n, *p); }

INLINE void store_some(real *p, ptrdiff_t n, V a) {
    if (n >= LANES) store(p, a);
    else store_lanes(p, first_lanes(n), a);
}

#if VECTOR_BYTES > 16
/* Two loads span elements that are at most two apart, and one shuffle puts them in order. */
typedef struct { const char *p; ptrdiff_t step, second; U order; } Reader;
INLINE int can_read(ptrdiff_t step) {
    const ptrdiff_t size = sizeof(real);
    return step >= -2 * size && step <= 2 * size && step % size == 0;
}
INLINE Reader reader(const char *p, ptrdiff_t step) {
    ptrdiff_t stride = step / (ptrdiff_t)sizeof(real);
    ptrdiff_t lowest = stride < 0 ? (LANES - 1) * stride : 0;
    U order = (U){EACH_LANE(POSITION)} * (word)stride - (word)lowest;
    ptrdiff_t second = stride == 2 || stride == -2 ? LANES - 1 : 0;
    return (Reader){p + lowest * (ptrdiff_t)sizeof(real), step, second, shuffle_order(order)};
}
INLINE V read_at(const Reader *from, ptrdiff_t i) {
    const real *p = (const real *)(from->p + i * from->step);
    return shuffle(load(p), load(p + from->second), from->order);
}
#else
typedef struct { const char *p; ptrdiff_t step; } Reader;
#define can_read(step) 1
#define reader(p, step) ((Reader){p, step})
#define read_at(from, i) load_strided((from)->p + (i) * (from)->step, (from)->step)
#endif

#ifdef __x86_64__
#define store_by(streaming, p, a) if (streaming) OP(stream)(p, a); else store(p, a)
#define end_streaming _mm_sfence
#define compute_here(a, b, c, d) __asm__ volatile("" : : "v"(a), "v"(b), "v"(c), "v"(d))
#else
#define store_by(streaming, p, a) store(p, a)
#define end_streaming() (void)0
#define compute_here(a, b, c, d) (void)0
#endif

INLINE V scale_bits(V a, float slope, float offset) {
    typedef int32_t integers __attribute__((vector_size(VECTOR_BYTES)));
    typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
    floats scaled = __builtin_convertvector((integers)a, floats) * slope + offset;
    return (V)__builtin_convertvector(scaled, integers);
}

#define polynomial(x, c) v_horner(x, c, sizeof(c) / sizeof(real))
INLINE V v_horner(V x, const real *c, int terms) {
    V sum = splat(c[terms - 1]);
    if (terms >= 8) { /* by pairs of terms, which halves the chain of dependent instructions */
        if (terms % 2 == 0) sum = mad(sum, x, c[terms - 2]);
#pragma GCC unroll 16
        for (int i = (terms - 3) & ~1; i >= 0; i -= 2) sum = mad(sum, x * x, mad(c[i + 1], x, c[i]));
        return sum;
    }
#pragma GCC unroll 16
    for (int i = terms - 2; i >= 0; i--) sum = mad(sum, x, c[i]);
    return sum;
}

INLINE real sum_of_lanes(V a) {
#define PARTNER(i) a[i ^ half]
#pragma GCC unroll 4
    for (int half = LANES / 2; half; half /= 2) a += (V){EACH_LANE(PARTNER)};
    return a[0];
}

INLINE V opaque(V a) {
    __asm__ volatile("" : "+m"(a) : : "memory");
    return a;
}

#ifdef __SSE2__
#include <xmmintrin.h>
#define read_flags() _mm_getcsr()
INLINE void restore_flags(unsigned saved) {
    const unsigned reported = _MM_EXCEPT_MASK & ~(_MM_EXCEPT_INEXACT | _MM_EXCEPT_DENORM);
    if (seldom((_mm_getcsr() ^ saved) & reported)) _mm_setcsr(saved);
}
#else
#include <fenv.h>
#define read_flags() fetestexcept(FE_ALL_EXCEPT)
INLINE void restore_flags(unsigned saved) {
    int raised = fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT) & ~saved;
    if (seldom(raised)) feclearexcept(raised);
}
#endif
#endif
