#include "stand-in.h"

CUptiResult
cuptiGetVersion (uint32_t *version)
{
  *version = stand_in_get_setting ("STAND_IN_CUPTI_VERSION", 130001);
  return CUPTI_SUCCESS;
}
