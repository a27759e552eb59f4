// The program of `./dev fuzz`. With no arguments it lists the targets. Otherwise:
//
//   ladle_fuzz TARGET FOLDER SECONDS FLAG...   fuzzes for so much CPU time; FOLDER keeps the inputs
//   ladle_fuzz TARGET FILE                     runs one input
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "tests/fuzz/mutations.h"
#include "tests/fuzz/target.h"

namespace ladle::fuzz {
namespace {

constexpr size_t kSwollenBytes = 200'000;
constexpr size_t kLargestKeptBytes = 16'000;

const Target* target = nullptr;
std::clock_t deadline = 0;

const ScratchHome& Scratch() {
  static const ScratchHome scratch;
  return scratch;
}

}  // namespace

extern "C" {

// Leaves the arguments that are libFuzzer's.
int LLVMFuzzerInitialize(int* count, char*** arguments) {
  static std::vector<char*> words(*arguments, *arguments + *count);
  if (words.size() < 3) {
    for (const Target& one : AllTargets()) fmt::println("{}", one.name);
    std::exit(0);
  }
  const auto found = std::ranges::find(AllTargets(), words[1], &Target::name);
  Require(found != AllTargets().end());
  target = &*found;
  if (words.size() > 3) {
    int number = 0;
    for (const std::string& seed : target->seeds(Scratch()))
      Scratch().Write(std::filesystem::absolute(words[2]) / fmt::format("seed-{}", ++number), seed);
    deadline = std::clock() + std::stol(words[3]) * CLOCKS_PER_SEC;
    words.erase(words.begin() + 3);
  }
  words.erase(words.begin() + 1);
  *count = std::ssize(words);
  *arguments = words.data();
  return 0;
}

int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  std::ignore = Try(*target, {bytes, size}, Scratch());
  if (deadline > 0 && std::clock() > deadline) {
    std::filesystem::remove_all(Scratch().folder());
    std::raise(SIGUSR1);  // libFuzzer then prints its figures, and ends with no destructor.
  }
  return size > kLargestKeptBytes ? -1 : 0;
}

size_t LLVMFuzzerMutate(char* bytes, size_t size, size_t room);

size_t LLVMFuzzerCustomMutator(char* bytes, size_t size, size_t room, unsigned seed) {
  if (seed % 3 != 0) return LLVMFuzzerMutate(bytes, size, std::min(room, size + 64));
  Random random(seed);
  const std::string input(bytes, size);
  const bool swells = size <= kLargestKeptBytes && random() % 500 == 0;
  return (swells ? Swollen(input, kSwollenBytes, random) : Damaged(input, random))
      .copy(bytes, room);
}

// These take the place of the system's, so that no input reaches a host or starts a program.
int connect(int, const void*, unsigned) { std::abort(); }
int getaddrinfo(const char*, const char*, const void*, void*) { std::abort(); }
int posix_spawnp(int*, const char*, const void*, const void*, char**, char**) { std::abort(); }
}

}  // namespace ladle::fuzz
