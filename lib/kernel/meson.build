sources += files('blas.c', 'cholesky.c', 'isa.c', 'provider.c')
simd_sources += files('block_simd.c', 'gram_simd.c')
sources += files('lu.c')
sources += files('eigen.c')
