sources += files(
  'compile.c',
  'cursor.c',
  'declaration.c',
  'expression.c',
  'graph.c',
  'jacobian.c',
  'reader.c',
  'rewrite.c',
)
