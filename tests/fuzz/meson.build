# Every build compiles the targets. Only that of scripts/build-sanitized can link them.
fuzzes = '-fsanitize=fuzzer-no-link' in get_option('c_args')

foreach name : ['binary', 'capture', 'log', 'ptx', 'table']
  build_target(
    'fuzz-' + name,
    'fuzz.c',
    'fuzz-' + name + '.c',
    target_type: fuzzes ? 'executable' : 'static_library',
    dependencies: core_dep,
    link_args: fuzzes ? ['-fsanitize=fuzzer'] : [],
  )
endforeach
