sources += files('graph.c', 'graph_value.c')
sources += files('approximator.c', 'families.c', 'linear.c', 'mlp.c', 'read_out.c')
simd_sources += files('mlp_simd.c')
