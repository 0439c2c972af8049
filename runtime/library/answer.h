// The results of the inquiry subroutines.
#pragma once

#include "library/call.h"

#include <algorithm>

namespace narabi::library {

/// Null if it is absent.
using Argument = const Descriptor*;

/// An optional argument that receives an answer.
class Answer {
public:
  Answer(const char* routine, const char* name, const Descriptor* argument)
      : routine(routine), name(name), array(argument ? Array(*argument) : Array()) {}

  void set(int place, int64_t value) const {
    if (char* element = at(place))
      array.setInteger(element, value);
  }

  void setText(int place, const char* text) const {
    if (char* element = at(place)) {
      std::fill_n(element, array.bytes, ' ');
      std::copy_n(text, std::min(array.bytes, std::strlen(text)), element);
    }
  }

private:
  char* at(int place) const {
    if (array.address && place >= array.size())
      fail(routine, "%s has %td elements, but needs at least %d", name, array.size(), place + 1);
    return array.address ? array.address + place * array.strides[0] : nullptr;
  }

  const char* routine;
  const char* name;
  Array array;
};

} // namespace narabi::library
