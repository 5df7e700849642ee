#include "kernel/wf-translation-unit.h"

WfTranslationUnit *
wf_translation_unit_new (void)
{
  return g_atomic_rc_box_new0 (WfTranslationUnit);
}

WfTranslationUnit *
wf_translation_unit_ref (WfTranslationUnit *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_unit (WfTranslationUnit *self)
{
  g_free (self->label);
  g_free (self->path);
  g_free (self->program);
  g_strfreev (self->flags);
  g_strfreev (self->host_flags);
  g_free (self->folder);
  g_free (self->build_target);
}

void
wf_translation_unit_unref (WfTranslationUnit *self)
{
  g_atomic_rc_box_release_full (self, (GDestroyNotify)clear_unit);
}

GPtrArray *
wf_translation_units_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify)wf_translation_unit_unref);
}
