core_sources += files(
  'wf-arena.c',
  'wf-closeness.c',
  'wf-footprint.c',
  'wf-layout.c',
  'wf-references.c',
  'wf-replay-client.c',
  'wf-replayer.c',
)
