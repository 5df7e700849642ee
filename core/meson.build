# Each is looked for before any is required, so that one message names all that are missing.
optional = {'required': false, 'static': standalone}
libraries = {
  'GLib 2.74': dependency('glib-2.0', version: '>= 2.74', kwargs: optional),
  'jansson': dependency('jansson', kwargs: optional),
  'libcsv': cc.find_library('csv', has_headers: 'csv.h', kwargs: optional),
  'libiberty': cc.find_library('iberty', has_headers: 'libiberty/demangle.h', required: false, static: true),
  'yajl': cc.find_library(standalone ? 'yajl_s' : 'yajl', has_headers: 'yajl/yajl_parse.h', kwargs: optional),
}
foreach name : ['libdw', 'libelf', 'liblz4', 'libzstd', 'zlib']
  libraries += {name: dependency(name, kwargs: optional)}
endforeach

core_deps = []
missing = []
foreach name, library : libraries
  core_deps += library
  missing += library.found() ? [] : name
endforeach
if missing.length() > 0
  error('Warpfit needs the development files of @0@.\n@1@'.format(', '.join(missing), how_to_build))
endif
core_deps += cc.find_library('m')

# A folder may include only those before it, which scripts/check_includes.py holds it to.
core_sources = []
subdir('base')
subdir('hardware')
subdir('kernel')
subdir('toolchain')
subdir('project')
subdir('input')
subdir('advice')
subdir('gate')
subdir('job')
subdir('validate')
subdir('trace')
subdir('capture')
subdir('replay')
subdir('tune')
subdir('output')

core_include = include_directories('.')
core_lib = static_library(
  'warpfit-core',
  core_sources,
  tables_source,
  c_pch: '../scripts/pch/core.h',
  include_directories: core_include,
  dependencies: core_deps,
)
core_dep = declare_dependency(
  link_with: core_lib,
  include_directories: core_include,
  dependencies: core_deps,
)
