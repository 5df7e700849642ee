#include "model/wf-kernel-list.h"

#include "model/wf-demangle.h"

struct WfKernelList
{
  GArray *kernels, *warnings;
  GStringChunk *strings;
  GHashTable *demangled; /* By interned name: a library repeats each once per architecture. */
};

WfKernelList *
wf_kernel_list_new (void)
{
  WfKernelList *self = g_atomic_rc_box_new (WfKernelList);

  self->kernels = g_array_new (FALSE, FALSE, sizeof (WfKernel));
  self->warnings = g_array_new (FALSE, FALSE, sizeof (WfWarning));
  self->strings = g_string_chunk_new (1 << 16);
  self->demangled = g_hash_table_new (NULL, NULL);
  return self;
}

WfKernelList *
wf_kernel_list_ref (WfKernelList *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_list (gpointer data)
{
  WfKernelList *self = data;

  g_array_unref (self->kernels);
  g_array_unref (self->warnings);
  g_string_chunk_free (self->strings);
  g_hash_table_unref (self->demangled);
}

void
wf_kernel_list_unref (WfKernelList *self)
{
  g_atomic_rc_box_release_full (self, clear_list);
}

const char *
wf_kernel_list_intern (WfKernelList *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : NULL;
}

static const char *
get_demangled (WfKernelList *self, const char *name)
{
  const char *known = g_hash_table_lookup (self->demangled, name);

  if (known == NULL && name != NULL)
    {
      g_autofree char *demangled = wf_demangle (name);

      known = demangled != NULL ? g_string_chunk_insert (self->strings, demangled) : name;
      g_hash_table_insert (self->demangled, (gpointer)name, (gpointer)known);
    }
  return known;
}

WfKernel *
wf_kernel_list_add (WfKernelList *self, const WfKernel *kernel)
{
  WfKernel copy = *kernel;

  copy.name = wf_kernel_list_intern (self, kernel->name);
  copy.demangled = get_demangled (self, copy.name);
  copy.arch = wf_kernel_list_intern (self, kernel->arch);
  copy.gpu = wf_kernel_list_intern (self, kernel->gpu);
  copy.messages = wf_kernel_list_intern (self, kernel->messages);
  copy.file = wf_kernel_list_intern (self, kernel->file);
  g_array_append_val (self->kernels, copy);
  return wf_kernel_list_get (self, self->kernels->len - 1);
}

guint
wf_kernel_list_get_length (const WfKernelList *self)
{
  return self->kernels->len;
}

WfKernel *
wf_kernel_list_get (const WfKernelList *self, guint index)
{
  return &g_array_index (self->kernels, WfKernel, index);
}

void
wf_kernel_list_advise (WfKernelList *self, const char *file, int line, WfRemedy remedy,
                       const char *format, ...)
{
  g_autofree char *text = NULL;
  WfWarning warning
      = { .file = wf_kernel_list_intern (self, file), .line = line, .remedy = remedy };
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);
  warning.text = wf_kernel_list_intern (self, text);
  g_array_append_val (self->warnings, warning);
}

guint
wf_kernel_list_get_n_warnings (const WfKernelList *self)
{
  return self->warnings->len;
}

const WfWarning *
wf_kernel_list_get_warning (const WfKernelList *self, guint index)
{
  return &g_array_index (self->warnings, WfWarning, index);
}

char *
wf_warning_dup_text (const WfWarning *warning)
{
  if (warning->file == NULL)
    return g_strdup (warning->text);
  if (warning->line == 0)
    return g_strdup_printf ("%s: %s", warning->file, warning->text);
  return g_strdup_printf ("%s:%d: %s", warning->file, warning->line, warning->text);
}
