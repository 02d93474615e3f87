# Each language is tested as its users have it: against an installed copy, outside the checkout.
if is_installable and get_option('default_library') != 'static'
  languages = {'cpp': [], 'fortran': []}
  if host_python.found()
    languages += {'python': [host_python.full_path()]}
  endif
  foreach name, arguments : languages
    test(name, staged, args: [files(name + '.sh'), arguments], env: staging,
         depends: installed_targets,
         suite: 'hosts', timeout: 600)
  endforeach
endif
