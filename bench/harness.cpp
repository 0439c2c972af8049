// Times the Fortran kernels that it is linked with. It answers requests on standard input, so that the runner
// can take turns between compilers without paying for start-up and page faults each time.
//
//   request  SYMBOL N SECONDS, then for each argument after N: TYPE COUNT LOW HIGH IS_OUTPUT
//   answer   NANOSECONDS_PER_CALL, then for each output: WEIGHTED_SUM SUM_OF_MAGNITUDES
#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr size_t maxArguments = 6;
/// Data repeats after this many values: too many for a branch predictor, few enough to make quickly.
constexpr size_t period = 100'003;
/// Several harnesses are alive at once, so none keeps an array larger than this.
constexpr size_t maxKeptBytes = size_t{400} << 20;

using Kernel = void (*)(const int*, void*, void*, void*, void*, void*, void*);
using Clock = std::chrono::steady_clock;

struct Argument {
  std::string type;
  size_t count = 0;
  double low = 0, high = 0;
  bool isOutput = false;
};

template <typename Action> void withType(const std::string& type, Action action) {
  if (type == "r4")
    action(float{});
  else if (type == "r8")
    action(double{});
  else if (type == "i4")
    action(int32_t{});
  else
    action(int64_t{});
}

/// Address space for one argument. Pages are touched only as sizes grow.
class Buffer {
public:
  explicit Buffer(size_t position) : position(position) {
    base = static_cast<char*>(
        mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    if (base == MAP_FAILED)
      throw std::bad_alloc();
    madvise(base, capacity, MADV_HUGEPAGE);
  }

  /// Arrays start at different places in a page, so that loads do not falsely depend on stores, and in
  /// different pages of a huge page, as AMD's first cache cannot hold two lines whose low 28 address bits are
  /// equal.
  void* data() const { return base + position * (37 * 4096 + 576); }

  void fill(const Argument& argument) {
    withType(argument.type, [&]<typename T>(T) {
      T* values = static_cast<T*>(data());
      std::mt19937_64 random(position);
      std::uniform_real_distribution<double> uniform(argument.low, argument.high);
      for (size_t i = 0; i < std::min(argument.count, period); ++i)
        values[i] = static_cast<T>(uniform(random));
      for (size_t start = period; start < argument.count; start += period)
        std::memcpy(values + start, values, std::min(period, argument.count - start) * sizeof(T));
      usedBytes = argument.count * sizeof(T);
    });
  }

  /// Samples a long array evenly, ending on its last element.
  void printChecksum(const Argument& argument, std::ostream& out) const {
    withType(argument.type, [&]<typename T>(T) {
      const size_t stride = argument.count / period * 2 + 1;
      double weighted = 0, magnitude = 0;
      for (size_t i = (argument.count - 1) % stride; i < argument.count; i += stride) {
        const auto value = static_cast<double>(static_cast<const T*>(data())[i]);
        weighted += value * static_cast<double>(16 + i % 17) / 32;
        magnitude += std::abs(value);
      }
      out << ' ' << weighted << ' ' << magnitude;
    });
  }

  /// Whether the contents were lost.
  bool releaseIfLarge() {
    return std::exchange(usedBytes, 0) > maxKeptBytes && madvise(base, capacity, MADV_DONTNEED) == 0;
  }

private:
  static constexpr size_t capacity = size_t{2} << 30;
  size_t position, usedBytes = 0;
  char* base;
};

class Harness {
public:
  Harness() {
    for (size_t position = 0; position < maxArguments; ++position)
      buffers.emplace_back(position);
  }

  void answer(const std::string& request) {
    std::istringstream fields(request);
    std::string symbol;
    double seconds = 0;
    fields >> symbol >> n >> seconds;
    kernel = reinterpret_cast<Kernel>(dlsym(RTLD_DEFAULT, symbol.c_str()));
    if (!kernel)
      throw std::runtime_error("no kernel " + symbol);
    if (request != prepared)
      prepare(fields);
    prepared = request;
    std::cout << bestTime(seconds) * 1e9 << checksums << std::endl; // NOLINT(performance-avoid-endl)
    for (Buffer& buffer : buffers)
      if (buffer.releaseIfLarge())
        prepared.clear();
  }

private:
  std::vector<Buffer> buffers;
  std::string prepared, checksums;
  Kernel kernel = nullptr;
  int n = 0;

  /// Makes fresh data, and takes the checksums of one call on it.
  void prepare(std::istream& fields) {
    std::vector<Argument> arguments;
    for (Argument next; fields >> next.type >> next.count >> next.low >> next.high >> next.isOutput;) {
      buffers.at(arguments.size()).fill(next);
      arguments.push_back(next);
    }
    timeCalls(1);
    std::ostringstream text;
    text.precision(17);
    for (size_t i = 0; i < arguments.size(); ++i)
      if (arguments[i].isOutput)
        buffers[i].printChecksum(arguments[i], text);
    checksums = text.str();
  }

  double timeCalls(long calls) const {
    std::array<void*, maxArguments> at;
    std::ranges::transform(buffers, at.begin(), &Buffer::data);
    const auto start = Clock::now();
    for (long call = 0; call < calls; ++call)
      kernel(&n, at[0], at[1], at[2], at[3], at[4], at[5]);
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  /// The best of several batches, each long enough to hide the cost of reading the clock.
  double bestTime(double seconds) const {
    constexpr double shortestBatch = 100e-6;
    // One short batch may have been interrupted, so it is not trusted alone.
    constexpr int fewestBatches = 4;
    constexpr double longEnoughAlone = 10e-3;
    double best = INFINITY, spent = 0;
    long calls = 1;
    for (int batches = 0; spent < seconds || (batches < fewestBatches && spent < longEnoughAlone);) {
      const double elapsed = timeCalls(calls);
      if (elapsed < shortestBatch) {
        calls *= 2;
        continue;
      }
      best = std::min(best, elapsed / static_cast<double>(calls));
      spent += elapsed;
      ++batches;
    }
    return best;
  }
};

} // namespace

int main() {
  Harness harness;
  for (std::string request; std::getline(std::cin, request);)
    harness.answer(request);
}
