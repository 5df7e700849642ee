core_sources += files(
  'wf-derive.c',
  'wf-latency-run.c',
  'wf-latency.c',
  'wf-measurement.c',
  'wf-sweep.c',
  'wf-trial.c',
  'wf-validate.c',
  'wf-validation-job.c',
  'wf-validation-load.c',
  'wf-validation-stream.c',
  'wf-validation-summary.c',
  'wf-validation.c',
)
