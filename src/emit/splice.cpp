#include "emit/splice.h"

#include "emit/call_site.h"
#include "emit/splicer.h"

namespace narabi::emit {

using namespace ir;

namespace {

/// Declares narabi_cluster.h. TARGET tells gfortran that the addresses in the words outlive the call.
void writeClusterModule(const std::string& name, Writer& out) {
  struct Entry {
    std::string name;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
  };
  static const std::vector<Entry> entries = {
      {"begin_nest", {"request(*)"}, {"strips"}},
      {"next_strip", {}, {"ranges(*)"}},
      {"end_nest"},
      {"begin_inspected_nest", {"request(*)", "steering(*)"}},
      {"next_stage", {}, {"stage", "strips", "own(*)"}},
      {"note", {"access", "count", "elements(*)"}},
      {"refuse_subscript", {"words(*)"}},
      {"guard", {"array(*)"}},
      {"change", {"address"}},
      {"begin_passes"},
      {"next_pass", {}, {"ends"}},
      {"end_passes"},
      {"remap", {"array(*)"}},
      {"lacks_mapping", {"array"}, {"lacks"}},
      {"add_part", {"array(*)", "section(*)", "mapping(*)"}, {"part", "ranges(*)"}},
      {"end_part", {"written"}},
      {"copy_part", {"part", "copy", "back"}},
      {"begin_local"},
      {"end_local"},
      {"find_place", {}, {"ranks", "place"}},
      {"offer_share", {"count", "scalars(*)"}},
      {"collect_shares", {}, {"shares"}},
      {"receive_so_far", {"count", "scalars(*)"}},
      {"pass_so_far", {"count", "scalars(*)", "suffices"}},
      {"take_share", {"count", "scalars(*)", "share"}},
      {"receive_scalars", {"count", "scalars(*)"}},
      {"pass_scalars", {"count", "scalars(*)"}},
      {"fetch_element", {"array", "place", "bytes"}},
      {"make_whole", {"array"}},
      {"spread", {"array(*)"}},
      {"enter"},
      {"leave"}};
  out.open("module " + name);
  out.open("interface");
  for (const auto& [entry, inputs, outputs] : entries) {
    std::vector<std::string> dummies;
    for (const auto* list : {&inputs, &outputs})
      for (const std::string& dummy : *list)
        dummies.push_back(dummy.substr(0, dummy.find('(')));
    out.open("pure subroutine narabi_" + entry + "(" + join(dummies) + ") bind(c)");
    if (!inputs.empty())
      out.line("integer(8), intent(in), target :: " + join(inputs));
    if (!outputs.empty())
      out.line("integer(8), intent(out) :: " + join(outputs));
    out.close("end subroutine");
  }
  out.open("pure subroutine narabi_give_table(table) bind(c)");
  out.line("type(*), intent(in), optional :: table(..)");
  out.close("end subroutine");
  for (const auto& [name, shape] :
       {std::pair<std::string, std::string>{"address", ""}, {"start", "(*)"}, {"strided_start", "(..)"}}) {
    out.open("pure integer(8) function narabi_" + name + "(place) bind(c)");
    out.line("type(*), intent(in), target :: place" + shape);
    out.close("end function");
  }
  out.open("pure integer(8) function narabi_stride(array, dimension) bind(c)");
  out.line("type(*), intent(in), target :: array(..)");
  out.line("integer(8), value :: dimension");
  out.close("end function");
  out.close("end interface");
  out.close("end module");
}

void writeBlock(const Preamble& preamble, const SiteNames& names, const std::string& module, Writer& out) {
  UserScope scope(names, preamble.extent.result);
  scope.writeBlock(
      out, [&](Writer& to) { to.line("use " + module); },
      [&](Writer& to) {
        for (const std::string& guard : preamble.guards)
          scope.require(to, guard);
        scope.require(to, preamble.precondition);
        to.statements(preamble.body, scope.notation);
        if (preamble.replaces)
          to.line(names.skip);
      });
}

} // namespace

std::string splice(const Program& program, const std::vector<Outline>& outlines, bool fixedForm) {
  Splicer splicer(program, fixedForm);
  for (const Outline& outline : outlines)
    splicer.precede(outline.extent, outline.location, true, true,
                    [&](const SiteNames& names, Writer& out) { writeCallSite(outline, names, out); });
  return splicer.finish();
}

std::string splice(const Program& program, const std::vector<Preamble>& preambles, bool fixedForm) {
  const std::string module = program.freePrefix + "cluster";
  Splicer splicer(program, fixedForm);
  for (const Preamble& preamble : preambles) {
    const auto writeAll = [&](const SiteNames& names, Writer& out) {
      writeBlock(preamble, names, module, out);
      for (int blocks = 1; const Preamble& fallback : preamble.otherwise) {
        SiteNames own = names;
        own.block += "_" + std::to_string(++blocks);
        writeBlock(fallback, own, module, out);
      }
    };
    if (preamble.follows)
      splicer.follow(preamble.extent, preamble.location, writeAll);
    else
      splicer.precede(preamble.extent, preamble.location, preamble.replaces, !preamble.precedesLabel,
                      writeAll);
  }
  splicer.prepend([&](Writer& out) { writeClusterModule(module, out); });
  return splicer.finish();
}

std::string unfold(const Program& program, const std::vector<Unfolding>& unfoldings, bool fixedForm) {
  Splicer splicer(program, fixedForm);
  for (const Unfolding& unfolding : unfoldings)
    splicer.unfold(unfolding);
  return splicer.finish();
}

} // namespace narabi::emit
