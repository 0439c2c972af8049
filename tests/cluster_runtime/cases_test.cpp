// Message counts, lifetimes, and what is too large or too particular for random programs.

#include "grid.h"
#include "model.h"
#include "pieces.h"
#include "schedule.h"
#include "world.h"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <sys/sysinfo.h>

namespace cluster = narabi::cluster;

namespace {

/// What all ranks send while they run `action`.
cluster::Traffic trafficOf(const std::function<void()>& action) {
  const cluster::Traffic before = cluster::traffic;
  action();
  const cluster::Traffic& after = cluster::traffic;
  return cluster::sumOverRanks(
      {after.messages - before.messages, after.bytes - before.bytes, after.collectives - before.collectives});
}

int64_t borders() {
  return cluster::size() - 1;
}

/// A nest over the columns of its first array, which it overwrites.
Request overColumns(const TestArray& array, const Mapping& mapping) {
  const auto [rows, columns] = std::pair(array.dimensions[0], array.dimensions[1]);
  return {.partitions = {{columns.lower, columns.upper, 1}},
          .arrays = {array.words(mapping)},
          .accesses = {{0, NarabiOverwrite, {fixed(rows.lower, rows.upper), near(0)}}}};
}

void shadowsAreMergedAndKept() {
  const std::vector<NarabiDimension> shape{{1, 10}, {1, 84}};
  TestArray result(shape), first(shape), second(shape);
  first.spread(first.byColumns());
  second.spread(second.byColumns());
  Request stencil = overColumns(result, result.byColumns());
  stencil.arrays.push_back(first.words({}));
  stencil.arrays.push_back(second.words({}));
  stencil.accesses.push_back({1, NarabiRead, {fixed(1, 9), near(0, -1, 1)}});
  stencil.accesses.push_back({1, NarabiRead, {fixed(2, 10), near(0, -1, 1)}});
  stencil.accesses.push_back({2, NarabiRead, {fixed(1, 10), near(0, -1, 1)}});
  const auto run = [&] { stencil.run(); };
  const int64_t columnBytes = 80;

  CHECK(trafficOf(run) == (cluster::Traffic{2 * borders(), 4 * borders() * columnBytes}));
  CHECK(trafficOf(run).messages == 0);
  for (int round = 0; round < 3; ++round) {
    overColumns(first, first.byColumns()).run();
    CHECK(trafficOf(run) == (cluster::Traffic{2 * borders(), 2 * borders() * columnBytes}));
  }
  stencil.site = 1;
  stencil.accesses.back().subscripts = {fixed(3, 4), near(0, -1, 0)};
  CHECK(trafficOf(run).messages == 0);
  stencil.accesses.back().subscripts = {fixed(1, 10), near(0, -2, 0)};
  CHECK(trafficOf(run) == (cluster::Traffic{borders(), borders() * columnBytes}));
}

void remappingMovesOnlyWhatItMust() {
  TestArray array({{1, 84}, {1, 84}});
  array.spread(array.byColumns());
  Request update = overColumns(array, {{1, 2, 5, 7, 174, 0, 0}});
  update.accesses[0].mode = NarabiWrite;
  CHECK(trafficOf([&] { update.run(); }).messages == 0);

  const Mapping reversed{{1, -1, 0, -84, -1, 0, 0}};
  CHECK(trafficOf([&] { overColumns(array, reversed).run(); }).messages == 0);
}

/// The messages are longer than a mailbox, and than a piece between nodes.
void longMessagesArrive() {
  TestArray array({{1, 601}, {1, 499}});
  array.spread(array.byColumns());
  const Mapping byRows{{0, 1, 0, 1, 601, 0, 0}};
  const Request transpose{.partitions = {{1, 601, 1}},
                          .arrays = {array.words(byRows)},
                          .accesses = {{0, NarabiWrite, {near(0), fixed(1, 499)}}}};
  CHECK(trafficOf([&] { transpose.run(); }).messages == cluster::size() * borders());
  array.expectSpread(byRows);
  array.makeWhole();
}

void pipelinesRunInStrips() {
  TestArray array({{1, 256}, {1, 168}});
  array.spread(array.byColumns());
  const Request sweep{
      .stripped = 1,
      .partitions = {{2, 168, 1}, {1, 256, 1}},
      .arrays = {array.words(array.byColumns())},
      .accesses = {{0, NarabiWrite, {near(1), near(0)}}, {0, NarabiReadNew, {near(1), near(0, -1, -1)}}}};
  const auto addLeft = [&](std::vector<uint64_t>& values) {
    return [&](const Indices& index) {
      const int64_t element = array.elementAt({index[1], index[0]});
      values[element] += values[element - 256];
    };
  };
  forEachIndex(sweep.partitions, addLeft(array.serial));
  int64_t strips = 0;
  const int64_t messages = trafficOf([&] { strips = sweep.run(addLeft(array.values)); }).messages;
  CHECK((strips > 1) == (cluster::size() > 1));
  CHECK(messages == borders() * (strips + 1));
  array.expectSpread(array.byColumns());
}

/// Each rank adds a term of its own size, so only one order gives the expected bits.
void realsAreAddedInRankOrder() {
  const int64_t ranks = cluster::size();
  TestArray home({{1, ranks}}), sums({{1, 3}});
  const auto term = [](int64_t index) { return std::pow(-1e5, index % 4) / 3; };
  const auto add = [&](std::vector<uint64_t>& values, int64_t index) {
    values[0] = std::bit_cast<uint64_t>(std::bit_cast<double>(values[0]) + term(index));
  };
  sums.values = sums.serial = {std::bit_cast<uint64_t>(0.1), std::bit_cast<uint64_t>(-0.0), 0};
  const Request request{.partitions = {{1, ranks, 1}},
                        .arrays = {home.words(home.byColumns()), sums.words({})},
                        .accesses = {{0, NarabiRead, {near(0)}}, {1, NarabiCombine, {fixed(1, 3)}}},
                        .numbers = NarabiReals8};
  for (int64_t index = 1; index <= ranks; ++index)
    add(sums.serial, index);
  CHECK(trafficOf([&] { request.run([&](const Indices& at) { add(sums.values, at[0]); }); }).messages ==
        2 * borders());
  sums.expectWhole();
}

void longSumsAreSharedOut() {
  TestArray home({{1, 9}}), sums({{1, 5001}});
  const Request request{.partitions = {{1, 9, 1}},
                        .arrays = {home.words(home.byColumns()), sums.words({})},
                        .accesses = {{0, NarabiRead, {near(0)}}, {1, NarabiCombine, {fixed(1, 5001)}}}};
  request.run([&](const Indices& index) {
    for (uint64_t& sum : sums.values)
      sum += index[0];
  });
  for (uint64_t& sum : sums.serial)
    sum += 45;
  sums.expectWhole();
}

/// In a pipeline, the scalars share their way with elements.
void scalarsPassAlong(NarabiMode readMode) {
  TestArray array({{1, 9}});
  const Request request{.partitions = {{1, 9, -1}},
                        .arrays = {array.words(array.byColumns())},
                        .accesses = {{0, NarabiWrite, {near(0)}}, {0, readMode, {near(0, 1, 1)}}}};
  int32_t next = 9;
  const int64_t count = 1, scalars[] = {addressOf(&next), sizeof next};
  int64_t strips = 0, range[2];
  narabi_begin_nest(request.words().data(), &strips);
  if (strips != 0) {
    narabi_next_strip(range);
    narabi_receive_scalars(&count, scalars);
    CHECK(next == range[1]);
    next = static_cast<int32_t>(range[0] - 1);
    narabi_pass_scalars(&count, scalars);
  }
  narabi_end_nest();
  array.expectSpread(array.byColumns());
}

void walkingMakesAnArrayWhole() {
  TestArray array({{1, 500}});
  array.spread(array.byColumns());
  const int64_t first = addressOf(array.values.data()), bytes = sizeof(uint64_t);
  const cluster::Traffic traffic = trafficOf([&] {
    for (int64_t step = 0; step < 2 * array.size(); ++step) {
      const int64_t place = first + step / 2 * bytes;
      narabi_fetch_element(&first, &place, &bytes);
      CHECK(array.values[step / 2] == array.serial[step / 2]);
    }
  });
  CHECK(traffic.collectives == (cluster::size() > 1 ? 64 : 0));
  array.expectWhole();
}

void framesEndTheirArrays() {
  const std::vector<NarabiDimension> shape{{1, 20}};
  TestArray own(shape), cameWhole(shape), cameSpread(shape), lasting(shape);
  const Mapping mapping = own.byColumns();
  cameSpread.spread(mapping, NarabiOwn);
  narabi_enter();
  own.spread(mapping, NarabiOwn);
  narabi_enter();
  for (TestArray* array : {&own, &cameWhole, &cameSpread})
    array->spread(mapping, NarabiBorrowed);
  lasting.spread(mapping);
  narabi_leave();
  cameWhole.expectWhole();
  own.expectSpread(mapping);
  CHECK(trafficOf(narabi_leave).messages == 0);
  CHECK(!cluster::isSpread(own.values.data()));
  cameSpread.expectSpread(mapping);
  lasting.expectSpread(mapping);
}

void anotherShapeMakesAnArrayWhole() {
  TestArray array({{1, 4}, {1, 9}});
  array.spread(array.byColumns());
  const Indices twoColumns{addressOf(&array.values[4]), 8, NarabiBorrowed, 1, 0, 0, 1, 8, 0};
  Request{.running = NarabiEverywhere, .arrays = {twoColumns}, .accesses = {{0, NarabiRead, {fixed(1, 1)}}}}
      .run();
  array.expectWhole();
}

/// One plane is computed from the other, and each is passed as an array of its own.
void sectionsKeepTheirOwners() {
  constexpr int64_t Columns = 84;
  TestArray array({{1, 1}, {1, Columns}, {1, 2}});
  const Mapping mapping{{1, 1, 0, 1, Columns, 0, 0}};
  array.spread(mapping);
  const auto plane = [&](int64_t which) {
    Indices words = TestArray({{1, 1}, {1, Columns}}).words({{0, 1, 0, 1, 1}}, NarabiBorrowed);
    words[0] = addressOf(&array.values[which * Columns]);
    return words;
  };
  for (const int64_t to : {0, 1, 0}) {
    const auto step = [&](std::vector<uint64_t>& values, int64_t column) {
      const uint64_t* from = &values[(1 - to) * Columns + column - 1];
      values[to * Columns + column - 1] = from[-1] + 3 * from[1];
    };
    const Request request{.partitions = {{2, Columns - 1, 1}},
                          .arrays = {plane(to), plane(1 - to), plane(1 - to)},
                          .accesses = {{0, NarabiWrite, {fixed(1, 1), near(0)}},
                                       {1, NarabiRead, {fixed(1, 1), near(0, -1, -1)}},
                                       {2, NarabiRead, {fixed(1, 1), near(0, -1, 1)}}}};
    for (int64_t column = 2; column < Columns; ++column)
      step(array.serial, column);
    CHECK(trafficOf([&] { request.run([&](const Indices& at) { step(array.values, at[0]); }); }) ==
          (cluster::Traffic{2 * borders(), 16 * borders()}));
    array.expectSpread(mapping);
  }
}

void theInteriorRunsFirst() {
  const std::vector<NarabiDimension> shape{{1, 3}, {1, 420}};
  TestArray result(shape), source(shape);
  source.spread(source.byColumns());
  Request stencil = overColumns(result, result.byColumns());
  stencil.running = NarabiOverlapping;
  stencil.arrays.push_back(source.words({}));
  stencil.accesses.push_back({1, NarabiRead, {fixed(1, 3), near(0, -1, 1)}});
  Indices columns;
  const int64_t strips = stencil.run([&](const Indices& at) {
    columns.push_back(at[0]);
    for (const int64_t element : source.touched(stencil.accesses[1].subscripts, at))
      CHECK(source.values[element] == source.serial[element]);
  });
  CHECK(strips == 1 + (cluster::rank() > 0) + (cluster::rank() < borders()));
  CHECK(std::ssize(columns) == 420 / cluster::size());
  CHECK(stencil.run() == 1);
}

/// Only the ranks before the first whose result suffices must wait, and they get that one.
void ranksRunAhead() {
  TestArray home({{1, 1}, {1, 84}});
  for (int64_t needed = 1; needed <= cluster::size() + 1; ++needed) {
    overColumns(home, home.byColumns()).run();
    int64_t sum = 0;
    const int64_t count = 1, scalars[] = {addressOf(&sum), sizeof sum};
    const int64_t enough = std::min<int64_t>(needed, cluster::size());
    const cluster::Traffic sent = trafficOf([&] {
      narabi_receive_so_far(&count, scalars);
      const int64_t suffices = ++sum >= needed;
      narabi_pass_so_far(&count, scalars, &suffices);
    });
    CHECK(sum == std::max<int64_t>(enough, cluster::rank() + 1));
    CHECK(sent.messages == borders() + enough - 1 && sent.collectives == 0);
  }
}

void emptyArraysAreHarmless() {
  TestArray array({{1, 0}});
  int64_t iterations = 0;
  Request{.partitions = {{1, 3, 1}},
          .arrays = {array.words({{0, 1, 0, 1, 0, 0, 0}})},
          .accesses = {{0, NarabiWrite, {near(0)}}}}
      .run([&](const Indices&) { ++iterations; });
  CHECK(iterations == (cluster::rank() == 0 ? 3 : 0));
}

void freeingForgets(int64_t bytes) {
  const auto spread = [bytes](void* block) {
    narabi_spread(
        Indices{addressOf(block), 1, NarabiLasting, 1, 1, 0, 1, bytes, 0, 0, 1, 0, 1, bytes, 0, 0, 0}.data());
    CHECK(cluster::isSpread(block) == (cluster::size() > 1));
  };
  char* block = static_cast<char*>(std::malloc(bytes));
  CHECK(block);
  block[bytes - 1] = 7;
  spread(block);
  char* const grown = static_cast<char*>(std::realloc(block, 2 * bytes));
  CHECK(grown && !cluster::isSpread(grown) && (cluster::size() > 1 || grown[bytes - 1] == 7));
  spread(grown);
  const void* volatile const freed = grown;
  std::free(grown);
  CHECK(!cluster::isSpread(freed));
}

int64_t nodeBytes() {
  struct sysinfo node{};
  sysinfo(&node);
  return static_cast<int64_t>((node.totalram + node.totalswap) * node.mem_unit);
}

void gridsFavourTheLastAxes() {
  const auto gridFor = [](int64_t rows, int64_t columns, int64_t ranks, int64_t declared = 0) {
    return cluster::chooseGrid(Mapping{{0, 1, 0, 1, rows, 0, declared}, {1, 1, 0, 1, columns, 0, declared}},
                               ranks);
  };
  CHECK(gridFor(4096, 4096, 8) == (Indices{1, 8}));
  CHECK(gridFor(4096, 4096, 256) == (Indices{8, 32}));
  CHECK(gridFor(4096, 2, 4) == (Indices{4, 1}));
  CHECK(gridFor(4096, 4096, 4, 2) == (Indices{2, 2}));
  CHECK(gridFor(4096, 4096, 6, 2) == (Indices{1, 6}));
}

} // namespace

void testCases() {
  shadowsAreMergedAndKept();
  remappingMovesOnlyWhatItMust();
  longMessagesArrive();
  pipelinesRunInStrips();
  realsAreAddedInRankOrder();
  longSumsAreSharedOut();
  scalarsPassAlong(NarabiRead);
  scalarsPassAlong(NarabiReadNew);
  walkingMakesAnArrayWhole();
  framesEndTheirArrays();
  anotherShapeMakesAnArrayWhole();
  sectionsKeepTheirOwners();
  theInteriorRunsFirst();
  ranksRunAhead();
  emptyArraysAreHarmless();
  freeingForgets(1000);
  freeingForgets(4 * nodeBytes());
  gridsFavourTheLastAxes();
}
