import('pkgconfig').generate(libuni,
  name: 'uni', description: 'Universal numerical integrator: learn, simulate and control systems')
if libzip.found()
  import('pkgconfig').generate(libuni_export,
    name: 'uni-export', description: 'Export libuni models as C, FMU or ONNX', requires: libuni)
endif
