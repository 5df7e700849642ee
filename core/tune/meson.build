core_sources += files(
  'capture/wf-capture.c',
  'replay/wf-arena.c',
  'replay/wf-closeness.c',
  'replay/wf-footprint.c',
  'replay/wf-layout.c',
  'replay/wf-replayer.c',
  'replay/wf-rig.c',
  'wf-bounds.c',
)
