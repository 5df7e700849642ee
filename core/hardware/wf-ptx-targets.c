#include "hardware/wf-ptx-targets.h"

#include <string.h>

/* More than any toolkit has targets. */
#define MAX_TARGETS 64

typedef struct
{
  WfCode codes[MAX_TARGETS]; /* Ascending. */
  int length;
} Set;

static int
compare_codes (WfCode a, WfCode b)
{
  return a.cc != b.cc ? a.cc - b.cc : a.suffix - b.suffix;
}

static void
add_code (Set *self, WfCode code)
{
  int place = 0;

  while (place < self->length && compare_codes (self->codes[place], code) < 0)
    place++;
  if (self->length == MAX_TARGETS
      || (place < self->length && compare_codes (self->codes[place], code) == 0))
    return;
  memmove (&self->codes[place + 1], &self->codes[place], (self->length++ - place) * sizeof code);
  self->codes[place] = code;
}

/* FALSE if a word is no target. */
static gboolean
add_text (Set *self, const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", MAX_TARGETS);
  WfCode code;

  for (gsize i = 0; words[i] != NULL; i++)
    if (wf_code_parse (words[i], &code))
      add_code (self, code);
    else if (g_ascii_strcasecmp (words[i], WF_NO_PTX) != 0)
      return FALSE;
  return TRUE;
}

static const char *
intern (const Set *self)
{
  g_autoptr (GString) text = g_string_new (self->length == 0 ? WF_NO_PTX : NULL);

  for (int i = 0; i < self->length; i++)
    g_string_append_printf (text, "%scompute_%d%.1s", i > 0 ? " " : "", self->codes[i].cc,
                            &self->codes[i].suffix);
  return g_intern_string (text->str);
}

const char *
wf_ptx_targets_add (const char *targets, WfCode code)
{
  Set set = { 0 };

  add_text (&set, targets);
  add_code (&set, code);
  return intern (&set);
}

const char *
wf_ptx_targets_merge (const char *a, const char *b)
{
  Set set = { 0 };

  if (a == NULL || b == NULL || a == b)
    return a != NULL ? a : b;
  add_text (&set, a);
  add_text (&set, b);
  return intern (&set);
}

const char *
wf_ptx_targets_parse (const char *text)
{
  Set set = { 0 };

  return add_text (&set, text) ? intern (&set) : NULL;
}

gboolean
wf_ptx_targets_suit (const char *targets, const WfCatalog *catalog, const WfArch *device)
{
  Set set = { 0 };

  add_text (&set, targets);
  for (int i = 0; i < set.length; i++)
    if (wf_code_fit (set.codes[i], wf_catalog_lookup (catalog, set.codes[i].cc), device)
        <= WF_FIT_NEEDS_PTX)
      return TRUE;
  return FALSE;
}
