core_sources += files(
  'wf-device.c',
  'wf-run-load.c',
  'wf-run.c',
  'wf-ssh.c',
  'wf-stream.c',
)
