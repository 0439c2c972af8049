// Joins the job before the main program runs.
#include "ending.h"
#include "local_io.h"
#include "local_parts.h"
#include "random.h"
#include "results.h"
#include "world.h"

#include <cfenv>
#include <cstring>
#include <string>
#include <vector>

namespace narabi::outside {
namespace {

void joinJob() {
  // What MPI raises would otherwise appear in the note at STOP.
  std::fenv_t environment;
  std::feholdexcept(&environment);
  cluster::start();
  std::fesetenv(&environment);
  if (cluster::size() > 1)
    role = cluster::rank() == 0 ? Role::Leader : Role::Follower;
}

/// A launcher need not pass the arguments to every rank. The library keeps the result, so it is never freed.
std::vector<char*>& leadersArguments(int count, char** arguments) {
  auto& text = *new std::string;
  for (int index = 0; index < count; ++index)
    text.append(arguments[index], std::strlen(arguments[index]) + 1);
  size_t bytes = text.size();
  share({&bytes});
  text.resize(bytes);
  share({{text.data(), bytes}});

  auto& shared = *new std::vector<char*>;
  for (size_t at = 0; at < bytes; at = text.find('\0', at) + 1)
    shared.push_back(&text[at]);
  shared.push_back(nullptr);
  return shared;
}

} // namespace

WRAPPER(void, set_args, (int count, char** arguments)) {
  joinJob();
  if (isAlone())
    return REAL(set_args)(count, arguments);
  watchForExit();
  std::vector<char*>& shared = leadersArguments(count, arguments);
  REAL(set_args)(static_cast<int>(shared.size() - 1), shared.data());
  agreeOnSeed();
  cluster::beforeLocalCode = [] {
    flushGlobalOutput();
    beginOwnSequence();
  };
  cluster::afterLocalCode = resumeCommonSequence;
}

} // namespace narabi::outside
