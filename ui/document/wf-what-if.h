#pragma once

#include "kernel/wf-fields.h"
#include "kernel/wf-launch-list.h"

/* Values that override the real figures of one launch. The launch is identified by name, so a
 * what-if survives a rebuild, and is kept while its kernel is missing. */
typedef struct
{
  char *name, *arch;
  guint occurrence; /* Among the launches with that name and architecture, from 0. */
  WfFields fields;  /* The fields of `values` that override the real ones. */
  WfLaunch values;  /* Only its numbers are set. */
  /* Its block size was typed, which states the kernel's size. One that a slider, a chart or a piece
   * of advice set is only being tried. */
  gboolean is_typed;
} WfWhatIf;

/* A new what-if overrides no fields. */
WfWhatIf *wf_what_if_new (const char *name, const char *arch, guint occurrence);
WfWhatIf *wf_what_if_new_for (const WfLaunchList *launches, const WfLaunch *launch);
void wf_what_if_free (WfWhatIf *self);

/* Removes the what-if for @launch, which is one of @launches, from @what_ifs and returns it. If
 * there is none, it returns a new one without fields. */
WfWhatIf *wf_what_ifs_steal (GPtrArray *what_ifs, const WfLaunchList *launches,
                             const WfLaunch *launch);

/* The launch that the what-if applies to, or NULL if @launches lacks it. */
const WfLaunch *wf_what_if_find_launch (const WfWhatIf *self, const WfLaunchList *launches);

/* Whether it states a block size. */
static inline gboolean
wf_what_if_states_threads (const WfWhatIf *self)
{
  return self->is_typed && (self->fields & WF_FIELD_BIT (WF_FIELD_THREADS))
         && self->values.config.threads > 0;
}

/* Adds @fields of @values to the overrides, and drops any override that equals its value in
 * @real. */
void wf_what_if_add (WfWhatIf *self, WfFields fields, const WfLaunch *values, const WfLaunch *real);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfWhatIf, wf_what_if_free)
