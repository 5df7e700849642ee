core_sources += files(
  'wf-loaded-code.c',
  'wf-loaded-ptx.c',
  'wf-recording.c',
  'wf-spool.c',
  'wf-tally.c',
  'wf-trace-client.c',
  'wf-trace-server.c',
  'wf-trace-wire.c',
  'wf-trace.c',
  'wf-traced-gpu.c',
  'wf-traced-use.c',
)
