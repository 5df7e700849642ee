core_sources += files(
  'wf-launch-stats.c',
  'wf-launcher.c',
  'wf-loaded-code.c',
  'wf-loaded-ptx.c',
  'wf-rebuild.c',
  'wf-recording.c',
  'wf-spool.c',
  'wf-trace-job.c',
  'wf-trace.c',
  'wf-traced-gpu.c',
  'wf-traced-launch.c',
)
