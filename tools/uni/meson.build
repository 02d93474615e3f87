libcsv = cc.find_library('csv', has_headers: 'csv.h')
zlib = dependency('zlib', version: '>=1.2.9')
expat = dependency('expat')
libdl = cc.find_library('dl', required: false)

module_folder = get_option('libdir') / 'uni'
matio = dependency('matio', required: get_option('matio'))
matlab_module = []
if matio.found()
  matlab_module = shared_module('uni-matlab', 'table/matlab_module.c', name_prefix: '',
    dependencies: [matio, zlib], install: true, install_dir: module_folder)
endif
zip_module = []
if libzip.found()
  zip_module = shared_module('uni-zip', 'table/zip_module.c', name_prefix: '',
    dependencies: libzip, install: true, install_dir: module_folder)
endif

# What reads, writes and draws. The tests and the benchmarks use it too.
command_parts = static_library('command-parts', '../../lib/base/draft.c',
  files(
    'common/arena.c', 'common/failure.c', 'common/input.c', 'common/output.c',
    'draw/chart.c', 'draw/marks.c', 'draw/scale.c',
    'table/archive.c', 'table/arrays.c', 'table/cell.c', 'table/clock_jumps.c', 'table/comments.c',
    'table/formats.c', 'table/header.c', 'table/matlab.c', 'table/module.c', 'table/numpy.c',
    'table/order.c', 'table/origin.c', 'table/read.c', 'table/recording.c', 'table/records.c',
    'table/results.c', 'table/sections.c', 'table/separator.c', 'table/sheets.c',
    'table/spelling.c', 'table/stamps.c', 'table/table.c', 'table/widen.c', 'table/words.c',
    'table/workbook.c', 'table/workbook_sheet.c', 'table/xml.c',
    'text/calendar.c', 'text/date_scan.c', 'text/number.c',
  ),
  c_args: ['-DMODULE_FOLDER="@0@"'.format(get_option('prefix') / module_folder),
           '-DMODULE_FOLDER_FROM_BIN="@0@"'.format('..' / module_folder)],
  include_directories: [public_headers, '../../lib'], dependencies: [libcsv, zlib, expat, libm])
command_parts_dep = declare_dependency(
  link_with: command_parts, include_directories: ['.', public_headers, '../../lib'],
  dependencies: [libcsv, zlib, expat, libdl, libm])

command_sources = files(
  'main.c',
  'cli/blas_threads.c', 'cli/command.c', 'cli/completion.c', 'cli/deliver.c', 'cli/equations.c',
  'cli/initial_value.c', 'cli/logs.c', 'cli/manual.c', 'cli/operand.c', 'cli/progress.c',
  'cli/setting.c', 'cli/summary.c', 'cli/tolerance.c', 'cli/training.c',
  'commands/analyse.c', 'commands/control.c', 'commands/export.c', 'commands/fit.c',
  'commands/fit_equations.c', 'commands/info.c', 'commands/learn.c', 'commands/simulate.c',
  'commands/validate.c',
  'loop/connect.c', 'loop/names.c', 'loop/plant.c', 'loop/report.c', 'loop/run.c',
  'loop/schedule.c', 'loop/summary.c', 'loop/tuning.c',
  'show/analysis.c', 'show/analysis_report.c', 'show/analysis_summary.c', 'show/analysis_tables.c',
  'show/assessment.c', 'show/assessment_report.c', 'show/choice.c', 'show/contents.c',
  'show/description.c', 'show/estimates.c', 'show/faults.c', 'show/page.c', 'show/paths.c',
  'show/prediction.c', 'show/report.c', 'show/report_charts.c', 'show/scores.c', 'show/system.c',
  'show/text_table.c',
)

# libuni-export is loaded on demand, unless there is only a static one.
linked_export = []
if libzip.found() and get_option('default_library') == 'static'
  linked_export = declare_dependency(dependencies: uni_export_dep, compile_args: '-DLINKED_EXPORT')
endif

uni_command = executable('uni', command_sources,
  dependencies: [command_parts_dep, uni_dep, linked_export, jansson], install: true)

# The command writes its own manual page and completions.
if meson.can_run_host_binaries()
  datadir = get_option('datadir')
  foreach page : [
    ['uni.1', ['--manual'], get_option('mandir') / 'man1'],
    ['uni.bash', ['--completion', 'bash'], datadir / 'bash-completion/completions'],
    ['_uni', ['--completion', 'zsh'], datadir / 'zsh/vendor-completions'],
    ['uni.fish', ['--completion', 'fish'], datadir / 'fish/vendor_completions.d'],
  ]
    custom_target(page[0], output: page[0], command: [uni_command, page[1]], capture: true,
                  install: true, install_dir: page[2])
  endforeach
endif
