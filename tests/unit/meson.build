support_dep = declare_dependency(
  link_with: static_library('test-support', 'wf-test-support.c', dependencies: core_dep),
  include_directories: '.',
  dependencies: [core_dep, cuda_headers_dep],
  compile_args: cuda_headers_dep.found() ? '-DWF_HAVE_TOOLKIT' : [],
)

foreach name : [
  'abridge',
  'advice',
  'catalog',
  'fields',
  'freedom',
  'json',
  'job',
  'model',
  'process',
  'published',
  'tuning',
]
  unit_tests += {name: executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep)}
endforeach

# These take millions of random launches, so the sanitizers see only those of test-model.
if get_option('b_sanitize') == 'none'
  unit_tests += {'toolkit': executable('test-toolkit', 'test-toolkit.c', dependencies: support_dep)}
  if get_option('peer_headers') != ''
    unit_tests += {
      'newer-toolkit': executable(
        'test-newer-toolkit',
        'test-toolkit.c',
        c_args: ['-I' + get_option('peer_headers'), '-DWF_HAVE_TOOLKIT'],
        dependencies: support_dep,
      ),
    }
  endif
endif
