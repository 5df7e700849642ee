expect_lib = static_library('expect', 'expect.c', dependencies: core_dep)

foreach name : ['corpus']
  program = executable(
    'test-' + name,
    'test-' + name + '.c',
    dependencies: core_dep,
    link_with: expect_lib,
  )
  unit_tests += {'input-' + name: program}
endforeach
