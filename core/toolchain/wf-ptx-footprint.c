#include "toolchain/wf-ptx-footprint.h"

#include "base/wf-text.h"
#include "toolchain/ptx/wf-ptx-access.h"
#include "toolchain/ptx/wf-ptx-rewriter.h"
#include "toolchain/ptx/wf-shared-arrays.h"
#include "toolchain/wf-ptx-text.h"

/* The last argument of warpfit_touch is a WfAccessKind, with this added for an access that is known
 * to lie within its own variable in shared memory. */
#define IS_IN_BOUNDS 16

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
      "  and.b32 t, kind, 18; setp.eq.and.b32 p, t, 2, shared; @!p bra READ;\n"
      "  add.u64 u, input, plane; ld.volatile.global.b32 t, [u]; not.b32 t, t;\n"
      "  and.b32 t, t, mask; setp.ne.b32 p, t, 0; @p red.global.or.b32 [u], mask;\n"
      "READ:\n"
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

/* Sets warpfit_k to the access's kind, with IS_IN_BOUNDS if it lies within @array. */
static void
append_bounds_check (GString *out, const WfPtxAccess *access, const WfSharedArray *array)
{
  g_string_append_printf (
      out,
      ".reg .b32 warpfit_o, warpfit_s; .reg .pred warpfit_p; mov.u32 warpfit_s, %.*s; "
      "cvt.u32.u64 warpfit_o, warpfit_a; sub.u32 warpfit_o, warpfit_o, warpfit_s; "
      "mov.u32 warpfit_s, %s; setp.lt.u32 warpfit_p, warpfit_o, warpfit_s; "
      "selp.b32 warpfit_k, %d, warpfit_k, warpfit_p; ",
      (int)array->name.length, array->name.start,
      array->bytes > 0 ? WF_NUMBER (array->bytes, 0) : "%dynamic_smem_size",
      access->kind | IS_IN_BOUNDS);
}

static void
append_call (GString *out, const WfPtxAccess *access, WfToken guard, const WfSharedArrays *arrays)
{
  const WfSharedArray *array
      = access->kind & WF_ACCESS_IS_SHARED ? wf_shared_arrays_find (arrays, access->base) : NULL;

  wf_ptx_access_open_block (access, wf_shared_arrays_is_narrow (arrays, access), out);
  g_string_append_printf (out, ".reg .b32 warpfit_k; mov.b32 warpfit_k, %d; ", access->kind);
  if (array != NULL)
    append_bounds_check (out, access, array);
  g_string_append_printf (out, "%.*s call warpfit_touch, (warpfit_a, %d, warpfit_k); }\n\t",
                          (int)guard.length, guard.start, access->bytes);
}

char *
wf_ptx_dup_with_footprint (const char *ptx, const char *name)
{
  g_autoptr (WfSharedArrays) arrays = wf_shared_arrays_new ();
  g_autofree char *capped = wf_ptx_dup_for_any_block (ptx, name);
  WfPtxRewriter code = wf_ptx_rewriter_start (capped);
  WfPtxAccess access;

  while (wf_ptx_rewriter_next (&code))
    if (code.place == WF_PTX_MODULE_START)
      g_string_append (code.out, recorder);
    else if (code.place == WF_PTX_INSTRUCTION && wf_ptx_access_read (code.word, code.rest, &access))
      append_call (code.out, &access, code.guard, arrays);
    else
      wf_shared_arrays_read (arrays, code.word, code.rest);
  return wf_ptx_rewriter_finish (&code);
}
