#include "document/wf-what-if.h"

WfWhatIf *
wf_what_if_new (const char *name, const char *arch, guint occurrence)
{
  WfWhatIf *self = g_new (WfWhatIf, 1);

  *self = (WfWhatIf){ g_strdup (name), g_strdup (arch), occurrence };
  wf_launch_init (&self->values);
  return self;
}

static gboolean
is_named_like (const WfWhatIf *self, const char *name, const char *arch)
{
  return g_strcmp0 (self->arch, arch) == 0 && g_strcmp0 (self->name, name) == 0;
}

WfWhatIf *
wf_what_if_new_for (const WfLaunchList *launches, const WfLaunch *launch)
{
  WfWhatIf *self = wf_what_if_new (launch->build.name, launch->build.arch, 0);

  /* A list interns its strings, so their addresses are enough. */
  for (const WfLaunch *other = wf_launch_list_get (launches, 0); other < launch; other++)
    self->occurrence
        += other->build.name == launch->build.name && other->build.arch == launch->build.arch;
  return self;
}

void
wf_what_if_free (WfWhatIf *self)
{
  g_free (self->name);
  g_free (self->arch);
  g_free (self);
}

WfWhatIf *
wf_what_ifs_steal (GPtrArray *what_ifs, const WfLaunchList *launches, const WfLaunch *launch)
{
  WfWhatIf *self = wf_what_if_new_for (launches, launch);

  for (guint i = what_ifs->len; i-- > 0;)
    {
      const WfWhatIf *earlier = what_ifs->pdata[i];

      if (self->occurrence != earlier->occurrence
          || !is_named_like (self, earlier->name, earlier->arch))
        continue;
      self->fields = earlier->fields;
      self->values = earlier->values;
      self->is_typed = earlier->is_typed;
      g_ptr_array_remove_index (what_ifs, i);
    }
  return self;
}

const WfLaunch *
wf_what_if_find_launch (const WfWhatIf *self, const WfLaunchList *launches)
{
  guint seen = 0;

  WF_FOREACH_LAUNCH (launch, launches)
    if (is_named_like (self, launch->build.name, launch->build.arch) && seen++ == self->occurrence)
      return launch;
  return NULL;
}

void
wf_what_if_add (WfWhatIf *self, WfFields fields, const WfLaunch *values, const WfLaunch *real)
{
  const WfFields grid = WF_FIELD_BIT (WF_FIELD_GRID_SHAPE);
  const WfFields all = self->fields | fields;
  WfLaunch without_grid = *real;

  wf_fields_copy (fields, values, &self->values);
  self->fields = wf_fields_compare (all & ~grid, real, &self->values);

  /* Changing the block size also changes the grid. So the grid is compared with the one that the
   * other overrides give, and even the real grid may count as an override. */
  wf_fields_overlay (self->fields, &self->values, &without_grid);
  self->fields |= wf_fields_compare (all & grid, &without_grid, &self->values);
}
