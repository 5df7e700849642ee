core_sources += files(
  'wf-arch-table.c',
  'wf-arch.c',
  'wf-catalog.c',
  'wf-curve.c',
  'wf-demangle.c',
  'wf-field.c',
  'wf-kernel-list.c',
  'wf-kernel.c',
  'wf-launch-error.c',
  'wf-occupancy.c',
  'wf-parse.c',
)
