#include "team/cores.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>

namespace {

using narabi::Cores;

TEST(Cores, AreSharedAmongRanksUnlessBound) {
  EXPECT_EQ((Cores{.allowed = 16, .node = 16, .ranks = 1}.share()), 16);
  EXPECT_EQ((Cores{.allowed = 16, .node = 16, .ranks = 4}.share()), 4);
  EXPECT_EQ((Cores{.allowed = 4, .node = 16, .ranks = 4}.share()), 4);
  EXPECT_EQ((Cores{.allowed = 8, .node = 16, .ranks = 8}.share()), 2);
  EXPECT_EQ((Cores{.allowed = 1, .node = 16, .ranks = 2}.share()), 1);
  EXPECT_EQ((Cores{.allowed = 2, .node = 2, .ranks = 9}.share()), 1);
  EXPECT_EQ((Cores{.allowed = 16, .node = 16, .quota = 6, .ranks = 2}.share()), 3);
}

class Cgroup : public testing::Test {
protected:
  std::filesystem::path root = testing::TempDir() + "narabi-cgroup-" + std::to_string(getpid());

  void TearDown() override { std::filesystem::remove_all(root); }

  void write(const std::string& name, const char* text) const {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }

  int quota() const { return narabi::cgroupQuota((root / "self").c_str(), (root / "mount").c_str()); }
};

TEST_F(Cgroup, Version2TakesTheTightestAncestor) {
  write("self", "0::/jobs/one\n");
  write("mount/jobs/one/cpu.max", "max 100000\n");
  EXPECT_EQ(quota(), 0);
  write("mount/jobs/cpu.max", "350000 100000\n");
  write("mount/cpu.max", "800000 100000\n");
  EXPECT_EQ(quota(), 3);
}

TEST_F(Cgroup, Version1IsFoundInAContainer) {
  write("self", "4:memory:/docker/x\n2:cpu,cpuacct:/docker/x\nnonsense\n");
  write("mount/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("mount/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(quota(), 0);
  write("mount/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(quota(), 1);
}

TEST_F(Cgroup, NoFilesMeanNoLimit) {
  EXPECT_EQ(quota(), 0);
}

} // namespace
