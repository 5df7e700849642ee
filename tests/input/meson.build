expect_lib = static_library('expect', 'damage.c', 'expect.c', dependencies: core_dep)

foreach name : ['corpus', 'damage', 'logs', 'tables']
  program = executable(
    'test-' + name,
    'test-' + name + '.c',
    c_args: get_option('b_sanitize') == 'none' ? [] : '-DWF_SANITIZED',
    dependencies: core_dep,
    link_with: expect_lib,
  )
  unit_tests += {'input-' + name: program}
endforeach
