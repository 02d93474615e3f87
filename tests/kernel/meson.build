suites += ['blas', 'block', 'vector']
isa_suites += ['blas', 'block', 'vector']

foreach name, flags : instruction_sets
  suite_dependencies += declare_dependency(link_with: static_library(
    'functions-' + name, vector_functions, include_directories: private_headers,
    c_args: flags + ['-DUNI_ISA_SUFFIX=' + name, '-ffp-contract=fast']))
endforeach
