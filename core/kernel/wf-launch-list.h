#pragma once

#include "base/wf-arrays.h"
#include "base/wf-json.h"
#include "base/wf-remedy.h"
#include "hardware/wf-catalog.h"
#include "kernel/wf-launch.h"
#include "kernel/wf-translation-unit.h"

typedef enum
{
  WF_WARNING_PLAIN,
  /* A "gap": part of the input was not read or is in doubt, so no check of that input can pass. */
  WF_WARNING_GAP,
  /* Some results are for code that was built for another GPU, as each row's advice says too. */
  WF_WARNING_ESTIMATE,
} WfWarningKind;

/* Something the user should know about an input, and where. */
typedef struct
{
  const char *text;
  WfLocation location;
  WfRemedy remedy;
  WfWarningKind kind;
} WfWarning;

/* Launches in input order, the warnings raised while reading them, and all their strings. Adding
 * to a list moves its launches and warnings in memory, but never its strings. */
typedef struct WfLaunchList WfLaunchList;

WfLaunchList *wf_launch_list_new (void);
WfLaunchList *wf_launch_list_ref (WfLaunchList *self);
void wf_launch_list_unref (WfLaunchList *self);

/* Adds a copy of @launch and its strings, demangles its name, and lends the copy. */
WfLaunch *wf_launch_list_add (WfLaunchList *self, const WfLaunch *launch);

guint wf_launch_list_get_length (const WfLaunchList *self);
WfLaunch *wf_launch_list_get (const WfLaunchList *self, guint index);

const GArray *wf_launch_list_get_array (const WfLaunchList *self);
#define WF_FOREACH_LAUNCH(launch, list)                                                            \
  WF_FOREACH (const WfLaunch, launch, wf_launch_list_get_array (list))

/* The list's own copy of @text, the same pointer for equal texts; NULL for NULL. */
const char *wf_launch_list_intern (WfLaunchList *self, const char *text);

/* @launch with the list's own copies of its strings. */
WfLaunch wf_launch_list_intern_launch (WfLaunchList *self, const WfLaunch *launch);

/* Holds a reference to @tuning, which may be NULL, for as long as the list lives. Returns it. */
const WfTuning *wf_launch_list_keep_tuning (WfLaunchList *self, const WfTuning *tuning);

/* The C++ name of an interned @name, or @name itself if it does not demangle. */
const char *wf_launch_list_get_demangled (WfLaunchList *self, const char *name);

/* The memory that the list's strings take. Beyond WF_MAX_STRING_BYTES, new strings become empty,
 * and the caller must discard the list. */
guint64 wf_launch_list_get_string_bytes (const WfLaunchList *self);

/* The paths of the files that the launches were read from, which no output may replace. */
void wf_launch_list_add_path (WfLaunchList *self, const char *path);
const char *const *wf_launch_list_get_paths (const WfLaunchList *self);

/* The WfTranslationUnits that were compiled for it, so that they can be compiled again. */
void wf_launch_list_add_unit (WfLaunchList *self, WfTranslationUnit *unit);
const GPtrArray *wf_launch_list_get_units (const WfLaunchList *self);

/* The GPU that an input describes for all the others; WF_NO_TARGET until one is set. */
void wf_launch_list_set_device (WfLaunchList *self, WfTarget device);
WfTarget wf_launch_list_get_device (const WfLaunchList *self);

/* The saved form of the WfSourceTuning that came with these launches, or NULL. The list keeps
 * the first object that it is given, which must not change. */
void wf_launch_list_set_source_tuning (WfLaunchList *self, json_t *tuning);
json_t *wf_launch_list_get_source_tuning (const WfLaunchList *self);

/* A caller that watches those files can store a string here to identify their state when they were
 * read. It is NULL until set. */
void wf_launch_list_set_stamp (WfLaunchList *self, const char *stamp);
const char *wf_launch_list_get_stamp (const WfLaunchList *self);

void wf_launch_list_add_warning (WfLaunchList *self, WfWarningKind kind, WfLocation location,
                                 WfRemedy remedy, const char *format, ...) G_GNUC_PRINTF (5, 6);

/* Shorthands without a remedy: the first adds a plain warning, and the second a WF_WARNING_GAP. */
#define wf_launch_list_warn(self, file, line, ...)                                                 \
  wf_launch_list_add_warning (self, WF_WARNING_PLAIN, (WfLocation){ file, line }, WF_REMEDY_NONE,  \
                              __VA_ARGS__)
#define wf_launch_list_miss(self, file, line, ...)                                                 \
  wf_launch_list_add_warning (self, WF_WARNING_GAP, (WfLocation){ file, line }, WF_REMEDY_NONE,    \
                              __VA_ARGS__)

guint wf_launch_list_get_n_warnings (const WfLaunchList *self);
const WfWarning *wf_launch_list_get_warning (const WfLaunchList *self, guint index);

/* The first WF_WARNING_GAP, or NULL. */
const WfWarning *wf_launch_list_find_gap (const WfLaunchList *self);

/* "build.log:12: text". */
char *wf_warning_dup_text (const WfWarning *warning);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfLaunchList, wf_launch_list_unref)
