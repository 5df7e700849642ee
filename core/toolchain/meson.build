core_sources += files(
  'wf-compiler.c',
  'wf-ptx-text.c',
  'wf-scratch.c',
)
