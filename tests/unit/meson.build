foreach name : ['model']
  unit_tests += {name: executable('test-' + name, 'test-' + name + '.c', dependencies: core_dep)}
endforeach
