// Linux refuses to start a program whose static arrays exceed the machine's memory, however little of them it
// touches. So the link marks their segment (large_data.ld) as not to be loaded, and it is mapped here.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

extern "C" char narabi_large_data_start[], narabi_large_data_end[];

namespace {

/// Addresses that code could not reach by its usual 32-bit offsets.
char* volatile bounds[] = {narabi_large_data_start, narabi_large_data_end};

void mapLargeData(int, char**, char**) {
  const size_t bytes = bounds[1] - bounds[0];
  if (bytes == 0 ||
      mmap(bounds[0], bytes, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) == bounds[0])
    return;
  dprintf(STDERR_FILENO, "narabi: cannot map %zu bytes of static arrays: %s\n", bytes, std::strerror(errno));
  _exit(1);
}

} // namespace

extern "C" {
/// It runs before every constructor.
[[gnu::section(".preinit_array"), gnu::used]] void (*narabi_map_large_data)(int, char**,
                                                                            char**) = mapLargeData;
}
