<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.github.warpfit.Warpfit</id>
  <name>Warpfit</name>
  <summary>Choose block sizes for CUDA kernels</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Warpfit is a CUDA occupancy and launch-configuration calculator. Paste the compiler's output
      or open a binary to see each kernel's occupancy, what limits it and what to change.
    </p>
    <ul>
      <li>Covers every compute capability from 1.0 to 12.1</li>
      <li>Exports block sizes as a C header, CSV, JSON or Markdown</li>
      <li>Traces an unmodified program, and times other launches of its kernels</li>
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
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
