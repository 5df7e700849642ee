cli_sources = files(
  'cli/wf-bounds-command.c',
  'cli/wf-calc-command.c',
  'cli/wf-cli-check.c',
  'cli/wf-cli-console.c',
  'cli/wf-cli-load.c',
  'cli/wf-cli-options.c',
  'cli/wf-diff-command.c',
  'cli/wf-list-command.c',
  'cli/wf-main.c',
  'cli/wf-report-command.c',
  'cli/wf-validate-command.c',
)
cli_deps = [core_dep, kernels_dep]

warpfit = executable('warpfit', cli_sources, dependencies: cli_deps, install: true)

custom_target(
  output: 'warpfit.1',
  command: [find_program('../scripts/write_man_page.py'), warpfit],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

if ui_dep.found()
  warpfit_gui = executable('warpfit-gui', 'gui/main.c', dependencies: ui_dep, install: true)
  install_data(desktop_file, install_dir: datadir / 'applications')
  install_data(metainfo_file, install_dir: datadir / 'metainfo')
  install_subdir('../data/icons/hicolor', install_dir: datadir / 'icons')
  install_symlink('warpfit-gui.1', pointing_to: 'warpfit.1', install_dir: get_option('mandir') / 'man1')
endif
