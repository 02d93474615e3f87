# ninja -C build reference
doxygen = find_program('doxygen', required: false)
if doxygen.found()
  run_target('reference', command: [doxygen, files('Doxyfile')],
             env: {'UNI_SOURCE': meson.project_source_root(), 'UNI_BUILD': meson.project_build_root(),
                   'UNI_VERSION': meson.project_version()})
endif
