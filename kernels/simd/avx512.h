/* X86_V4: masks live in their own registers, and so do tables. */
#include <immintrin.h>

#define OP(name) BY_TYPE(_mm512_##name##_ps, _mm512_##name##_pd)
#define COMPARE BY_TYPE(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)
#define CLASSIFY BY_TYPE(_mm512_fpclass_ps_mask, _mm512_fpclass_pd_mask)
#define COMPARE_WORDS BY_TYPE(_mm512_cmp_epu32_mask, _mm512_cmp_epu64_mask)
#if SINGLE
#include "../math/constants/float32_avx512.h"
#else
#include "../math/constants/float64_avx512.h"
#endif

#define GROUP 4
typedef BY_TYPE(__mmask16, __mmask8) M;

#define v_mad OP(fmadd)
#define v_fused OP(fmadd)
#define root OP(sqrt)
#define rough_quotient(a, b) ((a) * OP(rcp14)(b))
#define nearest(a) OP(roundscale)(a, _MM_FROUND_NO_EXC)
#define top_bit(a) BY_TYPE(_mm512_movepi32_mask, _mm512_movepi64_mask)((__m512i)(a))
#define has_sign top_bit
#define times_power_of_two OP(scalef)
#define exponent OP(getexp)
#define lane_set(mask) ((unsigned)(mask))
#define no_lanes() ((M)0)
#define max_of_lanes OP(reduce_max)

INLINE M v_less(V a, V b) { return COMPARE(a, b, _CMP_LT_OQ); }
INLINE M v_differs(V a, V b) { return COMPARE(a, b, _CMP_NEQ_UQ); }
INLINE M v_same_bits(U a, U b) { return COMPARE_WORDS((__m512i)a, (__m512i)b, _MM_CMPINT_EQ); }
INLINE M v_outside(U a, U low, U high) {
    return COMPARE_WORDS((__m512i)(a - low), (__m512i)(high - low), _MM_CMPINT_NLE);
}
INLINE V mantissa(V a) { return OP(getmant)(a, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_src); }
/* All classes but the quiet NaNs, which pass through, and the positive subnormals. */
INLINE M cannot_split(V a) { return CLASSIFY(a, 0xde); }
INLINE V v_choose(M mask, V a, V b) { return OP(mask_blend)(mask, b, a); }
INLINE V v_only(M mask, V a) { return OP(maskz_mov)(mask, a); }
INLINE V v_at_most(V a, V limit) { return OP(min)(limit, a); }
INLINE V v_at_least(V a, V limit) { return OP(max)(limit, a); }
INLINE V v_load_lanes(const real *p, M mask, V fill) { return OP(mask_loadu)(fill, mask, p); }
INLINE void store_lanes(real *p, M mask, V a) { OP(mask_storeu)(p, mask, a); }

/* b starts at a's last element. */
#define shuffle_order(order) (order + order / LANES)
INLINE V shuffle(V a, V b, U order) { return OP(permutex2var)(a, (__m512i)order, b); }

INLINE V lookup(const real *table, U index, int index_bits, int column) {
    table += column << index_bits;
    if (1 << index_bits == LANES) return OP(permutexvar)((__m512i)index, load(table));
    V low = shuffle(load(table), load(table + LANES), index);
    if (1 << index_bits == 2 * LANES) return low;
    V high = shuffle(load(table + 2 * LANES), load(table + 3 * LANES), index);
    return v_choose(v_same_bits(index & 2 * LANES, (U){0}), low, high);
}
#define by_parity(table, index, column) lookup(table, index, TABLE_BITS - 1, column)
