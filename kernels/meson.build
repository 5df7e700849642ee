fs = import('fs')
cuda_option = get_option('cuda')
toolkit = get_option('toolkit')

toolkit_roots = []
if cuda_option.disabled()
  # Nothing is looked for.
elif toolkit != ''
  toolkit_roots += toolkit
else
  nvcc = find_program('nvcc', required: false)
  if nvcc.found()
    real_nvcc = run_command('realpath', nvcc.full_path(), check: true).stdout().strip()
    toolkit_roots += [fs.parent(fs.parent(real_nvcc)), fs.parent(fs.parent(nvcc.full_path()))]
  endif
  toolkit_roots += run_command('printenv', 'CUDA_PATH', check: false).stdout().strip()
  toolkit_roots += ['/usr/local/cuda', '/usr']
endif

# Headers and libraries under a root, as NVIDIA, conda, pip and Debian lay them out.
cpu = host_machine.cpu_family()
toolkit_layouts = [
  ['include', 'lib64'],
  [f'targets/@cpu@-linux/include', f'targets/@cpu@-linux/lib'],
  ['targets/sbsa-linux/include', 'targets/sbsa-linux/lib'],
  ['include', 'lib'],
  ['include', f'lib/@cpu@-linux-gnu'],
]

cuda_headers_dep = dependency('', required: false)
cudart_dep = dependency('', required: false)
foreach root : toolkit_roots
  foreach layout : toolkit_layouts
    headers = root / layout[0]
    cudart = root / layout[1] / 'libcudart_static.a'
    if (root == '' or cudart_dep.found() or not fs.is_file(cudart)
        or not fs.is_file(headers / 'cuda_runtime_api.h'))
      continue
    endif
    # Naming /usr/include again would break the compiler's own order of headers.
    headers_dep = declare_dependency(
      compile_args: headers == '/usr/include' ? [] : ['-isystem' + headers],
    )
    cudart_version = cc.get_define(
      'CUDART_VERSION',
      prefix: '#include <cuda_runtime_api.h>',
      dependencies: headers_dep,
    )
    if cudart_version.version_compare('>= 12000')
      cuda_headers_dep = headers_dep
      cudart_dep = declare_dependency(
        link_args: [cudart, '-ldl', '-lrt'],
        dependencies: dependency('threads'),
      )
      summary('CUDA runtime', cudart)
    endif
  endforeach
endforeach

if not cudart_dep.found()
  if cuda_option.enabled() or (toolkit != '' and cuda_option.allowed())
    error('No CUDA toolkit of version 12.0 or later was found. Give its folder in -Dtoolkit=')
  endif
  summary('CUDA runtime', 'none: validation works only through --host')
endif

# NVIDIA's own installer has kept CUPTI's headers in a folder apart.
cupti_headers_dep = dependency('', required: false)
foreach root : toolkit_roots
  foreach folder : ['include', f'targets/@cpu@-linux/include', 'targets/sbsa-linux/include', 'extras/CUPTI/include']
    if (root != '' and cuda_headers_dep.found() and not cupti_headers_dep.found()
        and fs.is_file(root / folder / 'cupti.h'))
      candidate = declare_dependency(
        compile_args: root == '/usr' ? [] : ['-isystem' + root / folder],
        dependencies: cuda_headers_dep,
      )
      if cc.has_type('CUpti_ActivityKernel9', prefix: '#include <cupti.h>', dependencies: candidate)
        cupti_headers_dep = candidate
      endif
    endif
  endforeach
endforeach
summary('Tracing', cupti_headers_dep.found() ? 'yes' : 'only through --host: cupti.h is missing')

inject_sources = files(
  'inject/wf-activity.c',
  'inject/wf-callbacks.c',
  'inject/wf-callers.c',
  'inject/wf-command-log.c',
  'inject/wf-copies.c',
  'inject/wf-cupti-search.c',
  'inject/wf-cupti.c',
  'inject/wf-graphs.c',
  'inject/wf-green-contexts.c',
  'inject/wf-inject.c',
  'inject/wf-launch-calls.c',
  'inject/wf-offers.c',
  'inject/wf-outbox.c',
  'inject/wf-pause.c',
  'inject/wf-reach.c',
  'inject/wf-resources.c',
  'inject/wf-snapshot.c',
  'inject/wf-split-launch.c',
  'inject/wf-stream-captures.c',
)

kernels_sources = files('driver/wf-injection.c', 'probe/wf-ptx.c')
if cudart_dep.found()
  kernels_sources += files(
    'driver/wf-cuda.c',
    'driver/wf-driver.c',
    'probe/wf-gpu.c',
    'probe/wf-modules.c',
    'replay/wf-addresses.c',
    'replay/wf-cuda-backend.c',
    'replay/wf-tools.c',
  )
else
  kernels_sources += files('probe/wf-gpu-absent.c', 'replay/wf-cuda-backend-absent.c')
endif

kernels_include = include_directories('.')
kernels_dep = declare_dependency(
  link_with: static_library(
    'warpfit-kernels',
    kernels_sources,
    c_args: [
      f'-DWF_INJECT_DIR="@inject_dir@"',
      '-DWF_HAS_INJECT=@0@'.format(cupti_headers_dep.found().to_int()),
    ],
    dependencies: [core_dep, cuda_headers_dep],
  ),
  include_directories: kernels_include,
  dependencies: [core_dep, cudart_dep],
)
