#pragma once

#include "toolchain/ptx/wf-ptx-body.h"

/* What the proof knows of a register: a sum of terms, each a steady factor times powers of the
 * launch's variables. Steady means the same in every launch that is being compared, so a value
 * whose variables cancel is steady itself. */

#define WF_MAX_TERMS 12
#define WF_MAX_SYMBOLS 3

/* Names a steady number that is not known. 0 is none. */
typedef guint32 WfSymbol;

/* Some steady number, never known to equal any other. */
#define WF_SYMBOL_VAGUE G_MAXUINT32

typedef struct
{
  gint64 factor;
  WfSymbol symbols[WF_MAX_SYMBOLS]; /* The largest first. */
  gint8 powers[WF_N_GEOMETRY];
} WfTerm;

/* A register holds its polynomial's value modulo its width. It holds that very value if it comes
 * from the launch's sizes and small numbers alone, which are taken not to overflow. */
typedef enum
{
  WF_RANGE_WRAPPED,
  WF_RANGE_SIGNED,
  WF_RANGE_NATURAL,
  WF_RANGE_OF_BLOCK, /* It counts threads or warps of one block, so it is below 2,048. */
} WfValueRange;

typedef struct
{
  gboolean is_lost; /* It may depend on the launch in any way. */
  WfValueRange range;
  guint n_terms;
  WfTerm terms[WF_MAX_TERMS];
} WfPolynomial;

#define WF_POLYNOMIAL_LOST ((WfPolynomial){ .is_lost = TRUE })

WfPolynomial wf_polynomial_of_number (gint64 number);
WfPolynomial wf_polynomial_of_symbol (WfSymbol symbol, WfValueRange range);
WfPolynomial wf_polynomial_of_variable (int variable, int power);

WfPolynomial wf_polynomial_add (WfPolynomial a, WfPolynomial b);
WfPolynomial wf_polynomial_multiply (WfPolynomial a, WfPolynomial b);
WfPolynomial wf_polynomial_subtract (WfPolynomial a, WfPolynomial b);

/* What is true of both. */
WfPolynomial wf_polynomial_join (WfPolynomial a, WfPolynomial b);
gboolean wf_polynomial_equal (const WfPolynomial *a, const WfPolynomial *b);

gboolean wf_polynomial_is_steady (const WfPolynomial *self);
gboolean wf_polynomial_to_number (const WfPolynomial *self, gint64 *out_number);

/* Whether it is one term, steady, with @symbol among its factors. */
gboolean wf_polynomial_is_multiple_of (const WfPolynomial *self, WfSymbol symbol);

/* Whether the variables cannot change its lowest @n_bits bits. */
gboolean wf_polynomial_has_steady_bits (const WfPolynomial *self, int n_bits);

/* Divides by 2 to the @n_bits, rounding down. Those bits must be steady. */
WfPolynomial wf_polynomial_shift_down (const WfPolynomial *self, int n_bits);

/* Calls its steady part @symbol, if that part is vague. */
void wf_polynomial_name (WfPolynomial *self, WfSymbol symbol);

/* A copy that takes only the room of its terms, and the way back. */
typedef struct WfPackedPolynomial WfPackedPolynomial;

WfPackedPolynomial *wf_polynomial_pack (const WfPolynomial *self);
WfPolynomial wf_polynomial_unpack (const WfPackedPolynomial *packed);
