// liborc, fitted to Ladle's files and errors.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <arrow/io/interfaces.h>
#include <orc/OrcFile.hh>

#include "base/status.h"
#include "files/data_file.h"

namespace ladle::orc_file {

// Carries a failure of ours through liborc, which reports its own by throwing too.
struct Thrown : std::exception {
  explicit Thrown(Status failure) : status(std::move(failure)) {}
  Status status;
};

// Words what liborc threw. `likely` says what that usually means.
Status Explain(const std::exception& thrown, const Location& file, std::string_view likely);

// That, for a reader.
inline constexpr std::string_view kUnreadable =
    "cannot be read as ORC, and may be cut short or damaged";

// `work` returns a Status or a Result.
template <typename Work>
std::invoke_result_t<Work> Catching(const Location& file, std::string_view likely,
                                    const Work& work) {
  try {
    return work();
  } catch (const Thrown& thrown) {
    return thrown.status;
  } catch (const std::exception& thrown) {
    return Explain(thrown, file, likely);
  }
}

// What a reader holds of each stream of a column, before it is decompressed.
inline constexpr int64_t kInputBufferBytes = int64_t{64} * 1024;

// These throw.
std::unique_ptr<orc::Reader> OpenInput(const DataFile& file);
std::unique_ptr<orc::OutputStream> OpenOutput(const Location& file);

}  // namespace ladle::orc_file
