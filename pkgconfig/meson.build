import('pkgconfig').generate(libuni,
  name: 'uni', description: 'Universal numerical integrator: learn, simulate and control systems')
