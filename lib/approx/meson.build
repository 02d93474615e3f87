sources += files('graph.c', 'graph_value.c')
