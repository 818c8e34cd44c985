"""NumPy's native functions that count as ops, beside ufuncs, indexing and BLAS.

An entry that this NumPy lacks is passed over. In "name:op", `op` is what the profile calls it.
"""

from whichloop._recorder import Style

_FUNCTIONS = {
    Style.PLAIN: """
        arange empty empty_like zeros fromiter fromfile fromstring _load_from_filelike:loadtxt
        where dot vdot inner correlate correlate2:correlate count_nonzero bincount
        interp interp_complex:interp packbits unpackbits ravel_multi_index unravel_index
        _unique_hash:unique _vec_string:strings compare_chararrays datetime_as_string
        busday_count busday_offset is_busday
    """,
    Style.SEQUENCE: "concatenate lexsort",
    Style.WITH_TEXT: "c_einsum:einsum",
    Style.IN_PLACE: "copyto putmask _place:place",
    Style.MAY_VIEW: "array ascontiguousarray asfortranarray",
    Style.MAY_VIEW | Style.VIEW_IF_ARRAY: "asarray asanyarray",
}

_METHODS = {
    Style.PLAIN: """
        argmax argmin nonzero dot repeat compress copy __copy__:copy __deepcopy__:copy flatten
        byteswap tobytes tofile tolist
    """,
    Style.SEQUENCE: "choose",
    Style.SIZED_BY_RESULT: "take searchsorted",
    Style.WITH_TEXT: "argsort argpartition",
    Style.WITH_TEXT | Style.IN_PLACE: "sort partition",
    Style.IN_PLACE: "fill",
    Style.IN_PLACE | Style.SIZED_BY_RESULT: "put",
    Style.MAY_VIEW: "astype",
    Style.MAY_VIEW | Style.VIEW_IF_C_ORDER: "reshape ravel",
}

_RANDOM = {
    Style.OPAQUE: """
        beta binomial bytes chisquare choice dirichlet exponential f gamma geometric gumbel
        hypergeometric integers laplace logistic lognormal logseries multinomial
        multivariate_hypergeometric multivariate_normal negative_binomial noncentral_chisquare
        noncentral_f normal pareto permutation permuted poisson power rand randint randn random
        random_sample rayleigh standard_cauchy standard_exponential standard_gamma standard_normal
        standard_t triangular uniform vonmises wald weibull zipf
    """,
    Style.OPAQUE | Style.IN_PLACE: "shuffle",
}

# Positional parameters, by op and without `self`. The recorder keeps those whose names it knows.
_PARAMETERS = {
    **dict.fromkeys(("empty", "zeros"), "shape dtype order"),
    **dict.fromkeys(("array", "asarray", "asanyarray", "ascontiguousarray"), "object dtype"),
    **dict.fromkeys(("argmax", "argmin"), "axis out"),
    **dict.fromkeys(("sort", "argsort"), "axis kind order"),
    **dict.fromkeys(("partition", "argpartition"), "kth axis kind order"),
    **dict.fromkeys(("copy", "flatten", "ravel"), "order"),
    "empty_like": "prototype dtype order subok shape",
    "concatenate": "arrays axis out",
    "lexsort": "keys axis",
    "copyto": "dst src casting where",
    "correlate": "a v mode",
    "bincount": "x weights minlength",
    "take": "indices axis out mode",
    "repeat": "repeats axis",
    "compress": "condition axis out",
    "searchsorted": "v side",
    "astype": "dtype order casting subok copy",
    "random.random": "size dtype out",
    "random.standard_normal": "size dtype out",
    "random.choice": "a size replace p axis",
    **dict.fromkeys(("random.normal", "random.uniform", "random.integers"), "low high size"),
}

Entry = tuple[str | None, str, str, int, list[str]]


def _entries(
    holder: str | None, table: dict[Style, str], prefix: str = "", common: Style = Style.PLAIN
) -> list[Entry]:
    return [
        (holder, word.partition(":")[0], op, style | common, _PARAMETERS.get(op, "").split())
        for style, words in table.items()
        for word in words.split()
        for op in [prefix + word.rpartition(":")[2]]
    ]


# By module: (class or None, attribute, op, style, parameters).
OPS = {
    "numpy._core._multiarray_umath": [
        *_entries(None, _FUNCTIONS),
        *_entries("ndarray", _METHODS, common=Style.METHOD),
    ],
    "numpy.random._generator": _entries("Generator", _RANDOM, "random."),
    "numpy.random.mtrand": _entries("RandomState", _RANDOM, "random."),
}

# NumPy's private ufuncs whose public name is not just theirs without the underscore.
PUBLIC_NAMES = {
    "_arg": "angle",
    "_expandtabs_length": "expandtabs",
    **{f"_{side}partition_index": f"strings.{side}partition" for side in ("", "r")},
    **{f"_{side}partition": f"strings.{side}partition" for side in ("", "r")},
    **{
        f"_{side}strip_{what}": f"{side}strip"
        for side in ("", "l", "r")
        for what in ("chars", "whitespace")
    },
    "minimummaximum": "minmax",
}

# Modules whose gufuncs are reported under the public function that calls them.
GUFUNC_FAMILIES = {"numpy.linalg._umath_linalg": "linalg", "numpy.fft._pocketfft_umath": "fft"}
