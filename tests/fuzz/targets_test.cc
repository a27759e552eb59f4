// The quick form of `./dev fuzz`: each target on its seeds, and on seeded changes to them.
#include "tests/fuzz/mutations.h"
#include "tests/fuzz/target.h"

namespace ladle::fuzz {
namespace {

constexpr int kDamagedInputs = 300;
constexpr int kSwollenInputs = 10;
constexpr size_t kSwollenBytes = 100'000;

class Parsers : public testing::TestWithParam<size_t> {};

TEST_P(Parsers, TakeTheirSeedsAndSurviveDamage) {
  const Target& target = AllTargets()[GetParam()];
  const ScratchHome scratch;
  const auto verdict = [&](const std::string& input) {
    try {
      return Try(target, input, scratch);
    } catch (const std::exception& broken) {
      ADD_FAILURE() << broken.what() << "\non " << testing::PrintToString(input.substr(0, 2000));
      return Status::OK();
    }
  };

  const Inputs seeds = target.seeds(scratch);
  for (const std::string& seed : seeds)
    EXPECT_EQ(FailureOf(verdict(seed)), FailureOf(Status::OK())) << testing::PrintToString(seed);

  const int rounds = std::stoi(EnvironmentVariable("LADLE_TEST_SEEDS").value_or("1"));
  for (int round = 0; round < rounds; ++round) {
    Random random(round);
    for (int i = 0; i < kDamagedInputs; ++i)
      std::ignore = verdict(Damaged(seeds[random() % seeds.size()], random));
    for (int i = 0; i < kSwollenInputs; ++i)
      std::ignore = verdict(Swollen(seeds[random() % seeds.size()], kSwollenBytes, random));
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Parsers, testing::Range<size_t>(0, AllTargets().size()),
                         [](const auto& one) { return AllTargets()[one.param].name; });

}  // namespace
}  // namespace ladle::fuzz
