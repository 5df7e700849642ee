cli_sources = files(
  'cli/wf-bounds-command.c',
  'cli/wf-calc-command.c',
  'cli/wf-cli-check.c',
  'cli/wf-cli-console.c',
  'cli/wf-cli-load.c',
  'cli/wf-cli-options.c',
  'cli/wf-cli-present.c',
  'cli/wf-cli-program.c',
  'cli/wf-cli-ranks.c',
  'cli/wf-cli-relay.c',
  'cli/wf-cli-serve.c',
  'cli/wf-diff-command.c',
  'cli/wf-list-command.c',
  'cli/wf-main.c',
  'cli/wf-report-command.c',
  'cli/wf-trace-command.c',
  'cli/wf-tune-command.c',
  'cli/wf-validate-command.c',
)
cli_deps = [core_dep, kernels_dep]

warpfit = executable('warpfit', cli_sources, dependencies: cli_deps, install: true)

# It is built here to lie beside the program. It runs inside other people's programs, which have
# no sanitizer's runtime, and its thread outlives any attempt to unload it.
if cupti_headers_dep.found()
  shared_library(
    'warpfit-inject',
    inject_sources,
    include_directories: [core_include, kernels_include],
    dependencies: [cupti_headers_dep, dependency('threads'), dependency('dl')],
    c_args: '-fno-sanitize=all',
    link_args: ['-fno-sanitize=all', '-Wl,-z,nodelete'],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: inject_install_dir,
  )
endif

# In a cross build, the property "runner" is the command that runs what was built.
runner = meson.get_external_property('runner', [])
custom_target(
  output: 'warpfit.1',
  command: [find_program('../scripts/write_man_page.py'), runner, warpfit],
  capture: true,
  install: true,
  install_dir: man_dir,
)

if ui_dep.found()
  warpfit_gui = executable('warpfit-gui', 'gui/main.c', dependencies: ui_dep, install: true)
  install_data(desktop_file, install_dir: datadir / 'applications')
  install_data(metainfo_file, install_dir: datadir / 'metainfo')
  install_subdir('../data/icons/hicolor', install_dir: datadir / 'icons')
  install_symlink('warpfit-gui.1', pointing_to: 'warpfit.1', install_dir: man_dir)
endif
