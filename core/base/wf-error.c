#include "base/wf-error.h"

typedef struct
{
  guint remedies; /* Bit 1 << remedy for each. */
} WfErrorPrivate;

static void
wf_error_private_init (WfErrorPrivate *priv)
{
  priv->remedies = 0;
}

static void
wf_error_private_copy (const WfErrorPrivate *from, WfErrorPrivate *to)
{
  *to = *from;
}

static void
wf_error_private_clear (WfErrorPrivate *priv)
{
}

G_DEFINE_EXTENDED_ERROR (WfError, wf_error)

gboolean
wf_refuse (GError **error, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (WF_ERROR, WF_ERROR_INPUT, format, args));
  va_end (args);
  return FALSE;
}

gboolean
wf_unavailable (GError **error, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (WF_ERROR, WF_ERROR_UNAVAILABLE, format, args));
  va_end (args);
  return FALSE;
}

gboolean
wf_propagate (GError **error, GError **cause)
{
  if (*cause == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (cause));
  return FALSE;
}

gboolean
wf_error_suggest (GError **error, WfRemedy remedy)
{
  if (error != NULL && *error != NULL && (*error)->domain == WF_ERROR)
    wf_error_get_private (*error)->remedies |= 1U << remedy;
  return FALSE;
}

gboolean
wf_error_suggests (const GError *error, WfRemedy remedy)
{
  return error->domain == WF_ERROR && (wf_error_get_private (error)->remedies & 1U << remedy) != 0;
}

WfRemedy
wf_error_get_remedy (const GError *error)
{
  for (WfRemedy remedy = 0; remedy < WF_N_REMEDIES; remedy++)
    if (wf_error_suggests (error, remedy))
      return remedy;
  return WF_REMEDY_NONE;
}

char *
wf_error_dup_text (const GError *error, const WfRemedies *remedies, const char *lead)
{
  GString *text = g_string_new (error->message);

  for (WfRemedy remedy = 0; remedy < WF_N_REMEDIES; remedy++)
    if (wf_error_suggests (error, remedy) && remedies->sentences[remedy] != NULL)
      g_string_append_printf (text, "\n%s%s", lead, remedies->sentences[remedy]);
  return g_string_free (text, FALSE);
}
