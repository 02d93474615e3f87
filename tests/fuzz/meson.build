# Each target replays the inputs kept in cases/. The script `run` links them with libFuzzer instead.
foreach name : ['model', 'table', 'workbook', 'numpy', 'equations']
  target = static_library('fuzz-' + name, name + '.c', dependencies: command_parts_dep)
  needs = [uni_internal_dep, command_parts_dep]
  if get_option('fuzz')
    executable('fuzz-' + name, link_whole: target, link_args: '-fsanitize=fuzzer', dependencies: needs)
  else
    test(name, executable('replay-' + name, 'replay.c', link_with: target, dependencies: needs),
         args: meson.current_source_dir() / 'cases' / name / '*', suite: 'fuzz', timeout: 600)
  endif
endforeach
