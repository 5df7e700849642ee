core_sources += files(
  'wf-binary.c',
  'wf-compiler.c',
  'wf-content.c',
  'wf-cubin.c',
  'wf-directory.c',
  'wf-fatbin.c',
  'wf-file.c',
  'wf-input.c',
  'wf-json.c',
  'wf-launch-csv.c',
  'wf-launch-rows.c',
  'wf-launches.c',
  'wf-log-clean.c',
  'wf-log-cursor.c',
  'wf-log-figures.c',
  'wf-log-match.c',
  'wf-log-phrase.c',
  'wf-log-scan.c',
  'wf-log.c',
  'wf-profile.c',
  'wf-quantity.c',
  'wf-reader.c',
  'wf-reserved.c',
  'wf-row-cells.c',
  'wf-tool.c',
  'wf-triton.c',
)

foreach library : ['libelf', 'liblz4', 'libzstd']
  core_deps += dependency(library, static: standalone)
endforeach
