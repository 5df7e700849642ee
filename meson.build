project(
  'warpfit',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  # Precompiled headers speed up a full build, but get in the way of ccache and clangd.
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized', 'b_pch=false'],
)

# Someone who builds through pip has read no list of requirements, so a failure gives the whole list.
lists = files('scripts/packages.d/build', 'scripts/packages.d/input')
packages = ' '.join(run_command('sed', 's/[ #].*//', lists, check: true).stdout().split())
how_to_build = f'''On Debian 12, Ubuntu 24.04 and later, run:
  sudo apt-get install @packages@
On an older system, use the wheel or the tarball, which need only glibc 2.28. See docs/installing.md.'''
if not add_languages('c', native: false, required: false)
  error('Warpfit needs a C compiler.\n' + how_to_build)
endif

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

# The program looks for the injected library in inject_dir, from the folder that holds its own.
datadir = get_option('datadir')
man_dir = get_option('mandir') / 'man1'
inject_dir = get_option('libdir') / 'warpfit'
inject_install_dir = inject_dir
if get_option('wheel')
  # meson-python would move libdir into site-packages, whose path varies. It makes datadir the folder
  # that holds bin, in a virtual environment as well as in ~/.local.
  datadir = get_option('datadir') / 'share'
  man_dir = datadir / 'man/man1'
  inject_dir = 'lib/warpfit'
  inject_install_dir = get_option('datadir') / inject_dir
endif

subdir('data')
subdir('core')
subdir('kernels')
subdir('ui')
subdir('app')
if get_option('tests')
  subdir('tests')
endif

install_data('README.md', 'CHANGELOG.md', 'LICENSE', install_dir: datadir / 'doc/warpfit')
install_subdir('docs', install_dir: datadir / 'doc/warpfit')
