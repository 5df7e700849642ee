#pragma once

#include "model/wf-build.h"
#include "model/wf-curve.h"
#include "model/wf-launch.h"
#include "model/wf-tuning.h"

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

  /* Launches that the driver refused are recorded in a separate use from those that ran. */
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

/* One way in which a kernel is used: a build, a launch and, if it was measured, a timing. A kernel
 * that is known only from compiler output has one use, whose launch is unknown. Start from
 * wf_use_init().
 *
 * The strings and the tuning belong to a WfUseList. While that list lives, a use can be copied by
 * assignment and the copy changed to try a what-if. */
typedef struct
{
  WfBuild build;
  WfLaunch launch;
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

  WfLocation location;
  /* The inputs that describe this use, one per line; NULL if there is only the one in
   * `location`. */
  const char *sources;
} WfUse;

void wf_use_init (WfUse *use);

/* Converts @use into the occupancy model's input. An unknown resource counts as unused. An unknown
 * block size becomes 0 threads, and the caller must choose one. */
WfDemand wf_use_get_demand (const WfUse *use);

/* Sets the quantity of @axis to @value as wf_demand_with() does, assuming blocks of @threads.
 * Fields whose value does not change are left alone, so unknown ones stay unknown. */
void wf_use_move (WfUse *use, int threads, WfAxis axis, int value);

/* Call this before a what-if changes the block size. It remembers the size that the input stated,
 * on which advice is still based. */
void wf_use_start_trying (WfUse *use);

/* The block size that the input states, or 0. @out_shape may be NULL. */
int wf_use_get_stated_threads (const WfUse *use, WfShape *out_shape);

/* The grid that the input states for that block size; all zeros if it states none. */
WfShape wf_use_get_stated_grid (const WfUse *use);

/* Its tuning, if that was measured on @arch and no what-if has changed the code since; or NULL. */
const WfTuning *wf_use_get_tuning (const WfUse *use, const WfArch *arch);

/* Whether its code uses dynamic shared memory, or seems to, and no input says how much. */
gboolean wf_use_lacks_dynamic_smem (const WfUse *use);

/* The full demangled name, or a stand-in for a kernel without a name. */
const char *wf_use_get_title (const WfUse *use);

/* A key for the kernel's definition in the source, which one edit changes: all the instances of a
 * template have the same. */
char *wf_use_dup_definition (const WfUse *use);

/* The names of the inputs that describe @use. */
GStrv wf_use_dup_sources (const WfUse *use);

/* "build.log:12"; NULL if @self has no file. */
char *wf_location_dup_text (WfLocation self);

/* Describes the spills: "928 bytes of stores and 940 of loads" or, for a binary, "307 instructions,
 * …". */
char *wf_use_dup_spills (const WfUse *use);

/* The source line with most spills if that is known, or else the use's own location. */
WfLocation wf_use_get_spill_location (const WfUse *use);

/* Whether it is only figures that were typed into the calculator, with no real kernel behind them.
 */
static inline gboolean
wf_use_is_calculation (const WfUse *use)
{
  return use->location.file == NULL && use->build.name == NULL;
}

static inline gboolean
wf_use_was_measured (const WfUse *use)
{
  return use->timing.launches != WF_UNKNOWN || use->timing.time_ns != WF_UNKNOWN;
}

static inline gboolean
wf_use_was_refused (const WfUse *use)
{
  return use->timing.refused_launches > 0;
}

static inline gboolean
wf_use_was_traced (const WfUse *use)
{
  return use->launch.gpu_cc != 0;
}

static inline gboolean
wf_use_spills (const WfUse *use)
{
  return use->build.spill_stores > 0 || use->build.spill_loads > 0
         || use->build.spill_instructions > 0;
}

/* The bytes of spill stores plus spill loads; 0 if they are not known. */
static inline gint64
wf_use_get_spill_bytes (const WfUse *use)
{
  return MAX (use->build.spill_stores, 0) + MAX (use->build.spill_loads, 0);
}

/* Whether a FALSE from wf_use_spills() means that there are no spills, rather than no information.
 * A kernel without a stack frame cannot spill. */
static inline gboolean
wf_use_knows_spills (const WfUse *use)
{
  return use->build.spill_stores != WF_UNKNOWN || use->build.spill_loads != WF_UNKNOWN
         || use->build.spill_instructions != WF_UNKNOWN || use->build.stack == 0;
}
