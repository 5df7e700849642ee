#pragma once

#include "toolchain/freedom/wf-polynomial.h"

/* What a register's value becomes when it is extended to 64 bits. If that is not its polynomial
 * but is steady, it is @symbol. */
WfPolynomial wf_evaluate_widening (WfPolynomial value, gboolean is_signed, WfSymbol symbol);

/* The result of plain arithmetic on @operands, which have been widened where @opcode asks. */
WfPolynomial wf_evaluate (WfOpcode opcode, const WfPolynomial *operands);
