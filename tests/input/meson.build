expect_lib = static_library('expect', 'damage.c', 'expect.c', dependencies: core_dep)

foreach name : ['corpus', 'damage', 'logs', 'tables']
  program = executable(
    'test-' + name,
    'test-' + name + '.c',
    dependencies: core_dep,
    link_with: expect_lib,
  )
  unit_tests += {'input-' + name: program}
endforeach
