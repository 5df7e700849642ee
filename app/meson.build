cli_sources = files()
cli_deps = [core_dep]
gui_sources = files()
subdir('validate')
subdir('gui')

if gui_sources.length() > 0
  warpfit_gui = executable('warpfit-gui', gui_sources, dependencies: ui_dep, install: true)
endif
