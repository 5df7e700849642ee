#include "input/project/wf-project.h"

#include "base/wf-error.h"

static WfProject *
new_project (const WfReadOptions *options, WfBuildCache *cache)
{
  const WfProject self
      = { options, g_ptr_array_new_with_free_func ((GDestroyNotify)wf_unit_reading_unref), cache };

  return g_memdup2 (&self, sizeof self);
}

void
wf_project_free (WfProject *self)
{
  g_ptr_array_unref (self->readings);
  g_clear_pointer (&self->cache, wf_build_cache_free);
  g_free (self);
}

static gboolean
run_all (const GPtrArray *readings, const char *step, WfProgress *progress, GError **error)
{
  g_autoptr (WfCompilePool) pool = wf_compile_pool_new (0, progress);
  g_autoptr (GPtrArray) compilations = g_ptr_array_new ();

  WF_FOREACH_PTR (WfUnitReading, reading, readings)
    g_ptr_array_add (compilations, (gpointer)wf_compile_pool_add_job (pool, &reading->job));
  for (guint i = 0; i < readings->len; i++)
    {
      WfUnitReading *reading = readings->pdata[i];
      const WfCompilation *compilation = compilations->pdata[i];

      wf_progress_report (progress, step != NULL ? step : reading->unit->label, i, readings->len);
      wf_compile_pool_wait (pool, compilation, G_MAXINT64);
      if (!wf_progress_check (progress, error))
        return FALSE;
      if (compilation->error == NULL)
        continue;
      reading->error = g_error_copy (compilation->error);
      if (!g_error_matches (reading->error, WF_ERROR, WF_ERROR_INPUT))
        return wf_propagate (error, &reading->error);
    }
  wf_progress_report (progress, "Compiling", readings->len, readings->len);
  return TRUE;
}

WfProject *
wf_project_read (const GPtrArray *units, const WfReadOptions *options, GError **error)
{
  g_autoptr (WfProject) self = new_project (options, wf_build_cache_new (options->cache_folder));

  WF_FOREACH_PTR (WfTranslationUnit, unit, units)
    g_ptr_array_add (self->readings, wf_unit_reading_new (unit, options, self->cache));
  return run_all (self->readings, NULL, options->progress, error) ? g_steal_pointer (&self) : NULL;
}

WfProject *
wf_project_new_copy (const WfProject *original)
{
  WfProject *self = new_project (original->options, NULL);

  WF_FOREACH_PTR (WfUnitReading, reading, original->readings)
    g_ptr_array_add (self->readings, wf_unit_reading_ref (reading));
  return self;
}

void
wf_project_edit (WfProject *self, guint index, GPtrArray *patch)
{
  WfUnitReading *original = self->readings->pdata[index];

  self->readings->pdata[index] = wf_unit_reading_new_edited (original, patch);
  wf_unit_reading_unref (original);
}

GPtrArray *
wf_projects_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify)wf_project_free);
}

gboolean
wf_projects_compile (const GPtrArray *copies, const char *step, GError **error)
{
  g_autoptr (GPtrArray) edited = g_ptr_array_new ();

  WF_FOREACH_PTR (const WfProject, copy, copies)
    WF_FOREACH_PTR (WfUnitReading, reading, copy->readings)
      if (reading->patch != NULL)
        g_ptr_array_add (edited, reading);
  return edited->len == 0
         || run_all (edited, step, ((const WfProject *)copies->pdata[0])->options->progress, error);
}

gboolean
wf_project_edits_compile (const WfProject *self)
{
  WF_FOREACH_PTR (const WfUnitReading, reading, self->readings)
    if (reading->patch != NULL && (reading->error != NULL || reading->host == NULL))
      return FALSE;
  return TRUE;
}
