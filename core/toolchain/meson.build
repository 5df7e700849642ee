core_sources += files(
  'wf-compiler.c',
  'wf-scratch.c',
)
