core_sources += files(
  'wf-device.c',
  'wf-job-client.c',
  'wf-job-protocol.c',
  'wf-ssh.c',
)
