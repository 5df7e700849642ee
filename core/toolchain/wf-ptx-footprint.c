#include "toolchain/wf-ptx-footprint.h"

#include "toolchain/ptx/wf-ptx-lexer.h"
#include "toolchain/wf-ptx-text.h"

/* With this many registers per thread, a block of 1,024 threads can still launch. */
#define REGISTER_CAP 64

/* The last argument of warpfit_touch. */
enum
{
  READS = 1,
  WRITES = 2,
  IS_SHARED = 4,
  IS_GENERIC = 8,
};

/* The PTX function that is called before each access. An access is aligned to its size, so its bits
 * lie in one word of a plane. Bits are never cleared, so a stale cached word can at worst cause an
 * unnecessary second look. */
static const char recorder[]
    = "\n.visible .global .align 8 .u64 " WF_FOOTPRINT_VARIABLE "[5];\n"
      ".func warpfit_touch (.reg .b64 address, .reg .b32 bytes, .reg .b32 kind)\n"
      "{\n"
      "  .reg .pred p, reads, writes, shared;\n"
      "  .reg .b32 t, mask, fresh, written, seen;\n"
      "  .reg .b64 a, u, table, low, high, middle, place, word, plane, input;\n"
      "  mov.b64 a, address;\n"
      "  and.b32 t, kind, 1; setp.ne.b32 reads, t, 0;\n"
      "  and.b32 t, kind, 2; setp.ne.b32 writes, t, 0;\n"
      "  and.b32 t, kind, 4; setp.ne.b32 shared, t, 0;\n"
      "  and.b32 t, kind, 8; setp.ne.b32 p, t, 0;\n"
      "  @p isspacep.shared p, a;\n"
      "  @p cvta.to.shared.u64 a, a;\n"
      "  or.pred shared, shared, p;\n"
      "  @!shared bra SEARCH;\n"
      "  ld.global.u64 place, [" WF_FOOTPRINT_VARIABLE "+32];\n"
      "  and.b64 a, a, 0x3FFFF;\n"
      "  bra MARK;\n"
      "SEARCH:\n"
      "  ld.global.u64 table, [" WF_FOOTPRINT_VARIABLE "];\n"
      "  ld.global.u64 high, [" WF_FOOTPRINT_VARIABLE "+8];\n"
      "  mov.b64 low, 0;\n"
      "HALVE:\n"
      "  add.u64 middle, low, high; shr.u64 middle, middle, 1;\n"
      "  mad.lo.u64 word, middle, 24, table;\n"
      "  ld.global.u64 u, [word];\n"
      "  setp.eq.u64 p, middle, low; @p bra FOUND;\n"
      "  setp.le.u64 p, u, a;\n"
      "  selp.b64 low, middle, low, p; selp.b64 high, high, middle, p;\n"
      "  bra HALVE;\n"
      "FOUND:\n"
      "  sub.u64 a, a, u;\n"
      "  ld.global.u64 u, [word+8]; setp.ge.u64 p, a, u; @p ret;\n"
      "  ld.global.u64 place, [word+16];\n"
      "MARK:\n"
      "  add.u64 place, place, a;\n"
      "  mov.b64 u, 1; shl.b64 u, u, bytes; sub.u64 u, u, 1;\n"
      "  cvt.u32.u64 t, place; and.b32 t, t, 31; shl.b64 u, u, t; cvt.u32.u64 mask, u;\n"
      "  ld.global.u64 word, [" WF_FOOTPRINT_VARIABLE "+16];\n"
      "  ld.global.u64 plane, [" WF_FOOTPRINT_VARIABLE "+24];\n"
      "  shr.u64 place, place, 5; mad.lo.u64 word, place, 4, word;\n"
      "  add.u64 input, word, plane;\n"
      "  ld.global.ca.b32 written, [word];\n"
      "  @!reads bra WRITE;\n"
      "  ld.global.ca.b32 seen, [input];\n"
      "  or.b32 t, written, seen; not.b32 t, t; and.b32 fresh, mask, t;\n"
      "  setp.eq.b32 p, fresh, 0; @p bra WRITE;\n"
      "  ld.volatile.global.b32 written, [word];\n"
      "  ld.volatile.global.b32 seen, [input];\n"
      "  or.b32 t, written, seen; not.b32 t, t; and.b32 fresh, mask, t;\n"
      "  setp.ne.b32 p, fresh, 0; @p red.global.or.b32 [input], fresh;\n"
      "WRITE:\n"
      "  @!writes ret;\n"
      "  or.pred p, reads, shared; @!p bra STORE;\n"
      "  not.b32 t, written; and.b32 t, mask, t; setp.eq.b32 p, t, 0; @p ret;\n"
      "  ld.volatile.global.b32 written, [word];\n"
      "  not.b32 t, written; and.b32 t, mask, t;\n"
      "  setp.ne.b32 p, t, 0; @p red.global.or.b32 [word], mask;\n"
      "  ret;\n"
      "STORE:\n"
      "  atom.global.or.b32 written, [word], mask;\n"
      "  and.b32 t, written, mask; setp.ne.b32 p, t, 0;\n"
      "  add.u64 word, input, plane; @p red.global.or.b32 [word], t;\n"
      "  ret;\n"
      "}\n";

/* 0 if @word is no access to global or shared memory. */
static int
get_kind (WfToken word)
{
  WfToken rest = word;
  const WfToken first = wf_token_take_part (&rest);
  const int kind = wf_token_is (first, "ld") || wf_token_is (first, "ldu")     ? READS
                   : wf_token_is (first, "st")                                 ? WRITES
                   : wf_token_is (first, "atom") || wf_token_is (first, "red") ? READS | WRITES
                                                                               : 0;

  if (kind == 0 || rest.length == 0 || wf_token_has_part (rest, "param")
      || wf_token_has_part (rest, "local") || wf_token_has_part (rest, "const"))
    return 0;
  if (wf_token_has_part (rest, "shared"))
    return kind | IS_SHARED;
  return wf_token_has_part (rest, "global") ? kind : kind | IS_GENERIC;
}

/* From parts such as "v4", "f32" and "bf16x2". */
static int
count_bytes (WfToken word)
{
  gint64 bits = 0, count = 1;

  for (WfToken part = wf_token_take_part (&word); part.length > 0;
       part = wf_token_take_part (&word))
    {
      const gsize n_letters = part.length > 2 && memcmp (part.start, "bf", 2) == 0 ? 2 : 1;
      char *end;

      if (part.length <= n_letters || !g_ascii_isdigit (part.start[n_letters]))
        continue;
      if (*part.start == 'v')
        count = CLAMP (g_ascii_strtoll (part.start + 1, NULL, 10), 1, 8);
      else if (strchr ("bsuf", *part.start) != NULL)
        {
          bits = MIN (g_ascii_strtoll (part.start + n_letters, &end, 10), 128);
          bits *= *end == 'x' ? 2 : 1;
        }
    }
  return (int)CLAMP (bits * count / 8, 1, 32);
}

/* @lexer stands after the opcode. */
static void
append_call (GString *out, WfLexer lexer, WfToken guard, int kind, int bytes)
{
  WfToken token, base;
  const char *offset;

  do
    token = wf_lexer_next (&lexer);
  while (token.length > 0 && !wf_token_is_mark (token, '[') && !wf_token_is_mark (token, ';'));
  base = wf_lexer_next (&lexer);
  wf_lexer_accept (&lexer, '+');
  offset = lexer.next;
  if (!wf_token_is_mark (token, '[') || base.length == 0)
    return;
  do
    token = wf_lexer_next (&lexer);
  while (token.length > 0 && !wf_token_is_mark (token, ']') && !wf_token_is_mark (token, ';'));

  /* A shared address may be in a register of either width, and cvt takes both. */
  g_string_append_printf (out, "{ .reg .b64 warpfit_a; %s warpfit_a, %.*s; ",
                          (kind & IS_SHARED) && *base.start == '%' ? "cvt.u64.u32" : "mov.u64",
                          (int)base.length, base.start);
  if (token.length > 0 && wf_lexer_peek (&(WfLexer){ offset, token.start }).length > 0)
    g_string_append_printf (out, "add.s64 warpfit_a, warpfit_a, %.*s; ",
                            (int)(token.start - offset), offset);
  g_string_append_printf (out, "%.*s call warpfit_touch, (warpfit_a, %d, %d); }\n\t",
                          (int)guard.length, guard.start, bytes, kind);
}

char *
wf_ptx_dup_with_footprint (const char *ptx, const char *name)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autofree char *capped = NULL;
  gboolean has_recorder = FALSE;
  const char *copied;
  WfLexer lexer;

  copied = capped = wf_ptx_dup_with_caps (ptx, (const char *const[]){ name, NULL },
                                          &(WfRegisterCap){ REGISTER_CAP });
  lexer = (WfLexer){ capped, capped + strlen (capped) };
  for (WfToken token = wf_lexer_next (&lexer); token.length > 0; token = wf_lexer_next (&lexer))
    {
      const WfToken guard = wf_lexer_take_guard (&lexer, &token);

      if (wf_token_is (token, ".address_size") && wf_token_is (wf_lexer_next (&lexer), "64"))
        {
          g_string_append (g_string_append_len (out, copied, lexer.next - copied), recorder);
          copied = lexer.next;
          has_recorder = TRUE;
        }
      else if (wf_token_is_name (token) && get_kind (token) != 0)
        {
          g_string_append_len (out, copied, guard.start - copied);
          copied = guard.start;
          append_call (out, lexer, guard, get_kind (token), count_bytes (token));
        }
    }
  return has_recorder ? g_string_free (g_string_append (g_steal_pointer (&out), copied), FALSE)
                      : NULL;
}
