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
  'wf-report-command.c',
)
cli_deps = [core_dep]
gui_sources = files()
subdir('validate')
subdir('gui')

warpfit = executable('warpfit', cli_sources, dependencies: cli_deps, install: true)

custom_target(
  output: 'warpfit.1',
  command: [find_program('../scripts/write_man_page.py'), warpfit],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

if gui_sources.length() > 0
  warpfit_gui = executable('warpfit-gui', gui_sources, dependencies: ui_dep, install: true)
  install_data(desktop_file, install_dir: datadir / 'applications')
  install_data(metainfo_file, install_dir: datadir / 'metainfo')
  install_subdir('../data/icons/hicolor', install_dir: datadir / 'icons')
  install_symlink('warpfit-gui.1', pointing_to: 'warpfit.1', install_dir: get_option('mandir') / 'man1')
endif
