#include "base/wf-remedy.h"

#include <glib.h>

char *
wf_remedies_dup_text (const WfRemedies *self, WfRemedy remedy, const char *text)
{
  const char *sentence = self != NULL ? self->sentences[remedy] : NULL;

  if (sentence == NULL)
    return g_strdup (text);
  return g_strconcat (text, g_str_has_suffix (text, ".") ? " " : ". ", sentence, NULL);
}
