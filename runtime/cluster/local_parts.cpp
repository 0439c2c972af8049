// The entry points around code that a rank runs on its own.
#include "local_parts.h"

#include "layout.h"
#include "world.h"

using namespace narabi::cluster;

void narabi_begin_local() {
  if (localDepth() == 0)
    beforeLocalCode();
  beginLocal();
}

void narabi_end_local() {
  endLocal();
  if (localDepth() > 0)
    return;
  forgetLocalArguments();
  afterLocalCode();
}
