#include "input/log/wf-linking.h"

#include "base/wf-limits.h"
#include "input/wf-reserved.h"

#include <string.h>

/* How many of a name's ptxas records a linker's record is compared with. */
#define MAX_SAME_NAME 256

static WfKernelRecord *
get_kernel_record (const WfReader *self, guint number)
{
  return number > 0 ? &g_array_index (self->records, WfKernelRecord, number - 1) : NULL;
}

/* Finds the ptxas records that @linked may refer to, newest first. Records that no linker has
 * updated yet take priority. If there are none, it returns the newest updated one, since a second
 * program may link the same kernel. */
static guint
find_compiled (WfReader *self, const WfLaunch *linked, WfKernelRecord **found)
{
  guint n_found = 0, n_seen = 0;
  WfKernelRecord *record;

  while (self->n_indexed < self->records->len)
    {
      record = get_kernel_record (self, ++self->n_indexed);
      if (record->origin != WF_ORIGIN_PTXAS || record->launch.build.name == NULL)
        continue;
      record->previous
          = GPOINTER_TO_UINT (g_hash_table_lookup (self->newest, record->launch.build.name));
      g_hash_table_insert (self->newest, (gpointer)record->launch.build.name,
                           GUINT_TO_POINTER (self->n_indexed));
    }

  record = get_kernel_record (
      self, GPOINTER_TO_UINT (g_hash_table_lookup (self->newest, linked->build.name)));
  for (; record != NULL && n_seen++ < MAX_SAME_NAME;
       record = get_kernel_record (self, record->previous))
    {
      if (linked->build.arch != NULL && record->launch.build.arch != NULL
          && record->launch.build.arch != linked->build.arch)
        continue;
      if (n_found > 0 && found[0]->is_linked && !record->is_linked)
        n_found = 0;
      if (n_found == 0 || !record->is_linked)
        found[n_found++] = record;
    }
  return n_found;
}

static void
take_linked_figures (WfReader *self, WfLaunch *launch, const WfLaunch *linked)
{
  launch->build.facts |= linked->build.facts;
  launch->build.registers = linked->build.registers;
  launch->build.static_smem = linked->build.static_smem;
  if (linked->build.barriers != WF_UNKNOWN)
    launch->build.barriers = linked->build.barriers;
  if (linked->build.stack != WF_UNKNOWN)
    launch->build.stack = linked->build.stack;
  if (launch->build.arch == NULL)
    launch->build.arch = linked->build.arch;

  if (launch->build.messages == NULL)
    launch->build.messages = linked->build.messages;
  else if (linked->build.messages != NULL
           && strstr (launch->build.messages, linked->build.messages) == NULL)
    {
      g_autofree char *both
          = g_strjoin ("\n", launch->build.messages, linked->build.messages, NULL);

      launch->build.messages = wf_launch_list_intern (self->list, both);
    }
}

void
wf_reader_add_linked (WfReader *self, const WfLaunch *launch)
{
  WfLaunch linked = wf_launch_list_intern_launch (self->list, launch);
  WfKernelRecord *compiled[MAX_SAME_NAME];
  guint n_compiled = find_compiled (self, &linked, compiled);

  self->has_linker_log = TRUE;
  linked.build.facts |= WF_FACT_SEPARATE_CALL;
  for (guint i = 1; i < n_compiled && linked.build.arch == NULL; i++)
    if (compiled[i]->launch.build.arch != compiled[0]->launch.build.arch)
      {
        g_autofree char *name = wf_text_dup_line (linked.build.name, WF_SHOWN_NAME_CHARS);

        wf_reader_miss (self, linked.location.line,
                        "%s was compiled for several architectures, and the linker does not say "
                        "which it linked; the figures of ptxas may be too low",
                        name);
        n_compiled = 0;
      }
  if (linked.build.arch == NULL && n_compiled > 0)
    linked.build.arch = compiled[0]->launch.build.arch;
  if (!wf_reserved_settle (self->list, self->options->target, &linked, WF_COUNTED_BY_LINKER))
    return;

  if (n_compiled == 0)
    wf_reader_add (self, &linked, WF_ORIGIN_CODE);
  else if (compiled[0]->is_linked)
    {
      WfLaunch again = compiled[0]->launch;

      take_linked_figures (self, &again, &linked);
      wf_reader_add (self, &again, WF_ORIGIN_CODE);
    }
  else
    for (guint i = 0; i < n_compiled; i++)
      {
        take_linked_figures (self, &compiled[i]->launch, &linked);
        compiled[i]->is_linked = TRUE;
      }
}
