core_sources += files(
  'wf-advice.c',
  'wf-builds.c',
  'wf-check.c',
  'wf-diff.c',
  'wf-findings.c',
  'wf-notes.c',
  'wf-recommend.c',
  'wf-report.c',
  'wf-row-record.c',
  'wf-row.c',
  'wf-steps.c',
)
