#pragma once

#include "hardware/wf-curve.h"
#include "kernel/tuning/wf-tuning.h"
#include "kernel/wf-build.h"
#include "kernel/wf-launch-config.h"

/* One process of a job that a launcher such as mpirun started. */
typedef struct
{
  int index; /* From 0; WF_UNKNOWN outside such a job. */
  int count; /* The job's ranks, or 0 if the launcher does not tell. */
} WfRank;

#define WF_NO_RANK ((WfRank){ WF_UNKNOWN, 0 })

static inline gboolean
wf_rank_has_peers (WfRank self)
{
  return self.index != WF_UNKNOWN && self.count != 1;
}

/* The measurements of a launch. A value that was not measured is WF_UNKNOWN, or NAN. */
typedef struct
{
  gint64 launches, time_ns; /* How often it ran, and for how long in all. */
  double time_percent;      /* Its share of the time of all the kernels that were measured. */

  /* The dynamic shared memory that the program is known to have opted in to. */
  gint64 allowed_dynamic_smem;
  /* Used only while reading a profile: the launch had no cache preference, so the driver may have
   * chosen `carveout_bytes` itself. */
  gboolean chose_carveout;

  /* Only a trace gives the rest. */
  gint64 median_ns, stddev_ns;
  gboolean is_partial; /* The trace covers only a part of the run. */
  gboolean is_in_green_context;
  WfRank rank;

  /* Launches that the driver refused are recorded in a separate launch from those that ran. */
  gint64 refused_launches, driver_error;
  WfLaunchError refusal;
} WfTiming;

extern const WfTiming wf_no_timing;

/* A place in an input. */
typedef struct
{
  const char *file; /* NULL if there is none. */
  int line;         /* From 1; 0 where the input has no lines. */
} WfLocation;

static inline gboolean
wf_location_equal (WfLocation a, WfLocation b)
{
  return a.line == b.line && g_strcmp0 (a.file, b.file) == 0;
}

/* One way in which a kernel is launched: a build, a configuration and, if measured, a timing. A
 * kernel that is known only from compiler output has one, whose configuration is unknown. Start
 * from wf_launch_init().
 *
 * The strings and the tuning belong to a WfLaunchList. While that list lives, a launch can be
 * copied by assignment and the copy changed to try a what-if. */
typedef struct
{
  WfBuild build;
  WfLaunchConfig config;
  WfTiming timing;
  const WfTuning *tuning;       /* NULL unless it was chosen for tuning. */
  gboolean smem_is_approximate; /* The input printed a shared size in rounded units. */
  /* The input gave only the sum of static and dynamic shared memory, which is stored in
   * `dynamic_smem`. */
  gboolean smem_is_total;

  /* While a what-if tries another block size, this is the size that the input stated, or 0 if it
   * stated none. At other times it is WF_UNKNOWN. */
  int tried_from;
  WfShape tried_from_shape, tried_from_grid;

  /* Where the source launches it, if that was read. A site without a line is a file that may launch
   * it in a way that could not be followed. */
  WfLocation site;
  const char *block_origin; /* "32x32, from `TILE` at tiled.cu:5", or NULL. */

  WfLocation location;
  /* The inputs that describe this launch, one per line; NULL if there is only the one in
   * `location`. */
  const char *sources;
} WfLaunch;

void wf_launch_init (WfLaunch *launch);

/* Converts @launch into the occupancy model's input. An unknown resource counts as unused. An
 * unknown block size becomes 0 threads, and the caller must choose one. */
WfDemand wf_launch_get_demand (const WfLaunch *launch);

/* Sets the quantity of @axis to @value as wf_demand_with() does, assuming blocks of @threads.
 * Fields whose value does not change are left alone, so unknown ones stay unknown. */
void wf_launch_move (WfLaunch *launch, int threads, WfAxis axis, int value);

/* Call this before a what-if changes the block size. It remembers the size that the input stated,
 * on which advice is still based. */
void wf_launch_start_trying (WfLaunch *launch);

/* Gives @launch the cluster that its code requires, unless it has one. */
void wf_launch_take_required_cluster (WfLaunch *launch);

/* Turns the @grid and @block of a call that launches @build into those that the GPU runs. Either
 * may be zero, for unknown. */
void wf_build_resolve_call (const WfBuild *build, WfShape *grid, WfShape *block);

/* How many blocks each side of the grid of such a call stands for. */
WfShape wf_build_get_grid_unit (const WfBuild *build);

/* The block size that the input states, or 0. @out_shape may be NULL. */
int wf_launch_get_stated_threads (const WfLaunch *launch, WfShape *out_shape);

/* The grid that the input states for that block size; all zeros if it states none. */
WfShape wf_launch_get_stated_grid (const WfLaunch *launch);

/* Its tuning, if that was measured on @arch and no what-if has changed the code since; or NULL. */
const WfTuning *wf_launch_get_tuning (const WfLaunch *launch, const WfArch *arch);

/* Whether its code uses dynamic shared memory, or seems to, and no input says how much. */
gboolean wf_launch_lacks_dynamic_smem (const WfLaunch *launch);

/* The full demangled name, or a stand-in for a kernel without a name. */
const char *wf_launch_get_title (const WfLaunch *launch);

/* A key for the kernel's definition in the source, which one edit changes: all the instances of a
 * template have the same. */
char *wf_launch_dup_definition (const WfLaunch *launch);

/* Its name with its namespaces, which stays the same in any build of it and for any instance. */
char *wf_launch_dup_function (const WfLaunch *launch);

/* Whether its source is not the user's: a library launches it, or it is CUB's, Thrust's or
 * PyTorch's. */
gboolean wf_launch_is_from_library (const WfLaunch *launch);

/* The names of the inputs that describe @launch. */
GStrv wf_launch_dup_sources (const WfLaunch *launch);

/* "build.log:12"; NULL if @self has no file. */
char *wf_location_dup_text (WfLocation self);

/* Describes the spills: "928 bytes of stores and 940 of loads" or, for a binary, "307 instructions,
 * …". */
char *wf_launch_dup_spills (const WfLaunch *launch);

/* The source line with most spills if that is known, or else the launch's own location. */
WfLocation wf_launch_get_spill_location (const WfLaunch *launch);

/* Whether it is only figures that were typed into the calculator, with no real kernel behind them.
 */
static inline gboolean
wf_launch_is_calculation (const WfLaunch *launch)
{
  return launch->location.file == NULL && launch->build.name == NULL;
}

static inline gboolean
wf_launch_was_measured (const WfLaunch *launch)
{
  return launch->timing.launches != WF_UNKNOWN || launch->timing.time_ns != WF_UNKNOWN;
}

/* Whether it is known only from a launch site in the source. */
static inline gboolean
wf_launch_is_from_source (const WfLaunch *launch)
{
  return launch->site.file != NULL && !wf_launch_was_measured (launch);
}

/* Where a finding about it points: at its launch site if that is known, or else at its input. */
static inline WfLocation
wf_launch_get_place (const WfLaunch *launch)
{
  return launch->site.line > 0 ? launch->site : launch->location;
}

static inline gboolean
wf_launch_was_refused (const WfLaunch *launch)
{
  return launch->timing.refused_launches > 0;
}

static inline gboolean
wf_launch_was_traced (const WfLaunch *launch)
{
  return launch->config.gpu_cc != 0;
}

static inline gboolean
wf_launch_spills (const WfLaunch *launch)
{
  return launch->build.spill_stores > 0 || launch->build.spill_loads > 0
         || launch->build.spill_instructions > 0;
}

/* The bytes of spill stores plus spill loads; 0 if they are not known. */
static inline gint64
wf_launch_get_spill_bytes (const WfLaunch *launch)
{
  return MAX (launch->build.spill_stores, 0) + MAX (launch->build.spill_loads, 0);
}

/* Whether a FALSE from wf_launch_spills() means that there are no spills, rather than no
 * information. A kernel without a stack frame cannot spill. */
static inline gboolean
wf_launch_knows_spills (const WfLaunch *launch)
{
  return launch->build.spill_stores != WF_UNKNOWN || launch->build.spill_loads != WF_UNKNOWN
         || launch->build.spill_instructions != WF_UNKNOWN || launch->build.stack == 0;
}
