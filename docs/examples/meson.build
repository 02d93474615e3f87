# Each example is a test: it checks its own result.
examples = []

foreach name : examples
  test(name, executable('example-' + name, name + '.c', dependencies: [uni_dep, libm]),
       suite: 'examples', timeout: 600)
endforeach
