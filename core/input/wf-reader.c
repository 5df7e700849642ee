#include "input/wf-reader.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "input/wf-overrides.h"
#include "input/wf-reserved.h"
#include "model/wf-field.h"

#include <string.h>

/* How many of a name's ptxas records a linker's record is compared with. */
#define MAX_NAMESAKES 256
#define MAX_REASONS_SHOWN 8

typedef struct
{
  WfKernel kernel;
  WfOrigin origin;
  guint input;
  guint namesake; /* The ptxas record of this name before it, from 1. */
  gboolean linked, is_superseded;
} Record;

WfReader *
wf_reader_new (const WfReadOptions *options)
{
  WfReader *self = g_new0 (WfReader, 1);

  self->options = options;
  self->list = wf_kernel_list_new ();
  self->records = g_array_new (FALSE, FALSE, sizeof (Record));
  self->overrides = g_array_new (FALSE, FALSE, sizeof (WfOverride));
  self->newest = g_hash_table_new (NULL, NULL);
  self->reasons = g_array_new (FALSE, FALSE, sizeof (WfWarning));
  return self;
}

void
wf_reader_free (WfReader *self)
{
  wf_kernel_list_unref (self->list);
  g_array_unref (self->records);
  g_array_unref (self->overrides);
  g_hash_table_unref (self->newest);
  g_array_unref (self->reasons);
  g_free (self);
}

void
wf_reader_begin (WfReader *self, const char *label)
{
  g_autofree char *shown = wf_text_dup_line (label, G_MAXINT);

  self->file = wf_kernel_list_intern (self->list, shown);
  self->input++;
  self->is_quiet = FALSE;
}

WfKernel
wf_reader_start_kernel (const WfReader *self, int line)
{
  WfKernel kernel;

  wf_kernel_init (&kernel);
  kernel.file = self->file;
  kernel.line = line;
  return kernel;
}

static WfKernel
intern (WfReader *self, const WfKernel *kernel)
{
  WfKernel copy = *kernel;

  copy.name = wf_kernel_list_intern (self->list, kernel->name);
  copy.arch = wf_kernel_list_intern (self->list, kernel->arch);
  copy.gpu = wf_kernel_list_intern (self->list, kernel->gpu);
  copy.messages = wf_kernel_list_intern (self->list, kernel->messages);
  if (kernel->file != self->file)
    copy.file = wf_kernel_list_intern (self->list, kernel->file);
  return copy;
}

void
wf_reader_add (WfReader *self, const WfKernel *kernel, WfOrigin origin)
{
  const Record record = { intern (self, kernel), origin, self->input };

  /* One beyond the limit is kept, for wf_reader_finish() to refuse. */
  if (self->records->len <= WF_MAX_KERNELS)
    g_array_append_val (self->records, record);
}

void
wf_reader_add_override (WfReader *self, const WfKernel *row)
{
  const WfOverride launch_row = { intern (self, row), self->input };

  g_array_append_val (self->overrides, launch_row);
}

guint
wf_reader_count (const WfReader *self)
{
  return self->records->len;
}

static Record *
get_record (const WfReader *self, guint number)
{
  return number > 0 ? &g_array_index (self->records, Record, number - 1) : NULL;
}

/* The ptxas records that @linked may be about, newest first. Those that no linker has replaced yet
 * shut out the others, which matter when a second program links the same kernel. */
static guint
find_compiled (WfReader *self, const WfKernel *linked, Record **found)
{
  guint n_found = 0, n_seen = 0;
  Record *record;

  while (self->n_indexed < self->records->len)
    {
      record = get_record (self, ++self->n_indexed);
      if (record->origin != WF_ORIGIN_PTXAS || record->kernel.name == NULL)
        continue;
      record->namesake = GPOINTER_TO_UINT (g_hash_table_lookup (self->newest, record->kernel.name));
      g_hash_table_insert (self->newest, (gpointer)record->kernel.name,
                           GUINT_TO_POINTER (self->n_indexed));
    }

  record = get_record (self, GPOINTER_TO_UINT (g_hash_table_lookup (self->newest, linked->name)));
  for (; record != NULL && n_seen++ < MAX_NAMESAKES; record = get_record (self, record->namesake))
    {
      if (linked->arch != NULL && record->kernel.arch != NULL
          && record->kernel.arch != linked->arch)
        continue;
      if (n_found > 0 && found[0]->linked && !record->linked)
        n_found = 0;
      if (n_found == 0 || !record->linked)
        found[n_found++] = record;
    }
  return n_found;
}

static void
take_linked_figures (WfReader *self, WfKernel *kernel, const WfKernel *linked)
{
  kernel->registers = linked->registers;
  kernel->static_smem = linked->static_smem;
  if (linked->barriers != WF_UNKNOWN)
    kernel->barriers = linked->barriers;
  if (linked->stack != WF_UNKNOWN)
    kernel->stack = linked->stack;
  if (kernel->arch == NULL)
    kernel->arch = linked->arch;

  if (kernel->messages == NULL)
    kernel->messages = linked->messages;
  else if (linked->messages != NULL && strstr (kernel->messages, linked->messages) == NULL)
    {
      g_autofree char *both = g_strjoin ("\n", kernel->messages, linked->messages, NULL);

      kernel->messages = wf_kernel_list_intern (self->list, both);
    }
}

void
wf_reader_add_linked (WfReader *self, const WfKernel *kernel)
{
  WfKernel linked = intern (self, kernel);
  Record *compiled[MAX_NAMESAKES];
  guint n_compiled = find_compiled (self, &linked, compiled);

  for (guint i = 1; i < n_compiled && linked.arch == NULL; i++)
    if (compiled[i]->kernel.arch != compiled[0]->kernel.arch)
      {
        g_autofree char *name = wf_text_dup_line (linked.name, WF_SHOWN_NAME_CHARS);

        wf_reader_warn (self, linked.line,
                        "%s was compiled for several architectures, and the linker does not say "
                        "which it linked; the figures of ptxas may be too low",
                        name);
        n_compiled = 0;
      }
  if (linked.arch == NULL && n_compiled > 0)
    linked.arch = compiled[0]->kernel.arch;
  if (!wf_reserved_settle (self->list, self->options->target, &linked, WF_COUNTED_BY_LINKER))
    return;

  if (n_compiled == 0)
    wf_reader_add (self, &linked, WF_ORIGIN_CODE);
  else if (compiled[0]->linked)
    {
      WfKernel again = compiled[0]->kernel;

      take_linked_figures (self, &again, &linked);
      wf_reader_add (self, &again, WF_ORIGIN_CODE);
    }
  else
    for (guint i = 0; i < n_compiled; i++)
      {
        take_linked_figures (self, &compiled[i]->kernel, &linked);
        compiled[i]->linked = TRUE;
      }
}

void
wf_reader_explain (WfReader *self, WfRemedy remedy, const char *reason)
{
  const WfWarning warning = { wf_kernel_list_intern (self->list, reason), self->file, 0, remedy };

  if (!self->is_quiet)
    g_array_append_val (self->reasons, warning);
}

static guint
hash_kernel (gconstpointer key)
{
  const WfKernel *kernel = key;
  guint64 hash = (guintptr)kernel->name * 31 + (guintptr)kernel->arch;

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (wf_field_is_number (field))
      hash = hash * 1000003 + (guint64)wf_field_get_number (field, kernel);
  return (guint)(hash ^ hash >> 32);
}

static gboolean
is_repeat (gconstpointer a, gconstpointer b)
{
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (!wf_field_equal (field, a, b))
      return FALSE;
  return TRUE;
}

GHashTable *
wf_reader_new_kernel_set (void)
{
  return g_hash_table_new (hash_kernel, is_repeat);
}

static guint
hash_identity (gconstpointer key)
{
  const Record *record = key;

  return g_direct_hash (record->kernel.name) * 31 + g_direct_hash (record->kernel.arch);
}

static gboolean
is_same_kernel (gconstpointer a, gconstpointer b)
{
  const Record *first = a, *second = b;

  return first->kernel.name == second->kernel.name && first->kernel.arch == second->kernel.arch;
}

/* A build directory holds -rdc objects beside the program that they were linked into. */
static void
settle_unlinked (WfReader *self)
{
  g_autoptr (GHashTable) finished = g_hash_table_new (hash_identity, is_same_kernel);
  guint warned_input = 0;

  for (guint i = 1; i <= self->records->len; i++)
    if (get_record (self, i)->origin == WF_ORIGIN_CODE)
      g_hash_table_add (finished, get_record (self, i));
  for (guint i = 1; i <= self->records->len; i++)
    {
      Record *record = get_record (self, i);
      const Record *twin;

      if (record->origin != WF_ORIGIN_UNLINKED)
        continue;
      twin = g_hash_table_lookup (finished, record);
      record->is_superseded = twin != NULL && twin->input != record->input;
      if (!record->is_superseded && warned_input != record->input)
        {
          wf_kernel_list_warn (self->list, record->kernel.file, 0,
                               "compiled with -rdc and not linked yet: a kernel that calls other "
                               "functions may end up with more registers and shared memory");
          warned_input = record->input;
        }
    }
}

/* The error lists the reasons, and then the warnings, with the remedies of them all. */
static void
refuse_empty (const WfReader *self, GError **error)
{
  g_autoptr (GString) text = g_string_new (self->reasons->len == 0 ? "\nno kernel found" : NULL);
  g_autoptr (GArray) shown = g_array_copy (self->reasons);

  g_array_set_size (shown, MIN (shown->len, MAX_REASONS_SHOWN));
  for (guint i = 0; i < MIN (wf_kernel_list_get_n_warnings (self->list), MAX_REASONS_SHOWN); i++)
    g_array_append_vals (shown, wf_kernel_list_get_warning (self->list, i), 1);
  for (guint i = 0; i < shown->len; i++)
    {
      g_autofree char *line = wf_warning_dup_text (&g_array_index (shown, WfWarning, i));

      g_string_append_printf (text, "\n%s", line);
    }
  wf_refuse (error, "%s", text->str + 1);
  for (guint i = 0; i < shown->len; i++)
    wf_error_suggest (error, g_array_index (shown, WfWarning, i).remedy);
}

WfKernelList *
wf_reader_finish (WfReader *self, GError **error)
{
  g_autoptr (GHashTable) seen = wf_reader_new_kernel_set ();
  g_autoptr (WfOverrides) rows = wf_overrides_new (self->overrides);

  if (self->records->len > WF_MAX_KERNELS)
    {
      wf_refuse (error, "the inputs hold more than %s kernels, which is the limit",
                 WF_COUNT (WF_MAX_KERNELS));
      return NULL;
    }
  settle_unlinked (self);
  for (guint i = 1; i <= self->records->len; i++)
    {
      Record *record = get_record (self, i);

      if (!wf_progress_check (self->options->progress, error))
        return NULL;
      if (record->origin == WF_ORIGIN_ROW
          || (!record->is_superseded && g_hash_table_add (seen, &record->kernel)))
        wf_overrides_apply (rows, wf_kernel_list_add (self->list, &record->kernel), record->input);
    }
  wf_overrides_warn (rows, self->list);

  if (self->records->len == 0)
    {
      refuse_empty (self, error);
      return NULL;
    }
  for (guint i = 0; i < self->reasons->len; i++)
    {
      const WfWarning *reason = &g_array_index (self->reasons, WfWarning, i);

      wf_kernel_list_advise (self->list, reason->file, 0, reason->remedy, "%s", reason->text);
    }
  return wf_kernel_list_ref (self->list);
}
