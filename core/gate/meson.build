core_sources += files(
  'wf-check.c',
  'wf-gate.c',
  'wf-policy.c',
)
