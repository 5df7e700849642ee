cli_sources += files('wf-devices.c', 'wf-remote.c', 'wf-validate-command.c')
cli_deps += kernels_dep
