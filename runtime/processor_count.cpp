// NUMBER_OF_PROCESSORS() in a cluster program. Only the link of such a program asks for this object.
#include "processor_count.h"

#include "cluster/world.h"

#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names.
extern "C" {

int32_t __real__gfortran_selected_int_kind(const int32_t* range);

int32_t __wrap__gfortran_selected_int_kind(const int32_t* range) {
  return *range <= narabi::processorCountRange ? narabi::cluster::jobSize()
                                               : __real__gfortran_selected_int_kind(range);
}
}
// NOLINTEND(bugprone-reserved-identifier)
