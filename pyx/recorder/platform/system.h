/* Everything that the recorder needs from Linux. Elsewhere it counts no page faults and sees no
 * BLAS calls. */
#include <sys/mman.h>
#include <stdlib.h>
#include <unistd.h>

#if defined(__GLIBC__) && !defined(WL_NO_LINUX)
#include <malloc.h>

/* The free bytes in malloc's heap that lie below its top, and where the top starts. The counts
 * wrap at 4 GB, but a wheel must load on a glibc that has no mallinfo2. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
static int64_t wl_heap_holes(char **top) {
    struct mallinfo heap = mallinfo();
    *top = (char *)sbrk(0) - (unsigned)heap.keepcost;
    return (unsigned)heap.fordblks - (unsigned)heap.keepcost;
}
#pragma GCC diagnostic pop
#else
#define wl_heap_holes(top) (*(top) = NULL, 0)
#endif

typedef int (*wl_library_filter)(const char *path);
typedef void (*wl_import_visitor)(const char *symbol, void **where);

#if defined(__linux__) && !defined(WL_NO_LINUX)
#include <link.h>
#include <sys/resource.h>

#define wl_prefer_huge_pages(memory, size) madvise(memory, size, MADV_HUGEPAGE)

static int64_t wl_page_faults(void) {
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) ? -1 : usage.ru_minflt + usage.ru_majflt;
}

static const ElfW(Phdr) *wl_segment(struct dl_phdr_info *image, uint32_t type, uintptr_t address) {
    for (const ElfW(Phdr) *s = image->dlpi_phdr; s < image->dlpi_phdr + image->dlpi_phnum; s++)
        if (s->p_type == type && (!address || address - image->dlpi_addr - s->p_vaddr < s->p_memsz))
            return s;
    return NULL;
}

static int wl_sealed_in(struct dl_phdr_info *image, uintptr_t address) {
    const ElfW(Phdr) *relro = wl_segment(image, PT_GNU_RELRO, address);
    /* The loader leaves a last, partial page writable: it holds ordinary data too. */
    return relro && address < ((image->dlpi_addr + relro->p_vaddr + relro->p_memsz) & -getpagesize());
}

typedef struct { uintptr_t address; const char *path; int sealed; } wl_place;

static int wl_find_place(struct dl_phdr_info *image, size_t size, void *wanted) {
    wl_place *place = wanted;
    if (!wl_segment(image, PT_LOAD, place->address)) return 0;
    place->path = image->dlpi_name;
    place->sealed = wl_sealed_in(image, place->address);
    return 1;
}

/* The path of the loaded library that holds `address`, or NULL. `sealed` says that the address
 * is read-only once its library has loaded. */
static const char *wl_locate(void *address, int *sealed) {
    wl_place place = {(uintptr_t)address, NULL, 0};
    if (address) dl_iterate_phdr(wl_find_place, &place);
    *sealed = place.sealed;
    return place.path;
}

typedef struct { wl_library_filter wanted; wl_import_visitor visit; } wl_import_walk;

static int wl_walk_imports(struct dl_phdr_info *image, size_t size, void *argument) {
    wl_import_walk *walk = argument;
    const ElfW(Phdr) *dynamic = wl_segment(image, PT_DYNAMIC, 0);
    if (!dynamic || !walk->wanted(image->dlpi_name)) return 0;
    uintptr_t base = image->dlpi_addr, tags[DT_JMPREL + 1] = {0};
    for (const ElfW(Dyn) *d = (void *)(base + dynamic->p_vaddr); d->d_tag; d++)
        if ((size_t)d->d_tag <= DT_JMPREL) tags[d->d_tag] = d->d_un.d_val;
    /* glibc relocates these addresses, and musl does not. */
#define WL_TAG(tag) ((void *)(tags[tag] < base ? base + tags[tag] : tags[tag]))
    const int tables[2][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    for (int t = 0; t < 2; t++) {
        const ElfW(Rela) *relocation = WL_TAG(tables[t][0]);
        for (size_t n = tags[tables[t][1]] / sizeof *relocation; n--; relocation++) {
            const ElfW(Sym) *symbol = (ElfW(Sym) *)WL_TAG(DT_SYMTAB) + ELF64_R_SYM(relocation->r_info);
            uintptr_t where = base + relocation->r_offset;
            if (symbol->st_name && symbol->st_shndx == SHN_UNDEF && !relocation->r_addend)
                walk->visit((char *)WL_TAG(DT_STRTAB) + symbol->st_name, (void **)where);
        }
    }
    return 0;
}

/* Visit each pointer through which a wanted library calls another, as it lies in memory. */
static void wl_each_import(wl_library_filter wanted, wl_import_visitor visit) {
    wl_import_walk walk = {wanted, visit};
    dl_iterate_phdr(wl_walk_imports, &walk);
}
#else
#include <dlfcn.h>

#define wl_prefer_huge_pages(memory, size) 0
#define wl_page_faults() -1
#define wl_each_import(wanted, visit) ((void)(wanted), (void)(visit))

#ifdef __APPLE__
#include <mach-o/getsect.h>

static int wl_sealed_in(const void *header, uintptr_t address) {
    unsigned long size = 0;
    uint8_t *start = getsegmentdata(header, "__DATA_CONST", &size);
    return start && address - (uintptr_t)start < size;
}
#else
#define wl_sealed_in(header, address) 0
#endif

static const char *wl_locate(void *address, int *sealed) {
    Dl_info found;
    int is_loaded = dladdr(address, &found);
    *sealed = is_loaded && wl_sealed_in(found.dli_fbase, (uintptr_t)address);
    return is_loaded ? found.dli_fname : NULL;
}
#endif
