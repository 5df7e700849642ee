if ui_dep.found()
  gui_sources += files('main.c')
endif
