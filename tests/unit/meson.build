unit_tests = ['model']

foreach name : unit_tests
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: core_dep)
  test(name, program, env: test_env, protocol: 'tap', suite: 'unit', timeout: 600)
endforeach
