core_sources += files(
  'wf-bounds.c',
)
