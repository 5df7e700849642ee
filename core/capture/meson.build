core_sources += files(
  'wf-board.c',
  'wf-capture-policy.c',
  'wf-capture-set.c',
  'wf-capture.c',
  'wf-capturer.c',
  'wf-hotspots.c',
  'wf-rerun.c',
  'wf-tune-options.c',
  'wf-typical.c',
)
