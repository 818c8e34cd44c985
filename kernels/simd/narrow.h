/* X86_V3, NEON and the baseline: generic vectors, and intrinsics where those fall short. */
#if SINGLE
#include "../math/constants/float32_narrow.h"
#else
#include "../math/constants/float64_narrow.h"
#endif

#define GROUP 2
typedef BY_TYPE(int32_t, int64_t) M __attribute__((vector_size(VECTOR_BYTES)));

#define no_lanes() ((M){0})
INLINE M v_less(V a, V b) { return (M)(a < b); }
INLINE M v_differs(V a, V b) { return (M)(a != b); }
INLINE M has_sign(V a) { return (M)a < 0; }
INLINE M v_same_bits(U a, U b) { return (M)(a == b); }
INLINE M v_outside(U a, U low, U high) { /* moved to the bottom, for one signed comparison */
    U shift = SIGN - low;
    M moved = (M)(a + shift), limit = (M)(high + shift);
#if VECTOR_BYTES == 32 /* GCC would compare the other way round, and then negate the result */
    __asm__("vpcmpgt" BY_TYPE("d", "q") " %2, %1, %0" : "=x"(moved) : "x"(moved), "x"(limit));
    return moved;
#else
    return moved > limit;
#endif
}
INLINE M cannot_split(V a) { return v_outside(bits(a), bits(MIN_NORMAL), bits(MAX_FINITE)); }
INLINE V mantissa(V a) { return from_bits((bits(a) & (bits(MIN_NORMAL) - 1)) | bits(1.0)); }
INLINE V rough_quotient(V a, V b) { return a / b; }
INLINE V v_only(M mask, V a) { return (V)(mask & (M)a); }

INLINE V times_power_of_two(V a, V k) {
    return a * from_bits(bits(k + (ROUNDER + BIAS)) << FRACTION_BITS);
}

INLINE V exponent(V a) {
    const real unit = (word)1 << FRACTION_BITS;
    return from_bits(bits(a) >> FRACTION_BITS | bits(unit)) - (unit + BIAS);
}

#if VECTOR_BYTES == 32
#include <immintrin.h>
#define OP(name) BY_TYPE(_mm256_##name##_ps, _mm256_##name##_pd)
#define v_mad OP(fmadd)
#define v_fused OP(fmadd)
#define root OP(sqrt)
INLINE V v_choose(M mask, V a, V b) { /* with the intrinsic, GCC first compares the mask to zero */
    __asm__("vblendvp" BY_TYPE("s", "d") " %3, %2, %1, %0" : "=x"(a) : "x"(b), "x"(a), "x"(mask));
    return a;
}
INLINE void store_lanes(real *p, M mask, V a) { OP(maskstore)(p, (__m256i)mask, a); }
INLINE V v_load_lanes(const real *p, M mask, V fill) {
    return v_choose(mask, OP(maskload)(p, (__m256i)mask), fill);
}
#define nearest(a) OP(round)(a, _MM_FROUND_NO_EXC)
#define top_bit(a) ((M)(a))
/* On AMD's cores, the blends of floats would take a multiplier's turn. */
#define BLEND(a, b, pieces) ((V)_mm256_blend_epi32((__m256i)(a), (__m256i)(b), pieces))
/* The one shuffle across the whole vector moves 32-bit pieces. */
INLINE U shuffle_order(U order) {
    order += order / LANES; /* b starts at a's last element, so its even elements are in odd lanes */
    return BY_TYPE(order, (order << 1 | order << 33) + (1ull << 32));
}
#define PERMUTE(a, order) _mm256_permutevar8x32_ps((__m256)(a), (__m256i)(order))
INLINE V shuffle(V a, V b, U order) {
    return (V)PERMUTE(BLEND(a, b, BY_TYPE(0xaa, 0xcc)), order);
}
#else
#define top_bit(a) ((M)(a) >> SIGN_SHIFT)
#define MASKED(i) mask[i] ? p[i] : fill[i]
INLINE V v_choose(M mask, V a, V b) { return (V)((mask & (M)a) | (~mask & (M)b)); }
INLINE V v_load_lanes(const real *p, M mask, V fill) { return (V){EACH_LANE(MASKED)}; }
INLINE void store_lanes(real *p, M mask, V a) {
    for (int i = 0; i < LANES; i++) if (mask[i]) p[i] = a[i];
}
#endif

#ifdef WHICHLOOP_NEON
#include <arm_neon.h>
#define OP(name) BY_TYPE(name##q_f32, name##q_f64)
#define v_mad(a, b, c) OP(vfma)(c, a, b)
#define v_fused v_mad
#define root OP(vsqrt)
#define nearest OP(vrndn)
#define v_at_most OP(vmin)
#define v_at_least OP(vmax)
#define LANE_BIT(i) 1 << i
INLINE unsigned lane_set(M mask) {
    return BY_TYPE(vaddvq_s32, vaddvq_s64)(mask & (M){EACH_LANE(LANE_BIT)});
}
#elif defined(__SSE2__)
#if VECTOR_BYTES == 16
#include <emmintrin.h>
#define OP(name) BY_TYPE(_mm_##name##_ps, _mm_##name##_pd)
#define root OP(sqrt)
#endif
INLINE V v_at_most(V a, V limit) { return OP(min)(limit, a); }
INLINE V v_at_least(V a, V limit) { return OP(max)(limit, a); }
INLINE unsigned lane_set(M mask) { return OP(movemask)((V)mask); }
#else
#define ROOT(i) BY_TYPE(__builtin_sqrtf, __builtin_sqrt)(a[i])
INLINE V root(V a) { return (V){EACH_LANE(ROOT)}; }
INLINE V v_at_most(V a, V limit) { return v_choose(v_less(limit, a), limit, a); }
INLINE V v_at_least(V a, V limit) { return v_choose(v_less(a, limit), limit, a); }
INLINE unsigned lane_set(M mask) {
    unsigned set = 0;
    for (int i = 0; i < LANES; i++) set |= mask[i] & 1 << i;
    return set;
}
#endif

#ifndef nearest
INLINE V nearest(V a) {
    const real unit = (word)1 << FRACTION_BITS;
    V shift = from_bits((bits(a) & SIGN) | bits(unit));
    return v_choose(v_less(from_bits(bits(a) & ~SIGN), splat(unit)), a + shift - shift, a);
}
#endif

#ifndef v_fused
#define HAS_FMA 0
INLINE V v_mad(V a, V b, V c) { return a * b + c; }
/* No fused multiply-add: form the product exactly, in a wider type or from half-width pieces. */
INLINE V v_fused(V a, V b, V c) {
#if SINGLE
    typedef double wide __attribute__((vector_size(2 * VECTOR_BYTES)));
#define WIDEN(v) __builtin_convertvector(v, wide)
    return __builtin_convertvector(WIDEN(a) * WIDEN(b) + WIDEN(c), V);
#else
    const word upper = ~(word)0 << 27;
    V a1 = from_bits(bits(a) & upper), a2 = a - a1;
    V b1 = from_bits(bits(b) & upper), b2 = b - b1;
    V product = a * b, product_error = a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2;
    V sum = product + c, part = sum - product;
    return sum - ((sum - part - product) + (part - c) - product_error); /* keeps a -0 */
#endif
}
#endif

#if SINGLE
INLINE V lookup(const real *table, U index, int index_bits, int column) {
    table += column << index_bits;
#if VECTOR_BYTES == 32
    V low = PERMUTE(load(table), index);
    if (index_bits == 3) return low;
    return v_choose(top_bit(index << 28), PERMUTE(load(table + LANES), index), low);
#else
    index &= (1 << index_bits) - 1;
#ifdef WHICHLOOP_NEON
    uint8x16_t bytes = (uint8x16_t)(index * 0x04040404 + 0x03020100);
    if (index_bits == 3) return (V)vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)table), bytes);
    return (V)vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), bytes);
#else
#define ENTRY(i) table[index[i]]
    return (V){EACH_LANE(ENTRY)};
#endif
#endif
}
#define by_parity(table, index, column) lookup(table, index, 3, column)
#else
#define TABLES_IN_MEMORY 1

/* Neighbouring columns are stored in pairs, and the compiler shares the loads between them. */
INLINE V entry(const real *table, Row row, int column) {
    table += (column & ~1) << row.bits;
#define PAIR(i) (table + 2 * (row.index[i] >> row.shift & ((1 << row.bits) - 1)))
#if VECTOR_BYTES == 32
#define TWICE(i) _mm256_broadcast_pd((const __m128d *)PAIR(i))
    V even = BLEND(TWICE(0), TWICE(2), 0xf0), odd = BLEND(TWICE(1), TWICE(3), 0xf0);
    return column & 1 ? _mm256_unpackhi_pd(even, odd) : _mm256_unpacklo_pd(even, odd);
#else
    return (V){load(PAIR(0))[column & 1], load(PAIR(1))[column & 1]};
#endif
}

/* A column holds a whole vector for each pattern of four parities, so choosing is just a load. */
INLINE V by_parity(const real *table, U index, int column) {
    size_t pattern = lane_set(top_bit(index << SIGN_SHIFT));
    return load(table + 64 * column + 4 * pattern);
}
#endif

INLINE real max_of_lanes(V a) {
    real largest = a[0];
    for (int i = 1; i < LANES; i++) largest = a[i] > largest ? a[i] : largest;
    return largest;
}
