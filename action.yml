name: Warpfit
description: Fail a build whose CUDA kernels cannot launch, break a limit or have regressed.
branding:
  icon: activity
  color: green

inputs:
  path:
    description: >-
      The new build, as a compile_commands.json, a library, a program, a folder or a log of ptxas -v.
    required: true
  project:
    description: A compile_commands.json, which gives the kernels of a built path their launches.
  baseline:
    description: An earlier build, or a report saved as JSON. With one, a regression fails.
  launches:
    description: Launch tables, one to a line.
  policy:
    description: A CSV file of limits and waivers.
  min-occupancy:
    description: The percentage that every kernel must reach.
  no-spills:
    description: Whether a kernel that spills fails.
    default: "false"
  require-all:
    description: Whether a kernel of the baseline that is gone fails.
    default: "false"
  options:
    description: More flags, one to a line, such as --gpu=rtx 4090.
  sarif-file:
    description: Where to write the findings, for code scanning.
    default: warpfit.sarif
  program:
    description: An installed warpfit. Without one, it is built from this repository.

outputs:
  sarif-file:
    description: The file of findings. It is written also when the check fails.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    # The inputs go through the environment, so that none can become a part of the script.
    - id: check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_LAUNCHES: ${{ inputs.launches }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_MIN_OCCUPANCY: ${{ inputs.min-occupancy }}
        INPUT_NO_SPILLS: ${{ inputs.no-spills }}
        INPUT_REQUIRE_ALL: ${{ inputs.require-all }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_PROGRAM: ${{ inputs.program }}
