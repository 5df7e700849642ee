executable('print-ptx', 'print-ptx.c', dependencies: kernels_dep)
