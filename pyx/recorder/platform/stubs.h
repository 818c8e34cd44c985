/* Distinct entry points, so that a patched pointer knows which hook it belongs to.
 *
 * Stub i jumps to the handler of wl_hooks[i] and leaves the caller's arguments where they are.
 * A narrow stub passes the hook as the sixth integer argument. That covers ufunc loops,
 * vectorcalls, C methods, type slots and allocators, which all take fewer. A wide stub is for BLAS
 * and LAPACK, which take dozens: it passes the hook's index as the eighth floating-point argument.
 *
 * The assembler writes these in milliseconds, where a compiler would take many seconds. */
#define WL_STUBS 16384
#define WL_STUB_BYTES 32

typedef void *(*wl_function)(void *, void *, void *, void *, void *);

/* Each points to a struct whose first member is the handler. */
__attribute__((used, visibility("hidden"))) void *wl_hooks[WL_STUBS] __asm__("wl_hooks");

#define WL_TEXT(x) #x
#define WL_TABLE(name, count, body) \
    __asm__(".text\n.balign 32\n" #name ":\n.cfi_startproc\n.set wl_i, 0\n" \
            ".rept " WL_TEXT(count) "\n" body ".balign 32\n.set wl_i, wl_i + 1\n.endr\n" \
            ".cfi_endproc\n"); \
    extern char name[] __asm__(#name) __attribute__((visibility("hidden")));

#if defined(__x86_64__)
WL_TABLE(wl_narrow_stubs, WL_STUBS,
         "endbr64\nmovq wl_hooks + 8 * wl_i(%rip), %r9\njmp *(%r9)\n")
WL_TABLE(wl_wide_stubs, WL_STUBS,
         "endbr64\nmovl $wl_i, %r11d\ncvtsi2sd %r11, %xmm7\n"
         "movq wl_hooks + 8 * wl_i(%rip), %r11\njmp *(%r11)\n")
#elif defined(__aarch64__)
#ifdef __APPLE__
#define WL_LOAD_HOOK(to) "adrp " to ", wl_hooks@PAGE\nadd " to ", " to ", wl_hooks@PAGEOFF\n"
#else
#define WL_LOAD_HOOK(to) "adrp " to ", wl_hooks\nadd " to ", " to ", :lo12:wl_hooks\n"
#endif
WL_TABLE(wl_narrow_stubs, WL_STUBS,
         "hint 34\nmov x16, #wl_i\n" WL_LOAD_HOOK("x5")
         "ldr x5, [x5, x16, lsl 3]\nldr x16, [x5]\nbr x16\n")
WL_TABLE(wl_wide_stubs, WL_STUBS,
         "hint 34\nmov x16, #wl_i\nscvtf d7, x16\n" WL_LOAD_HOOK("x17")
         "ldr x17, [x17, x16, lsl 3]\nldr x16, [x17]\nbr x16\n")
#else
#error "whichloop runs on x86-64 and aarch64"
#endif

/* The handlers of wide stubs. They hand on 6, 16 or 40 integer arguments: the fewer, the quicker.
 * No LAPACK routine takes more, with its hidden string lengths. The surplus words are the caller's
 * stack, and go unused. */
#define WL_6(m) m(a0), m(a1), m(a2), m(a3), m(a4), m(a5)
#define WL_8(m, n) m(n##0), m(n##1), m(n##2), m(n##3), m(n##4), m(n##5), m(n##6), m(n##7)
#define WL_16(m) WL_8(m, a), WL_8(m, b)
#define WL_40(m) WL_16(m), WL_8(m, c), WL_8(m, d), WL_8(m, e)
#define WL_PARAMETER(name) intptr_t name
#define WL_ARGUMENT(name) name

/* The recorder defines these. */
static inline void *wl_enter_routine(void *hook, const intptr_t *words, void **token);
static inline void wl_leave_routine(void *token);

/* The last parameters are the words among which the sizes may stand. */
#define WL_HANDLER(name, each_word, ...) \
    static double name(each_word(WL_PARAMETER), double f0, double f1, double f2, double f3, \
                       double f4, double f5, double f6, double index) { \
        const intptr_t words[] = {__VA_ARGS__}; \
        void *token = NULL; \
        double (*routine)(each_word(WL_PARAMETER), double, double, double, double) = \
            wl_enter_routine(wl_hooks[(int)index], words, &token); \
        double result = routine(each_word(WL_ARGUMENT), f0, f1, f2, f3); \
        if (token) wl_leave_routine(token); \
        return result; \
    }
WL_HANDLER(wl_handler_of_6, WL_6, a0)
WL_HANDLER(wl_handler_of_16, WL_16, WL_8(WL_ARGUMENT, a))
WL_HANDLER(wl_handler_of_40, WL_40, a0)
