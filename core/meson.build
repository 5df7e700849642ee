glib_dep = dependency('glib-2.0', version: '>= 2.74', static: standalone)
jansson_dep = dependency('jansson', static: standalone)
core_deps = [
  glib_dep,
  jansson_dep,
  cc.find_library('csv', has_headers: 'csv.h', static: standalone),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h', static: true),
  cc.find_library(standalone ? 'yajl_s' : 'yajl', has_headers: 'yajl/yajl_parse.h', static: standalone),
  cc.find_library('m'),
]

foreach library : ['libdw', 'libelf', 'liblz4', 'libzstd', 'zlib']
  core_deps += dependency(library, static: standalone)
endforeach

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
