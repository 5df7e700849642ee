test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'LSAN_OPTIONS': 'suppressions="@0@"'.format(meson.current_source_dir() / 'window/leaks.supp'),
  'WARPFIT_BUILD': meson.project_build_root(),
})

# Each folder adds its GLib test programs to this, by name.
unit_tests = {}
subdir('unit')
subdir('input')
subdir('fuzz')
subdir('device')
subdir('trace')
subdir('tune')
subdir('window')
subdir('bench')

foreach name, program : unit_tests
  test(name, program, env: test_env, protocol: 'tap', suite: 'unit', timeout: 900)
endforeach

# The system's own Python is the one that sees the distribution's pytest and AT-SPI.
python = find_program('/usr/bin/python3', 'python3', required: false, disabler: true)
test(
  'programs',
  python,
  args: ['-m', 'pytest', '-q', meson.current_source_dir()],
  env: test_env,
  suite: 'programs',
  timeout: 3600,
)
