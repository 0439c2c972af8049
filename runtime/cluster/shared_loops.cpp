// The entry points for loop nests, which find a plan and replay it.
#include "shared_loops.h"

#include "inspector.h"
#include "lone_nest.h"
#include "world.h"

#include <cinttypes>
#include <cstdio>
#include <cstring>

namespace narabi::cluster {
namespace {

class SharedNest {
public:
  int64_t begin(const int64_t* request, bool everywhere) {
    BoundPlan& found = (everywhere ? everywherePlans : sharedPlans).find(request);
    found.applyOutcomes();
    if (found.plan().overlaps)
      launch(found.plan().fetch, found.addresses());
    else
      execute(found.plan().fetch, found.addresses());
    return everywhere ? 1 : start(found, nullptr);
  }

  int64_t startInspected() {
    inspector.plan().applyOutcomes();
    return start(inspector.plan(), inspector.pattern());
  }

  void nextStrip(int64_t* ranges) {
    if (inspector.isNoting())
      return inspector.nextStrip(ranges);
    handOver();
    plan->giveStrip(strip++, ranges);
  }

  void handOver() {
    if (handedOver++ > strip)
      return;
    if (plan->overlaps && strip == 1)
      complete(plan->fetch);
    if (!plan->handovers.empty())
      execute(plan->handovers[strip], bound->addresses());
  }

  void end() {
    handOver();
    for (const Schedule& delivery : plan->deliveries)
      execute(delivery, bound->addresses());
    if (pattern)
      pattern->executor.deliver(*bound);
  }

  const Plan& latest() const { return size() > 1 ? *plan : lonePlan; }

  Inspector inspector{sharedPlans};

private:
  int64_t start(const BoundPlan& found, KeptPattern* itsPattern) {
    bound = &found;
    plan = &found.plan();
    pattern = itsPattern;
    strip = handedOver = 0;
    for (const auto& [patch, merge] : plan->zeroings)
      fillWithIdentity(patch, found.addresses(), merge);
    if (pattern)
      pattern->executor.prepare(*pattern, found);
    return plan->stripCount();
  }

  /// Apart, so that a nest that runs everywhere does not displace the latest plan.
  PlanCache sharedPlans, everywherePlans;
  const Plan lonePlan{.active = {0}, .place = 0}; ///< A single rank makes no other.
  const BoundPlan* bound = nullptr;
  const Plan* plan = &lonePlan;
  KeptPattern* pattern = nullptr;
  int64_t strip = 0, handedOver = 0;
};

SharedNest& shared() {
  static auto* const nest = new SharedNest;
  return *nest;
}

} // namespace

const Plan& latestPlan() {
  return shared().latest();
}

void finishStrips() {
  if (size() > 1)
    shared().handOver();
}

} // namespace narabi::cluster

using namespace narabi::cluster;

void narabi_begin_nest(const int64_t* request, int64_t* strips) {
  const int64_t* words = request;
  *strips = 1;
  if (size() > 1)
    *strips = shared().begin(request, take<NarabiNest>(words).front().running == NarabiEverywhere);
  else
    lone::begin(request);
}

void narabi_next_strip(int64_t* ranges) {
  size() > 1 ? shared().nextStrip(ranges) : lone::nextStrip(ranges);
}

void narabi_end_nest() {
  if (size() > 1)
    shared().end();
}

void narabi_begin_inspected_nest(const int64_t* request, const int64_t* steering) {
  size() > 1 ? shared().inspector.begin(request, steering) : lone::beginInspected(request);
}

void narabi_next_stage(int64_t* stage, int64_t* strips, int64_t* own) {
  *strips = 1;
  *stage = size() > 1 ? shared().inspector.nextStage(strips, own) : lone::nextStage(own);
  if (*stage == 0 && size() > 1)
    *strips = shared().startInspected();
}

void narabi_note(const int64_t* access, const int64_t* count, const int64_t* elements) {
  if (size() > 1)
    shared().inspector.note(*access, {elements, static_cast<size_t>(*count)});
}

void narabi_refuse_subscript(const int64_t* words) {
  struct Fault {
    int64_t line, dimension, subscript, lower, upper;
  };
  const Fault& fault = take<Fault>(words).front();
  const char* const array = reinterpret_cast<const char*>(words);
  std::fprintf(stderr,
               "%s:%" PRId64 ": error: subscript %" PRId64 " of '%s' is %" PRId64
               ", outside its bounds %" PRId64 ":%" PRId64 "\n",
               array + std::strlen(array) + 1, fault.line, fault.dimension, array, fault.subscript,
               fault.lower, fault.upper);
  std::exit(2);
}
