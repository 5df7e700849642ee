#include "input/binary/wf-ptx-lines.h"

#include "base/wf-arrays.h"
#include "input/binary/wf-cubin.h"
#include "input/binary/wf-elf.h"
#include "input/binary/wf-line-table.h"
#include "toolchain/ptx/wf-ptx-isolate.h"

/* The source's row for each line of the PTX, by its number. NULL if the cubin was linked from
 * several objects, each of which counts its own lines. */
static GHashTable *
dup_rows (const WfLineTable *of_ptx, const WfLineTable *of_source)
{
  g_autoptr (GHashTable) rows = g_hash_table_new (NULL, NULL);
  const char *file = NULL;

  WF_FOREACH (const WfLineRow, row, of_ptx->rows)
    {
      if (row->file == NULL)
        continue;
      if (file != NULL && row->file != file)
        return NULL;
      file = row->file;
      g_hash_table_insert (rows, GINT_TO_POINTER (row->line),
                           (gpointer)wf_line_table_find (of_source, row->address));
    }
  return file != NULL ? g_steal_pointer (&rows) : NULL;
}

/* Writes the lines of all the functions that are inlined at the @last row, outermost first. */
static void
append_locations (GString *out, const WfLineTable *table, const WfLineRow *last, GPtrArray *files)
{
  const WfLineRow *row = last;
  guint index;

  while (row > (const WfLineRow *)table->rows->data && row[-1].address == last->address
         && row[-1].file != NULL)
    row--;
  for (; row <= last; row++)
    {
      if (!g_ptr_array_find (files, row->file, &index))
        {
          index = files->len;
          g_ptr_array_add (files, (gpointer)row->file);
        }
      g_string_append_printf (out, ".loc %u %d 0\n", index + 1, row->line);
    }
}

static GString *
dup_located (const char *ptx, const WfLineTable *table, GHashTable *rows)
{
  g_auto (GStrv) lines = g_strsplit (ptx, "\n", -1);
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  GString *out = g_string_new (NULL);

  for (int i = 0; lines[i] != NULL; i++)
    {
      const WfLineRow *row = g_hash_table_lookup (rows, GINT_TO_POINTER (i + 1));

      if (row != NULL && *lines[i] != '.' && strchr (lines[i], '[') != NULL)
        append_locations (out, table, row, files);
      g_string_append_c (g_string_append (out, lines[i]), '\n');
    }
  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *path = g_strdelimit (g_strdup (files->pdata[i]), "\"\\\n", '_');

      g_string_append_printf (out, ".file %u \"%s\"\n", i + 1, path);
    }
  return out;
}

char *
wf_cubin_dup_ptx_with_lines (GBytes *cubin, const char *name)
{
  gsize length;
  const char *bytes = g_bytes_get_data (cubin, &length);
  const WfFile file = WF_FILE_OF (bytes, length);
  g_autoptr (Elf) elf = wf_elf_new (&file);
  g_auto (WfLineTable) of_ptx = wf_line_table_read (elf, WF_PTX_LINES);
  g_auto (WfLineTable) of_source = wf_line_table_read (elf, WF_SOURCE_LINES);
  g_autoptr (GHashTable) rows = dup_rows (&of_ptx, &of_source);
  g_autoptr (GString) ptx = NULL, located = NULL;
  g_autoptr (WfPtxModule) module = NULL;
  const WfPtxFunction *kernel;

  if (rows == NULL)
    return NULL;
  ptx = wf_cubin_dup_ptx (bytes, length);
  located = dup_located (ptx->str, &of_source, rows);
  module = wf_ptx_module_new (located->str, located->len);
  kernel = wf_ptx_module_find (module, (WfToken){ name, strlen (name) });
  return kernel != NULL
             ? wf_ptx_dup_isolated (module, (WfToken){ located->str, located->len }, kernel)
             : NULL;
}
