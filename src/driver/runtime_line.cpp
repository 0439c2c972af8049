#include "driver/runtime_line.h"

#include "driver/files.h"
#include "driver/installation.h"
#include "driver/mpi_library.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace narabi::driver {
namespace {

constexpr const char* runtimeLibrary = "libnarabi_rt.a";
constexpr const char* clusterLibrary = "libnarabi_cluster.a";

/// libgfortran refers weakly to these, and calls all of them once libgomp has brought in some. A static link
/// would leave the others null.
constexpr llvm::StringRef threadFunctions[] = {
    "pthread_cond_broadcast", "pthread_cond_destroy",  "pthread_cond_init",      "pthread_cond_wait",
    "pthread_create",         "pthread_getspecific",   "pthread_join",           "pthread_key_create",
    "pthread_key_delete",     "pthread_mutex_destroy", "pthread_mutex_init",     "pthread_mutex_lock",
    "pthread_mutex_trylock",  "pthread_mutex_unlock",  "pthread_once",           "pthread_self",
    "pthread_setspecific",    "pthread_rwlock_init",   "pthread_rwlock_destroy", "pthread_rwlock_rdlock",
    "pthread_rwlock_wrlock",  "pthread_rwlock_unlock"};

/// The cluster runtime stands between the program and libgfortran.
Arguments clusterWords(bool countsRanks) {
  Arguments words = wholeArchive(supportFile(clusterLibrary));
  for (const char* list : {"cluster_link_flags", "outside_link_flags"})
    for (llvm::StringRef flag : expandResponseFiles({"@" + supportFile(list)})) {
      flag.consume_front("-Wl,"); // The lists also serve a compiler's command line.
      words.push_back(flag.str());
    }
  if (countsRanks)
    words.emplace_back("--wrap=_gfortran_selected_int_kind"); // See runtime/processor_count.h.
  return words;
}

} // namespace

Arguments wholeArchive(const std::string& archive) {
  return {"--push-state", "--whole-archive", archive, "--pop-state"};
}

RuntimeWords runtimeWords(const RuntimeNeeds& needs, const Arguments& line,
                          const std::string& scratchFolder) {
  RuntimeWords words;
  Arguments libraries = {supportFile(runtimeLibrary), "-lgomp", "-lm", "-lgcc", "-lc"};
  if (needs.launch == Launch::Refused) {
    words.early = {"--undefined=narabi_refuse_copies"};
  } else if (needs.launch == Launch::OwnMpi) {
    const MpiLibrary mpi;
    words.makesSharedObject = mpi.loadsPrograms();
    llvm::append_range(libraries, mpi.librariesForFortran());
  } else if (needs.launch == Launch::Cluster) {
    const MpiLibrary mpi;
    words.makesSharedObject = mpi.loadsPrograms();
    words.early = clusterWords(needs.countsRanks);
    Arguments first = {mpi.compileTransport(scratchFolder)};
    llvm::append_range(first, mpi.libraries());
    llvm::append_range(first, Arguments{"-lgfortran", "-lstdc++"});
    libraries.insert(libraries.begin(), first.begin(), first.end());
  }

  const bool isStatic = anyMatching(line, {"-static"});
  // Kept out of the dynamic symbol table, so that each shared object uses its own kernels and runtime.
  words.late = {std::string("--exclude-libs=") + runtimeLibrary,
                std::string("--exclude-libs=") + kernelLibrary,
                "--push-state",
                "--no-whole-archive",
                "--as-needed",
                isStatic ? "-Bstatic" : "-Bdynamic",
                "--start-group"};
  llvm::append_range(words.late, libraries);
  llvm::append_range(words.late, Arguments{"--end-group", "--pop-state"});
  if (isStatic)
    for (llvm::StringRef function : threadFunctions)
      words.late.push_back("--undefined=" + function.str());
  return words;
}

Arguments asSharedObject(const Arguments& line) {
  // Objects compiled for a position-independent program will do, if their symbols cannot be interposed.
  Arguments words = {"-shared", "-Bsymbolic"};
  for (size_t index = 0; index < line.size(); ++index)
    if (!takeValue(line, index, "-dynamic-linker") && line[index] != "-pie" &&
        !matches(llvm::sys::path::filename(line[index]), {"crt1.o", "Scrt1.o"}))
      words.push_back(line[index]);
  return words;
}

} // namespace narabi::driver
