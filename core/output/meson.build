core_sources += files(
  'wf-bounds-export.c',
  'wf-catalog-export.c',
  'wf-diff-export.c',
  'wf-export.c',
  'wf-header.c',
  'wf-matrix.c',
  'wf-report-text.c',
  'wf-row-details.c',
  'wf-text-curve.c',
  'wf-validation-text.c',
)
