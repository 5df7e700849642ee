#include "toolchain/wf-ptx-text.h"

#include "base/wf-arrays.h"
#include "toolchain/ptx/wf-ptx-module.h"

/* With this many registers per thread, a block of 1,024 threads can still launch. */
#define REGISTERS_FOR_ANY_BLOCK 64

WfCode
wf_ptx_find_target (const char *ptx)
{
  g_autoptr (WfPtxModule) module = wf_ptx_module_new (ptx, strlen (ptx));

  return module->target;
}

GStrv
wf_ptx_dup_entries (const char *ptx)
{
  g_autoptr (WfPtxModule) module = wf_ptx_module_new (ptx, strlen (ptx));
  GPtrArray *names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  WF_FOREACH_PTR (const WfPtxFunction, function, module->functions)
    if (function->is_kernel)
      g_ptr_array_add (names, g_strndup (function->name.start, function->name.length));
  return (GStrv)g_ptr_array_free (names, FALSE);
}

static gboolean
is_cap (WfToken token)
{
  return wf_token_is (token, ".maxntid") || wf_token_is (token, ".minnctapersm")
         || wf_token_is (token, ".maxnctapersm") || wf_token_is (token, ".maxnreg");
}

static void
append_without_caps (GString *out, WfToken head)
{
  WfLexer lexer = { head.start, head.start + head.length };
  const char *copied = head.start;

  for (WfToken token = wf_lexer_next (&lexer); token.length > 0; token = wf_lexer_next (&lexer))
    if (is_cap (token))
      {
        g_string_append_len (out, copied, token.start - copied);
        do
          wf_lexer_next (&lexer);
        while (wf_lexer_accept (&lexer, ','));
        copied = lexer.next;
      }
  g_string_append_len (out, copied, lexer.end - copied);
}

char *
wf_ptx_dup_with_caps (const char *ptx, const char *const *entries, const WfRegisterCap *caps)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (WfPtxModule) module = wf_ptx_module_new (ptx, strlen (ptx));
  GString *edited = g_string_new (NULL);
  const char *copied = ptx;

  for (gsize i = 0; entries[i] != NULL; i++)
    if (wf_register_cap_is_set (caps[i]))
      g_hash_table_insert (by_name, (gpointer)entries[i], (gpointer)&caps[i]);
  WF_FOREACH_PTR (const WfPtxFunction, function, module->functions)
    {
      g_autofree char *name = g_strndup (function->name.start, function->name.length);
      const WfRegisterCap *cap = g_hash_table_lookup (by_name, name);

      if (cap == NULL)
        continue;
      g_string_append_len (edited, copied, function->head.start - copied);
      append_without_caps (edited, function->head);
      if (cap->max_threads > 0)
        g_string_append_printf (edited, "\n.maxntid %d\n.minnctapersm %d\n", cap->max_threads,
                                cap->min_blocks);
      else
        g_string_append_printf (edited, "\n.maxnreg %d\n", cap->registers);
      copied = function->head.start + function->head.length;
      if (cap->spills_to_shared && function->body.start != NULL)
        {
          g_string_append (edited, "{\n.pragma \"enable_smem_spilling\";\n");
          copied = function->body.start;
        }
    }
  return g_string_free (g_string_append (edited, copied), FALSE);
}

char *
wf_ptx_dup_for_any_block (const char *ptx, const char *name)
{
  return wf_ptx_dup_with_caps (ptx, (const char *const[]){ name, NULL },
                               &(WfRegisterCap){ REGISTERS_FOR_ANY_BLOCK });
}
