embed = find_program('../scripts/embed')

tables_source = custom_target(
  input: ['architectures.csv', 'gpus.csv', 'report.schema.json'],
  output: 'wf-tables.c',
  command: [embed, 'wf_', '@INPUT@'],
  capture: true,
)

datadir = get_option('datadir')
install_data('report.schema.json', 'architectures.csv', install_dir: datadir / 'warpfit')
install_subdir('examples', install_dir: datadir / 'warpfit')
install_data(
  'cmake/warpfit-check.cmake',
  'cmake/warpfit-config.cmake',
  install_dir: datadir / 'cmake/warpfit',
)
configure_file(
  input: 'cmake/warpfit-config-version.cmake.in',
  output: 'warpfit-config-version.cmake',
  configuration: {'version': meson.project_version()},
  install_dir: datadir / 'cmake/warpfit',
)
install_data('completions/_warpfit', install_dir: datadir / 'zsh/vendor-completions')
install_data(
  'completions/warpfit.bash',
  rename: 'warpfit',
  install_dir: datadir / 'bash-completion/completions',
)

desktop_file = files(app_id + '.desktop')
metainfo_file = files(app_id + '.metainfo.xml')
