sources += files('blas.c', 'cholesky.c', 'eigen.c', 'isa.c', 'lu.c', 'provider.c', 'svd.c')
simd_sources += files('block_simd.c', 'gram_simd.c')
