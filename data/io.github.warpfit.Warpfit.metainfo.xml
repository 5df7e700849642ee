<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.github.warpfit.Warpfit</id>
  <name>Warpfit</name>
  <summary>Find faster launches for CUDA kernels</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Warpfit traces an unmodified CUDA program, times other launches of its hottest kernels, and
      gives the lines to paste. Without a GPU it is an occupancy calculator: paste the compiler's
      output or open a binary to see what limits each kernel and what to change.
    </p>
    <ul>
      <li>Covers every compute capability from 1.0 to 12.1</li>
      <li>Exports block sizes as a C header, CSV, JSON or Markdown</li>
      <li>Reads compiler logs, binaries, Triton caches and profilers' output</li>
      <li>Checks its predictions on a local or remote GPU</li>
    </ul>
  </description>
  <launchable type="desktop-id">io.github.warpfit.Warpfit.desktop</launchable>
  <provides>
    <binary>warpfit</binary>
    <binary>warpfit-gui</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.3.0" date="2027-01-02">
      <description>
        <p>
          Reads each kernel's launch from your project, tunes its constants, and ends in a checked
          patch. It traces MPI jobs, and runs on older clusters and on Arm.
        </p>
      </description>
    </release>
    <release version="0.2.0" date="2026-12-29">
      <description>
        <p>
          Traces and tunes programs, reads a kernel's code before it recommends a block size, and
          opens the text of NVIDIA's profilers and PyTorch's traces.
        </p>
      </description>
    </release>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
