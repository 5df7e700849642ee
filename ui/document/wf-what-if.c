#include "document/wf-what-if.h"

WfWhatIf *
wf_what_if_new (const char *name, const char *arch, guint occurrence)
{
  WfWhatIf *self = g_new (WfWhatIf, 1);

  *self = (WfWhatIf){ g_strdup (name), g_strdup (arch), occurrence };
  wf_kernel_init (&self->values);
  return self;
}

static gboolean
is_named_like (const WfWhatIf *self, const char *name, const char *arch)
{
  return g_strcmp0 (self->arch, arch) == 0 && g_strcmp0 (self->name, name) == 0;
}

WfWhatIf *
wf_what_if_new_for (const WfKernelList *kernels, const WfKernel *kernel)
{
  WfWhatIf *self = wf_what_if_new (kernel->name, kernel->arch, 0);

  /* A list interns its strings, so their addresses are enough. */
  for (const WfKernel *other = wf_kernel_list_get (kernels, 0); other < kernel; other++)
    self->occurrence += other->name == kernel->name && other->arch == kernel->arch;
  return self;
}

void
wf_what_if_free (WfWhatIf *self)
{
  g_free (self->name);
  g_free (self->arch);
  g_free (self);
}

gboolean
wf_what_if_has_same_kernel (const WfWhatIf *self, const WfWhatIf *other)
{
  return self->occurrence == other->occurrence && is_named_like (self, other->name, other->arch);
}

const WfKernel *
wf_what_if_find_kernel (const WfWhatIf *self, const WfKernelList *kernels)
{
  guint seen = 0;

  for (guint i = 0; i < wf_kernel_list_get_length (kernels); i++)
    {
      const WfKernel *kernel = wf_kernel_list_get (kernels, i);

      if (is_named_like (self, kernel->name, kernel->arch) && seen++ == self->occurrence)
        return kernel;
    }
  return NULL;
}

WfField
wf_field_get_shape (WfField field)
{
  return wf_field_is_shape (field + 1) ? field + 1 : WF_N_FIELDS;
}

gboolean
wf_field_is_shape (WfField field)
{
  return field == WF_FIELD_BLOCK_SHAPE || field == WF_FIELD_REQUIRED_SHAPE;
}

const char *
wf_field_format_typed (WfField field, const WfKernel *kernel, WfWord *scratch)
{
  const WfField shape = wf_field_get_shape (field);

  if (shape != WF_N_FIELDS && wf_field_is_stated (shape, kernel))
    field = shape;
  return wf_field_format (field, kernel, scratch);
}

guint
wf_fields_compare (const WfKernel *a, const WfKernel *b)
{
  guint fields = 0;

  for (WfField field = WF_FIRST_WHAT_IF_FIELD; field < WF_N_FIELDS; field++)
    if (!wf_field_equal (field, a, b))
      fields |= 1U << (wf_field_is_shape (field) ? field - 1 : field);
  return fields;
}

void
wf_fields_copy (guint fields, const WfKernel *from, WfKernel *to)
{
  for (WfField field = WF_FIRST_WHAT_IF_FIELD; field < WF_N_FIELDS; field++)
    if (fields & (1U << field))
      wf_field_copy (field, from, to);
}
