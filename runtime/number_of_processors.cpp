// In a file with no other sign of HPF, NUMBER_OF_PROCESSORS() is compiled as a call of an external function,
// as it may be the user's. This one serves if it is not.
#include "processor_count.h"

#include <cstdint>

extern "C" {

int32_t _gfortran_selected_int_kind(const int32_t* range); // NOLINT(bugprone-reserved-identifier)

/// The result is right for either size of default integer.
int64_t number_of_processors_() {
  return _gfortran_selected_int_kind(&narabi::processorCountRange);
}
}
