gui = get_option('gui').disable_auto_if(standalone)
gtk_dep = dependency('gtk4', version: '>= 4.8', required: gui)
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', required: gui)

ui_dep = dependency('', required: false)
if standalone or not gtk_dep.found() or not adwaita_dep.found()
  subdir_done()
endif

sourceview_dep = dependency('gtksourceview-5', required: get_option('sourceview'))

toolkit_dep = declare_dependency(
  dependencies: [gtk_dep.as_system(), adwaita_dep.as_system()],
  compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
    '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  ],
)

ui_resources = import('gnome').compile_resources(
  'warpfit-resources',
  'warpfit.gresource.xml',
  source_dir: '../data',
  c_name: 'warpfit',
  extra_args: '--manual-register',
)

ui_sources = files(
  'chart/wf-bounds-chart.c',
  'chart/wf-brush.c',
  'chart/wf-chart-image.c',
  'chart/wf-chart.c',
  'chart/wf-launch-chart.c',
  'chart/wf-map-chart.c',
  'chart/wf-measured-chart.c',
  'chart/wf-painter.c',
  'chart/wf-palette.c',
  'chart/wf-plot.c',
  'chart/wf-scale.c',
  'chart/wf-shape-chart.c',
  'chart/wf-time-chart.c',
  'chart/wf-variant-marks.c',
  'document/wf-column.c',
  'document/wf-document.c',
  'document/wf-earlier-tunings.c',
  'document/wf-excerpt.c',
  'document/wf-item.c',
  'document/wf-judge.c',
  'document/wf-judgement.c',
  'document/wf-kernel-source.c',
  'document/wf-listing.c',
  'document/wf-outline.c',
  'document/wf-program.c',
  'document/wf-settings.c',
  'document/wf-source-contents.c',
  'document/wf-source.c',
  'document/wf-survey.c',
  'document/wf-watch.c',
  'document/wf-what-if.c',
  'document/wf-window-remedies.c',
  'document/wf-workspace-save.c',
  'document/wf-workspace.c',
  'jobs/wf-child.c',
  'jobs/wf-job-bar.c',
  'jobs/wf-run-bar.c',
  'jobs/wf-runner.c',
  'jobs/wf-session.c',
  'jobs/wf-validator.c',
  'pages/architectures/wf-archs-page.c',
  'pages/curves/wf-bounds-panel.c',
  'pages/curves/wf-curves-page.c',
  'pages/device/wf-device-page.c',
  'pages/device/wf-results-view.c',
  'pages/kernels/wf-kernels-page.c',
  'pages/kernels/wf-table-cells.c',
  'pages/map/wf-map-page.c',
  'pages/source/wf-code-view.c',
  'pages/source/wf-source-page.c',
  'pages/tune/wf-tune-page.c',
  'pages/tune/wf-verdict-view.c',
  'shell/wf-application.c',
  'shell/wf-dialogs.c',
  'shell/wf-export-actions.c',
  'shell/wf-open-actions.c',
  'shell/wf-run-actions.c',
  'shell/wf-run-window.c',
  'shell/wf-save-actions.c',
  'shell/wf-shell.c',
  'shell/wf-shortcuts.c',
  'shell/wf-source-loader.c',
  'shell/wf-view-actions.c',
  'shell/wf-warnings-window.c',
  'shell/wf-window.c',
  'widgets/wf-advice-row.c',
  'widgets/wf-answer.c',
  'widgets/wf-banner.c',
  'widgets/wf-cell.c',
  'widgets/wf-chart-grid.c',
  'widgets/wf-chart-view.c',
  'widgets/wf-input-row.c',
  'widgets/wf-kernel-row.c',
  'widgets/wf-launch-panel.c',
  'widgets/wf-line-factory.c',
  'widgets/wf-list-frame.c',
  'widgets/wf-meter.c',
  'widgets/wf-news.c',
  'widgets/wf-pane.c',
  'widgets/wf-paragraph.c',
  'widgets/wf-sidebar.c',
  'widgets/wf-table-view.c',
  'widgets/wf-target-picker.c',
  'widgets/wf-target-popover.c',
  'widgets/wf-widget.c',
)

ui_lib = static_library(
  'warpfit-ui',
  ui_sources,
  ui_resources,
  c_args: sourceview_dep.found() ? '-DWF_HAS_SOURCEVIEW' : [],
  dependencies: [core_dep, toolkit_dep, sourceview_dep.as_system()],
)
ui_dep = declare_dependency(
  link_with: ui_lib,
  include_directories: '.',
  dependencies: [core_dep, toolkit_dep],
)
