if cuda_headers_dep.found()
  executable('bench-model', 'bench-model.c', dependencies: support_dep)
endif
