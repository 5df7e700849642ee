core_sources += files(
  'wf-csv.c',
  'wf-error.c',
  'wf-file.c',
  'wf-progress.c',
  'wf-records.c',
  'wf-table.c',
  'wf-text.c',
)
