if not ui_dep.found()
  subdir_done()
endif

# For tests/bench/bench_window.py.
executable('time-window', 'time-window.c', dependencies: ui_dep)
executable('empty-window', 'empty-window.c', dependencies: toolkit_dep)

# For test_window_input.py.
executable('drag-source', 'drag-source.c', dependencies: toolkit_dep)

unit_tests += {'charts': executable('test-charts', 'test-charts.c', dependencies: ui_dep)}

unit_tests += {'document': executable('test-document', 'test-document.c', dependencies: ui_dep)}

unit_tests += {'program': executable('test-program', 'test-program.c', dependencies: ui_dep)}

unit_tests += {
  'applied-edits': executable('test-applied-edits', 'test-applied-edits.c', dependencies: ui_dep),
}
