#include "tests/fuzz/target.h"

#include "base/big_endian.h"

namespace ladle::fuzz {

const Targets& AllTargets() {
  static const Targets all = [] {
    Targets targets;
    for (const auto part : {FileTargets, ValueTargets, WireTargets, HiveTargets, CommandTargets,
                            StoredTargets, WebTargets, JobTargets}) {
      std::ranges::move(part(), std::back_inserter(targets));
    }
    return targets;
  }();
  return all;
}

Status Try(const Target& target, std::string_view input, const ScratchHome& scratch) {
  const auto copy = std::make_unique<char[]>(input.size());
  std::ranges::copy(input, copy.get());
  Status verdict = target.run({copy.get(), input.size()}, scratch);
  Require(verdict.ok() || !verdict.message().empty());
  return verdict;
}

void Require(bool holds, std::source_location place) {
  if (!holds) Must(Error("{} line {}: this does not hold", place.file_name(), place.line()));
}

std::function<Inputs(const ScratchHome&)> Written(Inputs seeds) {
  return [seeds = std::move(seeds)](const ScratchHome&) { return seeds; };
}

uint8_t TakeByte(std::string_view& input) { return TakeBigEndian(input, 1); }

std::string_view TakeLine(std::string_view& input) {
  const std::string_view line = TakeBytes(input, input.find('\n'));
  TakeBytes(input, 1);
  return line;
}

}  // namespace ladle::fuzz
