#pragma once

#include "model/wf-fields.h"
#include "model/wf-use-list.h"

/* Values that override the real figures of one use. The use is identified by name, so a what-if
 * survives a rebuild, and is kept while its kernel is missing. */
typedef struct
{
  char *name, *arch;
  guint occurrence; /* Among the uses with that name and architecture, from 0. */
  WfFields fields;  /* The fields of `values` that override the real ones. */
  WfUse values;     /* Only its numbers are set. */
  /* Its block size was typed, which states the kernel's size. One that a slider, a chart or a piece
   * of advice set is only being tried. */
  gboolean is_typed;
} WfWhatIf;

/* A new what-if overrides no fields. */
WfWhatIf *wf_what_if_new (const char *name, const char *arch, guint occurrence);
WfWhatIf *wf_what_if_new_for (const WfUseList *uses, const WfUse *use);
void wf_what_if_free (WfWhatIf *self);

/* Removes the what-if for @use, which is one of @uses, from @what_ifs and returns it. If there is
 * none, it returns a new one without fields. */
WfWhatIf *wf_what_ifs_steal (GPtrArray *what_ifs, const WfUseList *uses, const WfUse *use);

/* The use that the what-if applies to, or NULL if @uses lacks it. */
const WfUse *wf_what_if_find_use (const WfWhatIf *self, const WfUseList *uses);

/* Whether it states a block size. */
static inline gboolean
wf_what_if_states_threads (const WfWhatIf *self)
{
  return self->is_typed && (self->fields & WF_FIELD_BIT (WF_FIELD_THREADS))
         && self->values.launch.threads > 0;
}

/* Adds @fields of @values to the overrides, and drops any override that equals its value in
 * @real. */
void wf_what_if_add (WfWhatIf *self, WfFields fields, const WfUse *values, const WfUse *real);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfWhatIf, wf_what_if_free)
