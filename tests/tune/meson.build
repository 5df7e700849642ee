executable('print-footprint', 'print-footprint.c', dependencies: core_dep)

if cupti_headers_dep.found()
  executable(
    'simulated-program',
    'kernels.c',
    'simulated-program.c',
    dependencies: cupti_headers_dep,
    link_with: stand_in_driver,
    kwargs: unsanitized,
  )

  # The real command line over a simulated GPU, which comes before the real one in the link.
  executable(
    'warpfit-simulated',
    'kernels.c',
    'simulated-machine.c',
    objects: warpfit.extract_all_objects(recursive: false),
    dependencies: cli_deps,
  )
endif
