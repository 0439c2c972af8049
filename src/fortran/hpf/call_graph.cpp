#include "fortran/hpf/call_graph.h"

#include "fortran/hpf/facts.h"
#include "ir/calls.h"

#include <algorithm>
#include <ranges>

namespace narabi::fortran::hpf {

namespace {

using Names = std::set<std::string>;

/// All the procedures of one name, since that is all that a call is looked up by.
struct Procedure {
  bool isDefined = false, readsClock = false;
  std::string obstacle; ///< As in Facts.
  Effects effects;
  Names callees, reads;
  Names paths, linkages, linkagesCalled;
  std::set<std::pair<std::string, std::string>> writes, clocks;

  void bar(const std::string& reason) { obstacle = obstacle.empty() ? reason : obstacle; }
};

std::string inWords(const std::string& programName) {
  return programName.starts_with('/') ? "part of COMMON " + programName.substr(0, programName.find(' '))
                                      : "`" + programName.substr(programName.rfind(':') + 1) + "`";
}

bool isKnownTimer(const std::string& name) {
  static const Names timers = {"dclock",    "dsecnd",        "dtime",  "etime",  "mclock",
                               "mpi_wtime", "omp_get_wtime", "secnds", "second", "wtime"};
  return timers.contains(name);
}

struct Passing {
  std::string procedure, variable, callee;
  std::size_t position;

  std::string dummy() const { return dummyName(callee, static_cast<int>(position)); }
};

/// Program names by the storage that they may share, so that a search looks at few.
template <class Value> class ByStorage {
public:
  void add(const std::string& name, Value value) {
    groups[groupOf(name)].emplace_back(name, std::move(value));
  }

  template <class Test> bool any(const std::string& name, Test test) const {
    const auto group = groups.find(groupOf(name));
    return group != groups.end() && std::ranges::any_of(group->second, [&](const auto& entry) {
             return ir::namesOverlap(entry.first, name) && test(entry.second);
           });
  }

private:
  static std::string groupOf(const std::string& name) { return name.substr(0, name.find(' ')); }
  std::map<std::string, std::vector<std::pair<std::string, Value>>> groups;
};

class CallGraph {
public:
  /// False if it is not one of this graph's facts.
  bool add(const std::vector<std::string>& words) {
    const std::string& kind = words[0];
    const std::string& name = words[1];
    if (kind == "procedure") {
      Procedure& procedure = procedures[name];
      if (procedure.isDefined && procedure.effects.dummies != words[2])
        procedure.bar("has a namesake");
      procedure.isDefined = true;
      procedure.effects.dummies = words[2];
      procedure.linkages.insert(words[3]);
      procedure.paths.insert(words[4]);
    } else if (kind == "obstacle") {
      procedures[name].bar("does more than compute: input, output, STOP, pointers or whole structures");
    } else if (kind == "clock") {
      procedures[name].readsClock = true;
    } else if (kind == "calls") {
      procedures[name].callees.insert(words[2]);
      procedures[words[2]].linkagesCalled.insert(words[3]);
    } else if (kind == "passes") {
      passings.push_back({name, words[2], words[3], std::stoul(words[4])});
    } else if (kind == "reads" || kind == "writes") {
      namers.add(words[2], name);
      kind == "reads" ? void(procedures[name].reads.insert(words[2]))
                      : void(procedures[name].writes.emplace(words[2], words[3]));
    } else if (kind == "steers") {
      steerings.emplace_back(name, words[2]);
    } else if (kind == "wild") {
      wild.insert(name);
    } else {
      if (kind == "mapped")
        mapped.add(name, true);
      return false;
    }
    return true;
  }

  void conclude(std::vector<std::string>& facts) {
    barUndefinedNamesakes();
    untilSettled([&] { return passWritesUp(); });
    for (auto& [name, procedure] : procedures)
      judgeOwnEffects(name, procedure);
    untilSettled([&] { return passEffectsUp(); });
    barFalseTimers();
    untilSettled([&] { return passEffectsUp(); });
    for (const auto& [name, procedure] : procedures)
      if (!procedure.obstacle.empty()) {
        facts.push_back(fact({"barred", name, procedure.obstacle}));
      } else if (procedure.isDefined) {
        std::vector<std::string> words = {"effects", name, procedure.effects.dummies,
                                          procedure.effects.needsAssertion ? "asserted" : ""};
        words.insert(words.end(), procedure.reads.begin(), procedure.reads.end());
        facts.push_back(fact(words));
      }
    chooseGuarded(facts);
  }

private:
  template <class Step> static void untilSettled(Step step) {
    while (step()) {
    }
  }

  bool isMapped(const std::string& name) const {
    return mapped.any(name, [](bool) { return true; });
  }

  /// An external procedure in C, say, must not pass for a module's of the same name.
  void barUndefinedNamesakes() {
    for (Procedure& procedure : std::views::values(procedures))
      for (const std::string& called : procedure.linkagesCalled) {
        const auto fits = [&](const std::string& linkage) {
          return called.empty() || linkage == called || (called == "bind" && linkage.starts_with(called));
        };
        if (procedure.isDefined && std::ranges::none_of(procedure.linkages, fits))
          procedure.bar("has a namesake");
      }
  }

  bool mayWrite(const Passing& passing) {
    const Procedure& callee = procedures[passing.callee];
    return !callee.obstacle.empty() || passing.position >= callee.effects.dummies.size() ||
           std::tolower(callee.effects.dummies[passing.position]) != 'r';
  }

  bool passWritesUp() {
    bool changed = false;
    for (const Passing& passing : passings) {
      if (!mayWrite(passing))
        continue;
      Procedure& caller = procedures[passing.procedure];
      if (passing.variable.starts_with(passing.procedure + "#")) {
        const std::size_t position = std::stoul(passing.variable.substr(passing.procedure.size() + 1));
        std::string& dummies = caller.effects.dummies;
        if (position < dummies.size() && std::tolower(dummies[position]) == 'r') {
          dummies[position] = dummies[position] == 'r' ? 'w' : 'W';
          changed = true;
        }
      } else if (caller.reads.contains(passing.variable)) {
        caller.writes.emplace(passing.variable, "any");
      }
    }
    return changed;
  }

  void judgeOwnEffects(const std::string& name, Procedure& procedure) const {
    // Of what is not written in Fortran only the name is known. The loop's INDEPENDENT must vouch for it.
    if (!procedure.isDefined && !isKnownTimer(name))
      procedure.bar("is not among the program's Fortran");
    procedure.readsClock |= !procedure.isDefined;
    procedure.effects.needsAssertion = procedure.readsClock;
    for (const auto& [variable, how] : procedure.writes) {
      const bool isOwn = !namers.any(variable, [&](const std::string& other) { return other != name; });
      const bool isTime = how.starts_with("time ");
      if (how == "any" || (!isTime && !isOwn))
        procedure.bar("changes " + inWords(variable));
      if (procedure.paths.size() > 1)
        procedure.bar("has a namesake"); // Which may read the variable.
      procedure.effects.needsAssertion |= how != "first";
      if (isTime && how != "time ")
        procedure.clocks.emplace(how.substr(how.find(' ') + 1), variable);
    }
    for (const std::string& variable : procedure.reads)
      if (isMapped(variable))
        procedure.bar("names " + inWords(variable) + ", a mapped array, other than as an argument");
  }

  bool passEffectsUp() {
    bool changed = false;
    for (Procedure& caller : std::views::values(procedures)) {
      const auto state = [&] {
        return std::tuple(caller.obstacle.empty(), caller.readsClock, caller.effects.needsAssertion,
                          caller.reads.size());
      };
      const auto before = state();
      for (const std::string& name : caller.obstacle.empty() ? caller.callees : Names{}) {
        const Procedure& callee = procedures.at(name);
        if (!callee.obstacle.empty())
          caller.bar(callee.obstacle.starts_with("leads to")
                         ? callee.obstacle
                         : "leads to `" + name + "`, which " + callee.obstacle);
        caller.readsClock |= callee.readsClock;
        caller.effects.needsAssertion |= callee.effects.needsAssertion;
        caller.reads.insert(callee.reads.begin(), callee.reads.end());
      }
      changed |= state() != before;
    }
    return changed;
  }

  /// Only once all clocks are known does it show that what a procedure took for the time is not.
  void barFalseTimers() {
    for (Procedure& procedure : std::views::values(procedures))
      for (const auto& [clock, variable] : procedure.clocks)
        if (const Procedure& source = procedures.at(clock); !source.readsClock || source.paths.size() > 1 ||
                                                            source.effects.dummies.size() > 1 ||
                                                            source.effects.dummies == "r")
          procedure.bar("changes " + inWords(variable));
  }

  void chooseGuarded(std::vector<std::string>& facts) {
    Names guarded;
    const auto guard = [&](const std::string& name) {
      return !wild.contains(name) && guarded.insert(name).second;
    };
    for (const auto& [index, array] : steerings)
      if (isMapped(array) && (!index.starts_with('/') || isMapped(index)))
        guard(index);
    untilSettled([&] {
      return std::ranges::count_if(passings, [&](const Passing& passing) {
               return guarded.contains(passing.dummy()) &&
                      (!passing.variable.starts_with('/') || isMapped(passing.variable)) &&
                      guard(passing.variable);
             }) > 0;
    });
    for (const std::string& name : guarded)
      facts.push_back(fact({"guarded", name}));
    for (const Passing& passing : passings)
      if (guarded.contains(passing.variable) && !mayWrite(passing))
        facts.push_back(fact({"only read", passing.dummy()}));
  }

  std::map<std::string, Procedure> procedures;
  std::vector<Passing> passings;
  std::vector<std::pair<std::string, std::string>> steerings;
  ByStorage<std::string> namers;
  ByStorage<bool> mapped;
  Names wild;
};

} // namespace

std::vector<std::string> joinFacts(const std::vector<std::string>& facts) {
  CallGraph graph;
  std::vector<std::string> joined;
  for (const std::string& line : facts)
    if (!graph.add(wordsOf(line)))
      joined.push_back(line);
  graph.conclude(joined);
  std::ranges::sort(joined);
  joined.erase(std::ranges::unique(joined).begin(), joined.end());
  return joined;
}

} // namespace narabi::fortran::hpf
