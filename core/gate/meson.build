core_sources += files(
  'wf-check.c',
  'wf-gate.c',
  'wf-policy-file.c',
  'wf-policy.c',
)
