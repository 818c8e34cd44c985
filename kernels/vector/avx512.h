/* X86_V4: masks live in their own registers, and so do tables. */
#include <immintrin.h>

#define OP(name) BY_TYPE(_mm512_##name##_ps, _mm512_##name##_pd)
#define COMPARE BY_TYPE(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)
#define COMPARE_WORDS BY_TYPE(_mm512_cmp_epu32_mask, _mm512_cmp_epu64_mask)
typedef BY_TYPE(__mmask16, __mmask8) M;

#define v_mad OP(fmadd)
#define v_fused OP(fmadd)
#define root OP(sqrt)
#define rough_inverse OP(rcp14)
#define exponent OP(getexp)
#define lane_set(mask) ((unsigned)(mask))
#define no_lanes() ((M)0)
#define max_of_lanes OP(reduce_max)
#define sum_of_lanes OP(reduce_add)

INLINE M v_less(V a, V b) { return COMPARE(a, b, _CMP_LT_OQ); }
INLINE M v_differs(V a, V b) { return COMPARE(a, b, _CMP_NEQ_UQ); }
INLINE M v_same_bits(U a, U b) { return COMPARE_WORDS((__m512i)a, (__m512i)b, _MM_CMPINT_EQ); }
INLINE M v_above(U a, U b) { return COMPARE_WORDS((__m512i)a, (__m512i)b, _MM_CMPINT_NLE); }
INLINE V v_choose(M mask, V a, V b) { return OP(mask_blend)(mask, b, a); }
INLINE V v_at_most(V a, V limit) { return OP(min)(limit, a); }
INLINE V v_at_least(V a, V limit) { return OP(max)(limit, a); }
INLINE V v_load_lanes(const real *p, M mask, V fill) { return OP(mask_loadu)(fill, mask, p); }
INLINE void store_lanes(real *p, M mask, V a) { OP(mask_storeu)(p, mask, a); }

INLINE V lookup(const real *table, U index, int size) {
    __m512i i = (__m512i)index;
    if (size == LANES) return OP(permutexvar)(i, load(table));
    V low = OP(permutex2var)(load(table), i, load(table + LANES));
    if (size == 2 * LANES) return low;
    V high = OP(permutex2var)(load(table + 2 * LANES), i, load(table + 3 * LANES));
    return v_choose(v_same_bits(index & 16, (U){0}), low, high);
}
