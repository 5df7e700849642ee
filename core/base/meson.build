core_sources += files(
  'wf-csv.c',
  'wf-error.c',
  'wf-file.c',
  'wf-json.c',
  'wf-process.c',
  'wf-progress.c',
  'wf-records.c',
  'wf-remedy.c',
  'wf-table.c',
  'wf-text.c',
)
