unit_tests += {'results': executable('test-results', 'test-results.c', dependencies: core_dep)}

executable('print-ptx', 'print-ptx.c', dependencies: kernels_dep)
shared_module('old-driver', 'old-driver.c')

# The real command line over a simulated GPU, which comes before the real back end in the link.
executable(
  'warpfit-simulated',
  'simulated-gpu.c',
  objects: warpfit.extract_all_objects(recursive: false),
  dependencies: cli_deps,
)
