sources += files('graph.c')
sources += files('approximator.c', 'families.c', 'linear.c', 'mlp.c', 'mlp_propose.c', 'mlp_convolution.c',
                 'mlp_fused.c', 'read_out.c')
simd_sources += files('mlp_narrow_simd.c', 'mlp_single_simd.c', 'mlp_units_simd.c')
sources += files('custom.c', 'equation.c', 'fuzzy.c', 'local.c', 'local_start.c', 'monomials.c',
                 'neighbours.c', 'polynomial.c', 'polynomial_start.c', 'radial.c', 'selection.c')
simd_sources += files('local_simd.c', 'polynomial_simd.c')
sources += files('least_squares.c', 'rule_tables.c', 'svr.c', 'svr_choose.c', 'svr_dual.c', 'svr_exchange.c', 'svr_start.c')
simd_sources += files('svr_simd.c')
