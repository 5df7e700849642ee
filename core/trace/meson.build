core_sources += files(
  'wf-launch-stats.c',
  'wf-loaded-code.c',
  'wf-loaded-ptx.c',
  'wf-recording.c',
  'wf-spool.c',
  'wf-trace-client.c',
  'wf-trace-server.c',
  'wf-trace-wire.c',
  'wf-trace.c',
  'wf-traced-gpu.c',
  'wf-traced-launch.c',
)
