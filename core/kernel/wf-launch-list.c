#include "kernel/wf-launch-list.h"

#include "base/wf-limits.h"
#include "kernel/names/wf-demangle.h"

#include <string.h>

struct WfLaunchList
{
  WfTarget device;
  GArray *launches, *warnings;
  GPtrArray *paths, *units;
  const char *stamp;
  json_t *source_tuning;
  GStringChunk *strings;
  guint64 string_bytes;
  GHashTable *interned, *tunings;
  GHashTable *demangled; /* By interned name: a library repeats each once per architecture. */
};

WfLaunchList *
wf_launch_list_new (void)
{
  WfLaunchList *self = g_atomic_rc_box_new0 (WfLaunchList);

  self->launches = g_array_new (FALSE, FALSE, sizeof (WfLaunch));
  self->warnings = g_array_new (FALSE, FALSE, sizeof (WfWarning));
  self->paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->units = wf_translation_units_new ();
  self->strings = g_string_chunk_new (1 << 16);
  self->interned = g_hash_table_new (g_str_hash, g_str_equal);
  self->tunings = g_hash_table_new_full (NULL, NULL, (GDestroyNotify)wf_tuning_unref, NULL);
  self->demangled = g_hash_table_new (NULL, NULL);
  return self;
}

WfLaunchList *
wf_launch_list_ref (WfLaunchList *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_list (gpointer data)
{
  WfLaunchList *self = data;

  g_array_unref (self->launches);
  g_array_unref (self->warnings);
  g_ptr_array_unref (self->paths);
  g_ptr_array_unref (self->units);
  json_decref (self->source_tuning);
  g_string_chunk_free (self->strings);
  g_hash_table_unref (self->interned);
  g_hash_table_unref (self->tunings);
  g_hash_table_unref (self->demangled);
}

void
wf_launch_list_unref (WfLaunchList *self)
{
  g_atomic_rc_box_release_full (self, clear_list);
}

/* Each string also costs a place in a hash table. */
#define STRING_OVERHEAD_BYTES 32

static const char *
store (WfLaunchList *self, const char *text)
{
  const gsize length = strlen (text);

  self->string_bytes += length + STRING_OVERHEAD_BYTES;
  return self->string_bytes <= WF_MAX_STRING_BYTES
             ? g_string_chunk_insert_len (self->strings, text, (gssize)length)
             : "";
}

const char *
wf_launch_list_intern (WfLaunchList *self, const char *text)
{
  const char *known = text != NULL ? g_hash_table_lookup (self->interned, text) : NULL;

  if (known == NULL && text != NULL)
    {
      known = store (self, text);
      g_hash_table_add (self->interned, (gpointer)known);
    }
  return known;
}

const WfTuning *
wf_launch_list_keep_tuning (WfLaunchList *self, const WfTuning *tuning)
{
  if (tuning != NULL)
    g_hash_table_add (self->tunings, wf_tuning_ref (tuning));
  return tuning;
}

guint64
wf_launch_list_get_string_bytes (const WfLaunchList *self)
{
  return self->string_bytes;
}

void
wf_launch_list_add_path (WfLaunchList *self, const char *path)
{
  g_ptr_array_add (self->paths, g_strdup (path));
}

const char *const *
wf_launch_list_get_paths (const WfLaunchList *self)
{
  return (const char *const *)self->paths->pdata;
}

void
wf_launch_list_add_unit (WfLaunchList *self, WfTranslationUnit *unit)
{
  g_ptr_array_add (self->units, wf_translation_unit_ref (unit));
}

const GPtrArray *
wf_launch_list_get_units (const WfLaunchList *self)
{
  return self->units;
}

void
wf_launch_list_set_device (WfLaunchList *self, WfTarget device)
{
  self->device = device;
}

WfTarget
wf_launch_list_get_device (const WfLaunchList *self)
{
  return self->device.arch != NULL ? self->device : WF_NO_TARGET;
}

void
wf_launch_list_set_source_tuning (WfLaunchList *self, json_t *tuning)
{
  if (self->source_tuning == NULL && json_is_object (tuning))
    self->source_tuning = json_incref (tuning);
}

json_t *
wf_launch_list_get_source_tuning (const WfLaunchList *self)
{
  return self->source_tuning;
}

void
wf_launch_list_set_stamp (WfLaunchList *self, const char *stamp)
{
  self->stamp = wf_launch_list_intern (self, stamp);
}

const char *
wf_launch_list_get_stamp (const WfLaunchList *self)
{
  return self->stamp;
}

const char *
wf_launch_list_get_demangled (WfLaunchList *self, const char *name)
{
  const char *known = g_hash_table_lookup (self->demangled, name);

  if (known == NULL && name != NULL)
    {
      g_autofree char *demangled
          = self->string_bytes <= WF_MAX_STRING_BYTES ? wf_demangle (name) : NULL;

      known = demangled != NULL ? store (self, demangled) : name;
      g_hash_table_insert (self->demangled, (gpointer)name, (gpointer)known);
    }
  return known;
}

WfLaunch
wf_launch_list_intern_launch (WfLaunchList *self, const WfLaunch *launch)
{
  WfLaunch copy = *launch;

  copy.build.name = wf_launch_list_intern (self, launch->build.name);
  copy.build.arch = wf_launch_list_intern (self, launch->build.arch);
  copy.config.gpu = wf_launch_list_intern (self, launch->config.gpu);
  copy.build.messages = wf_launch_list_intern (self, launch->build.messages);
  copy.build.spill_sites = wf_launch_list_intern (self, launch->build.spill_sites);
  copy.location.file = wf_launch_list_intern (self, launch->location.file);
  copy.build.constants = wf_launch_list_intern (self, launch->build.constants);
  copy.site.file = wf_launch_list_intern (self, launch->site.file);
  copy.block_origin = wf_launch_list_intern (self, launch->block_origin);
  copy.sources = wf_launch_list_intern (self, launch->sources);
  wf_launch_list_keep_tuning (self, launch->tuning);
  return copy;
}

WfLaunch *
wf_launch_list_add (WfLaunchList *self, const WfLaunch *launch)
{
  WfLaunch copy = wf_launch_list_intern_launch (self, launch);

  copy.build.demangled = wf_launch_list_get_demangled (self, copy.build.name);
  g_array_append_val (self->launches, copy);
  return wf_launch_list_get (self, self->launches->len - 1);
}

guint
wf_launch_list_get_length (const WfLaunchList *self)
{
  return self->launches->len;
}

WfLaunch *
wf_launch_list_get (const WfLaunchList *self, guint index)
{
  return &g_array_index (self->launches, WfLaunch, index);
}

const GArray *
wf_launch_list_get_array (const WfLaunchList *self)
{
  return self->launches;
}

void
wf_launch_list_add_warning (WfLaunchList *self, WfWarningKind kind, WfLocation location,
                            WfRemedy remedy, const char *format, ...)
{
  g_autofree char *text = NULL;
  WfWarning warning
      = { NULL, { wf_launch_list_intern (self, location.file), location.line }, remedy, kind };
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);
  warning.text = wf_launch_list_intern (self, text);

  /* A table can raise a warning on each of millions of rows, so warnings count towards the memory
   * limit. The factor allows for the copies that a report makes. */
  self->string_bytes += 4 * sizeof warning;
  if (self->string_bytes <= WF_MAX_STRING_BYTES)
    g_array_append_val (self->warnings, warning);
}

guint
wf_launch_list_get_n_warnings (const WfLaunchList *self)
{
  return self->warnings->len;
}

const WfWarning *
wf_launch_list_get_warning (const WfLaunchList *self, guint index)
{
  return &g_array_index (self->warnings, WfWarning, index);
}

const WfWarning *
wf_launch_list_find_gap (const WfLaunchList *self)
{
  WF_FOREACH (const WfWarning, warning, self->warnings)
    if (warning->kind == WF_WARNING_GAP)
      return warning;
  return NULL;
}

char *
wf_warning_dup_text (const WfWarning *warning)
{
  g_autofree char *place = wf_location_dup_text (warning->location);

  return place != NULL ? g_strconcat (place, ": ", warning->text, NULL) : g_strdup (warning->text);
}
