project(
  'warpfit',
  'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  # Precompiled headers speed up a full build, but get in the way of ccache and clangd.
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized', 'b_pch=false'],
)

cc = meson.get_compiler('c')
app_id = 'io.github.warpfit.Warpfit'
standalone = get_option('standalone')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DWF_VERSION="@0@"'.format(meson.project_version()),
  '-DWF_APP_ID="@0@"'.format(app_id),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

subdir('data')
subdir('core')
subdir('kernels')
subdir('ui')
subdir('app')
subdir('tests')

install_data('README.md', 'CHANGELOG.md', 'LICENSE', install_dir: datadir / 'doc/warpfit')
install_subdir('docs', install_dir: datadir / 'doc/warpfit')
