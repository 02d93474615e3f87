/* Run-time choice of the instruction set.
 *
 * A file named *_simd.c is compiled once for each instruction set. It ends in one table of
 * functions, `const T UNI_PER_ISA(name) = {...};`. Its header says `UNI_DECLARE_PER_ISA(T, name);`
 * and callers take `UNI_FOR_THIS_CPU(name)`. */
#ifndef UNI_KERNEL_ISA_H
#define UNI_KERNEL_ISA_H

typedef enum uni_isa {
    UNI_ISA_BASELINE,
    UNI_ISA_AVX2,
    UNI_ISA_AVX512
} uni_isa;

/* The best that the processor has. The environment variable UNI_ISA (baseline, avx2) caps it. */
uni_isa uni_isa_in_use(void);

/* Blocks.
 *
 * Inside the library, a block of patterns is stored by variable: `block[i * lanes + p]` is
 * variable i of pattern p, so that a vector register holds one variable of several patterns
 * however narrow the system is. As a BLAS matrix it is lanes x variables. `lanes` is 1, for a
 * plain vector, or a multiple of UNI_LANE_GROUP; callers pad with copies of a real pattern. */
enum {
    UNI_LANE_GROUP = 8
};

#define UNI_JOIN_TOKENS(name, suffix) name##_##suffix
#define UNI_JOIN(name, suffix) UNI_JOIN_TOKENS(name, suffix)
#define UNI_PER_ISA(name) UNI_JOIN(name, UNI_ISA_SUFFIX)

#ifdef __x86_64__
#define UNI_DECLARE_PER_ISA(type, name)                                                            \
    extern const type name##_baseline, name##_avx2, name##_avx512
#define UNI_FOR_THIS_CPU(name)                                                                     \
    (uni_isa_in_use() == UNI_ISA_AVX512 ? &name##_avx512                                           \
     : uni_isa_in_use() == UNI_ISA_AVX2 ? &name##_avx2                                             \
                                        : &name##_baseline)
#else
#define UNI_DECLARE_PER_ISA(type, name) extern const type name##_baseline
#define UNI_FOR_THIS_CPU(name) (&name##_baseline)
#endif

#endif
