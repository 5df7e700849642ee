#include "input/wf-unsupported.h"

#include "base/wf-bytes.h"

#include <string.h>

#define NSYS_EXPORT "nsys stats --report cuda_gpu_trace --format csv"

typedef struct
{
  const char *sign, *advice;
} Unsupported;

/* Most are the profilers' native reports, which only they can read. */
static const Unsupported by_suffix[] = {
  { ".ncu-rep", "export this report as CSV first: ncu --import FILE --csv" },
  { ".nsys-rep", "export this report as CSV first: " NSYS_EXPORT " FILE" },
  { ".qdrep", "export this report as CSV first: " NSYS_EXPORT " FILE" },
  { ".meta", "this is a part of Warp's cache, which needs the code beside it; open its folder" },
  { ".nvvp",
    "export this report as CSV first: nvprof --import-profile FILE --print-gpu-trace --csv" },
};

static const Unsupported by_magic[] = {
  { "PK\x03\x04", "this is a zip file; unpack a wheel or an archive, or save a workbook as CSV" },
  { "\xD0\xCF\x11\xE0", "this is an Office file; save the sheet as CSV" },
  { "\x1F\x8B", "this is a gzip file, and no trace of PyTorch or XLA; unpack it first" },
  { "\x28\xB5\x2F\xFD", "this is a zstd file; unpack it first" },
  { "\xFD"
    "7zXZ",
    "this is an xz file; unpack it first" },
  { "SQLite format 3", "this is a database; export it with “" NSYS_EXPORT "”" },
};

static const char ncu_text[]
    = "This is the output of Nsight Compute, without its launch statistics. Run it with --section "
      "LaunchStats, or print a saved report with “ncu --import FILE”.";
static const char nsys_summary[]
    = "This is a report of Nsight Systems that has no registers. Give the output of “" NSYS_EXPORT
      "”.";
static const char nvprof_summary[] = "This is the output of nvprof, without its launches. Run it "
                                     "with --print-gpu-trace, and no metrics.";

/* The first entry whose words occur in the text wins. */
static const Unsupported by_words[] = {
  { "\"num_warps\"", "This is Triton's description of a kernel, which needs the .cubin beside it. "
                     "Open the folder that holds both." },
  { "\"traceEvents\"", "This holds a profiler's trace among other text. Give the JSON alone." },
  { "Reg/Trd", "This is a trace of Nsight Systems with no launch that can be read. Give the output "
               "of “" NSYS_EXPORT "”." },
  { "Regs*", "This is a trace of nvprof with no launch that can be read. Run it with "
             "--print-gpu-trace --csv." },
  { "==PROF==", ncu_text },
  { "Section: GPU Speed Of Light", ncu_text },
  { "Section: Command line profiler metrics", ncu_text },
  { "Block Limit Registers", ncu_text },
  { "Self CPU %", "This is the table of PyTorch's profiler, which has times only. Give the file "
                  "that prof.export_chrome_trace(\"trace.json\") writes." },
  { "== Profiling result", nvprof_summary },
  { "== Metric result", nvprof_summary },
  { "GPU activities:", nvprof_summary },
  { "GridXYZ", nsys_summary },
  { "Total Time (ns)", nsys_summary },
  { "CUDA Kernel Statistics", nsys_summary },
  { "VGPRs", "This is about a kernel for an AMD GPU, and only NVIDIA's can be judged." },
  { ".visible .entry",
    "This is PTX, which has to be assembled. Save it as a .ptx file, and open that." },
  { "__global__ void",
    "This is CUDA source, which has to be compiled. Save it as a .cu file, and open that." },
};

const char *
wf_unsupported_find_by_name (const char *path)
{
  for (gsize i = 0; i < G_N_ELEMENTS (by_suffix); i++)
    if (g_str_has_suffix (path, by_suffix[i].sign))
      return by_suffix[i].advice;
  return NULL;
}

const char *
wf_unsupported_find_by_start (const char *bytes, gsize length)
{
  for (gsize i = 0; i < G_N_ELEMENTS (by_magic); i++)
    if (wf_bytes_have_prefix (bytes, length, by_magic[i].sign))
      return by_magic[i].advice;
  return NULL;
}

const char *
wf_unsupported_find_in_text (const char *text, gsize length)
{
  for (gsize i = 0; i < G_N_ELEMENTS (by_words); i++)
    if (wf_bytes_contain (text, length, by_words[i].sign))
      return by_words[i].advice;
  return NULL;
}
