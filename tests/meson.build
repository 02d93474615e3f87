# Each folder lists its Check suites in `suites`. All are linked against the library's objects,
# so that they can reach its private functions.
test_support = declare_dependency(
  link_with: static_library('test-support', 'support/main.c', 'support/specimens.c',
                            'support/systems.c',
                            dependencies: [check, uni_internal_dep]),
  include_directories: include_directories('.'),
  dependencies: [check, uni_internal_dep])

foreach folder : folders + ['export', 'command']
  suites = []
  suite_dependencies = []
  subdir(folder)
  foreach name : suites
    test(name,
      executable('test-@0@-@1@'.format(folder, name), folder / name + '.c',
                 dependencies: [test_support, suite_dependencies]),
      suite: folder, timeout: 600)
  endforeach
endforeach
