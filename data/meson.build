embed = find_program('../scripts/embed')

tables_source = custom_target(
  input: ['architectures.csv', 'gpus.csv'],
  output: 'wf-tables.c',
  command: [embed, 'wf_', '@INPUT@'],
  capture: true,
)
