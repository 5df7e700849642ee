embed = find_program('../scripts/embed')

tables_source = custom_target(
  input: ['architectures.csv', 'gpus.csv'],
  output: 'wf-tables.c',
  command: [embed, 'wf_', '@INPUT@'],
  capture: true,
)

install_data('report.schema.json', 'architectures.csv', install_dir: datadir / 'warpfit')
# It credits the sources of the tables, and the manual links to it.
install_data('README.md', install_dir: datadir / 'doc/warpfit/data')
install_subdir('examples', install_dir: datadir / 'warpfit')
install_data(
  'cmake/warpfit-check.cmake',
  'cmake/warpfit-config.cmake',
  install_dir: datadir / 'cmake/warpfit',
)
version_data = {'version': meson.project_version()}
configure_file(
  input: 'cmake/warpfit-config-version.cmake.in',
  output: 'warpfit-config-version.cmake',
  configuration: version_data,
  install_dir: datadir / 'cmake/warpfit',
)
configure_file(
  input: 'completions/_warpfit',
  output: '_warpfit',
  configuration: version_data,
  install_dir: datadir / 'zsh/vendor-completions',
)
configure_file(
  input: 'completions/warpfit.bash',
  output: 'warpfit',
  configuration: version_data,
  install_dir: datadir / 'bash-completion/completions',
)

desktop_file = files(app_id + '.desktop')
metainfo_file = files(app_id + '.metainfo.xml')
