core_sources += files(
  'wf-device.c',
  'wf-ssh.c',
)
