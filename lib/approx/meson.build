sources += files('graph.c', 'graph_value.c')
sources += files('approximator.c', 'families.c', 'linear.c', 'mlp.c', 'mlp_convolution.c',
                 'mlp_fused.c', 'read_out.c')
simd_sources += files('mlp_fused_simd.c', 'mlp_units_simd.c')
