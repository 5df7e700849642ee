core_sources += files(
  'wf-bounds-export.c',
  'wf-catalog-export.c',
  'wf-diff-export.c',
  'wf-export.c',
  'wf-header.c',
  'wf-matrix.c',
  'wf-records.c',
  'wf-report-text.c',
  'wf-row-record.c',
  'wf-sheet.c',
  'wf-table.c',
  'wf-text-curve.c',
)
