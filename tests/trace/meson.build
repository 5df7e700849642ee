unit_tests += {
  'distribution': executable('test-distribution', 'test-distribution.c', dependencies: core_dep),
}

# Python loads these, and has no sanitizer's runtime.
if cupti_headers_dep.found()
  unsanitized = {'c_args': '-fno-sanitize=all', 'link_args': '-fno-sanitize=all'}
  stand_in_driver = shared_library(
    'cuda',
    'stand-in-cupti.c',
    'stand-in-driver.c',
    'stand-in-graphs.c',
    'stand-in-memory.c',
    'stand-in-streams.c',
    dependencies: [cupti_headers_dep, dependency('threads'), dependency('dl')],
    soversion: 1,
    kwargs: unsanitized,
  )
  shared_library(
    'cupti',
    'stand-in-version.c',
    dependencies: cupti_headers_dep,
    link_with: stand_in_driver,
    soversion: 13,
    kwargs: unsanitized,
  )
endif
