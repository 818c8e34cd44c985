# softmax and log_softmax. Vectors run along a row or, where rows lie side by side, across them.
# Both ways add in the same order, so the result is the same in any layout: a sum for each position
# modulo LANES, folded in halves, for one BLOCK at a time; and those partial sums as a pair.

cdef enum:
    COLUMN_VECTORS = 16  # vectors of rows that lie side by side and are taken together


cdef inline V exp_below_one(V x) noexcept nogil:
    """exp(x) for x <= 0."""
    cdef M far = less(x, -EXP_LIMIT)
    cdef V result = unscale(exp_scaled(x))
    if seldom(lane_set(far)):
        x = at_least(x, -EXP_SATURATED)
        return choose(far, unscale_widely(exp_scaled(x), x), result)
    return result


cdef inline void accumulate(Pair *total, V part) noexcept nogil:
    cdef Pair exact = exact_sum(total.hi, part)
    total[0] = Pair(exact.hi, total.lo + exact.lo)


cdef inline V normaliser(bint logarithm, Pair total) noexcept nogil:
    """The total is at least 1, or NaN."""
    cdef V whole = total.hi + total.lo
    if logarithm:
        return choose(less(0, whole), log_of_normal(whole), whole)
    return 1 / whole


cdef inline Pair extremes(const real *x, Py_ssize_t n, V last) noexcept nogil:
    """The largest and least in each lane, of whole vectors. Only the largest counts `last`."""
    cdef V tops = last, other_tops = last, least = splat(<real>INFINITY), a, b
    cdef Py_ssize_t i
    for i from 0 <= i < n by 2 * LANES:
        a, b = load(x + i), load(x + min(i + LANES, n - LANES))
        tops, other_tops = at_least(a, tops), at_least(b, other_tops)
        least = at_most(at_most(a, b), least)
    return Pair(at_least(tops, other_tops), least)


cdef inline V sum_terms(
    bint logarithm, bint are_near, const real *x, real *out, Py_ssize_t n, real top
) noexcept nogil:
    cdef V sums = splat(0), terms
    cdef Py_ssize_t i
    for i from 0 <= i < n by LANES:
        terms = load(x + i) - top
        terms = unscale(exp_scaled(terms)) if are_near else exp_below_one(terms)
        sums += terms
        if not logarithm:
            store(out + i, terms)
    return sums


cdef inline void softmax_row(
    bint logarithm, const real *x, real *out, Py_ssize_t n
) noexcept nogil:
    cdef Py_ssize_t whole = (n - 1) // LANES * LANES, start, i
    cdef M live = first_lanes(n - whole)
    cdef V last = load_lanes(x + whole, live, -<real>INFINITY), sums
    cdef Pair ends = extremes(x, whole, last)
    cdef real top = max_of_lanes(ends.hi)
    cdef bint are_near = not lane_set(less(ends.lo - top, -EXP_LIMIT))

    last -= top
    cdef V last_terms = choose(live, exp_below_one(choose(live, last, 0)), 0)
    cdef Pair total = Pair(splat(0), splat(0))
    for start from 0 <= start < n by BLOCK:
        i = min(<Py_ssize_t>BLOCK, whole - start)
        if are_near:
            sums = sum_terms(logarithm, True, x + start, out + start, i, top)
        else:
            sums = sum_terms(logarithm, False, x + start, out + start, i, top)
        if start + BLOCK >= n:
            sums += last_terms
        accumulate(&total, splat(sum_of_lanes(sums)))

    cdef V norm = normaliser(logarithm, total)
    if logarithm:
        for i from 0 <= i < whole by LANES:
            store(out + i, load(x + i) - top - norm)
        store_lanes(out + whole, live, last - norm)
    else:
        for i from 0 <= i < whole by LANES:
            store(out + i, load(out + i) * norm)
        store_lanes(out + whole, live, last_terms * norm)


cdef inline V fold(V *sums, Py_ssize_t used) noexcept nogil:
    """What sum_of_lanes() does within a vector, across the first `used` of LANES vectors."""
    cdef Py_ssize_t half = LANES // 2, i
    while half:
        for i in range(min(used, 2 * half) - half):
            sums[i] += sums[i + half]
        half //= 2
    return sums[0]


cdef void softmax_columns(bint logarithm, const Rows *rows) noexcept nogil:
    """For up to COLUMN_VECTORS vectors of rows, whose i-th elements are contiguous."""
    cdef V tops[COLUMN_VECTORS]
    cdef V norms[COLUMN_VECTORS]
    cdef V sums[COLUMN_VECTORS][LANES]
    cdef Pair totals[COLUMN_VECTORS]
    cdef Py_ssize_t count = rows.count, vectors = (count + LANES - 1) // LANES, start, end, i, v
    cdef const real *x
    cdef real *out
    cdef V terms
    for v in range(vectors):
        tops[v], totals[v] = splat(-<real>INFINITY), Pair(splat(0), splat(0))
    for i in range(rows.n):
        x = <real *>(rows.x + i * rows.x_step)
        for v in range(vectors):
            tops[v] = at_least(load_some(x + v * LANES, count - v * LANES, 0), tops[v])

    for start from 0 <= start < rows.n by BLOCK:
        end = min(start + BLOCK, rows.n)
        for i in range(start, end):
            x, out = <real *>(rows.x + i * rows.x_step), <real *>(rows.out + i * rows.out_step)
            for v in range(vectors):
                terms = exp_below_one(load_some(x + v * LANES, count - v * LANES, 0) - tops[v])
                if not logarithm:
                    store_some(out + v * LANES, count - v * LANES, terms)
                if i >= start + LANES:
                    terms += sums[v][i % LANES]
                sums[v][i % LANES] = terms
        for v in range(vectors):
            accumulate(&totals[v], fold(sums[v], end - start))

    for v in range(vectors):
        norms[v] = normaliser(logarithm, totals[v])
    for i in range(rows.n):
        x, out = <real *>(rows.x + i * rows.x_step), <real *>(rows.out + i * rows.out_step)
        for v in range(vectors):
            if logarithm:
                terms = load_some(x + v * LANES, count - v * LANES, 0) - tops[v] - norms[v]
            else:
                terms = load_some(out + v * LANES, count - v * LANES, 0) * norms[v]
            store_some(out + v * LANES, count - v * LANES, terms)


cdef void softmax_rows(bint logarithm, const Rows *rows) noexcept nogil:
    cdef Py_ssize_t row
    cdef real *x
    cdef real *out
    for row in range(rows.count):
        x, out = <real *>(rows.x + row * rows.x_row), <real *>(rows.out + row * rows.out_row)
        if logarithm:
            softmax_row(True, x, out, rows.n)
        else:
            softmax_row(False, x, out, rows.n)
