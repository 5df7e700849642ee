/* Launch tables, JSON and profiler exports. */

#include "expect.h"

#define SCALE "name=scale threads=256 registers=32\n"

static const ExpectCase launch_cases[] = {
  { "clean", "name,threads,registers\nscale,256,32\n", SCALE },
  { "semicolons", "name;threads;registers\r\nscale;256,0;32\r\n", SCALE },
  { "tabs", "Registers\tNAME\t Threads \n32\tscale\t256.0", SCALE },
  { "labels", "Name,Threads per block,Registers per thread\nscale,256,32\n", SCALE },
  { "title", "\uFEFFMy kernels,,\n,,\nname,threads,registers\n,,\n scale , 256 ,32\n\n", SCALE },
  { "extra-columns", "owner,name,threads,registers,line\nAda,scale,256,32,north\n", SCALE,
    "“owner”, “line” are not read" },
  { "comment", "name,threads,registers\n# tuned\nscale,256,32\n", SCALE },
  { "joined", "name,threads,registers\nscale,256,32\nname,threads,registers\nscale,256,32\n",
    SCALE SCALE },
  { "total", "name,threads,registers\nscale,256,32\nTotal,256,32\n", SCALE, "like a total" },
  { "near-miss", "name,thread,registers\nscale,256,32\n", "name=scale registers=32\n",
    "input:1: the column “thread” is not read. Did you mean threads?" },
  { "nickname", "name,threads,registers,smem\nscale,256,32,4096\n", SCALE, "or dynamic_smem" },
  { "no-registers", "name,regs\nscale,32\n", NULL, "Did you mean registers?" },
  { "malformed", "name,threads,registers\n\nscale,256,3.5\n", NULL, "line 3, column 3: registers" },
  { "unknown-arch", "arch,registers\nsm_85,32\n", NULL, "line 2, column 1: arch: unknown" },
  { "twice", "name,threads,Threads\nscale,1,2\n", NULL, "columns 2 and 3" },
  { "unquoted", "name,registers\nf<1, 2>,32\n", NULL, "line 2, column 3" },
  { "open-quote", "name,registers\n\"scale,32\n", NULL, "never closed" },
  { "header-only", "name,registers\n", NULL, "no rows" },
  { "unmatched", "name,threads,registers\nscale,256,32\nscale,64,\n", SCALE,
    "input:3: this row has no registers" },
  { "export", "name,arch,gpu,registers,target_arch\n'=a,sm_990,Future 1,,\n",
    "name==a arch=sm_990 gpu=Future 1\n" },
  { "workbook", "PK\x03\x04", NULL, "save a workbook as CSV" },
};

static const ExpectCase json_cases[] = {
  { "report",
    "{\"schema\": 1, \"kernels\": [{\"name\": \"scale\", \"arch\": null, "
    "\"threads\": 256, \"registers\": 32.0, \"limiters\": []}]}",
    SCALE, "the key “limiters” is not read" },
  { "lines",
    "{\"schema\": 1, \"device\": {\"name\": \"x\"}}\n"
    "{\"name\": \"scale\", \"threads\": 256, \"registers\": 32}\n{\"summary\": {}}\n",
    SCALE },
  { "cut", "{\"schema\": 1}\n{\"name\": \"sca", NULL, "line 2: broken JSON" },
  { "newer", "{\"schema\": 2, \"kernels\": []}", NULL, "has schema 2" },
  { "empty", "{\"schema\": 1, \"kernels\": []}", NULL, "lists none" },
  { "negative", "[{\"registers\": 8}, {\"registers\": -1}]", NULL, "kernel 2: registers" },
  { "nested", "[{\"registers\": [8]}]", NULL, "registers: expected a single value" },
  { "numeric-name", "[{\"name\": 7, \"registers\": 8}]", NULL, "name: expected a string" },
};

#define NSYS "Duration (ns),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,DymSMem (MB),Device,Name\n"
#define NCU "ID;Process ID;Kernel Name;Metric Name;Metric Unit;Metric Value\n"

static const ExpectCase profile_cases[] = {
  { "unknown-device", NSYS "5,2,1,1,64,1,1,16,0.049,Future 1 (0),a\n",
    "name=a threads=64 registers=16 dynamic_smem=49152 total_threads=128 launches=1 time_ns=5 "
    "grid_shape=2x1 "
    "approximate\n",
    "the device “Future 1”" },
  { "malformed", NSYS "5,2,1,1,64,1,1,many,0,,a\n", NULL, "line 2, column 8 (Reg/Trd)" },
  { "cut-row", NSYS "5,2,1,1,64,1,1,16,,,a\n5,2,1,1,6",
    "name=a threads=64 registers=16 total_threads=128 launches=1 time_ns=5 grid_shape=2x1\n",
    "input:3" },
  { "grouped-digits", NSYS "41.500,2,1,1,64,1,1,16,,,a\n",
    "name=a threads=64 registers=16 total_threads=128 launches=1 time_ns=41500 grid_shape=2x1\n",
    "does not give shared memory" },
  { "copies-only", NSYS "5,,,,,,,,,,[CUDA memset]\n", NULL, "no kernel launch" },
  { "older-ncu-in-german",
    NCU "0;7;a;Block Size;;1.024\n0;7;a;Grid Size;;3\n0;7;a;Registers Per Thread;;20\n"
        "0;7;a;Static Shared Memory Per Block;Kbyte/block;8,19\n",
    "name=a threads=1024 registers=20 static_smem=8192 total_threads=3072 launches=1 "
    "approximate\n" },
  { "unknown-unit", NCU "0;7;a;Duration;fortnight;1\n", NULL, "the unit “fortnight”" },
  { "no-launch-section", NCU "0;7;a;Block Size;;64\n", NULL, "--section LaunchStats" },
  { "summary", "Time (%),Total Time (ns),Instances,Avg (ns),Name\n100.0,5,1,5.0,a\n", NULL,
    "cuda_gpu_trace" },
};

#define V100 "name=relax(float*, int) arch=sm_70 gpu=Tesla V100-SXM2-16GB "

/* Here, the text is the name of a file in tests/data/tables. */
static const ExpectCase file_cases[] = {
  { "/files/ncu", "ncu.csv",
    "name=relax(float *, int) arch=sm_86 threads=256 block_shape=32x8 registers=52 "
    "static_smem=4096 dynamic_smem=12288 carveout_bytes=65536 total_threads=409600 launches=2 "
    "time_ns=83000 grid_shape=40x40 approximate\n" },
  { "/files/ncu-raw", "ncu-raw.csv",
    "name=scan arch=sm_90 threads=1024 registers=30 static_smem=8448 dynamic_smem=0 "
    "total_threads=2097152 launches=1 time_ns=12032\n" },
  { "/files/nvprof", "nvprof.csv",
    V100 "threads=256 block_shape=32x8 registers=52 static_smem=4096 dynamic_smem=512 "
         "total_threads=409600 launches=2 time_ns=82000 grid_shape=40x40\n" V100
         "threads=128 registers=52 static_smem=4096 dynamic_smem=512 total_threads=1024 "
         "launches=1 time_ns=2250 grid_shape=8x1\n" },
  { "/files/nsys", "nsys.csv",
    "name=relax(float *, int) arch=sm_86 gpu=NVIDIA A10 threads=256 block_shape=32x8 registers=52 "
    "static_smem=4096 dynamic_smem=12288 total_threads=409600 launches=1 time_ns=41500 "
    "grid_shape=40x40 "
    "approximate\n" },
};

/* The program under the profiler may print any amount before the table. */
static void
test_file (gconstpointer data)
{
  const ExpectCase *c = data;
  g_autofree char *table = expect_dup_data ("tables", c->text, NULL);
  int first_line = 0;

  for (int n_lines = 0; n_lines <= 1000; n_lines += 1000)
    {
      g_autofree char *output = g_strnfill (n_lines, '\n');
      g_autofree char *text = g_strconcat (output, table, NULL);
      g_autoptr (WfLaunchList) list = expect_read (text, NULL);
      g_autofree char *summary = expect_dup_summary (list);

      g_assert_cmpstr (summary, ==, c->summary);
      if (n_lines == 0)
        first_line = wf_launch_list_get (list, 0)->location.line;
      else
        g_assert_cmpint (wf_launch_list_get (list, 0)->location.line, ==, first_line + n_lines);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  expect_add_cases ("/launches", launch_cases, G_N_ELEMENTS (launch_cases));
  expect_add_cases ("/json", json_cases, G_N_ELEMENTS (json_cases));
  expect_add_cases ("/profiles", profile_cases, G_N_ELEMENTS (profile_cases));
  for (gsize i = 0; i < G_N_ELEMENTS (file_cases); i++)
    g_test_add_data_func (file_cases[i].name, &file_cases[i], test_file);
  return g_test_run ();
}
