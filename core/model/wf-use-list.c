#include "model/wf-use-list.h"

#include "model/wf-demangle.h"

struct WfUseList
{
  GArray *uses, *warnings;
  GStringChunk *strings;
  GHashTable *demangled; /* By interned name: a library repeats each once per architecture. */
};

WfUseList *
wf_use_list_new (void)
{
  WfUseList *self = g_atomic_rc_box_new (WfUseList);

  self->uses = g_array_new (FALSE, FALSE, sizeof (WfUse));
  self->warnings = g_array_new (FALSE, FALSE, sizeof (WfWarning));
  self->strings = g_string_chunk_new (1 << 16);
  self->demangled = g_hash_table_new (NULL, NULL);
  return self;
}

WfUseList *
wf_use_list_ref (WfUseList *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_list (gpointer data)
{
  WfUseList *self = data;

  g_array_unref (self->uses);
  g_array_unref (self->warnings);
  g_string_chunk_free (self->strings);
  g_hash_table_unref (self->demangled);
}

void
wf_use_list_unref (WfUseList *self)
{
  g_atomic_rc_box_release_full (self, clear_list);
}

const char *
wf_use_list_intern (WfUseList *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : NULL;
}

const char *
wf_use_list_get_demangled (WfUseList *self, const char *name)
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

WfUse *
wf_use_list_add (WfUseList *self, const WfUse *use)
{
  WfUse copy = *use;

  copy.build.name = wf_use_list_intern (self, use->build.name);
  copy.build.demangled = wf_use_list_get_demangled (self, copy.build.name);
  copy.build.arch = wf_use_list_intern (self, use->build.arch);
  copy.launch.gpu = wf_use_list_intern (self, use->launch.gpu);
  copy.build.messages = wf_use_list_intern (self, use->build.messages);
  copy.location.file = wf_use_list_intern (self, use->location.file);
  copy.sources = wf_use_list_intern (self, use->sources);
  g_array_append_val (self->uses, copy);
  return wf_use_list_get (self, self->uses->len - 1);
}

guint
wf_use_list_get_length (const WfUseList *self)
{
  return self->uses->len;
}

WfUse *
wf_use_list_get (const WfUseList *self, guint index)
{
  return &g_array_index (self->uses, WfUse, index);
}

void
wf_use_list_advise (WfUseList *self, const char *file, int line, WfRemedy remedy,
                    const char *format, ...)
{
  g_autofree char *text = NULL;
  WfWarning warning = { .location = { wf_use_list_intern (self, file), line }, .remedy = remedy };
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);
  warning.text = wf_use_list_intern (self, text);
  g_array_append_val (self->warnings, warning);
}

guint
wf_use_list_get_n_warnings (const WfUseList *self)
{
  return self->warnings->len;
}

const WfWarning *
wf_use_list_get_warning (const WfUseList *self, guint index)
{
  return &g_array_index (self->warnings, WfWarning, index);
}

char *
wf_warning_dup_text (const WfWarning *warning)
{
  g_autofree char *place = wf_location_dup_text (warning->location);

  return place != NULL ? g_strconcat (place, ": ", warning->text, NULL) : g_strdup (warning->text);
}
