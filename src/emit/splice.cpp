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
  static const std::vector<Entry> entries = {{"begin_nest", {"request(*)"}, {"strips"}},
                                             {"next_strip", {}, {"ranges(*)"}},
                                             {"end_nest"},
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
  out.open("pure integer(8) function narabi_address(place) bind(c)");
  out.line("type(*), intent(in), target :: place");
  out.close("end function");
  out.close("end interface");
  out.close("end module");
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
  for (const Preamble& preamble : preambles)
    splicer.precede(preamble.extent, preamble.location, preamble.replaces, !preamble.precedesLabel,
                    [&](const SiteNames& names, Writer& out) {
                      auto write = [&, blocks = 0](const Preamble& one) mutable {
                        SiteNames own = names;
                        own.block += blocks++ == 0 ? "" : "_" + std::to_string(blocks);
                        UserScope scope(own, one.extent.result);
                        scope.writeBlock(
                            out, [&](Writer& to) { to.line("use " + module); },
                            [&](Writer& to) {
                              for (const std::string& guard : one.guards)
                                scope.require(to, guard);
                              scope.require(to, one.precondition);
                              to.statements(one.body, scope.notation);
                              if (one.replaces)
                                to.line(names.skip);
                            });
                      };
                      write(preamble);
                      for (const Preamble& fallback : preamble.otherwise)
                        write(fallback);
                    });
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
