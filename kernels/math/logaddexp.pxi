# logaddexp, as max(x, y) + log1p(exp(-|x - y|)), with pairs at every step.
#
# Where a negative maximum cancels the second term, the error is within 1 ULP of that term.

cdef inline V logaddexp_core(V x, V y, Row row, M *rare) noexcept nogil:
    cdef V top = at_least(x, y)
    cdef Pair gap = exact_sum(at_most(y, x), -top)
    cdef Scaled e = exp_of_pair(gap)
    cdef V scale = power_of_two(e)
    cdef Pair term = long_log1p(exact_mad(scale, e.excess, scale), splat(-0.0))
    cdef Pair total = exact_sum(top, term.hi)
    cdef M near = less(-EXP_LIMIT, gap.hi)
    rare[0] = ~near & (outside(magnitude(top), SMALL, LARGE) | differs(y, y))
    return choose(near, total.hi + (total.lo + term.lo), top)


cdef V logaddexp_rare(V x, V y, M lanes) noexcept nogil:
    """The second term matters only beside a tiny maximum. As in NumPy, a NaN may be invalid, and
    the difference may overflow."""
    cdef M nan = lanes & (is_nan(x) | is_nan(y))
    cdef M apart = lanes & ~nan & ~same_bits(x, y)
    cdef V a = opaque(choose(apart, x, 1)), b = opaque(choose(apart, y, 1))
    cdef V top = choose(apart, at_least(a, b), choose(nan, 1, x))
    cdef M tiny = apart & ~outside(magnitude(top), 0, SMALL)
    cdef V result = top + invalid_in(nan if table.logaddexp_warns_of_nan else no_lanes())
    cdef V gap = opaque(-magnitude(a - b))
    result = choose(nan, <real>NAN, result)
    if lane_set(tiny):
        return result + choose(tiny, exp_rare(gap, gap, tiny), 0)
    return result
