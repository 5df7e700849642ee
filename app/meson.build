cli_sources = files(
  'wf-bounds-command.c',
  'wf-calc-command.c',
  'wf-cli-check.c',
  'wf-cli-console.c',
  'wf-cli-load.c',
  'wf-cli-options.c',
  'wf-diff-command.c',
  'wf-list-command.c',
  'wf-main.c',
  'wf-pending.c',
  'wf-report-command.c',
)
cli_deps = [core_dep]
gui_sources = files()
subdir('validate')
subdir('gui')

warpfit = executable(
  'warpfit',
  cli_sources,
  dependencies: cli_deps,
  install: true,
)

if gui_sources.length() > 0
  warpfit_gui = executable('warpfit-gui', gui_sources, dependencies: ui_dep, install: true)
endif
